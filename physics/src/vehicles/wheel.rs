//! One cast wheel: what it is, and what it is doing.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::components::Transform;
use crate::shapes::Dim;
use crate::solver::Spring;

/// A wheel of a [`Vehicle`](super::Vehicle). It is a ray, and no body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Wheel<D: Dim> {
    /// Where its centre is when it hangs free, in the frame of the body's `Transform`.
    pub position: D::Vector,
    /// From its centre to its tread.
    pub radius: f32,
    /// How far it can rise from there; by default its radius.
    pub travel: f32,
    /// What resists that. A tuned spring is for an equal share of the body's mass. By default,
    /// 1.5 Hz with a damping ratio of 0.5.
    pub suspension: Spring,
    /// Its moment of inertia, or `None` (the default) for that of a disc with a twelfth of its
    /// share of the body's mass.
    pub inertia: Option<f32>,
    /// The tyre's friction, which mixes with the ground's by the ground's rule. The default, 2,
    /// gives 1 on ground of the default friction and rule.
    pub friction: f32,
    /// The speed of slipping, over that of travel, at which the tyre gives all its grip; 0.1 by
    /// default.
    pub peak_slip: f32,
    /// How far full steering turns it, in radians: negative for a rear wheel. 0 by default.
    pub max_steering: f32,
    /// The torque of full throttle; 0 by default.
    pub drive_torque: f32,
    /// The torque of the full brake; infinite by default.
    pub brake_torque: f32,
    /// The torque of the full handbrake; 0 by default.
    pub handbrake_torque: f32,
}

macro_rules! builders {
    ($($with:ident $field:ident: $type:ty),*) => {$(
        #[doc = concat!("With another [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $with(self, $field: $type) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

impl<D: Dim> Wheel<D> {
    /// A wheel that only rolls and brakes.
    pub fn new(position: D::Vector, radius: f32) -> Self {
        Self {
            position,
            radius,
            travel: radius,
            suspension: Spring::tuned(1.5, 0.5),
            inertia: None,
            friction: 2.0,
            peak_slip: 0.1,
            max_steering: 0.0,
            drive_torque: 0.0,
            brake_torque: f32::INFINITY,
            handbrake_torque: 0.0,
        }
    }

    builders! {
        with_travel travel: f32,
        with_suspension suspension: Spring,
        with_inertia inertia: f32,
        with_friction friction: f32,
        with_peak_slip peak_slip: f32,
        with_max_steering max_steering: f32,
        with_drive_torque drive_torque: f32,
        with_brake_torque brake_torque: f32,
        with_handbrake_torque handbrake_torque: f32
    }
}

/// What a [`Wheel`] did in the last pass in which its vehicle was awake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct WheelState<D: Dim> {
    /// In the frame of the body's `Transform`, steered and rolled. At rest it is not turned.
    pub pose: Transform<D>,
    /// How far it has risen from hanging free.
    pub compression: f32,
    /// How far it is steered to the left, in radians.
    pub steering: f32,
    /// How far it has rolled forwards, from −π to π.
    pub angle: f32,
    /// How fast it rolls forwards, in radians a second.
    pub spin: f32,
    /// What it stands on, if anything.
    pub contact: Option<WheelContact<D>>,
}

/// Where a [`Wheel`] meets the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct WheelContact<D: Dim> {
    /// The ground.
    pub entity: Entity,
    /// The position of the part in its compound, and otherwise 0.
    pub part: usize,
    /// In the world, as the pass began.
    pub point: D::Vector,
    /// Out of the ground.
    pub normal: D::Vector,
    /// The force along the normal.
    pub load: f32,
    /// The whole force on the vehicle. The ground bears the opposite.
    pub force: D::Vector,
    /// How fast the tread slides forwards over the ground: positive in a skid, negative in
    /// wheelspin.
    pub forward_slip: f32,
    /// How fast it slides to the left.
    pub side_slip: f32,
}
