//! What a joint is, as its component says.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::JointKind;
use crate::bodies::{BadValue, check_rotation};
use crate::math::{Coordinates, Quad, mix};
use crate::shapes::Dim;

/// The largest anchor, length, angle, speed or frequency.
const LARGEST: f32 = 1e6;
/// The largest stiffness or damping: its product with any length still fits an `f32`.
const STIFFEST: f32 = 1e20;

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

    pub(super) fn coefficients(self) -> SpringCoefficients {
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
pub(super) struct SpringCoefficients {
    pub stiffness: f32,
    pub damping: f32,
    /// What each kilogram of effective mass adds.
    pub stiffness_per_mass: f32,
    pub damping_per_mass: f32,
}

/// Where a joint holds each body. Joining makes it `Local`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchors<D: Dim> {
    Default,
    World([D::Vector; 2]),
    /// In the frame of each body's `Transform`.
    Local([D::Vector; 2]),
}

/// Which way a joint faces. Joining makes it `Local`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointAxis<D: Dim> {
    Default,
    /// The axis, at any length.
    World(D::Vector),
    /// A frame in each body, whose x is the axis. The two coincide at position 0.
    Local([D::Rotation; 2]),
}

/// All that a game says about a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointDef<D: Dim> {
    pub kind: JointKind,
    pub ends: [Entity; 2],
    pub anchors: Anchors<D>,
    pub axis: JointAxis<D>,
    /// Joining fills it in.
    pub rest: Option<f32>,
    pub limits: Option<[f32; 2]>,
    pub swing_limit: Option<f32>,
    pub motor: Option<Motor>,
    pub spring: Option<Spring>,
    pub break_force: f32,
    pub break_torque: f32,
    pub collide: bool,
    pub enabled: bool,
}

impl<D: Dim> JointDef<D> {
    pub fn new(kind: JointKind, ends: [Entity; 2]) -> Self {
        Self {
            kind,
            ends,
            anchors: Anchors::Default,
            axis: JointAxis::Default,
            rest: None,
            limits: None,
            swing_limit: None,
            motor: None,
            spring: None,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            collide: false,
            enabled: true,
        }
    }

    /// Whether anything acts along the motion that the joint leaves free.
    pub fn is_driven(&self) -> bool {
        self.limits.is_some() || self.motor.is_some() || self.spring.is_some()
    }

    /// `limit` is how far from the origin the world reaches.
    pub fn check(&self, limit: f32) -> Result<(), BadValue> {
        let limit = limit + LARGEST;
        if self.ends[0] == self.ends[1] {
            return Err(BadValue::new("Joint.ends", "are one entity; they must be two"));
        }
        if self.kind.layout().swings && D::AXES == 2 {
            return Err(BadValue::new("Joint.kind", "is ball, which exists only in 3D"));
        }
        if let Anchors::World(anchors) | Anchors::Local(anchors) = self.anchors {
            anchors
                .into_iter()
                .try_for_each(|at| BadValue::unless_within("Joint.anchors", at, limit))?;
        }
        match self.axis {
            JointAxis::World(axis) if axis.direction().is_none() => {
                return Err(BadValue::new(
                    "Joint.axis",
                    format!("is {axis:?}; it must be a direction"),
                ));
            }
            JointAxis::Local(frames) => {
                frames.into_iter().try_for_each(|to| check_rotation::<D>("Joint.frames", to))?;
            }
            _ => {}
        }
        BadValue::unless_in("Joint.break_force", self.break_force, 0.0..=f32::INFINITY)?;
        BadValue::unless_in("Joint.break_torque", self.break_torque, 0.0..=f32::INFINITY)?;
        self.check_drive(limit)
    }

    fn check_drive(&self, limit: f32) -> Result<(), BadValue> {
        if self.kind.layout().position.is_none() && self.is_driven() {
            return Err(BadValue::new(
                "Joint.kind",
                "is fixed, which takes no limits, motor or spring",
            ));
        }
        if !self.kind.layout().swings && self.swing_limit.is_some() {
            return Err(BadValue::new(
                "Joint.swing_limit",
                "is set, which only a ball joint takes",
            ));
        }
        BadValue::unless_in("Joint.swing_limit", self.swing_limit.unwrap_or(0.0), 0.0..=PI)?;
        let least = if self.kind.is_distance() { 0.0 } else { -limit };
        BadValue::unless_in("Joint.rest", self.rest.unwrap_or(0.0), least..=limit)?;
        if let Some([low, high]) = self.limits {
            BadValue::unless_in("Joint.limits", low, f32::NEG_INFINITY..=limit)?;
            BadValue::unless_in("Joint.limits", high, least..=f32::INFINITY)?;
            if low > high {
                let problem = format!("are {low} and {high}; the lower must come first");
                return Err(BadValue::new("Joint.limits", problem));
            }
        }
        if let Some(Motor { speed, max_force }) = self.motor {
            BadValue::unless_within("Joint.motor.speed", speed, LARGEST)?;
            BadValue::unless_in("Joint.motor.max_force", max_force, 0.0..=f32::INFINITY)?;
        }
        match self.spring {
            Some(Spring::Tuned { frequency, damping_ratio }) => {
                BadValue::unless_in("Joint.spring.frequency", frequency, 0.0..=LARGEST)?;
                BadValue::unless_in("Joint.spring.damping_ratio", damping_ratio, 0.0..=LARGEST)
            }
            Some(Spring::Linear { stiffness, damping }) => {
                BadValue::unless_in("Joint.spring.stiffness", stiffness, 0.0..=STIFFEST)?;
                BadValue::unless_in("Joint.spring.damping", damping, 0.0..=STIFFEST)
            }
            None => Ok(()),
        }
    }

    /// A digest of a joint that has joined. Entity ids are left out.
    pub fn digest(&self) -> u64 {
        let mut hash = mix(self.kind as u64, self.collide.into());
        let mut fold = |numbers: Option<&[f32]>| {
            let numbers = numbers.unwrap_or_default();
            hash = mix(hash, numbers.len() as u64);
            numbers.iter().for_each(|number| hash = mix(hash, number.to_bits().into()));
        };
        for frame in self.frames().iter().flatten() {
            frame.position.numbers().for_each(|number| fold(Some(&[number])));
            fold(Some(&D::rotation_numbers(frame.rotation)));
        }
        fold(Some(self.rest.as_slice()));
        fold(Some(self.swing_limit.as_slice()));
        fold(self.limits.as_ref().map(|limits| &limits[..]));
        fold(self.motor.map(|motor| [motor.speed, motor.max_force]).as_ref().map(|both| &both[..]));
        fold(self.spring.map(|it| Quad::of(it.coefficients())).as_ref().map(|it| &it.0[..]));
        fold(Some(&[self.break_force, self.break_torque]));
        hash
    }
}
