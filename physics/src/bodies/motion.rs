//! How bodies move.

use hecs::Entity;
use itertools::izip;
use parking_lot::Mutex;

use super::column::{CHUNK, Column, put};
use super::{Acceleration, AngularVelocity, BadValue, BitSet, BodyProperties, LinearVelocity};
use crate::math::{Coordinates, Pose, Quad, Xyz};
use crate::shapes::Dim;

/// How long a force lasts: until its caller's next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForceDuration {
    Pass,
    Tick,
    Frame,
}

/// The forces that are held for one length of time.
#[derive(Clone, Debug, Default)]
pub struct Forces {
    /// Each body's force and torque. Empty until the first is applied.
    pub loads: Vec<[Quad; 2]>,
    /// The bodies whose load is not zero.
    pub loaded: BitSet,
}

/// The columns that a game's systems may write while queries run.
#[derive(Debug)]
pub struct Motion<D: Dim> {
    pub linear: Vec<LinearVelocity>,
    pub angular: Vec<AngularVelocity>,
    pub linear_acceleration: Vec<Acceleration>,
    pub angular_acceleration: Vec<Acceleration>,
    /// How far the solver moved the body in this pass.
    pub delta_position: Vec<Quad>,
    /// How far it turned it.
    pub delta_rotation: Vec<Quad>,
    /// For how many seconds the body has been nearly still.
    pub sleep_time: Vec<f32>,
    /// How many numbers the body has drawn from its random stream.
    pub draws: Vec<u32>,
    /// By [`ForceDuration`].
    pub forces: [Forces; 3],
    /// The poses that kinematic bodies are to reach. Empty until the first is given.
    pub targets: Vec<Pose<D>>,
    /// The bodies that have a target for the coming tick.
    pub targeted: BitSet,
    /// The bodies whose velocity came from a target, and so lasts for one tick.
    pub target_driven: BitSet,
    /// The bodies that a game has written since the last pass, and that must therefore wake.
    pub written: BitSet,
    /// The bodies whose components are behind.
    pub unexported: BitSet,
    /// Whether the accelerations are out of date. In a uniform field they rarely are.
    pub acceleration_stale: bool,
    /// Whether the damping is out of date.
    pub damping_stale: bool,
    /// The bodies whose acceleration and damping are out of date, even if the others' are not.
    pub stale_accelerations: BitSet,
    /// The bodies to set aside before the next tick. Shared by parallel jobs, in no order.
    pub faults: Mutex<Vec<(Entity, BadValue)>>,
}

