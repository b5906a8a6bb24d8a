//! Settling who is awake, and sorting them into the map.

use scree_scheduler::{Local, Res, ResMut, system};

use super::bootstrap::Active;
use super::collision_detection::collision_detection;
use super::params::Store;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{Fields, Hold};
use crate::contacts::{ContactFilter, Scene};
use crate::gameplay::{PhysicsTime, Stage, Tally};
use crate::math::Eight;
use crate::shapes::Dim;
use crate::solver::{Islands, Joints};

/// Wakes the sleepers that were written, lost their support or are about to be touched, so that a
/// whole pile has its contacts in this same pass. Then rebuilds the grid.
#[system(name = "CollisionMapUpdate", group = InternalStepGroup, before = collision_detection::<D>, requires = PhysicsReady)]
pub fn collision_map_update<D: Dim>(
    mut store: Store<D>,
    (mut islands, joints): (ResMut<Islands>, Res<Joints<D>>),
    (fields, filter): (Res<Fields<D>>, Res<ContactFilter<D>>),
    (settings, time): (Res<Active>, Res<PhysicsTime>),
    mut sleepers: Local<Vec<u32>>,
    mut tally: ResMut<Tally>,
) {
    tally.time(Stage::Map, || {
        let Store { geometry, motion, roster, map, tuning, pool } = &mut store;
        map.refile_resting(&mut roster.displaced, geometry);
        sleepers.extend(motion.written.without(&geometry.awake).map(|body| body as u32));
        if map.has_sleepers() {
            joints.disturbed(geometry, motion, &mut sleepers);
        }
        for place in roster.disturbed.drain(..) {
            map.sleepers(Eight::ZERO, &place.grown(tuning.widest_margin()), |body| {
                sleepers.push(body)
            });
        }
        for touched in [false, true] {
            if touched {
                let scene = Scene { geometry, map, tuning, filter: &filter };
                islands.disturbed(&scene, motion, *pool, &mut sleepers);
            }
            sleepers.drain(..).for_each(|body| islands.wake(geometry, motion, body as usize));
            if !motion.undriven.is_empty() {
                fields.accelerate(motion, geometry, tuning, *pool);
                fields.damp(motion, geometry, tuning, *pool);
            }
        }
        motion.written.clear();
        motion.release_forces(Hold::Pass);
        roster.displaced.extend(&islands.woken);
        map.lod.assign(&settings.0.lod, time.scale_in_tick(), geometry, *pool);
        map.rebuild(&mut roster.displaced, geometry, motion, tuning, *pool);
    });
}
