//! A car speeds up, turns left, and brakes to a stop.

use scree_physics::d3::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Transform::IDENTITY, Surface::plane(Vec3::Y)));

    // It faces along x. Each wheel is a ray, from where its centre hangs.
    let wheel = |x, z| Wheel::new(Vec3::new(x, -0.4, z), 0.35);
    let front = [-0.8, 0.8].map(|z| wheel(1.3, z).with_max_steering(0.5));
    let rear = [-0.8, 0.8].map(|z| wheel(-1.3, z).with_drive_torque(700.0));
    let car = world.spawn((
        Transform::at(0.0, 0.7, 0.0),
        RigidBody::dynamic().with_mass(1200.0),
        Collider::cuboid(Vec3::new(4.0, 0.6, 1.8)).with_centre_of_mass(Vec3::NEG_Y * 0.2),
        Vehicle::new(front.into_iter().chain(rear)),
    ));

    let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
    for (throttle, steering, brake) in [(1.0, 0.0, 0.0), (0.2, 0.5, 0.0), (0.0, 0.0, 1.0)] {
        // Each control holds until it is set again.
        let vehicle = world.query_one_mut::<&mut Vehicle>(car)?;
        vehicle.set_throttle(throttle);
        vehicle.set_steering(steering);
        vehicle.set_brake(brake);
        for _ in 0..120 {
            schedule.update(&mut world, 1.0 / 60.0)?;
        }
        let (place, vehicle) = world.query_one_mut::<(&Transform, &Vehicle)>(car)?;
        println!("at {:.1}, doing {:.1} m/s", place.position, vehicle.speed());
    }
    let (place, vehicle) = world.query_one_mut::<(&Transform, &Vehicle)>(car)?;
    assert!(place.position.z < -3.0 && vehicle.speed().abs() < 0.05);
    Ok(())
}
