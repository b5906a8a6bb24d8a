//! Freezing and long steps go back with everything else.

use scree_physics::Random;

use super::*;

/// Bodies that rain on a wall of others, which is partly in view.
fn rain(toml: &str) -> (Game, Vec<Entity>) {
    let tiers = "lod = [{ range = 2 }, { freeze_resting = true, step_interval = 4 }]";
    let (mut game, mut random) = (Game::new(&format!("{tiers}\n{toml}")), Random::new(5));
    game.spawn(floor());
    game.spawn((LodCamera::perspective(xy(3.0, 3.0), Vector::X),));
    game.spawn((at(0.0, -40.0), GravitySource::new(40.0, 1.0)));
    let mut bodies = Vec::new();
    for nth in 0..90 {
        let (x, row) = ((nth % 15) as f32, (nth / 15) as f32);
        let collider = if nth % 3 == 0 { cube(1.0) } else { ball(0.5) };
        bodies.push(match row < 2.0 {
            true => game.dynamic(at(x, row + 0.5), collider),
            false => {
                let velocity = moving(random.between(-2.0, 2.0), random.between(-3.0, 0.0));
                let body = RigidBody::dynamic().with_gravity_scale(0.1);
                game.spawn((
                    at(2.0 * x, 2.0 * row + 1.0),
                    velocity,
                    body,
                    collider.with_restitution(0.8),
                ))
            }
        });
    }
    (game, bodies)
}

#[test]
fn frozen_bodies_and_long_steps_replay_from_any_tick() {
    for toml in ["world.sleep = false", "time.substeps = 3"] {
        let (mut game, bodies) = rain(toml);
        game.ticks(45);
        let (mut frozen, mut long) = (0, 0);
        for round in 0..8 {
            (frozen, long) = (frozen + game.stats().frozen, long + game.stats().long_stepping);
            game.world.despawn(bodies[11 * round + 1]).unwrap();
            game.edit::<Velocity>(bodies[11 * round + 2]).linear.y += 1.0;
            assert_replays(&mut game, 9);
        }
        assert!(frozen > 0 && long > 100, "{frozen}, {long}");
    }
}

#[test]
fn tiers_can_be_taken_away_at_any_tick() {
    let (mut game, _) = rain("world.sleep = false");
    game.ticks(50);
    assert!(game.stats().frozen > 0 && game.stats().long_stepping > 0);
    game.schedule.resource_mut::<Settings>().lod.clear();
    game.ticks(1);
    assert_replays(&mut game, 4);
    assert_eq!((game.stats().asleep, game.stats().long_stepping), (0, 0));
}
