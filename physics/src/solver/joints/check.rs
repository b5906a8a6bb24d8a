//! The values that a joint may have.

use std::f32::consts::PI;

use super::axis::{AxisMode, Drive, Motor, Spring};
use super::def::{Anchors, JointDef, Orientation};
use super::kind::{DefaultAxis, JointKind};
use crate::bodies::{BadValue, check_rotation};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// The largest anchor, length, angle, speed or frequency.
const LARGEST: f32 = 1e6;
/// The largest stiffness or damping: its product with any length still fits an `f32`.
const STIFFEST: f32 = 1e20;
/// Two directions are parallel if the sine between them is less.
const PARALLEL: f32 = 1e-3;

impl<D: Dim> JointDef<D> {
    /// `limit` is how far from the origin the world reaches.
    pub fn check(&self, limit: f32) -> Result<(), BadValue> {
        let Self { kind, limits, motor, spring, drive, rest, .. } = *self;
        let limit = limit + LARGEST;
        if self.ends[0] == self.ends[1] {
            return Err(BadValue::new("Joint.ends", "are one entity; they must be two"));
        }
        if kind == JointKind::Ball && D::AXES == 2 {
            return Err(BadValue::new("Joint.kind", "is ball, which exists only in 3D"));
        }
        self.check_frames(limit)?;
        BadValue::unless_in("Joint.break_force", self.break_force, 0.0..=f32::INFINITY)?;
        BadValue::unless_in("Joint.break_torque", self.break_torque, 0.0..=f32::INFINITY)?;
        if kind.row().position.is_none() && self.is_driven() {
            let problem = "is fixed, which takes no limits, motor, spring or drive";
            return Err(BadValue::new("Joint.kind", problem));
        }
        if self.swing_limits.is_some() && !(kind.swings() && D::AXES == 3) {
            let problem = "is set, which only a ball or a general joint takes, in 3D";
            return Err(BadValue::new("Joint.swing_limit", problem));
        }
        for &swing in self.swing_limits.iter().flatten() {
            BadValue::unless_in("Joint.swing_limit", swing, 0.0..=PI)?;
        }
        let least = if kind.is_distance() { 0.0 } else { -limit };
        AxisMode { limits, motor, spring, drive, rest: rest.unwrap_or(0.0) }.check(least, limit)?;

        self.axes.iter().try_for_each(|(axis, mode)| {
            let problem = match mode.check(-limit, limit) {
                _ if axis.coordinate::<D>().is_none() => "2D has only X, Y and AngularZ".into(),
                Err(BadValue { field, problem, .. }) => format!("{field} {problem}"),
                Ok(()) => return Ok(()),
            };
            Err(BadValue::new("Joint.axis_mode", format!("is wrong for {axis:?}: {problem}")))
        })
    }

    pub(crate) fn check_frames(&self, limit: f32) -> Result<(), BadValue> {
        let direction = |field, vector: D::Vector| {
            let problem = || format!("is {vector:?}; it must be a direction");
            vector.direction().ok_or_else(|| BadValue::new(field, problem()))
        };
        if let Anchors::World(anchors) | Anchors::Local(anchors) = self.anchors {
            for anchor in anchors {
                BadValue::unless_within("Joint.anchors", anchor, limit)?;
            }
        }
        let axis = match (self.axis, self.kind.row().default_axis) {
            (Orientation::World(axis), _) => Some(direction("Joint.axis", axis)?),
            (Orientation::Local(frames), _) => {
                frames.into_iter().try_for_each(|to| check_rotation::<D>("Joint.frames", to))?;
                None
            }
            (Orientation::Default, DefaultAxis::First) => Some(D::Vector::unit(0)),
            (Orientation::Default, DefaultAxis::Last) => Some(D::Vector::unit(D::AXES - 1)),
            (Orientation::Default, DefaultAxis::ToSecondBody) => None,
        };
        let up = self.up.map(|up| direction("Joint.up", up)).transpose()?;
        match axis.zip(up) {
            Some((axis, up)) if D::AXES == 3 && D::cross(axis, up).length() < PARALLEL => Err(
                BadValue::new("Joint.up", format!("is along the axis, {axis:?}; it must cross it")),
            ),
            _ => Ok(()),
        }
    }
}

impl AxisMode {
    /// Its positions may be from `least` to `most`.
    fn check(&self, least: f32, most: f32) -> Result<(), BadValue> {
        BadValue::unless_in("Joint.rest", self.rest, least..=most)?;
        if let Some([low, high]) = self.limits {
            BadValue::unless_in("Joint.limits", low, f32::NEG_INFINITY..=most)?;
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
        if let Some(Drive { target, max_force }) = self.drive {
            BadValue::unless_in("Joint.drive.target", target, least..=most)?;
            BadValue::unless_in("Joint.drive.max_force", max_force, 0.0..=f32::INFINITY)?;
        }
        self.spring.map_or(Ok(()), Spring::check)
    }
}

impl Spring {
    pub(crate) fn check(self) -> Result<(), BadValue> {
        match self {
            Self::Tuned { frequency, damping_ratio } => {
                BadValue::unless_in("Joint.spring.frequency", frequency, 0.0..=LARGEST)?;
                BadValue::unless_in("Joint.spring.damping_ratio", damping_ratio, 0.0..=LARGEST)
            }
            Self::Linear { stiffness, damping } => {
                BadValue::unless_in("Joint.spring.stiffness", stiffness, 0.0..=STIFFEST)?;
                BadValue::unless_in("Joint.spring.damping", damping, 0.0..=STIFFEST)
            }
        }
    }
}
