//! Describes what stands around a scene's bodies: surfaces, gravity sources and cameras.

use protocol::{Body, Result, Source, Vec3};
use scree_physics::generic::{LodCamera, Surface, Transform};
use scree_physics::hecs::{Entity, World};
use scree_physics::{GravitySource, Name, Settings};

use crate::{InSpace, part_shape, state};

/// To the other engines, a surface is a static body.
pub fn surface<D: InSpace>(world: &World, entity: Entity) -> Result<Body> {
    let mut query = world.query_one::<(&Name, &Surface<D>)>(entity);
    let (name, surface) = query.get()?;
    let Some(shape) = part_shape(surface.part()).filter(|_| surface.rolling_resistance() == 0.0)
    else {
        return Err(format!("\"{name}\" is more than a plain ball, box or capsule").into());
    };
    Ok(Body {
        shape,
        dynamic: false,
        upright: false,
        density: 1.0,
        friction: surface.friction(),
        restitution: surface.restitution(),
        start: state::<D>(world, entity)?,
    })
}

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
