//! Describes a scene's height field.

use protocol::{Quat, Result, Terrain, Vec3};
use scree_physics::Name;
use scree_physics::generic::{Collider, PartShape, Transform};
use scree_physics::hecs::{Entity, World};

use crate::space::{InSpace, state};

/// Whether an entity is level geometry, which a layout keeps apart from its bodies.
pub fn is_level<D: InSpace>(world: &World, entity: Entity) -> bool {
    let collider = world.get::<&Collider<D>>(entity);
    collider.is_ok_and(|it| it.parts().any(|part| matches!(part.shape(), PartShape::Mesh(_))))
}

pub fn describe<D: InSpace>(world: &World, entity: Entity) -> Result<Terrain> {
    let mut query = world.query_one::<(&Name, &Collider<D>)>(entity);
    let (name, collider) = query.get()?;
    let start = state::<D>(world, entity)?;
    let solid = !collider.sensor() && !collider.one_way() && collider.rolling_resistance() == 0.0;
    let terrain = grid(collider, start.position);
    let terrain = terrain.filter(|_| solid && start.rotation == Quat::IDENTITY);
    Ok(terrain.ok_or_else(|| format!("\"{name}\" is more than a plain, unturned height field"))?)
}

/// A collider shows only its triangles, so the grid is read back from them.
fn grid<D: InSpace>(collider: &Collider<D>, position: Vec3) -> Option<Terrain> {
    let part = collider.parts().next().filter(|_| collider.parts().len() == 1)?;
    let PartShape::Mesh(faces) = part.shape() else { return None };
    let vertices: Vec<Vec3> = faces.vertices().iter().copied().map(D::lift).collect();
    let (first, last) = (*vertices.first()?, *vertices.last()?);
    let columns = vertices.iter().take_while(|vertex| vertex.z == first.z).count();
    let terrain = Terrain {
        position,
        size: [last.x - first.x, last.z - first.z],
        columns,
        heights: vertices.iter().map(|vertex| vertex.y).collect(),
        friction: collider.friction(),
        restitution: collider.restitution(),
    };
    let rows = terrain.rows();
    let is_in_place = |(at, vertex): (usize, &Vec3)| {
        terrain.vertex(at % columns, at / columns).abs_diff_eq(position + *vertex, 1e-3)
    };
    let is_grid = columns * rows == vertices.len()
        && faces.iter().count() == 2 * (columns - 1) * (rows - 1)
        && vertices.iter().enumerate().all(is_in_place);
    (is_grid && part.offset() == Transform::IDENTITY).then_some(terrain)
}
