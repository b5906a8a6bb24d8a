//! Gravity, and the forces that are applied.

use scree_scheduler::{ResMut, system};

use super::friction::friction;
use super::system_params::BodyResources;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{BodyViewMut, ForceFields};
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;

/// Sets each awake body's acceleration from the directional field, every radial source, water and the
/// forces that are applied.
#[system(name = "Gravity", group = InternalStepGroup, before = friction::<D>, requires = PhysicsReady)]
pub fn gravity<D: Dim>(
    mut bodies: BodyResources<D>,
    mut fields: ResMut<ForceFields<D>>,
    mut frame_stats: ResMut<FrameStats>,
) {
    let BodyResources { geometry, motion, body_set, params, pool, .. } = &mut bodies;
    let mut bodies = BodyViewMut { geometry, motion };
    frame_stats.time(Stage::Gravity, || {
        if fields.follow_sources(bodies.read(), params) {
            body_set.changes.wake_everywhere();
        }
        fields.waters.update(bodies.read(), &mut body_set.changes);
        fields.accelerate(&mut bodies, params, *pool);
    });
}
