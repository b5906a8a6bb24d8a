//! Stopping deflected bodies at whatever is in their new way.
//!
//! Of a pair that would sink deep, one body gives way: from the time of impact on, it goes with the
//! other. That changes its own path, so it is tested again, in waves. Whatever has given way to
//! something immovable counts as nearly so, which carries a blow outwards as in the shock
//! propagation of Guendelman, Bridson and Fedkiw (2003), and never crushes a body into a wall.

use scree_scheduler::Pool;
use smallvec::SmallVec;

use super::jointed::{Assemblies, SolvedMove};
use super::time_of_impact::{TimeOfImpact, time_of_impact};
use crate::bodies::{Flags, Geometry, Motion};
use crate::contacts::{CollisionContext, Contacts, Path, Way};
use crate::map::{Beam, SHORT_PATH_RADII, SweptBoxes};
use crate::math::{
    Aabb, Coordinates, LANES, Lanes, Quad, WideCoordinates, Xyz, load_eight, max, set_bits,
    with_lanes,
};
use crate::shapes::Dim;
use crate::solver::{Joints, Suspects};

/// How deep a move may take one body into another, over the smaller inner radius.
const DEPTH: f32 = 0.5;
/// How many bodies in a row can give way in one pass.
const MOST_WAVES: u8 = 24;
/// In this many waves, a body that gives way may still slide along the other.
const SLIDING_WAVES: u8 = 3;
/// How many suspects one task tests.
const TASK: usize = 32;

/// Who gives way to whom: the body with the higher rank.
const IMMOVABLE: u8 = 0;
/// The rank of a free body that another has given way to.
const HOLDING: u8 = 128;
const FREE: u8 = u8::MAX;

/// What has become of a body in this pass.
#[derive(Clone, Copy, Debug)]
struct Standing {
    rank: u8,
    /// The last wave that changed its move, counted from 1.
    changed_in: u8,
    /// The body that it then went along with.
    holder: Option<u32>,
    /// The direction in which it then gave way.
    pushed: Xyz,
}

impl Standing {
    const UNTOUCHED: Self = Self { rank: FREE, changed_in: 0, holder: None, pushed: Xyz([0.0; 3]) };
}

/// The standings of the few bodies that a pass has touched.
#[derive(Debug, Default)]
struct Standings {
    touched: Vec<(u32, Standing)>,
    /// By body. It counts only if that entry of `touched` names the body.
    places: Vec<u32>,
}

impl Standings {
    fn place(&self, body: u32) -> Option<usize> {
        let place = *self.places.get(body as usize)? as usize;
        (self.touched.get(place)?.0 == body).then_some(place)
    }

    fn of(&self, body: u32) -> Standing {
        self.place(body).map_or(Standing::UNTOUCHED, |place| self.touched[place].1)
    }

    fn touch(&mut self, body: usize) -> &mut Standing {
        let place = self.place(body as u32).unwrap_or_else(|| {
            self.places[body] = self.touched.len() as u32;
            self.touched.push((body as u32, Standing::UNTOUCHED));
            self.touched.len() - 1
        });
        &mut self.touched[place].1
    }
}

type Impact<D> = Option<(u32, TimeOfImpact<D>)>;

/// The buffers of the guard.
#[derive(Debug, Default)]
pub struct Guard<D: Dim> {
    /// Those of this wave, and the first impact of each.
    suspects: Vec<u32>,
    impacts: Vec<Impact<D>>,
    /// Those of the next.
    changed: Vec<u32>,
    /// Those of every wave so far but the first.
    strays: Vec<u32>,
    /// The boxes that the first wave swept, and that those others sweep. A few bodies may take many
    /// waves, so the first is built once: a box that is out of date only adds a candidate.
    swept: [SweptBoxes<D>; 2],
    standings: Standings,
    /// Of each body whose move has been changed.
    solved: Vec<SolvedMove<D>>,
    assemblies: Assemblies,
}

