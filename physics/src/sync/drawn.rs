//! A pose to draw, for entities that import has yet to see.

use hecs::{Entity, With, Without, World};

use super::record::Physical;
use crate::components::{RenderTransform, Transform};
use crate::shapes::Dim;

/// Gives a `RenderTransform` to each entity with a physics component that has none.
pub fn add_render_transforms<D: Dim>(world: &mut World, lacking: &mut Vec<Entity>) {
    lacking.extend(world.query_mut::<Without<With<Entity, Physical<D>>, &RenderTransform<D>>>());
    for entity in lacking.drain(..) {
        let transform = world.get::<&Transform<D>>(entity).map_or(Transform::IDENTITY, |at| *at);
        // Cannot fail: the entity came from the query above.
        let _ = world.insert_one(entity, RenderTransform(transform));
    }
}
