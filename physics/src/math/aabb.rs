//! Boxes along the axes.

use super::{Coordinates, Space, max, min};

/// A box along the axes, from its lowest corner to its highest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<D: Space> {
    pub low: D::Vector,
    pub high: D::Vector,
}

impl<D: Space> Aabb<D> {
    /// The box that holds nothing and meets nothing.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { low: D::Vector::splat(f32::MAX), high: D::Vector::splat(f32::MIN) }
    }

    #[inline(always)]
    pub fn around(centre: D::Vector, half_size: D::Vector) -> Self {
        Self { low: centre - half_size, high: centre + half_size }
    }

    #[inline(always)]
    pub fn of_ball(centre: D::Vector, radius: f32) -> Self {
        Self::around(centre, D::Vector::splat(radius))
    }

    #[inline(always)]
    pub fn centre(&self) -> D::Vector {
        self.low * 0.5 + self.high * 0.5
    }

    #[inline(always)]
    pub fn half_size(&self) -> D::Vector {
        self.high * 0.5 - self.low * 0.5
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self { low: self.low.zip(other.low, min), high: self.high.zip(other.high, max) }
    }

    #[inline(always)]
    pub fn grown(&self, margin: f32) -> Self {
        let margin = D::Vector::splat(margin);
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// All that the box passes through as it moves by `travel`.
    #[inline(always)]
    pub fn swept(&self, travel: D::Vector) -> Self {
        self.union(&Self { low: self.low + travel, high: self.high + travel })
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (0..D::AXES).all(|axis| {
            self.low.axis(axis) <= other.high.axis(axis)
                && other.low.axis(axis) <= self.high.axis(axis)
        })
    }
}
