//! The syncs between a game's own systems, by which a body has one velocity and one pose.

use hecs::World;
use scree_scheduler::{Mirror, Res, Time};

use super::export_bodies::{export_after_step, export_before_handlers, export_bodies};
use super::import_bodies::{import_after_handlers, import_before_step, import_bodies};
use super::rising::lift_from_raised_ground;
use super::system_params::SyncResources;
use crate::components::{Transform, Velocity};
use crate::gameplay::{BodyPoses, BodyVelocities, PhysicsTime};
use crate::shapes::Dim;

pub fn mirror<D: Dim>() -> Mirror {
    Mirror::new(pull::<D>, push::<D>)
        .of::<Velocity<D>, BodyVelocities>()
        .of::<Transform<D>, BodyPoses>()
        .pulled_by(import_bodies::<D>)
        .pulled_by(import_before_step::<D>)
        .pulled_by(import_after_handlers::<D>)
        .pushed_by(export_bodies::<D>)
        .pushed_by(export_after_step::<D>)
        .pushed_by(export_before_handlers::<D>)
}

/// What commands write in the middle of a pass waits for the next tick's import.
fn pull<D: Dim>(world: &mut World, mut sync: SyncResources<D>, time: Res<PhysicsTime>) {
    if !time.in_pass() && sync.with(world).import_edits() {
        lift_from_raised_ground(&mut sync.bodies, world);
        sync.bodies.update_proxies();
    }
}

fn push<D: Dim>(world: &mut World, mut sync: SyncResources<D>, time: Res<Time>) {
    sync.with(world).export_changes(time.blend());
}
