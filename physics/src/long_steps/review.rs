//! Which long steps can stand, once the pairs of a pass are known.

use scree_scheduler::Pool;

use crate::bodies::{BitSet, Flags, LongSteps, Motion};
use crate::contacts::{CollisionContext, Contacts, Path};
use crate::map::Pairs;
use crate::math::{Coordinates, UnionFind, min, miss};
use crate::shapes::{Dim, Start, cast};

/// What one block's pairs ask for.
#[derive(Debug, Default)]
struct Findings {
    /// The bodies that must step one pass.
    shortened: Vec<u32>,
    /// The balls that collide in their long steps, and so must keep them or lose them together.
    links: Vec<[u32; 2]>,
}

/// What becomes of a pair in which a body has a long step.
enum Verdict {
    /// They pass each other by.
    Clear,
    Collide,
    Shorten,
}

#[derive(Debug, Default)]
pub struct Reviewer {
    blocks: Vec<Findings>,
    clusters: UnionFind,
    /// The roots of the clusters that lose their long steps.
    blocked: BitSet,
}

impl Reviewer {
    /// Finds the pairs of a pass, and drops those of long steps that stay clear of each other.
    pub fn search<D: Dim>(
        &mut self,
        contacts: &mut Contacts<D>,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        pool: Pool,
    ) {
        contacts.search((context, motion), &mut self.blocks, pool, |pairs, findings| {
            findings.review(pairs, context, motion)
        });
    }

    /// Leaves the two bodies of each pair with steps of one length, among so many `bodies`.
    pub fn shorten(&mut self, steps: &mut LongSteps, bodies: usize) {
        let Self { blocks, clusters, blocked } = self;
        let links = || blocks.iter().flat_map(|block| &block.links);
        let shortened = || blocks.iter().flat_map(|block| &block.shortened);
        clusters.resize(bodies);
        links().flatten().chain(shortened()).for_each(|&body| clusters.separate(body));
        links().for_each(|&[a, b]| clusters.join(a, b));
        blocked.clear();
        shortened().for_each(|&body| blocked.set(clusters.root(body) as usize, true));
        for &body in links().flatten().chain(shortened()) {
            if blocked.contains(clusters.root(body) as usize) {
                steps.end(body as usize);
            }
        }
        for Findings { shortened, links } in blocks {
            shortened.clear();
            links.clear();
        }
    }
}

impl Findings {
    fn review<D: Dim>(
        &mut self,
        pairs: &mut Pairs,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
    ) {
        let steps = &context.geometry.long_steps;
        let is_long = |body: &u32| steps.is_active(*body as usize);
        self.shortened.extend(pairs.capped.iter().copied().filter(is_long));
        pairs.list.retain(|pair| {
            if !pair.iter().any(is_long) {
                return true;
            }
            match judge(context, motion, pair.map(|body| body as usize)) {
                Verdict::Clear => return false,
                Verdict::Collide => self.links.push(*pair),
                Verdict::Shorten => self.shortened.extend(pair.iter().copied().filter(is_long)),
            }
            true
        });
    }
}

#[inline]
fn judge<D: Dim>(context: &CollisionContext<D>, motion: &Motion<D>, [a, b]: [usize; 2]) -> Verdict {
    let (geometry, params) = (context.geometry, context.params);
    let (flags, span) = ([a, b].map(|body| geometry.flags[body]), geometry.long_steps.span(a));
    let seconds = span as f32 * params.seconds;
    if (flags[0] | flags[1]).has(Flags::SENSOR) {
        return Verdict::Shorten;
    } else if !geometry.may_collide(a, b, params) {
        return Verdict::Clear;
    } else if flags[1].has(Flags::STATIC) {
        return if reaches_static(context, motion, [a, b], seconds) {
            Verdict::Shorten
        } else {
            Verdict::Clear
        };
    } else if geometry.long_steps.span(b) != span {
        return Verdict::Shorten;
    }
    let apart = geometry.centre(b) - geometry.centre(a);
    let closing = (motion.velocity(a) - motion.velocity(b)) * seconds;
    let (radii, margin) = (geometry.radius(a) + geometry.radius(b), context.margin(a, b));
    if miss(apart, closing).length() > radii + margin {
        Verdict::Clear
    } else if (flags[0] & flags[1]).has(Flags::ROUND)
        && apart.length() > radii - margin
        && context.mixed(a, b).softness == 0.0
    {
        Verdict::Collide
    } else {
        Verdict::Shorten
    }
}

/// Whether a body may come near something static within so many `seconds`.
#[inline(never)]
fn reaches_static<D: Dim>(
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    [body, fixed]: [usize; 2],
    seconds: f32,
) -> bool {
    let (geometry, travel) = (context.geometry, motion.velocity(body) * seconds);
    let path = Path::new(geometry, body, travel, motion.spin(body) * seconds);
    let fall =
        motion.linear_acceleration[body].value.get::<D::Vector>().length() * seconds * seconds;
    let near = context.margin(body, fixed) + fall + min(path.swing(), 2.0 * path.swing_radius);
    let mut reaches = false;
    context.part_pairs([body, fixed], &geometry.origin(body), near + travel.length(), |a, b| {
        reaches = reaches || cast(a.placed, travel, b.placed, near, Start::Hit).is_some();
    });
    reaches
}
