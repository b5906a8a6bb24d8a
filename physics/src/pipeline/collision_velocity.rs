//! The solver.

use scree_scheduler::{Local, Pool, ResMut, system};

use super::surface_collision::surface_collision;
use super::system_params::ContextParam;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::Motion;
use crate::contacts::Contacts;
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;
use crate::solver::{Joints, Solver};

/// Solves contacts, friction and joints. Leaves each awake body a velocity and a change of pose.
#[system(name = "CollisionVelocity", group = InternalStepGroup, before = surface_collision::<D>, requires = PhysicsReady)]
pub fn collision_velocity<D: Dim>(
    context: ContextParam<D>,
    mut motion: ResMut<Motion<D>>,
    mut contacts: ResMut<Contacts<D>>,
    mut joints: ResMut<Joints<D>>,
    mut solver: Local<Solver<D>>,
    pool: Pool,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Solver, || {
        solver.solve(&context.context(), &mut contacts, &mut joints, &mut motion, pool)
    });
}
