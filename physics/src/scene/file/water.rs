//! The `water` table of a body.

use super::material::{Factor, Mass};
use super::placement::or_zero;
use crate::bodies::Water;
use crate::config::{At, Mistake, Numbers, set, table};
use crate::shapes::Dim;

/// In kilograms a cubic metre.
const FRESH_WATER: f32 = 1000.0;

table! {
    /// Fills the shape with water, which bodies float in.
    pub(super) struct WaterTable {
        /// Kilograms in a cubic unit of length; in 2D, a square one.
        density: Option<Mass>,
        /// How fast a floating body takes on the water's velocity, per second.
        drag: Option<Factor>,
        /// The velocity of the water, in the body's frame.
        flow: Option<Numbers>,
    }
}

impl WaterTable {
    pub fn build<D: Dim>(&self, metre: f32) -> Result<Water<D>, Mistake> {
        let mut water =
            Water::<D>::new((0..D::AXES).fold(FRESH_WATER, |density, _| density / metre));
        set(&mut water.density, self.density);
        set(&mut water.drag, self.drag);
        Ok(water.with_flow(or_zero(&self.flow).at("flow")?))
    }
}
