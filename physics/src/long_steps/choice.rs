//! Which bodies set out on a long step.

use itertools::izip;
use scree_scheduler::Pool;

use super::slabs::Slabs;
use crate::bodies::{
    BodyColumn, BodyView, CHUNK, ForceFields, Geometry, LongStepWord, Motion, StepParams, WORD,
};
use crate::map::{Allowances, Map};
use crate::math::{
    ALL_LANES, Aabb, Coordinates, LANES, Lanes, WideCoordinates, load_eight, set_bits, with_lanes,
};
use crate::shapes::Dim;
use crate::solver::Joints;

/// How far a long step may go, in the body's radii. A longer one would have so many neighbours in
/// reach that it saved nothing.
const LONGEST_RADII: f32 = 2.0;

/// Gives a long step to each body that may take one and whose slab has its turn in this `pass`.
pub fn choose<D: Dim>(
    (geometry, motion): (&mut Geometry<D>, &Motion<D>),
    (map, params): (&Map<D>, &StepParams),
    (joints, fields): (&Joints<D>, &ForceFields<D>),
    pass: u64,
    pool: Pool,
) {
    let mut steps = std::mem::take(&mut geometry.long_steps);
    steps.words.resize(geometry.len().div_ceil(WORD), LongStepWord::default());
    // Others depend on where these are at each pass.
    joints.sims.iter().flat_map(|joint| joint.bodies).for_each(|body| steps.bar(body as usize));
    let sources = fields.sources.iter().filter_map(|source| geometry.index_of(source.entity));
    sources.for_each(|body| steps.bar(body));
    let allowances = map.lod.allowances();
    let choice = Choice {
        bodies: BodyView { geometry, motion },
        map,
        params,
        slabs: Slabs::of(geometry, allowances),
        turn: (pass % 4) as usize,
    };
    let chunks =
        izip!(steps.lend_chunks(), allowances.chunks(CHUNK / WORD), geometry.awake.chunks());
    geometry.select_pool(pool).for_each(
        chunks.enumerate(),
        |(chunk, (words, allowances, awake))| {
            with_lanes!(params.isa, |lanes| {
                for (nth, (word, allowances, &awake)) in izip!(words, allowances, awake).enumerate()
                {
                    choice.for_word(lanes, chunk * CHUNK + nth * WORD, word, allowances, awake);
                }
            });
        },
    );
    geometry.long_steps = steps;
}

struct Choice<'a, D: Dim> {
    bodies: BodyView<'a, D>,
    map: &'a Map<D>,
    params: &'a StepParams,
    slabs: Slabs,
    /// The slab that takes steps of four passes. The next but one joins it in steps of two.
    turn: usize,
}

impl<D: Dim> Choice<'_, D> {
    #[inline(always)]
    fn for_word<L: Lanes>(
        &self,
        lanes: L,
        first: usize,
        word: &mut LongStepWord,
        allowances: &Allowances,
        awake: u64,
    ) {
        let BodyView { geometry, motion } = self.bodies;
        let candidates = allowances.long_steps[0] & awake & !word.barred;
        for at in (0..WORD).step_by(LANES) {
            let (mut wanted, first) = ((candidates >> at) as u32 & ALL_LANES, first + at);
            if wanted == 0 {
                continue;
            }
            let (centre, radius) =
                D::WideVector::<L>::unpack(L::read_records(&geometry.bounding_spheres, first));
            let slabs = self.slabs.sort(centre);
            wanted &= slabs[self.turn] | slabs[self.turn ^ 2];
            if self.params.times_rest() {
                // One that is coming to rest is not in flight.
                wanted &=
                    L::bits(L::read(&load_eight(&motion.sleep_time, first)).le(L::splat(0.0)));
            }
            if self.map.has_sleepers() || !motion.refinements.is_empty() {
                for lane in set_bits(wanted) {
                    wanted &= !(u32::from(self.is_hindered(lanes, first + lane)) << lane);
                }
            }
            let velocity = D::WideVector::<L>::unpack(L::read_records(&motion.linear, first)).0;
            let travel =
                velocity.dot(velocity).sqrt() * L::splat(self.params.seconds / LONGEST_RADII);
            let longest = (allowances.long_steps[1] >> at) as u32
                & L::bits((travel * L::splat(4.0)).lt(radius));
            let four = wanted & longest & slabs[self.turn];
            let two = wanted & !longest & L::bits((travel + travel).lt(radius));
            word.begin(u64::from(two) << at, u64::from(four) << at);
        }
    }

    /// Whether a body needs finer steps, or may wake a sleeper before a long one is over.
    #[inline(always)]
    fn is_hindered<L: Lanes>(&self, lanes: L, body: usize) -> bool {
        let BodyView { geometry, motion } = self.bodies;
        let mut hindered = motion.refinement(body).is_refined();
        if self.map.has_sleepers() {
            let seconds = 4.0 * self.params.seconds;
            let fall = motion.linear_acceleration[body].value.get::<D::Vector>().length()
                * seconds
                * seconds;
            let reach = geometry.radius(body) + self.params.widest_margin() + fall;
            let way =
                Aabb::of_ball(geometry.centre(body), reach).swept(motion.velocity(body) * seconds);
            self.map.sleepers_that_are(lanes, false, &way, |_| hindered = true);
        }
        hindered
    }
}