impl<D: Dim> Guard<D> {
    /// Each body whose move is changed becomes one of those that are far.
    pub fn run(
        &mut self,
        context: &CollisionContext<D>,
        contacts: &Contacts<D>,
        joints: &Joints<D>,
        motion: &mut Motion<D>,
        suspects: &mut Suspects,
        pool: Pool,
    ) {
        let geometry = context.geometry;
        self.choose_suspects(context, contacts, motion, suspects);
        self.strays.clear();
        self.solved.clear();
        self.assemblies.clear();
        for wave in 1..=MOST_WAVES {
            if self.suspects.is_empty() {
                break;
            }
            if self.suspects.iter().any(|&body| joints.is_jointed(body as usize)) {
                self.assemblies.find(joints, geometry);
            }
            self.standings.places.resize(geometry.len(), 0);
            let travel = |body: usize| motion.delta_position[body].get();
            let [first, later] = &mut self.swept;
            if wave == 1 {
                first.rebuild(self.suspects.iter().copied(), geometry, context.params, travel);
            } else {
                self.strays.extend(&self.suspects);
                self.strays.sort_unstable();
                self.strays.dedup();
            }
            later.rebuild(self.strays.iter().copied(), geometry, context.params, travel);

            let mut impacts = std::mem::take(&mut self.impacts);
            impacts.clear();
            impacts.resize(self.suspects.len(), None);
            let pool = if self.suspects.len() > TASK { pool } else { Pool::serial() };
            pool.for_each(
                self.suspects.chunks(TASK).zip(impacts.chunks_mut(TASK)),
                |(bodies, impacts)| {
                    for (&body, impact) in bodies.iter().zip(impacts) {
                        *impact = self.first_impact(context, contacts, motion, body);
                    }
                },
            );
            for (nth, impact) in impacts.iter().enumerate() {
                if let Some((other, impact)) = impact {
                    self.resolve(geometry, motion, [self.suspects[nth], *other], impact, wave);
                }
            }
            self.impacts = impacts;

            self.changed.sort_unstable();
            self.changed.dedup();
            self.changed.iter().for_each(|&body| suspects.far.set(body as usize, true));
            self.suspects.clear();
            self.suspects.append(&mut self.changed);
        }
        self.standings.touched.clear();
        self.solved.sort_unstable_by_key(|it| it.body);
        self.assemblies.carry_along(&self.solved, joints, geometry, motion, &mut suspects.far);
    }

    fn choose_suspects(
        &mut self,
        context: &CollisionContext<D>,
        contacts: &Contacts<D>,
        motion: &Motion<D>,
        suspects: &mut Suspects,
    ) {
        let CollisionContext { geometry, map, .. } = *context;
        // The game may have sent these anywhere since the solver.
        for body in motion.written.iter().filter(|&body| geometry.is_awake_dynamic(body as u32)) {
            let path = solved_path(geometry, motion, body);
            if path.travel.length() + path.swing() > geometry.materials[body].inner_radius {
                suspects.deflected.set(body, true);
            }
        }
        // A heap has more neighbours than could be tested, and level of detail asks for fewer.
        for &body in contacts.blocks().iter().flat_map(|block| &block.pairs.capped) {
            if !geometry.flags[body as usize].has(Flags::BULLET) {
                suspects.deflected.set(body as usize, false);
            }
        }
        let is_wanted = |&body: &u32| {
            geometry.flags[body as usize].has(Flags::SOLID) && !map.lod.is_capped(body)
        };
        self.suspects.clear();
        self.suspects.extend(suspects.deflected.iter().map(|body| body as u32).filter(is_wanted));
    }

