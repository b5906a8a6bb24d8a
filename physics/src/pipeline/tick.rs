//! What happens once a tick, round its passes.

use hecs::World;
use scree_scheduler::{EventWriter, Local, Res, ResMut, Time, system};

use super::params::Store;
use super::{PhysicsReady, PhysicsStepGroup};
use crate::bodies::Hold;
use crate::gameplay::{PhysicsTime, Stage, Tally};
use crate::shapes::Dim;
use crate::solver::{Islands, Joints};
use crate::sync::{JointBroken, JointScan, JointSync, Ledger, SetAside};

/// Plans the tick's passes. This is the one moment at which bodies change their indices.
#[system(name = "BeginTick", just_before = PhysicsStepGroup, requires = PhysicsReady)]
pub fn begin_tick<D: Dim>(
    world: &mut World,
    mut store: Store<D>,
    (mut ledger, mut islands): (ResMut<Ledger<D>>, ResMut<Islands>),
    (time, mut physics_time): (Res<Time>, ResMut<PhysicsTime>),
    (mut joints, mut scan): (ResMut<Joints<D>>, Local<JointScan<D>>),
    mut set_aside: EventWriter<SetAside>,
    mut tally: ResMut<Tally>,
) {
    tally.time(Stage::Import, || {
        let seconds = physics_time.begin_tick(time.delta_f64());
        if std::mem::replace(&mut store.tuning.seconds, seconds) != seconds {
            store.motion.invalidate_drives();
        }
        store.syncing(world, &mut ledger).set_aside_the_faulty();
        set_aside.extend(ledger.set_aside.drain(..));

        let Store { geometry, motion, roster, tuning, .. } = &mut store;
        motion.unexported.add_all(&geometry.blending);
        geometry.blending.clear();
        if physics_time.planned() == 0 {
            return store.refile();
        }
        // Before a newcomer can take the index that their island's ring goes through.
        for body in roster.departed_sleepers.drain(..) {
            islands.wake(geometry, motion, body as usize);
        }
        roster.settle(geometry, motion);
        let mut sync = JointSync { world, joints: &mut joints, geometry, motion };
        sync.import(&mut scan, tuning, &mut ledger.set_aside);
        set_aside.extend(ledger.set_aside.drain(..));
        motion.steer(geometry, seconds * physics_time.planned() as f32);
    });
}

/// Ends what was meant for one tick: forces, and the targets of kinematic bodies. Exports joints.
#[system(name = "EndTick", just_after = PhysicsStepGroup, requires = PhysicsReady)]
pub fn end_tick<D: Dim>(
    world: &mut World,
    mut store: Store<D>,
    (clock, time): (Res<Time>, Res<PhysicsTime>),
    mut joints: ResMut<Joints<D>>,
    mut broken: EventWriter<JointBroken<D>>,
) {
    store.motion.release_forces(Hold::Tick);
    if time.planned() > 0 {
        store.motion.reach_targets(&mut store.geometry);
        let Store { geometry, motion, .. } = &mut store;
        let mut sync = JointSync { world, joints: &mut joints, geometry, motion };
        sync.export(clock.tick(), |event| broken.send(event));
    }
}
