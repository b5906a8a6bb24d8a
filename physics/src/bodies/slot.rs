//! The motion of one body, to write.

use hecs::Entity;
use parking_lot::Mutex;

use super::{AngularVelocity, BadValue, ForceDuration, LinearVelocity, Motion, MotionChunk};
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;

/// One body's place in each column of [`Motion`] that a game may write.
pub struct Slot<'a> {
    pub linear: &'a mut LinearVelocity,
    pub angular: &'a mut AngularVelocity,
    pub delta_position: &'a mut Quad,
    pub delta_rotation: &'a mut Quad,
    pub draws: &'a mut u32,
    /// The force and the torque of one [`ForceDuration`].
    pub load: &'a mut [Quad; 2],
    pub faults: &'a Mutex<Vec<(Entity, BadValue)>>,
    sleep_time: &'a mut f32,
    /// The body's bit in each of the words that follow.
    bit: u64,
    loaded: &'a mut u64,
    target_driven: &'a mut u64,
    written: &'a mut u64,
    unexported: &'a mut u64,
}

impl Slot<'_> {
    /// Has the body wake, stay awake and be exported.
    #[inline]
    pub fn mark_written(&mut self) {
        *self.sleep_time = 0.0;
        *self.written |= self.bit;
        *self.unexported |= self.bit;
    }

    /// Sets the velocity, to last even if the old one came from a target.
    #[inline]
    pub fn set_velocity(&mut self, linear: impl Coordinates, angular: impl Coordinates) {
        self.linear.velocity.set(linear);
        self.angular.velocity.set(angular);
        *self.target_driven &= !self.bit;
        self.mark_written();
    }

    #[inline]
    pub fn is_written(&self) -> bool {
        *self.written & self.bit != 0
    }

    #[inline]
    pub fn hold(&mut self, load: [Quad; 2]) {
        *self.load = load;
        *self.loaded |= self.bit;
        self.mark_written();
    }
}

impl MotionChunk<'_> {
    /// The body `at` in this chunk. [`Motion::allow_forces`] must have been called for `hold`.
    #[inline]
    pub fn slot(&mut self, at: usize, hold: ForceDuration) -> Slot<'_> {
        Slot {
            linear: &mut self.linear[at],
            angular: &mut self.angular[at],
            delta_position: &mut self.delta_position[at],
            delta_rotation: &mut self.delta_rotation[at],
            draws: &mut self.draws[at],
            load: &mut self.loads[hold as usize][at],
            faults: self.faults,
            sleep_time: &mut self.sleep_time[at],
            bit: 1 << (at % 64),
            loaded: &mut self.loaded[hold as usize][at / 64],
            target_driven: &mut self.target_driven[at / 64],
            written: &mut self.written[at / 64],
            unexported: &mut self.unexported[at / 64],
        }
    }
}

impl<D: Dim> Motion<D> {
    #[inline]
    pub fn slot(&mut self, body: usize, hold: ForceDuration) -> Slot<'_> {
        self.allow_forces(hold);
        let forces = &mut self.forces[hold as usize];
        Slot {
            linear: &mut self.linear[body],
            angular: &mut self.angular[body],
            delta_position: &mut self.delta_position[body],
            delta_rotation: &mut self.delta_rotation[body],
            draws: &mut self.draws[body],
            load: &mut forces.loads[body],
            faults: &self.faults,
            sleep_time: &mut self.sleep_time[body],
            bit: 1 << (body % 64),
            loaded: forces.loaded.word_of(body),
            target_driven: self.target_driven.word_of(body),
            written: self.written.word_of(body),
            unexported: self.unexported.word_of(body),
        }
    }
}
