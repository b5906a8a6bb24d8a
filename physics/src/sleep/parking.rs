//! Kinematic bodies that stand still.
//!
//! One that has not moved for a while is parked: it leaves the grid for a tree, and a pass spends no
//! more on it than on a static body. Its contacts stay what they were.

use super::timers::SLEEP_SECONDS;
use crate::bodies::{Flags, Geometry, Motion, MotionChunk};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// Longer than a frame, so that a body which is moved in each is never parked between two. Shorter
/// than the wait for sleep, so that no kinematic body is ever drowsy.
pub(super) const PARK_SECONDS: f32 = 0.5 * SLEEP_SECONDS;

/// Runs the timer of the kinematic body `at` in its chunk, and tells whether it is to be parked.
#[inline]
pub fn is_idle<D: Dim>(motion: &mut MotionChunk, at: usize, seconds: f32) -> bool {
    let is_still = motion.linear[at].velocity.get::<D::Vector>() == D::Vector::ZERO
        && motion.angular[at].velocity.get::<D::Angular>() == D::Angular::ZERO
        && motion.delta_position[at].get::<D::Vector>() == D::Vector::ZERO
        && motion.delta_rotation[at].get::<D::Angular>() == D::Angular::ZERO;
    motion.sleep_time[at] = if is_still { motion.sleep_time[at] + seconds } else { 0.0 };
    motion.sleep_time[at] >= PARK_SECONDS
}

/// Parks `bodies`, and adds them to those whose proxies have `moved`.
pub fn park<D: Dim>(
    bodies: impl Iterator<Item = u32>,
    geometry: &mut Geometry<D>,
    moved: &mut Vec<u32>,
) {
    for body in bodies {
        geometry.set_awake(body as usize, false);
        moved.push(body);
    }
}

/// Wakes each parked body that has been written, and adds it to those whose proxies have `moved`.
pub fn unpark_written<D: Dim>(
    geometry: &mut Geometry<D>,
    motion: &Motion<D>,
    moved: &mut Vec<u32>,
) {
    let first = moved.len();
    let written = motion.written.without(&geometry.awake);
    let is_parked = |&body: &usize| {
        geometry.parked.contains(body) && geometry.flags[body].has(Flags::KINEMATIC)
    };
    moved.extend(written.filter(is_parked).map(|body| body as u32));
    moved[first..].iter().for_each(|&body| geometry.set_awake(body as usize, true));
}
