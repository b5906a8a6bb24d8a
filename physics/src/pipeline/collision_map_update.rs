//! Deciding who is awake, and sorting them into the map.

use scree_scheduler::{Local, Res, ResMut, system};

use super::bootstrap::Active;
use super::collision_detection::collision_detection;
use super::system_params::BodyResources;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{BodyViewMut, ForceDuration, ForceFields};
use crate::contacts::{CollisionContext, ContactFilter};
use crate::gameplay::{FrameStats, PhysicsTime, Stage};
use crate::shapes::Dim;
use crate::sleep::{Islands, Waker, start_asleep, unpark_written};
use crate::solver::Joints;

/// Wakes the sleepers that were written, lost their support or are about to be touched, so that a
/// whole pile has its contacts in this same pass. Then rebuilds the grid.
#[system(name = "CollisionMapUpdate", group = InternalStepGroup, before = collision_detection::<D>, requires = PhysicsReady)]
pub fn collision_map_update<D: Dim>(
    mut bodies: BodyResources<D>,
    mut islands: ResMut<Islands>,
    joints: Res<Joints<D>>,
    fields: Res<ForceFields<D>>,
    filter: Res<ContactFilter<D>>,
    settings: Res<Active>,
    time: Res<PhysicsTime>,
    mut waker: Local<Waker>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Map, || {
        let BodyResources { geometry, motion, body_set, map, params, pool } = &mut bodies;
        unpark_written(geometry, motion, &mut body_set.changes.moved);
        map.update_resting_proxies(&mut body_set.changes.moved, geometry);
        waker.find_written(geometry, motion, map, &joints);
        waker.find_around(body_set.changes.wake_regions.drain(..), map, params);
        waker.wake(&mut islands, geometry, motion);
        // After the above, or a level's own walls would wake them as they arrive.
        start_asleep(&mut islands, body_set, (geometry, motion), (map, params, &filter), &joints);
        fields.catch_up(&mut BodyViewMut { geometry, motion }, params, *pool);
        // Those just woken may touch further sleepers.
        waker.find_touched(
            &CollisionContext { geometry, map, params, filter: &filter },
            motion,
            *pool,
        );
        waker.wake(&mut islands, geometry, motion);
        fields.catch_up(&mut BodyViewMut { geometry, motion }, params, *pool);
        motion.written.clear();
        motion.forces.clear(ForceDuration::Pass);
        body_set.changes.moved.extend(&islands.woken);
        map.lod.assign(&settings.0.lod, time.scale_in_tick(), geometry, *pool);
        map.rebuild(&mut body_set.changes.moved, geometry, motion, params, *pool);
        map.sweep_fast_bodies(geometry, motion, params);
        map.levels.rebuild(geometry, motion, params);
    });
}
