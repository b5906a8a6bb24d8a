//! One body, to push.

use hecs::Entity;

use super::body::body_getters;
use super::streams::Streams;
use crate::bodies::{BadValue, Flags, Geometry, MotionSlot, Quarantine, StepParams};
use crate::math::{Coordinates, Quad, Random, mix};
use crate::shapes::Dim;

/// The largest force or torque: far beyond any use, and far from overflowing.
const LARGEST_FORCE: f32 = 1e24;

/// One simulated body, whose motion can be written.
///
/// Any write but a zero force or impulse wakes it. Only a dynamic body answers to forces and
/// impulses. A value that is not finite, or is out of range, sets the body aside.
pub struct BodyMut<'a, D: Dim> {
    pub(crate) geometry: &'a Geometry<D>,
    pub(crate) params: &'a StepParams,
    pub(crate) slot: MotionSlot<'a>,
    pub(crate) quarantine: &'a Quarantine,
    pub(crate) index: usize,
    /// The length of the pass if this is its middle, and otherwise 0.
    pub(crate) pass_seconds: f32,
    /// False in a sync, which lasts no time for a force to act in.
    pub(crate) applies_forces: bool,
    pub(crate) streams: Streams<'a>,
}

impl<D: Dim> BodyMut<'_, D> {
    body_getters!();

    /// The velocity of the centre of mass.
    #[inline]
    pub fn velocity(&self) -> D::Vector {
        self.slot.linear.velocity.get()
    }

    /// The spin, in radians a second.
    #[inline]
    pub fn angular_velocity(&self) -> D::Angular {
        self.slot.angular.velocity.get()
    }

    /// Whether the body is dynamic and asleep.
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.geometry.is_asleep(self.index) && !self.slot.written.get()
    }

    /// Wakes the body and its island.
    #[inline]
    pub fn wake(&mut self) {
        self.slot.mark_written();
    }

    /// Fresh random numbers from the body's own stream, which `world.seed` seeds.
    ///
    /// They depend on how often this body has been asked, and on no other body's draws, so they are
    /// the same at any thread count. Drawing does not wake the body.
    #[inline]
    pub fn random(&mut self) -> Random {
        let draws = *self.slot.draws;
        *self.slot.draws = draws.wrapping_add(1);
        let name = self.streams.name(self.geometry, self.index);
        Random::new(mix(mix(mix(0, self.params.seed), name), draws.into()))
    }

    /// Sets the velocity. In the middle of a pass, the change already moves the body in that pass.
    #[inline]
    pub fn set_velocity(&mut self, velocity: D::Vector) {
        self.write("Velocity.linear", velocity, self.angular_velocity());
    }

    /// Sets the spin.
    #[inline]
    pub fn set_angular_velocity(&mut self, spin: D::Angular) {
        self.write("Velocity.angular", self.velocity(), spin);
    }

    /// Pushes the centre of mass, once.
    #[inline]
    pub fn apply_impulse(&mut self, impulse: D::Vector) {
        self.add_impulse("impulse", impulse, D::Angular::ZERO);
    }

    /// Pushes at a `point` in the world, once.
    #[inline]
    pub fn apply_impulse_at(&mut self, impulse: D::Vector, point: D::Vector) {
        self.add_impulse("impulse", impulse, D::cross(point - self.centre_of_mass(), impulse));
    }

    /// Turns the body, once.
    #[inline]
    pub fn apply_angular_impulse(&mut self, impulse: D::Angular) {
        self.add_impulse("angular impulse", D::Vector::ZERO, impulse);
    }

    /// Pushes the centre of mass until the calling system's next turn: for a pass from a mid-pass
    /// system, for a tick from a tick system, and otherwise for a frame.
    ///
    /// So a system that does this on every turn gives the same momentum each second at any frame
    /// rate. Do not multiply by a time step.
    #[inline]
    pub fn apply_force(&mut self, force: D::Vector) {
        self.add_force("force", force, D::Angular::ZERO);
    }

    /// Like [`apply_force`](Self::apply_force), at a `point` in the world.
    #[inline]
    pub fn apply_force_at(&mut self, force: D::Vector, point: D::Vector) {
        self.add_force("force", force, D::cross(point - self.centre_of_mass(), force));
    }

    /// Like [`apply_force`](Self::apply_force), but turning.
    #[inline]
    pub fn apply_torque(&mut self, torque: D::Angular) {
        self.add_force("torque", D::Vector::ZERO, torque);
    }

    #[inline]
    fn responds_to(&self, linear: D::Vector, angular: D::Angular) -> bool {
        self.geometry.flags[self.index].has(Flags::DYNAMIC)
            && (linear != D::Vector::ZERO || angular != D::Angular::ZERO)
    }

    #[inline]
    fn add_impulse(&mut self, field: &'static str, impulse: D::Vector, angular: D::Angular) {
        if !self.responds_to(impulse, angular) {
            return;
        }
        let mut spin = self.angular_velocity();
        if angular != D::Angular::ZERO {
            spin += self.spin_from(angular);
        }
        self.write(field, self.velocity() + impulse * self.slot.linear.inv_mass, spin);
    }

    #[inline]
    fn write(&mut self, field: &'static str, linear: D::Vector, angular: D::Angular) {
        if let Err(bad) = self.params.check_velocity::<D>(linear, angular) {
            return self.refuse(bad.caused_by(field));
        }
        let (linear, angular) = self.geometry.properties[self.index].allowed(linear, angular);
        let (gained, spun) = (linear - self.velocity(), angular - self.angular_velocity());
        if gained == D::Vector::ZERO && spun == D::Angular::ZERO {
            return;
        }
        if self.pass_seconds > 0.0 {
            self.slot
                .delta_position
                .set(self.slot.delta_position.get::<D::Vector>() + gained * self.pass_seconds);
            self.slot
                .delta_rotation
                .set(self.slot.delta_rotation.get::<D::Angular>() + spun * self.pass_seconds);
        }
        self.slot.set_velocity(linear, angular);
    }

    #[inline]
    fn add_force(&mut self, field: &'static str, force: D::Vector, torque: D::Angular) {
        if !(self.applies_forces && self.responds_to(force, torque)) {
            return;
        }
        let [held_force, held_torque] = self.slot.forces.get();
        let (force, torque) = (force + held_force.get(), torque + held_torque.get());
        let largest = self.params.fastest() * self.mass() / self.params.seconds;
        let checked =
            BadValue::unless_within(field, force, crate::math::min(largest, LARGEST_FORCE))
                .and_then(|()| self.check_torque(field, torque));
        match checked {
            Ok(()) => {
                self.slot.forces.set([Quad::new(force), Quad::new(torque)]);
                self.slot.mark_written();
            }
            Err(bad) => self.refuse(bad),
        }
    }

    /// Refuses a torque that would give an impossible spin within one pass.
    #[inline]
    fn check_torque(&self, field: &'static str, torque: D::Angular) -> Result<(), BadValue> {
        if torque == D::Angular::ZERO {
            return Ok(());
        }
        BadValue::unless_within(field, torque, LARGEST_FORCE)?;
        let spin = self.spin_from(torque * self.params.seconds);
        let checked = self.params.check_velocity::<D>(D::Vector::ZERO, spin);
        checked.map_err(|bad| bad.caused_by(field))
    }

    /// The spin that an angular impulse adds.
    #[inline]
    fn spin_from(&self, impulse: D::Angular) -> D::Angular {
        let rotation = self.geometry.rotations[self.index];
        D::apply_inertia(self.geometry.properties[self.index].inverse_inertia(rotation), impulse)
    }

    #[cold]
    fn refuse(&self, bad: BadValue) {
        self.quarantine.defer(self.entity(), bad);
    }
}
