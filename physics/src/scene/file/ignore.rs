//! The `ignore` key of a body, which is read last, as it may name a later body.

use std::sync::Arc;

use serde::Deserialize;

use super::builder::SceneBuilder;
use crate::components::Collider;
use crate::config::{At, Mistake};
use crate::shapes::Dim;

/// A `[[body]]` table, but for all its other keys.
#[derive(Deserialize)]
pub(super) struct IgnoreKey {
    ignore: Option<Vec<String>>,
}

impl IgnoreKey {
    /// Its body is the scene's `entry`.
    pub fn build<D: Dim>(self, entry: usize, scene: &mut SceneBuilder<D>) -> Result<(), Mistake> {
        let Some(names) = self.ignore else { return Ok(()) };
        let ignored =
            names.iter().enumerate().map(|(index, name)| scene.body_named(name).at(index));
        let ignored: Vec<usize> = ignored.collect::<Result<_, _>>().at("ignore")?;
        scene.budget().keep(size_of::<usize>() * ignored.capacity())?;
        let ids = scene.ids(entry);
        scene.defer(move |world, spawned| {
            // The colliders of a lattice share their data, and must go on sharing it.
            let mut last: Option<(Collider<D>, Collider<D>)> = None;
            for &entity in spawned[ids.clone()].iter().flatten() {
                let Ok(collider) = world.query_one_mut::<&mut Collider<D>>(entity) else {
                    continue;
                };
                last.take_if(|(before, _)| {
                    !Arc::ptr_eq(&before.collider_def, &collider.collider_def)
                });
                let (_, after) = last.get_or_insert_with(|| {
                    let entities = ignored.iter().filter_map(|&id| spawned[id]);
                    (collider.clone(), collider.clone().with_ignored(entities))
                });
                *collider = after.clone();
            }
        })
    }
}
