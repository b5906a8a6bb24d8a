//! The values that a vehicle may have, and its digests.

use super::component::{Make, Vehicle};
use super::wheel::Wheel;
use crate::bodies::{BadValue, fold_quad};
use crate::math::{Coordinates, Quad, mix};
use crate::shapes::Dim;

/// The largest length, speed or coefficient, and the inverse of the least length.
const LARGEST: f32 = 1e6;
/// The largest stiffness, inertia or drive torque.
const STRONGEST: f32 = 1e15;
/// In radians: short of a right angle, where a wheel would have no way to roll.
const MAX_STEERING: f32 = 1.5;

impl<D: Dim> Vehicle<D> {
    /// Gives a digest of its make and its controls.
    pub(crate) fn check(&mut self) -> Result<u64, BadValue> {
        let make = match &self.checked {
            Some(make) => make.digest,
            None => self.check_make().map(|make| self.checked.insert(make).digest)?,
        };
        BadValue::unless_within("Vehicle.throttle", self.throttle, 1.0)?;
        BadValue::unless_within("Vehicle.steering", self.steering, 1.0)?;
        BadValue::unless_in("Vehicle.brake", self.brake, 0.0..=1.0)?;
        BadValue::unless_in("Vehicle.handbrake", self.handbrake, 0.0..=1.0)?;
        let controls = Quad([self.throttle, self.steering, self.brake, self.handbrake]);
        Ok(fold_quad(make, controls))
    }

    fn check_make(&mut self) -> Result<Make<D>, BadValue> {
        let Some(axes) = self.unit_axes() else {
            let problem = format!("are {:?}; they must be two directions that cross", self.axes());
            return Err(BadValue::new("Vehicle.axes", problem));
        };
        BadValue::unless_in("Vehicle.top_speed", self.top_speed, 1.0 / LARGEST..=LARGEST)?;
        let mut digest =
            fold(0, self.forward.numbers().chain(self.up.numbers()).chain([self.top_speed]));
        for (nth, wheel) in self.wheels.iter().enumerate() {
            digest = wheel.check(digest).map_err(|BadValue { field, problem, .. }| {
                BadValue::new("Vehicle.wheels", format!("are wrong at {nth}: {field} {problem}"))
            })?;
        }
        for bar in &self.anti_roll_bars {
            let ([first, second], count) = (bar.wheels, self.wheels.len());
            if first == second || first.max(second) >= count {
                let problem =
                    format!("joins {first} and {second}; it needs two of the {count} wheels");
                return Err(BadValue::new("Vehicle.anti_roll", problem));
            }
            BadValue::unless_in("Vehicle.anti_roll", bar.stiffness, 0.0..=STRONGEST)?;
            digest = fold(mix(mix(digest, first as u64), second as u64), [bar.stiffness]);
        }

        // These can only be wrong in a vehicle that was deserialised.
        self.states.resize(self.wheels.len(), Default::default());
        for state in &mut self.states {
            let force = state.contact.map(|contact| contact.force).unwrap_or_default();
            if !(state.spin.is_finite() && state.angle.is_finite() && force.is_finite()) {
                *state = Default::default();
            }
        }
        Ok(Make { digest, axes, pivot: self.pivot() })
    }

    /// The middle of the wheels that do not steer, or of all if each does.
    fn pivot(&self) -> D::Vector {
        let all_steer = self.wheels.iter().all(|wheel| wheel.max_steering != 0.0);
        let fixed = self.wheels.iter().filter(|wheel| all_steer || wheel.max_steering == 0.0);
        let count = fixed.clone().count().max(1) as f32;
        fixed.fold(D::Vector::ZERO, |sum, wheel| sum + wheel.position) / count
    }

    /// Adds what it carries from pass to pass.
    #[inline]
    pub(super) fn fold_state(&self, digest: u64) -> u64 {
        // A sum, so that no wheel waits for the one before.
        let mut sum = self.last_controls;
        for (nth, state) in (0..).zip(&self.states) {
            let force = state.contact.as_ref().map_or(D::Vector::ZERO, |contact| contact.force);
            let Quad([x, y, z, _]) = Quad::new(force);
            sum = sum.wrapping_add(fold_quad(nth, Quad([x, y, z, state.spin])));
        }
        mix(digest, sum)
    }
}

impl<D: Dim> Wheel<D> {
    /// Adds it to a digest.
    fn check(&self, digest: u64) -> Result<u64, BadValue> {
        let Self {
            position,
            radius,
            travel,
            suspension,
            inertia,
            friction,
            peak_slip,
            max_steering,
            drive_torque,
            brake_torque,
            handbrake_torque,
        } = *self;
        BadValue::unless_within("position", position, LARGEST)?;
        suspension.check().map_err(|bad| BadValue::new("suspension", bad.problem))?;
        let mut digest =
            fold(digest, position.numbers().chain(Quad::of(suspension.coefficients()).0));
        for (field, value, range) in [
            ("radius", radius, 1.0 / LARGEST..=LARGEST),
            ("travel", travel, 0.0..=LARGEST),
            ("inertia", inertia.unwrap_or(1.0), 1.0 / STRONGEST..=STRONGEST),
            ("friction", friction, 0.0..=LARGEST),
            ("peak_slip", peak_slip, 0.0..=1.0),
            ("max_steering", max_steering, -MAX_STEERING..=MAX_STEERING),
            ("drive_torque", drive_torque, -STRONGEST..=STRONGEST),
            ("brake_torque", brake_torque, 0.0..=f32::INFINITY),
            ("handbrake_torque", handbrake_torque, 0.0..=f32::INFINITY),
        ] {
            BadValue::unless_in(field, value, range)?;
            digest = fold(digest, [value]);
        }
        Ok(mix(digest, inertia.is_some().into()))
    }
}

fn fold(digest: u64, numbers: impl IntoIterator<Item = f32>) -> u64 {
    numbers.into_iter().fold(digest, |digest, number| mix(digest, number.to_bits().into()))
}
