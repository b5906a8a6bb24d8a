//! For how long each body has been at rest.

use crate::bodies::{Flags, GeometryChunk, MotionChunk, StepParams};
use crate::math::{Coordinates, Xyz, min};
use crate::shapes::Dim;

/// A body is slow while no point of it moves faster than this, in metres a second...
const SLEEP_SPEED: f32 = 0.05;
/// ...nor, if it is small, than this many of its radii a second.
const SLEEP_RADII: f32 = 1.0;
/// Nor may it move at this share of the push-out speed. One of two bodies that part has half.
const PARTING: f32 = 0.4;
/// An island sleeps once all of its bodies have been at rest for this long.
pub const SLEEP_SECONDS: f32 = 0.5;
/// A slow body that keeps up this acceleration, in metres a second squared, is at the top of a roll
/// or a swing, and not at rest. Gravity gives it on a slope of a tenth of a degree.
const LEAST_ACCELERATION: f32 = 0.01;
/// An acceleration is kept up if two halves of the wait differ by less than this share. The
/// trembling of a pile does not pass for that.
const STEADY: f32 = 0.25;
/// A direction that lies along no likely axis of spin.
const ASKEW: [f32; 3] = [0.6, 0.64, 0.48];

/// The speed below which a body of this radius is slow.
#[inline(always)]
pub(super) fn slow_speed(radius: f32, metre: f32) -> f32 {
    // A body with no shape has no size to go by.
    min(SLEEP_SPEED * metre, if radius > 0.0 { SLEEP_RADII * radius } else { f32::MAX })
}

/// The velocity of one point of a slow body, from which its acceleration is told.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RestSample {
    /// In the first half of a wait, as it started; in the second, as it would end if it went on
    /// changing as it has.
    pub velocity: Xyz,
    /// How much it changed in the first half.
    pub change: f32,
}

/// Runs the timers of one chunk of bodies through a pass.
pub struct SleepTimer {
    seconds: f32,
    sub_step: f32,
    metre: f32,
    push_out_speed: f32,
    /// Whether any body has been at rest for long enough to sleep.
    pub any_drowsy: bool,
}

impl SleepTimer {
    pub fn new(params: &StepParams) -> Self {
        Self {
            seconds: params.seconds,
            sub_step: params.sub_step(),
            metre: params.metre,
            push_out_speed: params.push_out_speed,
            any_drowsy: false,
        }
    }

    /// A body that moves further than the root of this in a pass is not slow.
    #[inline(always)]
    pub fn furthest_squared(&self) -> f32 {
        let furthest = SLEEP_SPEED * self.metre * self.seconds;
        furthest * furthest
    }

    /// Advances or resets the timer of the body `at` in its chunk.
    #[inline(always)]
    pub fn update<D: Dim>(
        &mut self,
        motion: &mut MotionChunk,
        sample: &mut RestSample,
        poses: &GeometryChunk<D>,
        at: usize,
    ) {
        let (flags, radius) = (poses.flags[at], poses.bounding_spheres[at].radius);
        let is_within = |linear: D::Vector, angular: D::Angular, limit: f32| {
            let room = limit * limit - linear.length_squared();
            let may_be_slender = D::AXES == 3 && room > 0.0 && !flags.has(Flags::ROUND);
            angular.length_squared() * (radius * radius) < room
                || may_be_slender && squared_swing(poses, at, angular) < room
        };
        let (velocity, spin) =
            (motion.linear[at].velocity.get(), motion.angular[at].velocity.get());
        let fastest = slow_speed(radius, self.metre);
        let furthest = min(fastest, PARTING * self.push_out_speed) * self.seconds;
        // A body that is being pushed out of an overlap moves without any velocity.
        let (shift, turn) = (motion.delta_position[at].get(), motion.delta_rotation[at].get());
        let is_slow = is_within(velocity, spin, fastest) && is_within(shift, turn, furthest);
        let may_sleep = flags & (Flags::DYNAMIC | Flags::SLEEPLESS) == Flags::DYNAMIC;

        let (before, mut time) = (motion.sleep_time[at], 0.0);
        if is_slow && may_sleep {
            time = before + self.seconds;
            let half = |time: f32| (time * (2.0 / SLEEP_SECONDS)) as u32;
            if before == 0.0 || half(time) != half(before) {
                let probe =
                    velocity + D::spin_at(spin, D::Vector::from_fn(|axis| ASKEW[axis] * radius));
                if self.is_accelerating(
                    motion,
                    sample,
                    at,
                    probe,
                    half(time) * u32::from(before > 0.0),
                ) {
                    time = 0.0;
                } else if half(time) >= 4 {
                    time -= SLEEP_SECONDS;
                }
            }
        }
        motion.sleep_time[at] = time;
        self.any_drowsy |= time >= SLEEP_SECONDS;
    }

    /// Samples the velocity of one point of a slow body, after so many `halves` of the wait.
    fn is_accelerating<V: Coordinates>(
        &self,
        motion: &MotionChunk,
        sample: &mut RestSample,
        at: usize,
        velocity: V,
        halves: u32,
    ) -> bool {
        let (expected, change) = (sample.velocity.get::<V>(), sample.change);
        if halves % 2 == 1 {
            let gained = velocity - expected;
            *sample = RestSample { velocity: Xyz::new(velocity + gained), change: gained.length() };
            return false;
        }
        *sample = RestSample { velocity: Xyz::new(velocity), change: 0.0 };
        // What damping takes away brings a body to rest, and no further.
        let retention = min(
            motion.linear_acceleration[at].retention,
            motion.angular_acceleration[at].retention,
        );
        let damped = 2.0 * velocity.length() * (1.0 - retention) / self.sub_step;
        let least = (LEAST_ACCELERATION * self.metre + damped) * (0.5 * SLEEP_SECONDS);
        halves > 0 && change > least && (velocity - expected).length() < STEADY * change
    }
}

/// The mean square of how far `turn` takes the corners of a body's box. A limb that rolls about its
/// own length moves far less than its bounding sphere.
#[inline(never)]
fn squared_swing<D: Dim>(poses: &GeometryChunk<D>, at: usize, turn: D::Angular) -> f32 {
    let (obb, turn) =
        (poses.properties[at].obb, D::rotate_angular(D::inverse(poses.rotations[at]), turn));
    let half_size = obb.half_size.get::<D::Vector>() + D::Vector::splat(obb.rounding);
    let swing = |axis| D::spin_at(turn, D::Vector::unit(axis) * half_size.axis(axis));
    (0..D::AXES).map(|axis| swing(axis).length_squared()).sum()
}
