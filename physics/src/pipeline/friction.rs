//! Air friction.

use scree_scheduler::{Pool, Res, ResMut, system};

use super::collision_map_update::collision_map_update;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{BodyViewMut, ForceFields, Geometry, Motion, StepParams};
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;

/// Sets what the air leaves of each awake body's velocity in a sub-step.
#[system(name = "Friction", group = InternalStepGroup, before = collision_map_update::<D>, requires = PhysicsReady)]
pub fn friction<D: Dim>(
    mut motion: ResMut<Motion<D>>,
    mut geometry: ResMut<Geometry<D>>,
    fields: Res<ForceFields<D>>,
    params: Res<StepParams>,
    pool: Pool,
    mut frame_stats: ResMut<FrameStats>,
) {
    let mut bodies = BodyViewMut { geometry: &mut geometry, motion: &mut motion };
    frame_stats.time(Stage::Friction, || fields.damp(&mut bodies, &params, pool));
}
