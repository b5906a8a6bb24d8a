//! A ball falls onto the ground.

use scree_physics::d3::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Transform::IDENTITY, Surface::plane(Vec3::Y)));
    let ball =
        world.spawn((Transform::at(0.0, 5.0, 0.0), RigidBody::dynamic(), Collider::sphere(0.5)));

    let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
    for frame in 1..=90 {
        schedule.update(&mut world, 1.0 / 60.0)?;
        if frame % 10 == 0 {
            println!("frame {frame}: {:.2} m", world.get::<&Transform>(ball)?.position.y);
        }
    }
    assert!((world.get::<&Transform>(ball)?.position.y - 0.5).abs() < 0.01);
    Ok(())
}
