//! The system that drives vehicles.

use hecs::Entity;
use scree_scheduler::{EventWriter, Local, Query, Res, ResMut, system};

use super::gravity::gravity;
use super::groups::{InternalStepGroup, PhysicsReady};
use super::system_params::BodyResources;
use crate::bodies::ForceFields;
use crate::components::Name;
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;
use crate::sync::SetAside;
use crate::vehicles::{Fleet, Vehicle, VehicleDigest};

/// Holds the force of each wheel on its vehicle, and on what it stands on, through this pass.
#[system(name = "DriveVehicles", group = InternalStepGroup, before = gravity::<D>, requires = PhysicsReady)]
pub fn drive_vehicles<D: Dim>(
    (mut vehicles, names): (Query<(Entity, &mut Vehicle<D>)>, Query<&Name>),
    mut bodies: BodyResources<D>,
    (fields, mut digest): (Res<ForceFields<D>>, ResMut<VehicleDigest>),
    mut fleet: Local<Fleet<D>>,
    mut set_aside: EventWriter<SetAside>,
    mut frame_stats: ResMut<FrameStats>,
) {
    *digest = VehicleDigest::default();
    if vehicles.is_empty() {
        return;
    }
    frame_stats.time(Stage::Gravity, || {
        bodies.update_proxies();
        let BodyResources { geometry, motion, map, params, pool, .. } = &mut bodies;
        let report =
            |entity, bad| set_aside.send(SetAside::warn(entity, names.get(entity).cloned(), bad));
        *digest =
            fleet.run(&mut vehicles, (geometry, map, params), (motion, &fields), *pool, report);
    });
}
