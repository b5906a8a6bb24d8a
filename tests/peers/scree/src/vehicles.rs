//! Describes a scene's vehicles.

use std::f32::consts::TAU;

use protocol::{Result, Vec3};
use scree_physics::Spring;
use scree_physics::d3::{Vehicle, Wheel};
use scree_physics::hecs::{Entity, World};

/// `bodies` are those of the layout.
pub fn describe(world: &World, bodies: &[Entity]) -> Result<Vec<protocol::Vehicle>> {
    if world.query::<&scree_physics::d2::Vehicle>().iter().next().is_some() {
        return Err("no other engine has vehicles in 2D".into());
    }
    let vehicles =
        (0..).zip(bodies).filter_map(|(body, &it)| Some((body, world.get::<&Vehicle>(it).ok()?)));
    vehicles
        .map(|(body, vehicle)| {
            let is_plain = vehicle.axes() == [Vec3::X, Vec3::Y]
                && vehicle.anti_roll_bars().is_empty()
                && vehicle.brake() + vehicle.handbrake() == 0.0;
            let wheels: Option<_> = vehicle.wheels().iter().map(|it| wheel(&vehicle, it)).collect();
            let wheels = wheels
                .filter(|_| is_plain)
                .ok_or("a vehicle has more than tuned springs, drive and steering")?;
            Ok(protocol::Vehicle { body, wheels })
        })
        .collect()
}

fn wheel(vehicle: &Vehicle, wheel: &Wheel) -> Option<protocol::Wheel> {
    let Spring::Tuned { frequency, damping_ratio } = wheel.suspension else { return None };
    let (rate, share) = (TAU * frequency, 1.0 / vehicle.wheels().len() as f32);
    Some(protocol::Wheel {
        position: wheel.position,
        radius: wheel.radius,
        travel: wheel.travel,
        stiffness: rate * rate * share,
        damping: 2.0 * damping_ratio * rate * share,
        steering: vehicle.steering() * wheel.max_steering,
        force: vehicle.throttle() * wheel.drive_torque / wheel.radius,
    })
}
