//! Deciding who is awake, and sorting them into the map.

use scree_scheduler::{Local, Res, ResMut, system};

use super::bootstrap::Active;
use super::collision_detection::collision_detection;
use super::system_params::BodyResources;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{BodyViewMut, ForceDuration, ForceFields};
use crate::contacts::{CollisionContext, ContactFilter};
use crate::gameplay::{FrameStats, PhysicsTime, Stage};
use crate::long_steps::{Promoter, begin_waiting, choose};
use crate::shapes::Dim;
use crate::sleep::{Islands, Waker, start_asleep, thaw_near_cameras, unpark_written};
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
    (mut waker, mut promoter): (Local<Waker>, Local<Promoter>),
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Map, || {
        let BodyResources { geometry, motion, body_set, map, params, pool } = &mut bodies;
        unpark_written(geometry, motion, &mut body_set.changes.moved);
        let has_long_steps = settings.0.lod.iter().any(|tier| tier.step_interval > 1);
        if has_long_steps || geometry.long_steps.in_use() {
            let (bodies, map) =
                (&mut BodyViewMut { geometry, motion }, (&mut **map, &mut body_set.changes.moved));
            begin_waiting(bodies, map, (&fields, params), time.passes(), *pool);
        }
        map.update_resting_proxies(&mut body_set.changes.moved, geometry);
        waker.find_written(geometry, motion, map, &joints);
        waker.find_around(body_set.changes.wake_regions.drain(..), map, params);
        waker.wake(&mut islands, geometry, motion);
        // After the above, or a level's own walls would wake them as they arrive.
        start_asleep(&mut islands, body_set, (geometry, motion), (map, params, &filter), &joints);
        fields.catch_up(&mut BodyViewMut { geometry, motion }, params, *pool);
        // Those just woken may touch further sleepers.
        for frozen in [true, false] {
            let context = CollisionContext { geometry, map, params, filter: &filter };
            waker.find_touched(&context, motion, frozen, *pool);
            waker.wake(&mut islands, geometry, motion);
            fields.catch_up(&mut BodyViewMut { geometry, motion }, params, *pool);
        }
        motion.written.clear();
        body_set.changes.moved.extend(&islands.woken);

        map.lod.assign((&settings.0.lod, time.scale_in_tick()), geometry, params.isa, *pool);
        thaw_near_cameras(geometry, motion, &map.lod);
        if map.lod.has_long_steps() {
            choose((geometry, motion), (map, params), (&joints, &fields), time.passes(), *pool);
        }
        let mut bodies = BodyViewMut { geometry, motion };
        promoter.run(&mut bodies, map, (&fields, params), *pool);
        motion.forces.clear(ForceDuration::Pass);
        if !has_long_steps && geometry.long_steps.count() == 0 {
            geometry.long_steps.words.clear();
        }

        map.rebuild(&mut body_set.changes.moved, geometry, motion, params, *pool);
        map.sweep_fast_bodies(geometry, motion, params);
        map.levels.rebuild(geometry, motion, params);
    });
}
