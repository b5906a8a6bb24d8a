//! What happens once a tick, round its passes.

use hecs::World;
use scree_scheduler::{EventWriter, Local, Res, ResMut, Time, system};

use super::system_params::{BodyResources, SyncResources};
use super::{PhysicsReady, PhysicsStepGroup};
use crate::bodies::{BodyViewMut, ForceDuration, Geometry};
use crate::gameplay::{BodyPoses, FrameStats, PhysicsTime, Stage};
use crate::shapes::Dim;
use crate::sleep::{Islands, mark_starting_sleepers};
use crate::solver::Joints;
use crate::sync::{JointBroken, JointScan, JointSync, SetAside};

/// Plans the tick's passes. This is the one moment at which bodies change their indices.
#[system(name = "BeginTick", just_before = PhysicsStepGroup, requires = PhysicsReady)]
pub fn begin_tick<D: Dim>(
    world: &mut World,
    mut sync: SyncResources<D>,
    mut islands: ResMut<Islands>,
    time: Res<Time>,
    mut physics_time: ResMut<PhysicsTime>,
    mut joints: ResMut<Joints<D>>,
    mut scan: Local<JointScan<D>>,
    mut set_aside: EventWriter<SetAside>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Import, || {
        let seconds = physics_time.begin_tick(time.delta_f64());
        if std::mem::replace(&mut sync.bodies.params.seconds, seconds) != seconds {
            sync.bodies.motion.invalidate_accelerations();
        }
        sync.with(world).set_aside_deferred();
        let SyncResources { bodies, quarantine, .. } = &mut sync;
        set_aside.extend(SetAside::drain(world, quarantine));

        let BodyResources { geometry, motion, body_set, params, pool, .. } = bodies;
        let pool = geometry.select_pool(*pool);
        // What is ahead of time is drawn anew in each frame anyway.
        let Geometry { blending, long_steps, .. } = &mut **geometry;
        blending.remove_all(long_steps.words.iter().map(|word| word.ahead()));
        motion.unexported.add_all(&geometry.blending);
        geometry.blending.clear();
        if physics_time.planned() != 1 {
            BodyViewMut { geometry, motion }.blend_from_long_steps();
        }
        if physics_time.planned() == 0 {
            return bodies.update_proxies();
        }
        // Before a new body can take the index that their island's ring goes through.
        for body in body_set.changes.removed_sleepers.drain(..) {
            islands.wake(geometry, motion, body as usize);
        }
        let last_serial = body_set.last_serial;
        body_set.commit_new(&mut BodyViewMut { geometry, motion });
        let mut sync = JointSync { world, joints: &mut joints, geometry, motion };
        let mut reports = Vec::new();
        let tick_seconds = seconds * physics_time.planned() as f32;
        sync.import(&mut scan, params, tick_seconds, &mut reports, pool);
        set_aside.extend(reports);
        mark_starting_sleepers(last_serial, body_set, geometry, motion, params);
        bodies.view().drive_to_targets(tick_seconds);
    });
}

/// Ends what was meant for one tick: forces, and the targets of kinematic bodies. Exports joints.
#[system(name = "EndTick", just_after = PhysicsStepGroup, requires = PhysicsReady)]
pub fn end_tick<D: Dim>(
    world: &mut World,
    mut bodies: BodyResources<D>,
    clock: Res<Time>,
    time: Res<PhysicsTime>,
    mut joints: ResMut<Joints<D>>,
    mut broken: EventWriter<JointBroken<D>>,
    _moved: ResMut<BodyPoses>,
) {
    bodies.motion.forces.clear(ForceDuration::Tick);
    if time.planned() > 0 {
        bodies.view().reach_targets();
        let BodyResources { geometry, motion, pool, .. } = &mut bodies;
        let pool = geometry.select_pool(*pool);
        let mut sync = JointSync { world, joints: &mut joints, geometry, motion };
        sync.export(clock.tick(), pool, |event| broken.send(event));
    }
}
