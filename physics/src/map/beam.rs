//! A point or a shape on a straight line.

use crate::math::{Coordinates, max};
use crate::shapes::Dim;

/// The rounding of a position on a line, over its distance from the world's origin and the line's.
pub(super) const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// All that a point or a shape passes through as it moves in a straight line.
#[derive(Clone, Copy, Debug)]
pub struct Beam<D: Dim> {
    pub origin: D::Vector,
    /// A unit vector.
    pub direction: D::Vector,
    /// Finite, and above zero.
    pub length: f32,
    /// A box about the origin that holds the shape.
    pub half_size: D::Vector,
    /// A ball about the origin that holds the shape.
    pub radius: f32,
}

impl<D: Dim> Beam<D> {
    /// All that a ball passes through as it moves by `travel`.
    pub fn of_ball(origin: D::Vector, radius: f32, travel: D::Vector) -> Self {
        let direction = travel.direction().unwrap_or(D::Vector::unit(0));
        let length = max(travel.length(), f32::EPSILON * radius);
        Self { origin, direction, length, half_size: D::Vector::splat(radius), radius }.padded(0.0)
    }

    /// The same beam, wider by `margin` and by the rounding of its origin.
    #[inline(always)]
    pub fn padded(self, margin: f32) -> Self {
        let margin = margin + ROUNDING * self.origin.numbers().map(f32::abs).fold(0.0, max);
        let half_size = self.half_size + D::Vector::splat(margin);
        Self { half_size, radius: self.radius + margin, ..self }
    }

    /// How far the beam goes before it may touch a ball, however short it is.
    #[inline(always)]
    pub fn enters(&self, centre: D::Vector, radius: f32) -> Option<f32> {
        let offset = centre - self.origin;
        let middle = offset.dot(self.direction);
        let radius = radius + self.radius + ROUNDING * max(middle, 0.0);
        let spare = radius * radius - (offset - self.direction * middle).length_squared();
        let half = (spare >= 0.0).then(|| spare.sqrt())?;
        (middle + half >= 0.0).then(|| max(middle - half, 0.0))
    }
}
