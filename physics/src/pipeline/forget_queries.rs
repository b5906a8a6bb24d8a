//! The start of each frame's record of queries.

use scree_scheduler::{ResMut, system};

use super::PhysicsReady;
use super::bootstrap::apply_settings;
use crate::queries::QueryRecorder;
use crate::shapes::Dim;

/// Drops the record of the last frame's queries.
#[system(name = "ForgetQueries", just_after = apply_settings::<D>, requires = PhysicsReady, in_run_ticks)]
pub fn forget_queries<D: Dim>(mut recorder: ResMut<QueryRecorder<D>>) {
    recorder.forget();
}
