//! A joint's axes, and what can act along one.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::coordinate::{TWIST, X, Y};
use crate::shapes::Dim;

/// A way in which a joint's second frame can move in its first. 2D has `X`, `Y` and `AngularZ`.
///
/// In 3D a rotation is split into a swing, the shortest turn from the first frame's x to the
/// second's, and then a twist about that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum JointAxis {
    /// Along the joint's axis.
    X,
    /// Along its up.
    Y,
    /// Across both.
    Z,
    /// The twist.
    AngularX,
    /// The part of the swing that is about y.
    AngularY,
    /// The part of the swing that is about z. In 2D, the angle.
    AngularZ,
}

impl JointAxis {
    /// Every axis of 3D, in order.
    pub const ALL: [Self; 6] =
        [Self::X, Self::Y, Self::Z, Self::AngularX, Self::AngularY, Self::AngularZ];

    /// Its coordinate, if the dimension has it.
    pub(crate) fn coordinate<D: Dim>(self) -> Option<usize> {
        match self {
            _ if D::AXES == 3 => Some(self as usize),
            Self::X => Some(X),
            Self::Y => Some(Y),
            Self::AngularZ => Some(TWIST),
            Self::Z | Self::AngularX | Self::AngularY => None,
        }
    }
}

/// What acts along one [`JointAxis`]. Start from [`FREE`](Self::FREE) or [`LOCKED`](Self::LOCKED).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AxisMode {
    /// The least and the most position. Two that are equal lock the axis.
    pub limits: Option<[f32; 2]>,
    /// What drives it at a speed.
    pub motor: Option<Motor>,
    /// What pulls it to `rest`.
    pub spring: Option<Spring>,
    /// What takes it to a target.
    pub drive: Option<Drive>,
    /// The position that the spring pulls to, unless there is a drive.
    pub rest: f32,
}

impl AxisMode {
    /// Nothing acts.
    pub const FREE: Self = Self { limits: None, motor: None, spring: None, drive: None, rest: 0.0 };
    /// Held at 0.
    pub const LOCKED: Self = Self::locked_at(0.0);

    /// Held at `position`.
    pub const fn locked_at(position: f32) -> Self {
        Self::limited(position, position)
    }

    /// Free between two positions, either of which may be infinite.
    pub const fn limited(low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..Self::FREE }
    }

    /// With a [`motor`](Self::motor).
    #[must_use]
    pub const fn with_motor(self, motor: Motor) -> Self {
        Self { motor: Some(motor), ..self }
    }

    /// With a [`spring`](Self::spring).
    #[must_use]
    pub const fn with_spring(self, spring: Spring) -> Self {
        Self { spring: Some(spring), ..self }
    }

    /// With a [`drive`](Self::drive).
    #[must_use]
    pub const fn with_drive(self, drive: Drive) -> Self {
        Self { drive: Some(drive), ..self }
    }

    /// With another [`rest`](Self::rest).
    #[must_use]
    pub const fn with_rest(self, rest: f32) -> Self {
        Self { rest, ..self }
    }

    /// The position at which it is held, if it is locked.
    pub fn lock(&self) -> Option<f32> {
        self.limits.filter(|[low, high]| low == high).map(|[low, _]| low)
    }

    pub(super) fn is_free(&self) -> bool {
        Self { rest: 0.0, ..*self } == Self::FREE
    }
}

/// Takes a joint to a position and holds it there, as hard as it may.
///
/// By itself it is a servo, in place of any motor, and brakes in time to stop at the target. With a
/// spring it is that spring, limited in force. A target that is changed moves to its new place in
/// the course of the next tick, so one that is set in every tick is followed with no lag.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drive {
    /// In world units, or radians.
    pub target: f32,
    /// The most force that the drive gives: a torque, if the joint turns. It may be infinite.
    pub max_force: f32,
}

impl Drive {
    /// A drive to `target` with up to `max_force`.
    pub const fn new(target: f32, max_force: f32) -> Self {
        Self { target, max_force }
    }
}

/// Drives a joint at a speed, as hard as it may.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motor {
    /// How fast the joint's position is to grow: in radians a second, if it turns.
    pub speed: f32,
    /// The most force that the motor gives: a torque, if the joint turns. It may be infinite.
    pub max_force: f32,
}

impl Motor {
    /// A motor that drives at `speed` with up to `max_force`.
    pub const fn new(speed: f32, max_force: f32) -> Self {
        Self { speed, max_force }
    }

    /// Dry friction: a motor that holds still, and slips beyond `max_force`.
    pub const fn friction(max_force: f32) -> Self {
        Self::new(0.0, max_force)
    }
}

/// Pulls a joint towards its rest position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Spring {
    /// By how it moves, whatever the two bodies weigh.
    Tuned {
        /// Swings a second.
        frequency: f32,
        /// 0 swings on; 1 just does not overshoot.
        damping_ratio: f32,
    },
    /// By the force that it gives: a torque, if the joint turns.
    Linear {
        /// The force for each unit of length or radian.
        stiffness: f32,
        /// The force for each unit of speed.
        damping: f32,
    },
}

impl Spring {
    /// A [`Self::Tuned`] spring.
    pub const fn tuned(frequency: f32, damping_ratio: f32) -> Self {
        Self::Tuned { frequency, damping_ratio }
    }

    /// A [`Self::Linear`] spring.
    pub const fn linear(stiffness: f32, damping: f32) -> Self {
        Self::Linear { stiffness, damping }
    }

    pub(crate) fn coefficients(self) -> SpringCoefficients {
        let none = SpringCoefficients::default();
        match self {
            Self::Linear { stiffness, damping } => {
                SpringCoefficients { stiffness, damping, ..none }
            }
            Self::Tuned { frequency, damping_ratio } => {
                let rate = TAU * frequency;
                SpringCoefficients {
                    stiffness_per_mass: rate * rate,
                    damping_per_mass: 2.0 * damping_ratio * rate,
                    ..none
                }
            }
        }
    }
}

/// A [`Spring`] of either kind, as the solver takes it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct SpringCoefficients {
    pub stiffness: f32,
    pub damping: f32,
    /// What each kilogram of effective mass adds.
    pub stiffness_per_mass: f32,
    pub damping_per_mass: f32,
}
