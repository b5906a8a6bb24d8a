//! How readily a body of any shape moves and turns.

use crate::bodies::Geometry;
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;

/// What a general row or a joint needs to know about a body. Zero along a locked axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct InverseMass {
    /// Along each of the world's axes.
    pub inverse_mass: Quad,
    /// The columns of the matrix, in the world's frame.
    pub inverse_inertia: [Quad; 3],
}

impl InverseMass {
    #[inline]
    pub fn of<D: Dim>(geometry: &Geometry<D>, body: usize) -> Self {
        let properties = &geometry.properties[body];
        let inverse = properties.inverse_inertia(geometry.rotations[body]);
        let column = |axis| match axis < D::Angular::LEN {
            true => Quad::new(D::inertia_column(inverse, axis)),
            false => Quad::ZERO,
        };
        Self {
            inverse_mass: Quad::new(properties.inverse_masses()),
            inverse_inertia: [column(0), column(1), column(2)],
        }
    }
}
