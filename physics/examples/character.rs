//! A character walks up a step, and jumps onto a ledge.

use scree_physics::d3::prelude::*;

/// What the player asks for. A game fills it in from its keys.
struct Intent {
    walk: Vec3,
    jump: bool,
}

#[system(group = FixedStep)]
fn control(mut intent: ResMut<Intent>, mut characters: Query<&mut Character>) {
    // Cleared here and not by the frame, which may hold no tick.
    let jump = std::mem::take(&mut intent.jump);
    for character in &mut characters {
        character.set_desired_velocity(3.0 * intent.walk);
        if jump && character.is_grounded() {
            character.jump(5.5);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Transform::IDENTITY, Surface::plane(Vec3::Y)));
    for (x, height) in [(12.0, 0.2), (15.0, 1.2)] {
        let block = Collider::cuboid(Vec3::new(20.0, height, 4.0));
        world.spawn((Transform::at(x, height / 2.0, 0.0), block));
    }
    let player = world.spawn((
        Transform::at(0.0, 0.92, 0.0),
        RigidBody::kinematic(),
        Collider::capsule(0.3, 1.8),
        Character::new(),
    ));

    let mut schedule = Schedule::builder()
        .add((Physics::new(Settings::default()), control))
        .insert_resource(Intent { walk: Vec3::X, jump: false })
        .build()?;
    for frame in 1..=200 {
        schedule.resource_mut::<Intent>().jump |= frame == 110;
        schedule.update(&mut world, 1.0 / 60.0)?;
        if frame % 20 == 0 {
            println!("frame {frame}: at {:.2}", world.get::<&Transform>(player)?.position);
        }
    }
    let feet = world.get::<&Transform>(player)?.position.y - 0.9;
    assert!((feet - 1.2).abs() < 0.05);
    Ok(())
}
