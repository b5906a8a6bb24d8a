//! For how long each body has been at rest.

use crate::bodies::{Flags, MotionChunk, StepParams};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// A body is at rest while no point of it moves faster than this, in metres a second.
const SLEEP_SPEED: f32 = 0.05;
/// An island sleeps once all of its bodies have been at rest for this long.
pub const SLEEP_SECONDS: f32 = 0.5;

/// Runs the timers of one chunk of bodies through a pass.
pub struct SleepTimer {
    seconds: f32,
    speed: f32,
    /// Whether any body has been at rest for long enough to sleep.
    pub any_drowsy: bool,
}

impl SleepTimer {
    pub fn new(params: &StepParams) -> Self {
        Self { seconds: params.seconds, speed: SLEEP_SPEED * params.metre, any_drowsy: false }
    }

    /// Advances or resets the timer of the body `at` in its chunk.
    #[inline(always)]
    pub fn update<D: Dim>(
        &mut self,
        motion: &mut MotionChunk,
        at: usize,
        flags: Flags,
        radius: f32,
    ) {
        let squared = |linear: D::Vector, angular: D::Angular| {
            linear.length_squared() + angular.length_squared() * (radius * radius)
        };
        let speed = squared(motion.linear[at].velocity.get(), motion.angular[at].velocity.get());
        // A body that is being pushed out of an overlap moves without any velocity.
        let moved = squared(motion.delta_position[at].get(), motion.delta_rotation[at].get());
        let furthest = self.speed * self.seconds;
        let resting = speed < self.speed * self.speed && moved < furthest * furthest;
        let may_sleep = flags & (Flags::DYNAMIC | Flags::SLEEPLESS) == Flags::DYNAMIC;
        let time = &mut motion.sleep_time[at];
        *time = if resting && may_sleep { *time + self.seconds } else { 0.0 };
        self.any_drowsy |= *time >= SLEEP_SECONDS;
    }
}
