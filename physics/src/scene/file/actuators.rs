//! The tables of what acts along a joint or a wheel.

use crate::config::{At, Mistake, bounded, set, table};
use crate::shapes::Dim;
use crate::solver::{AxisMode, Drive, JointAxis, Motor, Spring};

bounded! {
    Signed(real f32) = -1e6, 1e6, "a number from -1000000 to 1000000";
    Unsigned(real f32) = 0.0, 1e6, "a number from 0 to 1000000";
    Strength(real f32) = 0.0, 1e18, "a number from 0 to 1e18";
}

table! {
    /// Drives the joint at a speed.
    pub(super) struct MotorTable {
        /// In world units or radians a second. At 0, the motor is dry friction.
        speed: Option<Signed>,
        /// The most force that it gives: a torque, if the joint turns.
        max_force: Option<Strength>,
    }

    /// Pulls the joint to its rest. Give a frequency or a stiffness.
    pub(super) struct SpringTable {
        /// Swings a second, whatever the bodies weigh.
        frequency: Option<Unsigned>,
        /// With a frequency: 0 swings on, and 1 just does not overshoot.
        damping_ratio: Option<Unsigned>,
        /// The force for each unit of length, or the torque for each radian.
        stiffness: Option<Strength>,
        /// With a stiffness: the force for each unit of speed.
        damping: Option<Strength>,
    }

    /// Takes the joint to a target, and holds it there.
    pub(super) struct DriveTable {
        /// A length or a travel.
        target: Option<Signed>,
        /// An angle.
        target_degrees: Option<Signed>,
        /// The most force that it gives: a torque, if the joint turns.
        max_force: Option<Strength>,
    }

    /// The axes that differ from the joint's kind. An empty table frees one.
    pub(super) struct AxesTable {
        /// Along the joint's axis.
        x: Option<AxisTable>,
        /// Along its up.
        y: Option<AxisTable>,
        /// Across both. Only in 3D.
        z: Option<AxisTable>,
        /// The twist about the axis. Only in 3D.
        angular_x: Option<AxisTable>,
        /// The swing about the up. Only in 3D.
        angular_y: Option<AxisTable>,
        /// The swing about z; in 2D, the angle.
        angular_z: Option<AxisTable>,
    }

    /// What acts along one axis.
    struct AxisTable {
        /// The least and the most travel. Two that are equal lock the axis.
        limits: Option<[Signed; 2]>,
        /// The least and the most angle. Two that are equal lock the axis.
        limits_degrees: Option<[Signed; 2]>,
        /// The travel that a spring pulls to.
        rest: Option<Signed>,
        /// The angle that a spring pulls to.
        rest_degrees: Option<Signed>,
        motor: Option<MotorTable>,
        spring: Option<SpringTable>,
        drive: Option<DriveTable>,
    }
}

impl AxesTable {
    pub fn build<D: Dim>(&self) -> Result<Vec<(JointAxis, AxisMode)>, Mistake> {
        let tables = [
            ("x", &self.x),
            ("y", &self.y),
            ("z", &self.z),
            ("angular_x", &self.angular_x),
            ("angular_y", &self.angular_y),
            ("angular_z", &self.angular_z),
        ];
        let mut modes = Vec::new();
        for (axis, (key, table)) in JointAxis::ALL.into_iter().zip(tables) {
            let Some(table) = table else { continue };
            if axis.coordinate::<D>().is_none() {
                return Err(Mistake::says("is for 3D; 2D has x, y and angular_z").at(key));
            }
            modes.push((axis, table.build(key.starts_with("angular")).at(key)?));
        }
        Ok(modes)
    }
}

impl AxisTable {
    fn build(&self, is_angle: bool) -> Result<AxisMode, Mistake> {
        let lengths = [("limits", self.limits.is_some()), ("rest", self.rest.is_some())];
        let angles = [
            ("limits_degrees", self.limits_degrees.is_some()),
            ("rest_degrees", self.rest_degrees.is_some()),
        ];
        match is_angle {
            true => {
                refuse(lengths, "is a length; this axis takes limits_degrees and rest_degrees")?
            }
            false => refuse(angles, "is an angle; this axis takes limits and rest")?,
        }
        let lengths = range(self.limits, f32::NEG_INFINITY).at("limits")?;
        let degrees = range(self.limits_degrees, f32::NEG_INFINITY).at("limits_degrees")?;
        let rest = self.rest.map(f32::from).or(self.rest_degrees.map(|it| it.0.to_radians()));
        Ok(AxisMode {
            limits: lengths.or(degrees.map(|both| both.map(f32::to_radians))),
            motor: self.motor.as_ref().map(MotorTable::build),
            spring: self.spring.as_ref().map(SpringTable::build).transpose().at("spring")?,
            drive: self
                .drive
                .as_ref()
                .map(|it| it.build(is_angle, f32::MIN))
                .transpose()
                .at("drive")?,
            rest: rest.unwrap_or(0.0),
        })
    }
}

impl DriveTable {
    /// A length must be at least `least`.
    pub fn build(&self, is_angle: bool, least: f32) -> Result<Drive, Mistake> {
        let target = match (is_angle, self.target, self.target_degrees) {
            (true, None, Some(degrees)) => degrees.0.to_radians(),
            (false, Some(length), None) if length.0 >= least => length.0,
            (false, Some(_), None) => {
                return Err(Mistake::must_be("0 or more, as it is a length").at("target"));
            }
            (true, ..) => {
                return Err(Mistake::says("turns, so it needs target_degrees and no target"));
            }
            (false, ..) => {
                return Err(Mistake::says(
                    "does not turn, so it needs target and no target_degrees",
                ));
            }
        };
        Ok(Drive::new(target, self.max_force.map_or(f32::INFINITY, f32::from)))
    }
}

impl MotorTable {
    pub fn build(&self) -> Motor {
        let mut motor = Motor::new(0.0, f32::INFINITY);
        set(&mut motor.speed, self.speed);
        set(&mut motor.max_force, self.max_force);
        motor
    }
}

impl SpringTable {
    pub fn build(&self) -> Result<Spring, Mistake> {
        match *self {
            Self { frequency: Some(frequency), damping_ratio, stiffness: None, damping: None } => {
                Ok(Spring::tuned(frequency.0, damping_ratio.map_or(0.0, f32::from)))
            }
            Self { stiffness: Some(stiffness), damping, frequency: None, damping_ratio: None } => {
                Ok(Spring::linear(stiffness.0, damping.map_or(0.0, f32::from)))
            }
            _ => Err(Mistake::says(
                "needs either a frequency, which may have a damping_ratio, \
                 or a stiffness, which may have a damping",
            )),
        }
    }
}

/// Refuses the first of some keys that is given.
pub(super) fn refuse(
    keys: impl IntoIterator<Item = (&'static str, bool)>,
    why: &str,
) -> Result<(), Mistake> {
    let given = keys.into_iter().find(|&(_, given)| given);
    given.map_or(Ok(()), |(key, _)| Err(Mistake::says(why).at(key)))
}

pub(super) fn range(written: Option<[Signed; 2]>, least: f32) -> Result<Option<[f32; 2]>, Mistake> {
    match written.map(|both| both.map(f32::from)) {
        Some([low, high]) if low > high => Err(Mistake::must_be("two numbers, the lower first")),
        Some([low, _]) if low < least => Err(Mistake::must_be("two lengths, 0 or more")),
        range => Ok(range),
    }
}
