//! Rays in one direction at one shape, which share the work that does not depend on their origins.

use super::convex::{Frame, largest, sign};
use super::{Dim, Hit, Placed, Shape, Start, raycast};
use crate::math::{Coordinates, min};

pub(crate) struct ParallelRays<'a, D: Dim> {
    target: Placed<'a, D>,
    /// A unit vector.
    direction: D::Vector,
    frame: Frame<D>,
    /// The distance that a ray goes for each unit along the target's axes.
    rates: D::Vector,
}

impl<'a, D: Dim> ParallelRays<'a, D> {
    #[inline]
    pub fn new(direction: D::Vector, target: Placed<'a, D>) -> Self {
        let frame = Frame::new(&target.pose);
        Self { target, direction, frame, rates: frame.local_vector(direction).map(|x| 1.0 / x) }
    }

    /// Where one ray enters the target from outside.
    #[inline]
    pub fn cast(&self, origin: D::Vector, length: f32) -> Option<Hit<D>> {
        let &Shape::Box { half_size } = self.target.shape else {
            return raycast(origin, self.direction * length, self.target, Start::Ignore);
        };
        let (local, ahead) = (self.frame.local_point(origin), self.rates.map(sign));
        let far = half_size.times(ahead);
        // Travel within the plane of a side gives NaN, which loses both comparisons.
        let (axis, enter) = largest((-far - local).times(self.rates).numbers());
        let leave = (far - local).times(self.rates).numbers().fold(length, |it, x| min(x, it));
        (0.0 <= enter && enter <= leave).then(|| Hit {
            fraction: enter / length,
            point: origin + self.direction * enter,
            normal: self.frame.axes[axis] * -ahead.axis(axis),
            element: 0,
        })
    }
}
