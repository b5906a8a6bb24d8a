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

/// Adds or removes every `RenderTransform`, after `time.interpolate` has changed.
///
/// Left to the scan, each entity would count as edited and be exported early. That rounds a
/// `Transform` which the game has written, and the setting must not reach what the game reads.
pub(super) fn follow_interpolation<D: Dim>(world: &mut World, interpolate: bool) {
    if interpolate {
        return add_render_transforms::<D>(world, &mut Vec::new());
    }
    let drawn = world.query_mut::<With<With<Entity, Physical<D>>, &RenderTransform<D>>>();
    for entity in Vec::from_iter(drawn) {
        // Cannot fail: the entity came from the query above.
        let _ = world.remove_one::<RenderTransform<D>>(entity);
    }
}
