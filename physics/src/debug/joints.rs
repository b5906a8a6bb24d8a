//! Drawing joints.

use super::Pen;
use crate::bodies::Geometry;
use crate::math::Coordinates;
use crate::shapes::Dim;
use crate::solver::{JointKind, Joints};

const ARM: [u8; 3] = [70, 150, 140];
const ANCHOR: [u8; 3] = [120, 255, 230];

/// An arm from each body to its anchor, a cross there, a line between the two, and any axis.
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
        let has_axis = match sim.def.kind {
            JointKind::Slider | JointKind::Ball => true,
            JointKind::Hinge => D::AXES == 3,
            JointKind::Fixed | JointKind::Distance => false,
        };
        if has_axis {
            pen.line(first.position, first.point(D::Vector::unit(0) * pen.mark));
        }
    }
}
