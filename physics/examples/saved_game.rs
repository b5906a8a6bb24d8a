//! A game is saved to bytes, and goes on from them in a new world.

use scree_physics::d2::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Player {
    health: u32,
}

/// Physics is always saved. The game names what else is, and keeps those names for good.
fn saves() -> Rollback {
    Rollback::new().with_component::<Player>("player")
}

fn start() -> Result<(World, Schedule), Box<dyn std::error::Error>> {
    Ok((World::new(), Schedule::builder().add(Physics::new(Settings::default())).build()?))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut schedule) = start()?;
    world.spawn((Transform::IDENTITY, Surface::plane(Vec2::Y)));
    let player = world.spawn((
        Transform::at(0.0, 3.0),
        Velocity::from_linear(Vec2::X * 2.0),
        RigidBody::dynamic(),
        Collider::circle(0.5),
        Player { health: 3 },
    ));
    schedule.run_ticks(&mut world, 20)?;

    let mut snapshot = Snapshot::default();
    saves().save(&mut schedule, &mut world, &mut snapshot)?;
    // Any serde format will do. These are the bytes to write to a file.
    let bytes = postcard::to_stdvec(&snapshot)?;
    println!("saved {} bytes", bytes.len());

    // The next day. Nothing needs spawning, and each entity comes back under its old id.
    let (mut new_world, mut new_schedule) = start()?;
    saves().load(&mut new_schedule, &mut new_world, &postcard::from_bytes(&bytes)?)?;
    new_schedule.run_ticks(&mut new_world, 50)?;
    let (place, Player { health }) = new_world.query_one_mut::<(&Transform, &Player)>(player)?;
    println!("the player has {health} health, and is at {:.2}", place.position);

    schedule.run_ticks(&mut world, 50)?;
    assert_eq!(*place, *world.get::<&Transform>(player)?, "it goes on as if it had never stopped");
    Ok(())
}
