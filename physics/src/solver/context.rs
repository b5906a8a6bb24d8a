//! What constraints are prepared from.

use super::joints::{ActiveJoints, Joints};
use super::softness::SubStep;
use super::solver_bodies::SolverBodies;
use crate::bodies::{Geometry, Motion};
use crate::shapes::Dim;

/// What rows are made from, besides their contacts.
#[derive(Clone, Copy)]
pub struct PrepareContext<'a, D: Dim> {
    pub solver_bodies: &'a SolverBodies,
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub joints: &'a Joints<D>,
    pub active: &'a ActiveJoints,
    pub step: &'a SubStep,
}
