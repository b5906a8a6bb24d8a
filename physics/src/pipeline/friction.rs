//! Air friction.

use scree_scheduler::{Pool, Res, ResMut, system};

use super::collision_map_update::collision_map_update;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{Fields, Geometry, Motion, Tuning};
use crate::gameplay::{Stage, Tally};
use crate::shapes::Dim;

/// Sets what the air leaves of each awake body's velocity in a sub-step.
#[system(name = "Friction", group = InternalStepGroup, before = collision_map_update::<D>, requires = PhysicsReady)]
pub fn friction<D: Dim>(
    mut motion: ResMut<Motion<D>>,
    geometry: Res<Geometry<D>>,
    fields: Res<Fields<D>>,
    tuning: Res<Tuning>,
    pool: Pool,
    mut tally: ResMut<Tally>,
) {
    tally.time(Stage::Friction, || fields.damp(&mut motion, &geometry, &tuning, pool));
}
