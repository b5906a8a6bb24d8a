//! The component that puts a body on wheels.

use serde::{Deserialize, Serialize};

use super::wheel::{Wheel, WheelState};
use crate::components::Transform;
use crate::math::{Coordinates, clamp};
use crate::shapes::Dim;

/// Puts a dynamic body on cast wheels, with suspension, tyres, steering, drive and brakes.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// # let mut world = hecs::World::new();
/// let wheel = |x, z| Wheel::new(Vec3::new(x, -0.4, z), 0.35);
/// let front = [-0.8, 0.8].map(|z| wheel(1.3, z).with_max_steering(0.5));
/// let rear = [-0.8, 0.8].map(|z| wheel(-1.3, z).with_drive_torque(700.0));
/// let mut car = Vehicle::new(front.into_iter().chain(rear)).with_anti_roll(0, 1, 15_000.0);
/// car.set_throttle(1.0);
///
/// let body = Collider::cuboid(Vec3::new(4.0, 0.6, 1.8));
/// world.spawn((Transform::at(0.0, 0.8, 0.0), RigidBody::dynamic().with_mass(1200.0), body, car));
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Vehicle<D: Dim> {
    pub(super) wheels: Vec<Wheel<D>>,
    pub(super) states: Vec<WheelState<D>>,
    pub(super) anti_roll_bars: Vec<AntiRollBar>,
    pub(super) forward: D::Vector,
    pub(super) up: D::Vector,
    pub(super) top_speed: f32,
    pub(super) throttle: f32,
    pub(super) steering: f32,
    pub(super) brake: f32,
    pub(super) handbrake: f32,
    pub(super) speed: f32,
    /// A digest of its make and controls in its last pass, or 0 before the first. It wakes when
    /// they change.
    pub(super) last_controls: u64,
    /// Whether it is wrong, and has been reported.
    pub(super) is_reported: bool,
    /// Once its make has been checked.
    #[serde(skip)]
    pub(super) checked: Option<Make<D>>,
}

/// What follows from all of a vehicle but its controls and its state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Make<D: Dim> {
    pub digest: u64,
    /// See [`Vehicle::unit_axes`].
    pub axes: [D::Vector; 2],
    /// The middle of the wheels that do not steer. All roll about a point that is level with it.
    pub pivot: D::Vector,
}

/// A spring against one wheel rising more than another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AntiRollBar {
    /// Their places among the vehicle's wheels.
    pub wheels: [usize; 2],
    /// The force for each unit of difference.
    pub stiffness: f32,
}

macro_rules! controls {
    ($($(#[$doc:meta])* $name:ident, $set:ident: $least:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> f32 {
            self.$name
        }

        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), "), kept within its range. It stays until it is set again.")]
        pub fn $set(&mut self, $name: f32) {
            self.$name = if $name.is_nan() { $name } else { clamp($name, $least, 1.0) };
        }
    )*};
}

impl<D: Dim> Vehicle<D> {
    /// A vehicle that faces its body's x, with y up.
    pub fn new(wheels: impl IntoIterator<Item = Wheel<D>>) -> Self {
        let wheels: Vec<_> = wheels.into_iter().collect();
        let hanging = |wheel: &Wheel<D>| WheelState {
            pose: Transform::from_position(wheel.position),
            ..WheelState::default()
        };
        Self {
            states: wheels.iter().map(hanging).collect(),
            wheels,
            anti_roll_bars: Vec::new(),
            forward: D::Vector::unit(0),
            up: D::Vector::unit(1),
            top_speed: 100.0,
            throttle: 0.0,
            steering: 0.0,
            brake: 0.0,
            handbrake: 0.0,
            speed: 0.0,
            last_controls: 0,
            is_reported: false,
            checked: None,
        }
    }

    /// Its forward and its up, in its body's frame.
    pub fn axes(&self) -> [D::Vector; 2] {
        [self.forward, self.up]
    }

    /// With other [`axes`](Self::axes), at any length.
    #[must_use]
    pub fn with_axes(self, forward: D::Vector, up: D::Vector) -> Self {
        Self { forward, up, checked: None, ..self }
    }

    /// Its anti-roll bars.
    pub fn anti_roll_bars(&self) -> &[AntiRollBar] {
        &self.anti_roll_bars
    }

    /// With one more [`AntiRollBar`].
    #[must_use]
    pub fn with_anti_roll(mut self, first: usize, second: usize, stiffness: f32) -> Self {
        self.anti_roll_bars.push(AntiRollBar { wheels: [first, second], stiffness });
        Self { checked: None, ..self }
    }

    /// The speed of a tread, in metres a second, at which its drive has faded to nothing; 100 by
    /// default. It fades over the last twentieth.
    pub fn top_speed(&self) -> f32 {
        self.top_speed
    }

    /// Sets [`top_speed`](Self::top_speed).
    pub fn set_top_speed(&mut self, top_speed: f32) {
        (self.top_speed, self.checked) = (top_speed, None);
    }

    /// With another [`top_speed`](Self::top_speed).
    #[must_use]
    pub fn with_top_speed(mut self, top_speed: f32) -> Self {
        self.set_top_speed(top_speed);
        self
    }

    /// Its wheels.
    pub fn wheels(&self) -> &[Wheel<D>] {
        &self.wheels
    }

    /// Its wheels, to change.
    pub fn wheels_mut(&mut self) -> &mut [Wheel<D>] {
        self.checked = None;
        &mut self.wheels
    }

    /// Each wheel's pose, load, slip and ground, in the same order.
    pub fn wheel_states(&self) -> &[WheelState<D>] {
        &self.states
    }

    /// How fast it moves forwards over what it stands on, as of the start of the last pass.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    controls! {
        /// From −1 (backwards) to 1: the share of each wheel's `drive_torque`.
        throttle, set_throttle: -1.0;
        /// From −1 (right) to 1: the share of each wheel's `max_steering`. That is the angle of a
        /// wheel on the middle line; an inner one turns further, so that all roll about one point.
        steering, set_steering: -1.0;
        /// From 0 to 1: the share of each wheel's `brake_torque`.
        brake, set_brake: 0.0;
        /// From 0 to 1: the share of each wheel's `handbrake_torque`.
        handbrake, set_handbrake: 0.0;
    }

    /// Of a vehicle that has passed its check.
    #[inline]
    pub(super) fn make(&self) -> Make<D> {
        self.checked.expect("only a vehicle that has been checked is driven")
    }

    /// Moves the points that it holds in the world, for an origin that has moved `to` there.
    pub(crate) fn shift_origin(&mut self, to: D::Vector) {
        self.states.iter_mut().flat_map(|state| &mut state.contact).for_each(|it| it.point -= to);
    }

    /// Its [`axes`](Self::axes), at unit length and at right angles.
    pub(crate) fn unit_axes(&self) -> Option<[D::Vector; 2]> {
        let up = self.up.direction()?;
        let forward = self.forward.direction()?;
        let level = forward - up * forward.dot(up);
        Some([level.direction().filter(|_| level.length_squared() > 1e-6)?, up])
    }
}
