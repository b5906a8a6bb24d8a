//! The cameras of level of detail.

use scree_scheduler::{Query, ResMut, system};

use super::import_bodies::import_bodies;
use super::{InternalImportGroup, PhysicsReady, PhysicsStepGroup};
use crate::components::LodCamera;
use crate::map::{Map, View};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// Reads the cameras. One whose position is not finite is left out, with a warning.
#[system(name = "LodCameras", group = InternalImportGroup, before = import_bodies::<D>, requires = PhysicsReady)]
pub fn lod_cameras<D: Dim>(cameras: Query<&LodCamera<D>>, mut map: ResMut<Map<D>>) {
    read_cameras(&cameras, &mut map);
}

/// The same in every tick, for games whose tick systems move a camera.
#[system(name = "LodCameras", just_before = PhysicsStepGroup, before = super::import_bodies::import_before_step::<D>, requires = PhysicsReady)]
pub fn lod_cameras_before_step<D: Dim>(cameras: Query<&LodCamera<D>>, mut map: ResMut<Map<D>>) {
    read_cameras(&cameras, &mut map);
}

fn read_cameras<D: Dim>(cameras: &Query<&LodCamera<D>>, map: &mut Map<D>) {
    map.lod.views.clear();
    for &LodCamera { position, forward, orthographic_radius } in cameras.iter() {
        if position.is_finite() {
            map.lod.views.push(View {
                position,
                forward: forward.direction(),
                orthographic_radius,
            });
        } else {
            scree_scheduler::warn!("a LodCamera is left out: its position is {position:?}");
        }
    }
}
