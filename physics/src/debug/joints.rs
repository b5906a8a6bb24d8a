//! Drawing joints.

use std::f32::consts::TAU;

use super::Pen;
use crate::bodies::Geometry;
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;
use crate::solver::{JointKind, Joints};

const ARM: [u8; 3] = [70, 150, 140];
const ANCHOR: [u8; 3] = [120, 255, 230];
const SIDES: u8 = 16;

/// An arm from each body to its anchor, a cross there, a line between the two, any axis, and any
/// swing limit.
pub fn joints<D: Dim>(pen: &mut Pen<D>, geometry: &Geometry<D>, joints: &Joints<D>) {
    for sim in joints.sims.iter().filter(|sim| sim.has_bodies(geometry)) {
        let Some(frames) = sim.def.frames() else { continue };
        let [first, second] = [0, 1].map(|side| {
            let origin = geometry.origin(sim.bodies[side] as usize);
            let frame = origin.pose(&frames[side]);
            pen.colour(ARM).line(origin.position, frame.position);
            pen.colour(ANCHOR).cross(frame.position);
            frame
        });
        pen.line(first.position, second.position);
        let (has_axis, has_up) = match sim.def.kind {
            JointKind::Slider | JointKind::Ball => (true, false),
            JointKind::Hinge => (D::AXES == 3, false),
            JointKind::Wheel => (D::AXES == 3, true),
            JointKind::General => (true, true),
            JointKind::Fixed | JointKind::Distance => (false, false),
        };
        for (axis, _) in [has_axis, has_up].into_iter().enumerate().filter(|&(_, shown)| shown) {
            pen.line(first.position, first.point(D::Vector::unit(axis) * pen.mark));
        }
        if let Some(half_axes) = sim.def.swing_limits {
            swing_limit(pen, &first, half_axes);
        }
    }
}

/// The rim that the tip of the second axis stays within.
fn swing_limit<D: Dim>(pen: &mut Pen<D>, frame: &Pose<D>, [about_y, about_z]: [f32; 2]) {
    let tip = D::Vector::unit(0) * pen.mark;
    let rim = |nth: u8| {
        let (sin, cos) = libm::sincosf(TAU * f32::from(nth) / f32::from(SIDES));
        let swing = D::Angular::from_fn(|axis| [0.0, about_y * cos, about_z * sin][axis]);
        frame.point(D::rotate(D::rotation_from_turn(swing), tip))
    };
    (0..SIDES).for_each(|nth| pen.colour(ARM).line(rim(nth), rim(nth + 1)));
}
