//! How fast an entity moves.

use serde::{Deserialize, Serialize};

use crate::math::Coordinates;
use crate::shapes::Dim;

/// The velocity of a body. Read it or write it; a write wakes the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Velocity<D: Dim> {
    /// Of the centre of mass, in world units a second.
    pub linear: D::Vector,
    /// In radians a second, about the world's axes.
    pub angular: D::Angular,
}

impl<D: Dim> Velocity<D> {
    /// At rest.
    pub const ZERO: Self = Self::from_linear(D::Vector::ZERO);

    /// Moving, without spin.
    pub const fn from_linear(linear: D::Vector) -> Self {
        Self { linear, angular: D::Angular::ZERO }
    }
}
