//! All that the solver works on.

use crate::bodies::{Geometry, Motion, StepParams};
use crate::contacts::{ContactFilter, Contacts};
use crate::map::Map;
use crate::shapes::Dim;
use crate::solver::joints::Joints;

pub struct Simulation<'a, D: Dim> {
    /// Short passes move the bodies, and put them back.
    pub geometry: &'a mut Geometry<D>,
    pub motion: &'a mut Motion<D>,
    pub contacts: &'a mut Contacts<D>,
    pub joints: &'a mut Joints<D>,
    pub map: &'a Map<D>,
    pub params: &'a StepParams,
    pub filter: &'a ContactFilter<D>,
}
