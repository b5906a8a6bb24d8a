//! What a volume of water is like.

use super::BadValue;
use super::declare::ValidRange;
use crate::math::Coordinates;
use crate::shapes::Dim;

/// The liquid that fills a collider. Dynamic bodies float in it, are slowed by it and drift with it.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// let river = Collider::cuboid(Vec3::new(80.0, 3.0, 10.0)).with_water(Water::new(1000.0).with_flow(Vec3::X));
/// let log = Collider::capsule(0.3, 4.0).with_density(600.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Water<D: Dim> {
    /// Kilograms in a cubic unit of length; in 2D, a square one.
    pub density: f32,
    /// How fast a floating body takes on the water's velocity and loses its spin, per second. For
    /// any other it is this times the mass that it displaces, over its own.
    pub drag: f32,
    /// The velocity of the water, in the frame of the entity.
    pub flow: D::Vector,
}

impl<D: Dim> Water<D> {
    /// Still water, with a drag of 2.
    pub const fn new(density: f32) -> Self {
        Self { density, drag: 2.0, flow: D::Vector::ZERO }
    }

    /// With another [`drag`](Self::drag).
    #[must_use]
    pub const fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// With another [`flow`](Self::flow).
    #[must_use]
    pub const fn with_flow(self, flow: D::Vector) -> Self {
        Self { flow, ..self }
    }
}

/// The ranges of a [`Water`].
pub(super) struct Liquid;

impl<D: Dim> ValidRange<Option<Water<D>>> for Liquid {
    fn check(self, _: &'static str, water: &Option<Water<D>>) -> Result<(), BadValue> {
        let Some(water) = water else { return Ok(()) };
        BadValue::unless_in("Water.density", water.density, 1e-15..=1e15)?;
        BadValue::unless_in("Water.drag", water.drag, 0.0..=1e6)?;
        BadValue::unless_in("Water.flow", water.flow, -1e6..=1e6)
    }
}
