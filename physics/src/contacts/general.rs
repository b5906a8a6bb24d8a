//! Contacts between any two shapes, one pair at a time.

use super::candidate::Candidate;
use super::list::Lists;
use super::previous::Previous;
use super::speculative::Speculative;
use super::{CollisionContext, ContactManifold, Path, Way, seams};
use crate::bodies::{Flags, Motion};
use crate::math::{Coordinates, Lanes, min, mix};
use crate::shapes::{Dim, Shape};

/// A body further into something static than this share of its inner radius is swept, however
/// slowly it moves, so that no load can press it through.
pub const PRESSED_DEPTH: f32 = 0.25;

/// The manifolds of one pair, or of one body with all static bodies.
#[derive(Clone, Debug, Default)]
pub struct Candidates<D: Dim>(Vec<Candidate<D>>);

impl<D: Dim> Candidates<D> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the manifolds of a pair.
    pub fn add(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        [owner, other]: [u32; 2],
    ) {
        let (geometry, seconds) = (context.geometry, context.params.seconds);
        let mut bodies = [owner as usize, other as usize];
        // The same order whichever found the pair, so that the manifold does not flip.
        let order = |body: usize| (!geometry.flags[body].has(Flags::DYNAMIC), body);
        if order(bodies[1]) < order(bodies[0]) {
            bodies.swap(0, 1);
        }
        let [a, b] = bodies;
        // Two dynamic bodies fall alike, unless one is held up; the margin covers that.
        let both_dynamic = geometry.flags[b].has(Flags::DYNAMIC);
        let travel = |body: usize| match both_dynamic {
            true => motion.velocity(body) * seconds,
            false => motion.free_travel(body, seconds),
        };
        let (shift, turn) = match geometry.flags[b].has(Flags::STATIC) {
            true => (D::Vector::ZERO, D::Angular::ZERO),
            false => (travel(b), motion.spin(b) * seconds),
        };
        let paths = [
            Path::new(geometry, a, travel(a), motion.spin(a) * seconds),
            Path::new(geometry, b, shift, turn),
        ];
        let mut speculative = Speculative {
            paths,
            margin: context.margin(a, b),
            tolerance: context.tolerance(a, b),
            look_ahead: 0.0,
        };
        if both_dynamic {
            let travels = paths[0].travel.length() + paths[1].travel.length();
            speculative.look_ahead = min(travels, geometry.radius(a) + geometry.radius(b));
        }

        let travel = paths[0].travel - paths[1].travel;
        context.part_pairs(
            bodies,
            &geometry.origin(a),
            speculative.widest_gap(),
            |first, second| {
                let parts = (first.index as u64) << 32 | second.index as u64;
                speculative.manifolds([&first, &second], |key, impact| {
                    let (normal, point) =
                        (impact.manifold.normal, impact.manifold.points[0].position);
                    let Some(material) = context.material(&first, &second, normal, point) else {
                        return;
                    };
                    self.0.push(Candidate {
                        pair: [owner, other],
                        bodies,
                        key: if parts == 0 { key } else { mix(parts, key.into()) as u32 },
                        part: first.index,
                        rounded: first.rolling_radius().is_some(),
                        mesh_part: matches!(second.placed.shape, Shape::Mesh(_))
                            .then_some(second.index as u32),
                        margin: speculative.margin,
                        impact: *impact,
                        material,
                        way: Way::of(geometry, [&first, &second], normal, travel),
                    });
                });
            },
        );
    }

    /// Turns the candidates into contacts, with the impulses that they had in the last pass.
    #[inline(always)]
    pub(super) fn finish<L: Lanes>(
        &mut self,
        _: L,
        context: &CollisionContext<D>,
        previous: &Previous,
        lists: &mut Lists,
        pressed: &mut Vec<u32>,
    ) {
        let geometry = context.geometry;
        let mut at = 0;
        while let Some(candidate) = self.0.get(at) {
            let mut way = candidate.way;
            if way != Way::Both {
                let before = candidate.before::<L>(context, previous);
                way = way.after(before, candidate.impact.manifold.deepest(), candidate.margin);
            }
            if way <= Way::Landing {
                at += 1;
            } else {
                let passing =
                    ContactManifold::passing(candidate.bodies.map(|body| body as u32), way);
                lists.general.push(candidate.pair[0], candidate.pair[1], candidate.key, passing);
                self.0.remove(at);
            }
        }
        if self.0.len() > 1 && !geometry.flags[self.0[0].bodies[1]].has(Flags::DYNAMIC) {
            seams::remove_buried(&mut self.0);
        }

        for candidate in &self.0 {
            let ([owner, other], [a, b]) =
                (candidate.pair, candidate.bodies.map(|body| geometry.flags[body]));
            if b.has(Flags::STATIC)
                && candidate.impact.manifold.deepest()
                    < -PRESSED_DEPTH * geometry.properties[owner as usize].inner_radius
            {
                pressed.push(owner);
            }
            if a.has(Flags::ROUND) && b.has(Flags::STATIC) && b.has(Flags::PLAIN) {
                let before =
                    previous.sphere_static.find::<L>(owner, other, |key| key == candidate.key);
                let before = before.filter(|_| !(a | b).has(Flags::FRESH));
                lists.sphere_static.push(
                    owner,
                    other,
                    candidate.key,
                    candidate.sphere_contact(before),
                );
            } else {
                let manifold = candidate.contact(context, candidate.before::<L>(context, previous));
                lists.general.push(owner, other, candidate.key, manifold);
            }
        }
        self.0.clear();
    }
}