/// The motion of one [`CHUNK`] of bodies, to write.
pub struct MotionChunk<'a> {
    /// The index of the first body.
    pub first: usize,
    pub linear: &'a mut [LinearVelocity],
    pub angular: &'a mut [AngularVelocity],
    pub linear_acceleration: &'a mut [Acceleration],
    pub angular_acceleration: &'a mut [Acceleration],
    pub delta_position: &'a mut [Quad],
    pub delta_rotation: &'a mut [Quad],
    pub sleep_time: &'a mut [f32],
    pub draws: &'a mut [u32],
    /// By [`ForceDuration`]; empty where [`Motion::allow_forces`] has not been called.
    pub loads: [&'a mut [[Quad; 2]]; 3],
    pub loaded: [&'a mut [u64]; 3],
    pub target_driven: &'a mut [u64],
    pub written: &'a mut [u64],
    pub unexported: &'a mut [u64],
    pub faults: &'a Mutex<Vec<(Entity, BadValue)>>,
}

impl<D: Dim> Default for Motion<D> {
    fn default() -> Self {
        Self {
            linear: Vec::new(),
            angular: Vec::new(),
            linear_acceleration: Vec::new(),
            angular_acceleration: Vec::new(),
            delta_position: Vec::new(),
            delta_rotation: Vec::new(),
            sleep_time: Vec::new(),
            draws: Vec::new(),
            forces: Default::default(),
            targets: Vec::new(),
            targeted: BitSet::default(),
            target_driven: BitSet::default(),
            written: BitSet::default(),
            unexported: BitSet::default(),
            acceleration_stale: true,
            damping_stale: true,
            stale_accelerations: BitSet::default(),
            faults: Mutex::default(),
        }
    }
}

impl<D: Dim> Motion<D> {
    #[inline(always)]
    pub fn velocity(&self, body: usize) -> D::Vector {
        self.linear[body].velocity.get()
    }

    #[inline(always)]
    pub fn spin(&self, body: usize) -> D::Angular {
        self.angular[body].velocity.get()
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

    /// Has a body wake, stay awake and be exported.
    pub fn mark_written(&mut self, body: usize) {
        self.sleep_time[body] = 0.0;
        self.written.set(body, true);
        self.unexported.set(body, true);
    }

    /// Cancels what is left of a body's change of pose in this pass.
    pub fn clear_delta_pose(&mut self, body: usize) {
        (self.delta_position[body], self.delta_rotation[body]) = (Quad::ZERO, Quad::ZERO);
    }

    /// Makes room for forces that are held this long.
    pub fn allow_forces(&mut self, hold: ForceDuration) {
        self.forces[hold as usize].loads.resize(self.linear.len(), [Quad::ZERO; 2]);
    }

    pub fn has_forces(&self) -> bool {
        self.forces.iter().any(|forces| !forces.loads.is_empty() && !forces.loaded.is_empty())
    }

    /// Ends the forces that were held this long.
    pub fn release_forces(&mut self, hold: ForceDuration) {
        let Forces { loads, loaded } = &mut self.forces[hold as usize];
        if loads.is_empty() {
            return;
        }
        for body in loaded.iter() {
            loads[body] = [Quad::ZERO; 2];
        }
        loaded.clear();
    }

    /// Has the next pass work out every body's acceleration and damping again.
    pub fn invalidate_accelerations(&mut self) {
        (self.acceleration_stale, self.damping_stale) = (true, true);
        self.stale_accelerations.clear();
    }

    pub fn chunks_mut(&mut self) -> impl ExactSizeIterator<Item = MotionChunk<'_>> + Send {
        let faults = &self.faults;
        let mut forces = self
            .forces
            .each_mut()
            .map(|Forces { loads, loaded }| (loads.chunks_mut(CHUNK), loaded.chunks_mut()));
        izip!(
            self.linear.chunks_mut(CHUNK),
            self.angular.chunks_mut(CHUNK),
            self.linear_acceleration.chunks_mut(CHUNK),
            self.angular_acceleration.chunks_mut(CHUNK),
            self.delta_position.chunks_mut(CHUNK),
            self.delta_rotation.chunks_mut(CHUNK),
            self.sleep_time.chunks_mut(CHUNK),
            self.draws.chunks_mut(CHUNK),
            self.written.chunks_mut(),
            self.unexported.chunks_mut(),
            self.target_driven.chunks_mut(),
        )
        .enumerate()
        .map(move |(chunk, columns)| MotionChunk {
            first: chunk * CHUNK,
            linear: columns.0,
            angular: columns.1,
            linear_acceleration: columns.2,
            angular_acceleration: columns.3,
            delta_position: columns.4,
            delta_rotation: columns.5,
            sleep_time: columns.6,
            draws: columns.7,
            written: columns.8,
            unexported: columns.9,
            target_driven: columns.10,
            loads: forces.each_mut().map(|(loads, _)| loads.next().unwrap_or_default()),
            loaded: forces.each_mut().map(|(_, loaded)| loaded.next().unwrap_or_default()),
            faults,
        })
    }

    /// Fills an index, or the one past the end, with a body at rest.
    pub(super) fn put(&mut self, body: usize) {
        put(&mut self.linear, body, LinearVelocity::default());
        put(&mut self.angular, body, AngularVelocity::default());
        put(&mut self.linear_acceleration, body, Acceleration::NONE);
        put(&mut self.angular_acceleration, body, Acceleration::NONE);
        put(&mut self.delta_position, body, Quad::ZERO);
        put(&mut self.delta_rotation, body, Quad::ZERO);
        put(&mut self.sleep_time, body, 0.0);
        put(&mut self.draws, body, 0);
        for Forces { loads, loaded } in &mut self.forces {
            if !loads.is_empty() {
                put(loads, body, [Quad::ZERO; 2]);
            }
            loaded.set(body, false);
        }
        if !self.targets.is_empty() {
            put(&mut self.targets, body, Pose::IDENTITY);
        }
        for bits in
            [&mut self.targeted, &mut self.target_driven, &mut self.written, &mut self.unexported]
        {
            bits.set(body, false);
        }
    }

    pub(super) fn columns(&mut self) -> [&mut dyn Column; 19] {
        let [pass, tick, frame] = &mut self.forces;
        [
            &mut self.linear,
            &mut self.angular,
            &mut self.linear_acceleration,
            &mut self.angular_acceleration,
            &mut self.delta_position,
            &mut self.delta_rotation,
            &mut self.sleep_time,
            &mut self.draws,
            &mut pass.loads,
            &mut pass.loaded,
            &mut tick.loads,
            &mut tick.loaded,
            &mut frame.loads,
            &mut frame.loaded,
            &mut self.targets,
            &mut self.targeted,
            &mut self.target_driven,
            &mut self.written,
            &mut self.unexported,
        ]
    }
}