    fn first_impact(
        &self,
        context: &CollisionContext<D>,
        contacts: &Contacts<D>,
        motion: &Motion<D>,
        body: u32,
    ) -> Impact<D> {
        let (geometry, a) = (context.geometry, body as usize);
        let own = solved_path(geometry, motion, a);
        if !own.travel.is_finite() || !own.turn.is_finite() {
            return None;
        }
        let mut first: Impact<D> = None;
        let near = with_lanes!(context.params.isa, |lanes| self.near(lanes, context, motion, body));
        for other in near {
            let b = other as usize;
            let (travel, depth) = (
                own.travel - moved(geometry, &motion.delta_position, b).get(),
                DEPTH * context.thinner(a, b),
            );
            let mut paths = [own, solved_path(geometry, motion, b)];
            if geometry.flags[b].has(Flags::LEVEL) {
                paths[1] = paths[1].near(&own, geometry.radius(a));
            }
            let (sweep, pair) =
                (travel.length() + paths[0].swing() + paths[1].swing(), [body, other]);
            if sweep <= depth
                || self.assemblies.are_together(pair)
                || self.is_settled(contacts, motion, pair)
            {
                continue;
            }
            context.part_pairs([a, b], &geometry.origin(a), sweep, |own, theirs| {
                let Some(impact) = time_of_impact([&own, &theirs], &paths, depth) else { return };
                let sooner = first.is_none_or(|(_, first)| impact.time < first.time);
                let is_soft =
                    |softness: f32| softness > 0.0 && geometry.flags[b].has(Flags::DYNAMIC);
                if sooner
                    && Way::of(context, [&own, &theirs], impact.normal, travel) == Way::Both
                    && context
                        .material(&own, &theirs, impact.normal, impact.point)
                        .is_some_and(|it| !is_soft(it.softness))
                {
                    first = Some((other, impact));
                }
            });
        }
        first
    }

    /// The bodies whose bounding spheres a suspect's sinks into, each once and in order.
    #[inline(always)]
    fn near<L: Lanes>(
        &self,
        lanes: L,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        body: u32,
    ) -> SmallVec<[u32; 32]> {
        let (CollisionContext { geometry, map, .. }, a) = (*context, body as usize);
        let (centre, travel) =
            (geometry.centre(a), moved(geometry, &motion.delta_position, a).get());
        let beam = Beam::of_ball(centre, geometry.radius(a), travel);
        let region = Aabb::of_ball(beam.origin, beam.radius).swept(travel);
        let mut found = SmallVec::<[u32; 128]>::new();
        let mut add = |other: u32| found.push(other);
        if beam.length < SHORT_PATH_RADII[D::AXES - 2] * beam.radius {
            map.in_the_grid(lanes, &region, &mut add);
        } else {
            map.along_the_grid(lanes, &beam, beam.length, |other| {
                add(other);
                f32::MAX
            });
        }
        for boxes in [&map.fast, &self.swept[0], &self.swept[1]] {
            boxes.along(lanes, &beam, &mut add);
        }
        map.sleepers(lanes, &region, &mut add);
        // The sweep that follows does all that a ball needs.
        if !geometry.flags[a].has(Flags::ROUND) {
            map.statics(lanes, &region, &mut add);
            map.parked(lanes, &region, &mut add);
        }

        let (mut near, zero) = (SmallVec::new(), L::splat(0.0));
        let inner_radius = L::splat(geometry.materials[a].inner_radius);
        for first in (0..found.len()).step_by(LANES) {
            let others = load_eight(&found, first);
            let (centres, radii) = D::WideVector::<L>::fetch(&geometry.bounding_spheres, &others);
            let [.., theirs] = L::gather(|lane| geometry.materials[others[lane] as usize]);
            let thinner = L::select(zero.lt(theirs), theirs.min(inner_radius), inner_radius);
            let shifts =
                L::gather(|lane| moved(geometry, &motion.delta_position, others[lane] as usize));
            let closing = D::WideVector::<L>::splat(travel) - WideCoordinates::from_axes(&shifts);
            let apart = centres - WideCoordinates::splat(centre);
            let miss = apart.miss(closing);
            let reach = miss.dot(miss).sqrt() + L::splat(DEPTH) * thinner;
            let sinks =
                L::bits(reach.lt(L::splat(geometry.radius(a)) + radii)) & !L::find(&others, body);
            near.extend(set_bits(sinks).filter_map(|lane| found.get(first + lane).copied()));
        }
        near.sort_unstable();
        near.dedup();
        near
    }

    /// Whether the pair's true paths, which are not straight, are known to stay apart.
    fn is_settled(&self, contacts: &Contacts<D>, motion: &Motion<D>, pair: [u32; 2]) -> bool {
        let [a, b] = pair.map(|body| self.standings.of(body));
        let follows = |own: Standing, other: u32, theirs: Standing| {
            own.holder == Some(other) && own.changed_in > theirs.changed_in
        };
        let in_short_passes = a.changed_in.max(b.changed_in) == 0
            && motion.refinement(pair[0] as usize).has_short_passes();
        follows(a, pair[1], b)
            || follows(b, pair[0], a)
            || in_short_passes && contacts.has_pair(pair)
    }

