//! Any shape as lines, for debug drawing.

use super::convex::Frame;
use super::primitives::{Ball, Convex, Cuboid};
use super::shape::match_shape;
use super::{Dim, Shape};
use crate::math::Pose;

/// A plane is drawn as a grid that reaches this many cells from its origin.
const GRID_CELLS: i8 = 10;
/// The width of a cell of that grid, in world units.
const GRID_CELL: f32 = 5.0;

impl<D: Dim> Shape<D> {
    /// Calls `line` with the ends of each line of a wire drawing.
    pub fn outline(&self, pose: &Pose<D>, mut line: impl FnMut(D::Vector, D::Vector)) {
        let frame = Frame::new(pose);
        let line = &mut |from, to| line(frame.point(from), frame.point(to));
        match_shape!(self,
            convex => Convex::<D>::outline(&convex, line),
            Shape::InsideBall { radius } => Convex::<D>::outline(&Ball { radius }, line),
            Shape::InsideBox { half_size } => Cuboid::<D> { half_size }.outline(line),
            Shape::Mesh(ref mesh) => mesh.outline(line),
            Shape::Plane { normal } => plane::<D>(normal, line),
        );
    }
}

fn plane<D: Dim>(normal: D::Vector, line: &mut impl FnMut(D::Vector, D::Vector)) {
    let [u, v] = D::tangents(normal).map(|tangent| tangent * GRID_CELL);
    let reach = f32::from(GRID_CELLS);
    for step in (-GRID_CELLS..=GRID_CELLS).map(f32::from) {
        if D::AXES == 3 {
            line(u * step - v * reach, u * step + v * reach);
        }
        if D::AXES == 3 || step == 0.0 {
            line(v * step - u * reach, v * step + u * reach);
        }
    }
}
