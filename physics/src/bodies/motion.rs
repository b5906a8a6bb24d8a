//! How bodies move.

use super::bit_set::{BitMut, BitSet};
use super::column::{BodyColumn, Lazy, columns};
use super::forces::{ForceCell, ForceDuration, Forces, ForcesChunk};
use super::{Acceleration, AngularVelocity, BodyProperties, Geometry, LinearVelocity, Refinement};
use crate::math::{Coordinates, Pose, Quad, Xyz};
use crate::shapes::Dim;

columns! {
    /// The columns that a game's systems may write while queries run.
    #[derive(Clone, Debug)]
    pub struct Motion<D>;
    fn put();
    whole {
        /// The poses that kinematic bodies are to reach.
        targets: Lazy<Pose<D>> = Pose::IDENTITY,
        /// The bodies that have a target for the coming tick.
        targeted: BitSet = false,
        /// The bodies whose acceleration and damping are out of date, even if the others' are not.
        stale_accelerations: BitSet = false,
        /// Empty until the solver first refines a body.
        refinements: Lazy<Refinement> = Refinement::NONE,
        /// The bodies that part gently, because level of detail has let them sink into each other.
        easing: BitSet = false,
    }
    chunks MotionChunk from chunks_mut {
        linear_acceleration: Vec<Acceleration> = Acceleration::NONE,
        angular_acceleration: Vec<Acceleration> = Acceleration::NONE,
    }
    slots MotionSlot {
        linear: Vec<LinearVelocity> = LinearVelocity::default(),
        angular: Vec<AngularVelocity> = AngularVelocity::default(),
        /// How far the solver moved the body in this pass.
        delta_position: Vec<Quad> = Quad::ZERO,
        /// How far it turned it.
        delta_rotation: Vec<Quad> = Quad::ZERO,
        /// For how many seconds the body has been nearly still.
        sleep_time: Vec<f32> = 0.0,
        /// How many numbers the body has drawn from its random stream.
        draws: Vec<u32> = 0,
        /// Call [`Motion::open_forces`] before taking a slot.
        forces: Forces = (),
        /// The bodies whose velocity came from a target, and so lasts for one tick.
        target_driven: BitSet = false,
        /// The bodies that a game has written since the last pass, and that must therefore wake.
        written: BitSet = false,
        /// The bodies whose components are behind.
        unexported: BitSet = false,
    }
    shared {
        /// Whether the accelerations are out of date. In a uniform field they rarely are.
        pub acceleration_stale: bool = true,
        /// Whether the damping is out of date.
        pub damping_stale: bool = true,
    }
}

impl<D: Dim> Motion<D> {
    #[inline]
    fn len(&self) -> usize {
        self.linear.len()
    }

    #[inline(always)]
    pub fn velocity(&self, body: usize) -> D::Vector {
        self.linear[body].velocity.get()
    }

    #[inline(always)]
    pub fn spin(&self, body: usize) -> D::Angular {
        self.angular[body].velocity.get()
    }

    #[inline(always)]
    pub fn refinement(&self, body: usize) -> Refinement {
        self.refinements.get(body).copied().unwrap_or_default()
    }

    #[inline]
    pub fn is_moving(&self, body: usize) -> bool {
        self.velocity(body) != D::Vector::ZERO || self.spin(body) != D::Angular::ZERO
    }

    /// How far the body would move in `seconds` if nothing were in its way, or a little more.
    #[inline(always)]
    pub fn free_travel(&self, body: usize, seconds: f32) -> D::Vector {
        (self.velocity(body) + self.linear_acceleration[body].value.get::<D::Vector>() * seconds)
            * seconds
    }

    /// Sets the velocity, leaving out what the body's kind and locks forbid.
    pub fn set_velocity(
        &mut self,
        body: usize,
        properties: &BodyProperties<D>,
        linear: D::Vector,
        angular: D::Angular,
    ) {
        let (linear, angular) = properties.allowed(linear, angular);
        self.linear[body] =
            LinearVelocity { velocity: Xyz::new(linear), inv_mass: properties.inverse_mass };
        self.angular[body] = AngularVelocity {
            velocity: Xyz::new(angular),
            inv_inertia: properties.round_inverse_inertia(),
        };
    }

    pub fn stop(&mut self, body: usize) {
        self.linear[body].velocity.set(D::Vector::ZERO);
        self.angular[body].velocity.set(D::Angular::ZERO);
    }

    /// For a body that is held where it is, whatever acts on it.
    pub fn clear_accelerations(&mut self, body: usize) {
        self.linear_acceleration[body] = Acceleration::NONE;
        self.angular_acceleration[body] = Acceleration::NONE;
    }

    /// Notes a write from outside the solver: the body wakes, restarts its sleep timer and is exported.
    #[inline]
    pub fn mark_written(&mut self, body: usize) {
        self.sleep_time[body] = 0.0;
        self.written.set(body, true);
        self.unexported.set(body, true);
    }

    /// Has a kinematic body take part in the next pass, and stay awake for a while.
    #[inline]
    pub fn unpark(&mut self, geometry: &Geometry<D>, body: usize) {
        self.sleep_time[body] = 0.0;
        if geometry.parked.contains(body) {
            self.written.set(body, true);
        }
    }

    /// Cancels what is left of a body's change of pose in this pass.
    pub fn clear_delta_pose(&mut self, body: usize) {
        (self.delta_position[body], self.delta_rotation[body]) = (Quad::ZERO, Quad::ZERO);
    }

    /// Has slots accumulate forces that last for `duration`.
    #[inline]
    pub fn open_forces(&mut self, duration: ForceDuration) {
        self.forces.open(duration, self.linear.len());
    }

    /// Has the next pass work out every body's acceleration and damping again.
    pub fn invalidate_accelerations(&mut self) {
        (self.acceleration_stale, self.damping_stale) = (true, true);
        self.stale_accelerations.clear();
    }
}

impl MotionSlot<'_> {
    /// See [`Motion::mark_written`].
    #[inline]
    pub fn mark_written(&mut self) {
        *self.sleep_time = 0.0;
        self.written.set(true);
        self.unexported.set(true);
    }

    /// Sets the velocity, to last even if the old one came from a target.
    #[inline]
    pub fn set_velocity(&mut self, linear: impl Coordinates, angular: impl Coordinates) {
        self.linear.velocity.set(linear);
        self.angular.velocity.set(angular);
        self.target_driven.set(false);
        self.mark_written();
    }
}