    fn resolve(
        &mut self,
        geometry: &Geometry<D>,
        motion: &mut Motion<D>,
        pair: [u32; 2],
        impact: &TimeOfImpact<D>,
        wave: u8,
    ) {
        let standings = pair.map(|body| self.standings.of(body));
        if standings.iter().any(|standing| standing.changed_in == wave) {
            return self.changed.push(pair[0]);
        }
        let ranks = [0, 1].map(|side| {
            if geometry.is_awake_dynamic(pair[side]) { standings[side].rank } else { IMMOVABLE }
        });
        let pushes = [-impact.normal, impact.normal];
        let order = |side: usize| {
            // To push a body back into what it gave way to would only start over.
            let has_room = standings[side].pushed.get::<D::Vector>().dot(pushes[side]) >= 0.0;
            let inv_mass = motion.linear[pair[side] as usize].inv_mass;
            (ranks[side] != IMMOVABLE, has_room, ranks[side], inv_mass)
        };
        let (yielding, holding) = if order(0) >= order(1) { (0, 1) } else { (1, 0) };
        let [body, holder] = [pair[yielding], pair[holding]].map(|body| body as usize);

        if standings[yielding].changed_in == 0 {
            let (shift, turn) =
                (motion.delta_position[body].get(), motion.delta_rotation[body].get());
            self.solved.push(SolvedMove { body: body as u32, shift, turn });
        }
        let slides = give_way(
            geometry,
            motion,
            [body, holder],
            impact.time,
            (wave <= SLIDING_WAVES).then_some(-pushes[yielding]),
        );
        let rank = if ranks[holding] == FREE { HOLDING } else { ranks[holding] };
        self.standings.touch(holder).rank = rank;
        *self.standings.touch(body) = Standing {
            rank: rank.saturating_add(1).min(FREE - 1),
            changed_in: wave,
            holder: (!slides).then_some(holder as u32),
            pushed: Xyz::new(pushes[yielding]),
        };
        // The suspect may have more in its way.
        self.changed.extend([pair[0], body as u32]);
    }
}

/// The solver writes a move only for a body that is awake.
#[inline]
fn moved<D: Dim>(geometry: &Geometry<D>, column: &[Quad], body: usize) -> Quad {
    if geometry.awake.contains(body) { column[body] } else { Quad::ZERO }
}

fn solved_path<D: Dim>(geometry: &Geometry<D>, motion: &Motion<D>, body: usize) -> Path<D> {
    let [shift, turn] =
        [&motion.delta_position, &motion.delta_rotation].map(|it| moved(geometry, it, body));
    Path::new(geometry, body, shift.get(), turn.get())
}

/// Has a body go with its holder from `time` on. Given the `normal` into the holder, it may also
/// slide along that; tells whether it does.
fn give_way<D: Dim>(
    geometry: &Geometry<D>,
    motion: &mut Motion<D>,
    [body, holder]: [usize; 2],
    time: f32,
    normal: Option<D::Vector>,
) -> bool {
    let (own, theirs, rest) =
        (solved_path(geometry, motion, body), solved_path(geometry, motion, holder), 1.0 - time);
    let arm = own.centre_at(time) - theirs.centre_at(time);
    let swung = D::rotate(D::turned(D::NO_ROTATION, theirs.turn * rest), arm) - arm;
    let mut travel = own.travel * time + theirs.travel * rest + swung;
    // Past a turn, the straight line to where it slides is no likeness of its path.
    let bend = own.swing() + theirs.swing();
    let normal = normal.filter(|_| bend < DEPTH * geometry.materials[body].inner_radius);
    if let Some(normal) = normal {
        let relative = own.travel - travel;
        travel += relative - normal * max(relative.dot(normal), 0.0);
    }
    let mut turn = motion.delta_rotation[body].get::<D::Angular>();
    if own.turn != D::Angular::ZERO || theirs.turn != D::Angular::ZERO {
        turn = turn * time + theirs.turn * rest;
    }
    let (travel, turn) = geometry.properties[body].allowed(travel, turn);
    (motion.delta_position[body], motion.delta_rotation[body]) =
        (Quad::new(travel), Quad::new(turn));
    normal.is_some()
}
