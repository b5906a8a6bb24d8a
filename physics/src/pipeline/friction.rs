//! Air friction.

use scree_scheduler::{Pool, Res, ResMut, system};

use super::collision_map_update::collision_map_update;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{ForceFields, Geometry, Motion, StepParams};
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;

/// Sets what the air leaves of each awake body's velocity in a sub-step.
#[system(name = "Friction", group = InternalStepGroup, before = collision_map_update::<D>, requires = PhysicsReady)]
pub fn friction<D: Dim>(
    mut motion: ResMut<Motion<D>>,
    geometry: Res<Geometry<D>>,
    fields: Res<ForceFields<D>>,
    params: Res<StepParams>,
    pool: Pool,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Friction, || fields.damp(&mut motion, &geometry, &params, pool));
}
