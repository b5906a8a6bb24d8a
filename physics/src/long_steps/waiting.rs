//! Taking the bodies that are ahead of time out of a pass, and putting them back.

use itertools::izip;
use scree_scheduler::Pool;

use crate::bodies::{BodyViewMut, ForceFields, Geometry, LongStep, StepParams, WORD};
use crate::map::Map;
use crate::math::{Coordinates, set_bits};
use crate::shapes::Dim;

/// A body that the game has acted on is barred from long steps until the next multiple of this many
/// passes. One that is steered would otherwise have step after step cut short.
const PASSES_BETWEEN_PARDONS: u64 = 64;

/// Starts a `pass`: parks each body that is ahead of time, unless the game has acted on it.
pub fn begin_waiting<D: Dim>(
    bodies: &mut BodyViewMut<D>,
    (map, moved): (&mut Map<D>, &mut Vec<u32>),
    (fields, params): (&ForceFields<D>, &StepParams),
    pass: u64,
    pool: Pool,
) {
    map.cover_long_steps(moved, bodies.read(), params, pool);
    let Geometry { long_steps, awake, parked, awake_count, .. } = &mut *bodies.geometry;
    long_steps.words.resize(awake.words().len(), Default::default());
    for (word, awake, parked) in izip!(&mut long_steps.words, awake.as_mut(), parked.as_mut()) {
        word.count_down();
        if pass.is_multiple_of(PASSES_BETWEEN_PARDONS) {
            word.barred = 0;
        }
        (*awake, *parked) = (*awake & !word.waiting, *parked | word.waiting);
        *awake_count -= word.waiting.count_ones() as usize;
    }
    for nth in 0..bodies.geometry.long_steps.words.len() {
        let acted_on = bodies.motion.forces.applied().iter().chain([&bodies.motion.written]);
        let acted_on = acted_on.fold(0, |bits, set| bits | set.words()[nth]);
        let word = &mut bodies.geometry.long_steps.words[nth];
        word.barred |= acted_on;
        for body in set_bits(acted_on & word.waiting).map(|bit| nth * WORD + bit) {
            // Its velocity is what the game has made it.
            let velocity = bodies.motion.velocity(body);
            promote(bodies, body, fields, params);
            bodies.motion.linear[body].velocity.set(velocity);
        }
    }
    map.keep_grid(bodies.read(), params, pool);
}

/// Takes a waiting body back along its step to the start of this pass, and has it join the pass.
pub(super) fn promote<D: Dim>(
    bodies: &mut BodyViewMut<D>,
    body: usize,
    fields: &ForceFields<D>,
    params: &StepParams,
) {
    let LongStep { span, lead } = bodies.geometry.long_steps.get(body);
    let (back, done) = ((lead + 1) as f32, (span - lead - 1) as f32);
    let mut pose = bodies.read().long_move(body).before_the_end(back);
    let BodyViewMut { geometry, motion } = bodies;

    // A fall is an arc and not its chord, or the body would not keep its energy.
    let properties = &geometry.properties[body];
    let gravity = fields.gravity_at(pose.position) * properties.body_def.gravity_scale;
    let lost = properties.allowed(gravity, D::Angular::ZERO).0 * (back * params.seconds);
    pose.position -= lost * (0.5 * done * params.seconds);
    let velocity = motion.velocity(body) - lost;
    motion.linear[body].velocity.set(velocity);
    geometry.set_pose(body, pose);

    geometry.long_steps.end(body);
    let (word, bit) = geometry.long_steps.word_mut(body);
    word.waiting &= !bit;
    geometry.set_awake(body, true);
    motion.stale_accelerations.set(body, true);
}

/// Ends a pass. Between passes, a body that is ahead of time is awake like any other.
pub fn end_waiting<D: Dim>(geometry: &mut Geometry<D>) {
    let Geometry { long_steps, awake, parked, awake_count, .. } = geometry;
    for (waiting, awake, parked) in izip!(long_steps.waiting(), awake.as_mut(), parked.as_mut()) {
        (*awake, *parked) = (*awake | waiting, *parked & !waiting);
        *awake_count += waiting.count_ones() as usize;
    }
}
