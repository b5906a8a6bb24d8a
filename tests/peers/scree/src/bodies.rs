//! Describes a scene's bodies and surfaces.

use protocol::{Body, Hull, Result, Shape, Vec3};
use scree_physics::generic::{Character, Collider, ColliderPart, PartShape, Surface, Transform};
use scree_physics::hecs::{Entity, World};
use scree_physics::{BodyKind, Locks, Name, RigidBody, Settings};

use crate::space::{InSpace, state};

/// Adds its hull to `hulls`, if it has one that is new.
pub fn describe<D: InSpace>(
    world: &World,
    entity: Entity,
    settings: &Settings,
    hulls: &mut Vec<Hull>,
) -> Result<Body> {
    let (name, start) = (world.get::<&Name>(entity)?, state::<D>(world, entity)?);
    let refusal = || format!("\"{}\" is more than one plain convex shape", *name);
    // To the other engines, a surface is a static body.
    if let Ok(surface) = world.get::<&Surface<D>>(entity) {
        let shape = shape(surface.part(), hulls).filter(|_| surface.rolling_resistance() == 0.0);
        let (friction, restitution) = (surface.friction(), surface.restitution());
        return Ok(Body { friction, restitution, ..Body::new(shape.ok_or_else(refusal)?, start) });
    }
    let mut query = world.query_one::<(&RigidBody, &Collider<D>)>(entity);
    let (body, collider) = query.get()?;
    let upright = body.locks() == Locks::ROTATION;
    let carried = RigidBody::new(body.kind())
        .with_locks(if upright { Locks::ROTATION } else { Locks::NONE })
        .with_linear_damping(body.linear_damping())
        .with_angular_damping(body.angular_damping());
    let is_plain = *body == carried
        && !world.satisfies::<&Character<D>>(entity)
        && collider.parts().len() == 1
        && !collider.one_way()
        && collider.rolling_resistance() == 0.0;
    let part = collider.parts().next().filter(|_| is_plain);
    Ok(Body {
        shape: part.and_then(|part| shape(part, hulls)).ok_or_else(refusal)?,
        dynamic: body.kind() == BodyKind::Dynamic,
        kinematic: body.kind() == BodyKind::Kinematic,
        sensor: collider.sensor(),
        upright,
        density: collider.density(),
        friction: collider.friction(),
        restitution: collider.restitution(),
        linear_damping: body.linear_damping() + settings.world.air_friction,
        angular_damping: body.angular_damping() + settings.world.air_angular_friction,
        start,
    })
}

fn shape<D: InSpace>(part: ColliderPart<'_, D>, hulls: &mut Vec<Hull>) -> Option<Shape> {
    match part.shape() {
        _ if part.offset() != Transform::IDENTITY => None,
        PartShape::Ball { radius } => Some(Shape::Ball { radius }),
        PartShape::Cuboid { size } => Some(Shape::Box { half_size: D::lift(size) / 2.0 }),
        PartShape::Cylinder { radius, height } => {
            Some(Shape::Cylinder { radius, half_height: height / 2.0 })
        }
        PartShape::Capsule { radius, height } => {
            Some(Shape::Capsule { radius, half_segment: height / 2.0 - radius })
        }
        PartShape::Hull(faces) => {
            let vertices: Vec<_> = faces.vertices().iter().copied().map(D::lift).collect();
            let reach = vertices.iter().copied().map(Vec3::length).fold(0.0, f32::max);
            let hull = Hull { vertices, faces: faces.iter().map(Vec::from).collect() };
            let index = hulls.iter().position(|known| *known == hull).unwrap_or_else(|| {
                hulls.push(hull);
                hulls.len() - 1
            });
            Some(Shape::Hull { index: index.try_into().ok()?, reach })
        }
        _ => None,
    }
}
