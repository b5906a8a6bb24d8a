//! The `vehicle` table of a body.

use super::actuators::{Signed, SpringTable, Strength, Unsigned};
use crate::config::{At, Mistake, Numbers, bounded, set, table};
use crate::math::Coordinates;
use crate::shapes::Dim;
use crate::vehicles::{Vehicle, Wheel};

bounded! {
    Pedal(real f32) = 0.0, 1.0, "a number from 0 to 1";
    Lever(real f32) = -1.0, 1.0, "a number from -1 to 1";
    SteeringAngle(real f32) = -85.0, 85.0, "a number of degrees from -85 to 85";
    Extent(real f32) = 1e-6, 1e6, "a number from 0.000001 to 1000000";
    WheelIndex(whole u32) = 0, u32::MAX, "a wheel's place in the list, counted from 0";
}

table! {
    /// Puts a dynamic body on cast wheels.
    pub(super) struct VehicleTable {
        wheels: Vec<WheelTable>,
        anti_roll: Option<Vec<AntiRollTable>>,
        /// In the body's frame.
        forward: Option<Numbers>,
        /// In the body's frame.
        up: Option<Numbers>,
        /// In metres a second: where the drive has faded to nothing.
        top_speed: Option<Extent>,
        /// The share of each wheel's drive torque; negative for backwards.
        throttle: Option<Lever>,
        /// The share of each wheel's steering; positive for left.
        steering: Option<Lever>,
        /// The share of each wheel's brake torque.
        brake: Option<Pedal>,
        /// The share of each wheel's handbrake torque.
        handbrake: Option<Pedal>,
    }

    /// A cast wheel.
    struct WheelTable {
        /// Where its centre is when it hangs free, in the body's frame.
        position: Numbers,
        radius: Extent,
        /// How far it can rise.
        travel: Option<Unsigned>,
        suspension: Option<SpringTable>,
        /// Its moment of inertia.
        inertia: Option<Extent>,
        /// It mixes with the ground's as a body's does.
        friction: Option<Unsigned>,
        /// The speed of slipping, over that of travel, at which it gives all its grip.
        peak_slip: Option<Pedal>,
        /// How far full steering turns it; negative for a rear wheel.
        max_steering_degrees: Option<SteeringAngle>,
        /// At full throttle.
        drive_torque: Option<Signed>,
        /// With the full brake.
        brake_torque: Option<Strength>,
        /// With the full handbrake.
        handbrake_torque: Option<Strength>,
    }

    /// A spring against one wheel rising more than another.
    struct AntiRollTable {
        /// Their places in the list, counted from 0.
        wheels: [WheelIndex; 2],
        /// The force for each unit of difference.
        stiffness: Strength,
    }
}

impl VehicleTable {
    pub fn build<D: Dim>(&self) -> Result<Vehicle<D>, Mistake> {
        let wheels = self.wheels.iter().enumerate().map(|(nth, wheel)| wheel.build().at(nth));
        let wheels: Vec<Wheel<D>> = wheels.collect::<Result<_, _>>().at("wheels")?;
        let axis = |written: &Option<Numbers>, default| {
            written.as_ref().map_or(Ok(D::Vector::unit(default)), Numbers::coordinates)
        };
        let mut vehicle = Vehicle::new(wheels)
            .with_axes(axis(&self.forward, 0).at("forward")?, axis(&self.up, 1).at("up")?);
        for &AntiRollTable { wheels: [first, second], stiffness } in self.anti_roll.iter().flatten()
        {
            vehicle = vehicle.with_anti_roll(first.0 as usize, second.0 as usize, stiffness.0);
        }
        vehicle.set_top_speed(self.top_speed.map_or(vehicle.top_speed(), f32::from));
        vehicle.set_throttle(self.throttle.map_or(0.0, f32::from));
        vehicle.set_steering(self.steering.map_or(0.0, f32::from));
        vehicle.set_brake(self.brake.map_or(0.0, f32::from));
        vehicle.set_handbrake(self.handbrake.map_or(0.0, f32::from));
        match vehicle.check() {
            Ok(_) => Ok(vehicle),
            Err(bad) => Err(Mistake::says(format_args!(
                "cannot be simulated: {} {}",
                bad.field, bad.problem
            ))),
        }
    }
}

impl WheelTable {
    fn build<D: Dim>(&self) -> Result<Wheel<D>, Mistake> {
        let mut wheel = Wheel::<D>::new(self.position.coordinates().at("position")?, self.radius.0);
        let suspension = self.suspension.as_ref().map(SpringTable::build).transpose();
        set(&mut wheel.suspension, suspension.at("suspension")?);
        wheel.inertia = self.inertia.map(f32::from);
        set(&mut wheel.travel, self.travel);
        set(&mut wheel.friction, self.friction);
        set(&mut wheel.peak_slip, self.peak_slip);
        set(&mut wheel.max_steering, self.max_steering_degrees.map(|it| it.0.to_radians()));
        set(&mut wheel.drive_torque, self.drive_torque);
        set(&mut wheel.brake_torque, self.brake_torque);
        set(&mut wheel.handbrake_torque, self.handbrake_torque);
        Ok(wheel)
    }
}
