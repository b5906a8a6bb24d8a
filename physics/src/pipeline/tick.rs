//! What happens once a tick, round its passes.

use hecs::World;
use scree_scheduler::{EventWriter, Local, Res, ResMut, Time, system};

use super::system_params::BodyResources;
use super::{PhysicsReady, PhysicsStepGroup};
use crate::bodies::ForceDuration;
use crate::gameplay::{FrameStats, PhysicsTime, Stage};
use crate::shapes::Dim;
use crate::sleep::Islands;
use crate::solver::Joints;
use crate::sync::{JointBroken, JointScan, JointSync, LastSynced, SetAside};

/// Plans the tick's passes. This is the one moment at which bodies change their indices.
#[system(name = "BeginTick", just_before = PhysicsStepGroup, requires = PhysicsReady)]
pub fn begin_tick<D: Dim>(
    world: &mut World,
    mut bodies: BodyResources<D>,
    (mut last_synced, mut islands): (ResMut<LastSynced<D>>, ResMut<Islands>),
    (time, mut physics_time): (Res<Time>, ResMut<PhysicsTime>),
    (mut joints, mut scan): (ResMut<Joints<D>>, Local<JointScan<D>>),
    mut set_aside: EventWriter<SetAside>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Import, || {
        let seconds = physics_time.begin_tick(time.delta_f64());
        if std::mem::replace(&mut bodies.params.seconds, seconds) != seconds {
            bodies.motion.invalidate_accelerations();
        }
        bodies.syncing(world, &mut last_synced).set_aside_the_faulty();
        set_aside.extend(last_synced.set_aside.drain(..));

        let BodyResources { geometry, motion, body_set, params, .. } = &mut bodies;
        motion.unexported.add_all(&geometry.blending);
        geometry.blending.clear();
        if physics_time.planned() == 0 {
            return bodies.update_proxies();
        }
        // Before a newcomer can take the index that their island's ring goes through.
        for body in body_set.changes.removed_sleepers.drain(..) {
            islands.wake(geometry, motion, body as usize);
        }
        body_set.commit_new(geometry, motion);
        let mut sync = JointSync { world, joints: &mut joints, geometry, motion };
        sync.import(&mut scan, params, &mut last_synced.set_aside);
        set_aside.extend(last_synced.set_aside.drain(..));
        motion.drive_to_targets(geometry, seconds * physics_time.planned() as f32);
    });
}

/// Ends what was meant for one tick: forces, and the targets of kinematic bodies. Exports joints.
#[system(name = "EndTick", just_after = PhysicsStepGroup, requires = PhysicsReady)]
pub fn end_tick<D: Dim>(
    world: &mut World,
    mut bodies: BodyResources<D>,
    (clock, time): (Res<Time>, Res<PhysicsTime>),
    mut joints: ResMut<Joints<D>>,
    mut broken: EventWriter<JointBroken<D>>,
) {
    bodies.motion.release_forces(ForceDuration::Tick);
    if time.planned() > 0 {
        bodies.motion.reach_targets(&mut bodies.geometry);
        let BodyResources { geometry, motion, .. } = &mut bodies;
        let mut sync = JointSync { world, joints: &mut joints, geometry, motion };
        sync.export(clock.tick(), |event| broken.send(event));
    }
}
