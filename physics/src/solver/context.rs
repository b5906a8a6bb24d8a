//! What constraints are prepared from.

use super::joints::{ActiveJoints, Joints};
use super::solver_bodies::SolverBodies;
use super::stage::SubStep;
use crate::bodies::{BitSet, Geometry, Motion};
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
    /// The bodies whose contacts are left to another batch.
    pub skipped: &'a BitSet,
}

impl<D: Dim> PrepareContext<'_, D> {
    #[inline(always)]
    pub fn solves(&self, body: u32) -> bool {
        !self.skipped.contains(body as usize)
    }
}
