//! Sync does not mind how the game moves its entities among `hecs`' rows.

use scree_physics::Random;

use super::*;

/// Where an entity must be, and how fast it must go.
#[derive(Clone, Copy)]
struct Expected {
    position: Vector,
    velocity: Vector,
}

struct Tag;

/// Spawns, despawns, moves between archetypes and writes, at random.
fn meddle(world: &mut World, random: &mut Random) {
    let mut crowd: Vec<Entity> = world.query_mut::<With<Entity, &Expected>>().into_iter().collect();
    for _ in 0..crowd.len() / 8 {
        let entity = crowd.swap_remove(random.next_u64() as usize % crowd.len());
        let value = xy(random.between(-9.0, 9.0), random.between(-9.0, 9.0));
        match random.next_u64() % 6 {
            0 => {
                world.despawn(entity).unwrap();
                spawn(world, random);
            }
            1 => {
                // The same components, stamps and all, under the next generation of the same id.
                let mut parts = hecs::EntityBuilder::new();
                parts.add_bundle(world.take(entity).unwrap());
                world.spawn(parts.build());
            }
            2 => world.insert_one(entity, Tag).unwrap(),
            3 => _ = world.remove_one::<Tag>(entity),
            4 => {
                world.get::<&mut Velocity>(entity).unwrap().linear = value;
                world.get::<&mut Expected>(entity).unwrap().velocity = value;
            }
            _ => {
                world.get::<&mut Transform>(entity).unwrap().position = value;
                world.get::<&mut Expected>(entity).unwrap().position = value;
            }
        }
    }
}

/// A body that touches nothing.
fn spawn(world: &mut World, random: &mut Random) {
    let [position, velocity] =
        [(); 2].map(|()| xy(random.between(-9.0, 9.0), random.between(-9.0, 9.0)));
    let moving = (Transform::from_position(position), Velocity::from_linear(velocity));
    let body =
        world.spawn((moving.0, moving.1, RigidBody::dynamic(), Expected { position, velocity }));
    if random.next_u64().is_multiple_of(2) {
        world.insert_one(body, ball(0.1).with_enabled(false)).unwrap();
    }
}

/// Moves rows after the import, so that export finds them elsewhere.
#[system(group = PhysicsExportGroup, before = InternalExportGroup)]
fn retag(world: &mut World) {
    let tagged: Vec<Entity> = world.query_mut::<With<Entity, &Tag>>().into_iter().collect();
    tagged.into_iter().step_by(3).for_each(|entity| _ = world.remove_one::<Tag>(entity));
}

#[test]
fn each_entity_follows_its_own_body_however_the_rows_are_shuffled() {
    for (count, threads) in [(24, 1), (2500, 3)] {
        let toml = format!("{WEIGHTLESS}\nworld.threads = {threads}\nworld.sleep = false");
        let (mut game, mut random) = (Game::with(&toml, retag), Random::new(count));
        (0..count).for_each(|_| spawn(&mut game.world, &mut random));
        for _ in 0..20 {
            meddle(&mut game.world, &mut random);
            game.ticks(1);
            let crowd = game.world.query_mut::<(&mut Expected, &Transform, &Velocity)>();
            for (expected, transform, velocity) in crowd {
                expected.position += expected.velocity * TICK as f32;
                assert_near(transform.position.distance(expected.position), 0.0, 1e-4);
                assert_eq!(velocity.linear, expected.velocity);
            }
            assert_eq!(game.stats().bodies, count as usize);
        }
    }
}

#[test]
fn a_schedule_that_is_given_another_world_forgets_the_first() {
    let mut game = Game::new(WEIGHTLESS);
    let mut random = Random::new(1);
    (0..50).for_each(|_| spawn(&mut game.world, &mut random));
    game.ticks(2);
    game.world = World::new();
    let body = game.launch(at(0.0, 0.0), moving(6.0, 0.0), ball(0.5));
    game.ticks(10);
    assert_eq!(game.stats().bodies, 1);
    assert_near(game.position(body).x, 1.0, 1e-5);
}
