//! Matching the layers of a saved game to those of the running settings.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hecs::World;

use super::{SavedBodies, SnapshotError};
use crate::bodies::ColliderDef;
use crate::components::{Collider, Surface};
use crate::settings::{Layer, Layers};
use crate::shapes::Dim;

/// The saved colliders whose layers have moved, by address, and what each becomes.
pub struct LayerMoves<D: Dim>(HashMap<usize, Arc<ColliderDef<D>>>);

impl<D: Dim> LayerMoves<D> {
    /// Fails if a collider is on a layer whose name is not among the `running`.
    pub fn new(
        bodies: &SavedBodies<D>,
        saved: &Layers,
        running: &Layers,
    ) -> Result<Self, SnapshotError> {
        let matched = |layer: Layer| match saved.name(layer) {
            Some(name) => running.layer(name).map_err(|_| SnapshotError::UnknownLayer(name.into())),
            None => Ok(layer),
        };
        let mut moves = HashMap::new();
        let mut seen = HashSet::new();
        for old in bodies.components.collider_defs().filter(|it| seen.insert(Arc::as_ptr(it))) {
            let mut new = old.clone();
            for (index, part) in old.parts.iter().enumerate() {
                let layer = matched(part.layer)?;
                if layer != part.layer {
                    Arc::make_mut(&mut new).parts[index].layer = layer;
                }
            }
            if !Arc::ptr_eq(old, &new) {
                moves.insert(Arc::as_ptr(old).addr(), new);
            }
        }
        Ok(Self(moves))
    }

    /// Edits the restored components as a game would, for the next import to find.
    pub fn apply(&self, world: &mut World) {
        let edit = |collider: &mut Collider<D>| {
            if let Some(new) = self.0.get(&Arc::as_ptr(&collider.collider_def).addr()) {
                collider.collider_def = new.clone();
                collider.stamp.mark_edited();
            }
        };
        world.query_mut::<&mut Collider<D>>().into_iter().for_each(edit);
        world.query_mut::<&mut Surface<D>>().into_iter().for_each(|surface| edit(&mut surface.0));
    }
}
