//! How the materials of two parts mix.

use std::ops::Mul;

use crate::math::{Lanes, max};
use crate::shapes::Dim;

/// The material of one contact.
#[derive(Clone, Copy, Debug)]
pub struct ContactMaterial<D: Dim> {
    pub friction: f32,
    pub restitution: f32,
    pub softness: f32,
    /// The torque that resists rolling, over the load.
    pub rolling_resistance: f32,
    /// The velocity of the second's skin, less that of the first's.
    pub surface_velocity: D::Vector,
}

/// What two plain materials give together: for one contact, or for eight.
pub struct Mixed<N> {
    pub friction: N,
    pub restitution: N,
    pub softness: N,
}

impl<N: Number> Mixed<N> {
    /// Each side gives the numbers of its [`Material`](crate::bodies::Material).
    #[inline(always)]
    pub fn of(a: [N; 4], b: [N; 4]) -> Self {
        let [sqrt_friction, restitution, softness, _] = a;
        let [other_sqrt_friction, other_restitution, other_softness, _] = b;
        Self {
            friction: sqrt_friction * other_sqrt_friction,
            restitution: restitution.larger(other_restitution),
            softness: softness.larger(other_softness),
        }
    }
}

/// One `f32`, or eight.
pub trait Number: Copy + Mul<Output = Self> {
    fn larger(self, other: Self) -> Self;
}

impl Number for f32 {
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        max(self, other)
    }
}

impl<L: Lanes> Number for L {
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        self.max(other)
    }
}
