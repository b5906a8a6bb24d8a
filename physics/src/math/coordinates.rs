//! What `f32`, `Vec2` and `Vec3` have in common.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{Vec2, Vec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The smaller value. `f32::min` may return either zero, depending on the platform.
#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger value. `f32::max` may return either zero, depending on the platform.
#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `value`, kept within `low..=high`. Never panics.
#[inline(always)]
pub(crate) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// The way to a `point` from the nearest of a `travel` that starts at the origin.
#[inline(always)]
pub(crate) fn miss<V: Coordinates>(point: V, travel: V) -> V {
    let share = point.dot(travel) / (travel.length_squared() + f32::MIN_POSITIVE);
    point - travel * clamp(share, 0.0, 1.0)
}

/// A short list of numbers: a position or direction, or a rate of turning.
pub trait Coordinates:
    Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + Serialize
    + DeserializeOwned
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign<f32>
{
    /// How many numbers there are.
    const LEN: usize;
    /// All zeroes.
    const ZERO: Self;

    /// The number along one axis.
    fn axis(self, axis: usize) -> f32;

    /// Builds a value axis by axis.
    fn from_fn(along: impl FnMut(usize) -> f32) -> Self;

    /// The same number along every axis.
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_fn(|_| value)
    }

    /// The unit vector along one axis.
    #[inline(always)]
    fn unit(axis: usize) -> Self {
        Self::from_fn(|other| if other == axis { 1.0 } else { 0.0 })
    }

    /// Applies `f` along each axis.
    #[inline(always)]
    fn map(self, f: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(|axis| f(self.axis(axis)))
    }

    /// Combines two values along each axis.
    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        Self::from_fn(|axis| f(self.axis(axis), other.axis(axis)))
    }

    /// The product along each axis.
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.zip(other, |a, b| a * b)
    }

    /// The scalar product, summed from the first axis to the last.
    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        let first = self.axis(0) * other.axis(0);
        (1..Self::LEN).fold(first, |sum, axis| sum + self.axis(axis) * other.axis(axis))
    }

    /// The square of the length.
    #[inline(always)]
    fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    fn length(self) -> f32 {
        self.length_squared().sqrt()
    }

    /// The same direction at unit length, or `None` if there is no direction to speak of.
    #[inline]
    fn direction(self) -> Option<Self> {
        let squared = self.length_squared();
        squared.is_normal().then(|| self / squared.sqrt())
    }

    /// Whether no number is infinite or NaN.
    #[inline(always)]
    fn is_finite(self) -> bool {
        (0..Self::LEN).all(|axis| self.axis(axis).is_finite())
    }

    /// The numbers, in order.
    #[inline(always)]
    fn numbers(self) -> impl Iterator<Item = f32> {
        (0..Self::LEN).map(move |axis| self.axis(axis))
    }
}

impl Coordinates for f32 {
    const LEN: usize = 1;
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn axis(self, _: usize) -> f32 {
        self
    }

    #[inline(always)]
    fn from_fn(mut along: impl FnMut(usize) -> f32) -> Self {
        along(0)
    }
}

impl Coordinates for Vec2 {
    const LEN: usize = 2;
    const ZERO: Self = Vec2::ZERO;

    #[inline(always)]
    fn axis(self, axis: usize) -> f32 {
        self.to_array()[axis]
    }

    #[inline(always)]
    fn from_fn(mut along: impl FnMut(usize) -> f32) -> Self {
        Vec2::new(along(0), along(1))
    }
}

impl Coordinates for Vec3 {
    const LEN: usize = 3;
    const ZERO: Self = Vec3::ZERO;

    #[inline(always)]
    fn axis(self, axis: usize) -> f32 {
        self.to_array()[axis]
    }

    #[inline(always)]
    fn from_fn(mut along: impl FnMut(usize) -> f32) -> Self {
        Vec3::new(along(0), along(1), along(2))
    }
}
