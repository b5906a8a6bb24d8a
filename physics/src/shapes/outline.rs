//! Shapes as lines, for debug drawing.

use super::convex::{Core, Frame, Store};
use super::{Dim, Shape};
use crate::math::{Coordinates, Pose};

/// The cosines of 0°, 15°, … 90°.
const QUARTER: [f32; 7] =
    [1.0, 0.965_925_8, 0.866_025_4, std::f32::consts::FRAC_1_SQRT_2, 0.5, 0.258_819_04, 0.0];
/// A plane is drawn as a grid that reaches this many cells from its origin.
const GRID_CELLS: i8 = 10;
/// The width of a cell of that grid, in world units.
const GRID_CELL: f32 = 5.0;

impl<D: Dim> Shape<D> {
    /// Calls `line` with the ends of each line of a wire drawing.
    pub fn outline(&self, pose: &Pose<D>, mut line: impl FnMut(D::Vector, D::Vector)) {
        let frame = Frame::new(pose);
        let line = &mut |from, to| line(frame.point(from), frame.point(to));
        match *self {
            Self::Ball { radius } | Self::InsideBall { radius } => capsule::<D>(radius, 0.0, line),
            Self::Capsule { radius, half_segment } => capsule::<D>(radius, half_segment, line),
            Self::Box { half_size } | Self::InsideBox { half_size } => {
                edges(&Core::<D>::of_box(half_size, &mut Store::default()), line);
            }
            Self::Hull(ref hull) => edges(&hull.core(), line),
            Self::Mesh(ref mesh) => {
                for piece in 0..mesh.pieces().len() as u32 {
                    edges(&Core::<D>::of_piece(mesh.corners(piece), &mut Store::default()), line);
                }
            }
            Self::Plane { normal } => {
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
        }
    }
}

fn edges<D: Dim>(core: &Core<D>, line: &mut impl FnMut(D::Vector, D::Vector)) {
    for edge in core.links.edges {
        line(core.vertex(edge.ends[0]), core.vertex(edge.ends[1]));
    }
}

/// The section through each pair of axes, a quarter at a time.
fn capsule<D: Dim>(radius: f32, half_segment: f32, line: &mut impl FnMut(D::Vector, D::Vector)) {
    let up = D::Vector::unit(1);
    let mut quarter = |centre: D::Vector, u: D::Vector, v: D::Vector| {
        let at = |step: usize| centre + (u * QUARTER[step] + v * QUARTER[6 - step]) * radius;
        (0..6).for_each(|step| line(at(step), at(step + 1)));
    };
    let sides = (0..D::AXES).step_by(2).map(D::Vector::unit).flat_map(|side| [side, -side]);
    for end in [up, -up] {
        for side in sides.clone() {
            quarter(end * half_segment, side, end);
            if D::AXES == 3 && (half_segment > 0.0 || end == up) {
                quarter(end * half_segment, side, D::spin_at(D::about(up), side));
            }
        }
    }
    if half_segment > 0.0 {
        for side in sides {
            line(side * radius - up * half_segment, side * radius + up * half_segment);
        }
    }
}
