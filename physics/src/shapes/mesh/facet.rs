//! One triangle, or in 2D one segment.

use crate::math::{Coordinates, max};
use crate::shapes::Dim;
use crate::shapes::ray::split;

/// A triangle whose height is less than this share of its longest side is a line, within rounding.
const SLIVER: f32 = 1e-6;

/// A triangle or segment of a mesh, however the mesh stores it.
#[derive(Clone, Copy, Default)]
pub struct Facet<D: Dim> {
    /// What finds it again. Only its mesh can tell which element it belongs to.
    pub id: u32,
    /// Facets that meet have corners with the same coordinates. In 2D the last repeats the second.
    pub corners: [D::Vector; 3],
    /// The unit normal of its front.
    pub normal: D::Vector,
}

/// The unit normal of a facet with these corners, unless it is degenerate.
pub fn normal<D: Dim>(corners: [D::Vector; 3]) -> Option<D::Vector> {
    let side = |corner: usize| (corners[corner] - corners[(corner + 1) % 3]).length_squared();
    let (direction, size) = split(D::facet_normal(corners))?;
    let longest = (0..3).map(side).fold(0.0, max);
    (longest.is_normal() && (D::AXES == 2 || size > SLIVER * longest)).then_some(direction)
}
