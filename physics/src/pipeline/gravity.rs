//! The first system of a pass.

use scree_scheduler::{ResMut, system};

use super::friction::friction;
use super::system_params::Store;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::Fields;
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;

/// Sets each awake body's acceleration from the directional field, every radial source and the
/// forces that are held.
#[system(name = "Gravity", group = InternalStepGroup, before = friction::<D>, requires = PhysicsReady)]
pub fn gravity<D: Dim>(
    mut store: Store<D>,
    mut fields: ResMut<Fields<D>>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Gravity, || {
        if fields.follow_sources(&store.geometry, &store.motion, &store.params) {
            store.body_set.disturb_everywhere();
        }
        fields.accelerate(&mut store.motion, &store.geometry, &store.params, store.pool);
    });
}
