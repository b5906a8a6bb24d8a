//! Describes what stands around a scene's bodies: gravity sources and cameras.

use protocol::{Source, Vec3};
use scree_physics::generic::{LodCamera, Transform};
use scree_physics::hecs::World;
use scree_physics::{GravitySource, Settings};

use crate::space::InSpace;

pub fn sources<D: InSpace>(world: &World) -> Vec<Source> {
    let source = |(source, transform): (&GravitySource, &Transform<D>)| Source {
        position: D::lift(transform.position),
        radius: source.radius,
        surface_gravity: source.surface_gravity,
    };
    world.query::<(&GravitySource, &Transform<D>)>().iter().map(source).collect()
}

/// The centre and the range of the first tier of detail, if it is a plain ball around one camera.
pub fn first_tier<D: InSpace>(world: &World, settings: &Settings) -> Option<(Vec3, f32)> {
    let tier = settings.lod.first().filter(|tier| tier.view_angle_degrees.is_none())?;
    let cameras: Vec<_> = world.query::<&LodCamera<D>>().iter().copied().collect();
    let [camera] = cameras[..] else { return None };
    Some((D::lift(camera.position), tier.range?))
}
