//! The lines that the drawings of several shapes share.

use super::Dim;
use super::convex::Core;
use crate::math::Coordinates;

/// The cosines of 0°, 15°, … 90°.
const QUARTER: [f32; 7] =
    [1.0, 0.965_925_8, 0.866_025_4, std::f32::consts::FRAC_1_SQRT_2, 0.5, 0.258_819_04, 0.0];

pub fn edges<D: Dim>(core: &Core<D>, line: &mut dyn FnMut(D::Vector, D::Vector)) {
    for edge in core.topology.edges {
        line(core.vertex(edge.ends[0]), core.vertex(edge.ends[1]));
    }
}

/// A quarter of a circle, from the end of one radius to that of another.
pub fn quarter<D: Dim>(
    centre: D::Vector,
    from: D::Vector,
    to: D::Vector,
    line: &mut dyn FnMut(D::Vector, D::Vector),
) {
    let at = |step: usize| centre + (from * QUARTER[step] + to * QUARTER[6 - step]);
    (0..6).for_each(|step| line(at(step), at(step + 1)));
}

/// The section through each pair of axes, a quarter at a time.
pub fn capsule<D: Dim>(radius: f32, half_segment: f32, line: &mut dyn FnMut(D::Vector, D::Vector)) {
    let up = D::Vector::unit(1);
    let mut quarter =
        |centre, u: D::Vector, v: D::Vector| quarter::<D>(centre, u * radius, v * radius, line);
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
