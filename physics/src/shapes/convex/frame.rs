//! A pose as a matrix, for moving many points.

use crate::math::{Aabb, Coordinates, Pose};
use crate::shapes::Dim;

/// Where a shape's axes and origin lie in some outer frame.
#[derive(Clone, Copy, Debug)]
pub struct Frame<D: Dim> {
    pub axes: [D::Vector; 3],
    pub origin: D::Vector,
}

impl<D: Dim> Frame<D> {
    #[inline(always)]
    pub fn new(pose: &Pose<D>) -> Self {
        Self { axes: D::axes(pose.rotation), origin: pose.position }
    }

    /// Where the outer frame lies in this one.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let row = |row| D::Vector::from_fn(|axis| self.axes[axis].axis(row));
        let axes = [row(0), row(1), row(D::AXES - 1)];
        Self { axes, origin: -self.local_vector(self.origin) }
    }

    #[inline(always)]
    pub fn shifted(&self, offset: D::Vector) -> Self {
        Self { axes: self.axes, origin: self.origin + offset }
    }

    #[inline(always)]
    pub fn vector(&self, local: D::Vector) -> D::Vector {
        let first = self.axes[0] * local.axis(0);
        (1..D::AXES).fold(first, |sum, axis| sum + self.axes[axis] * local.axis(axis))
    }

    #[inline(always)]
    pub fn point(&self, local: D::Vector) -> D::Vector {
        self.vector(local) + self.origin
    }

    #[inline(always)]
    pub fn local_vector(&self, outer: D::Vector) -> D::Vector {
        D::Vector::from_fn(|axis| self.axes[axis].dot(outer))
    }

    #[inline(always)]
    pub fn local_point(&self, outer: D::Vector) -> D::Vector {
        self.local_vector(outer - self.origin)
    }

    /// The half size, along the outer axes, of a box in this frame.
    #[inline(always)]
    pub fn extent(&self, half_size: D::Vector) -> D::Vector {
        let part = |axis: usize| self.axes[axis].map(f32::abs) * half_size.axis(axis);
        (1..D::AXES).fold(part(0), |sum, axis| sum + part(axis))
    }
}

/// The box that holds all of `points`.
#[inline]
pub fn bounds<D: Dim>(points: impl Iterator<Item = D::Vector>) -> Aabb<D> {
    points.fold(Aabb::empty(), |all, point| Aabb { low: point, high: point }.union(&all))
}
