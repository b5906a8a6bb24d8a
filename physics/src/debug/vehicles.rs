//! Drawing cast wheels.

use std::f32::consts::TAU;

use super::line::Pen;
use crate::math::Pose;
use crate::shapes::Dim;
use crate::vehicles::Vehicle;

const TYRE: [u8; 3] = [235, 235, 235];
const SUSPENSION: [u8; 3] = [70, 150, 140];
const SIDES: u8 = 16;

/// Each wheel's rim and spokes, and its suspension. `origin` is the pose of the body.
pub fn vehicle<D: Dim>(pen: &mut Pen<D>, origin: &Pose<D>, vehicle: &Vehicle<D>) {
    let Some([forward, up]) = vehicle.unit_axes() else { return };
    for (wheel, state) in vehicle.wheels().iter().zip(vehicle.wheel_states()) {
        let hub = origin.pose(&state.pose.pose());
        pen.colour(SUSPENSION).line(hub.position, origin.point(wheel.position + up * wheel.travel));
        let rim = |nth: u8| {
            let (sin, cos) = libm::sincosf(TAU * f32::from(nth) / f32::from(SIDES));
            hub.point((forward * cos + up * sin) * wheel.radius)
        };
        for nth in 0..SIDES {
            pen.colour(TYRE).line(rim(nth), rim(nth + 1));
            if nth % 4 == 0 {
                pen.line(hub.position, rim(nth));
            }
        }
    }
}
