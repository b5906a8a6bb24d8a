//! A game in other units, or with y down, plays as the same one in metres.

use scree_physics::Random;

use super::*;

/// Where the player and two crates are in each tick, in metres with y up, and whether it stands.
fn play(unit: f32, up: f32, seed: u64) -> Vec<([Vector; 3], bool)> {
    let gravity = -GRAVITY * unit * up;
    let mut game =
        Game::new(&format!("world = {{ length_unit = {unit}, gravity = [0, {gravity}] }}"));
    let scale = xyz(1.0, up, 1.0) * unit;
    let place = |x, y| Transform::from_position(xy(x, y) * scale);
    let sized = |x, y| Collider::cuboid(xyz(x, y, 1.0) * unit);
    let mut random = Random::new(seed);
    let mut about = |mean: f32| mean * random.between(0.9, 1.1);

    game.spawn((place(0.0, -1.0), sized(80.0, 2.0)));
    game.spawn((place(about(1.5), 0.0), sized(1.0, about(0.4))));
    game.spawn((place(4.0, 1.0), sized(3.0, 0.1).with_one_way(true)));
    let pushed = game.dynamic(place(about(9.0), 0.5), sized(1.0, 1.0));
    let shelved = game.dynamic(place(2.9, about(3.0)), sized(0.4, 0.4));
    let mut character = Character::new();
    character.jump(about(2.0) * unit);
    let figure = Collider::capsule(RADIUS * unit, HEIGHT * unit).with_ignored([shelved]);
    let player = game.spawn((place(0.0, 0.95), RigidBody::kinematic(), figure, character));

    let (run, leap) = (about(3.0), about(5.5));
    let tick = |tick| {
        let mut character = game.edit::<Character>(player);
        let pauses = (80..160).contains(&tick);
        character.set_desired_velocity(xy(if pauses { 0.0 } else { run }, 0.0) * scale);
        if tick == 85 {
            character.jump(leap * unit);
        }
        drop(character);
        game.ticks(1);
        let places = [player, pushed, shelved].map(|it| game.position(it) / scale);
        (places, game.ground(player).is_some())
    };
    (0..330).map(tick).collect()
}

#[test]
fn a_platformer_plays_alike_in_any_unit_with_y_up_or_down() {
    for seed in 0..4 {
        let in_metres = play(1.0, 1.0, seed);
        let [_, pushed, shelved] = in_metres[329].0;
        assert!(pushed.x > 10.2 && shelved.y > 1.2, "{pushed} {shelved}");
        assert!(in_metres[159].1 && in_metres[159].0[0].y > 1.9, "it stands on the ledge");
        for (unit, up) in [(32.0, -1.0), (100.0, 1.0), (1.0, -1.0), (0.125, -1.0)] {
            for (found, expected) in play(unit, up, seed).iter().zip(&in_metres) {
                assert_eq!(found.1, expected.1);
                found.0.iter().zip(expected.0).for_each(|(&a, b)| assert_at(a, b, 0.01));
            }
        }
    }
}

#[test]
fn default_masses_are_those_of_a_world_in_metres_also_after_a_stored_snapshot() {
    let mut game = Game::new("world = { length_unit = 32, gravity = [0, 0] }");
    let default = game.dynamic(at(0.0, 0.0), cube(32.0));
    let given = game.dynamic(at(90.0, 0.0), cube(2.0).with_density(1.0));
    let shapeless = game.spawn((RigidBody::dynamic(),));
    let (mut snapshot, mut other) = (Snapshot::default(), Game::new(""));
    Rollback::new().save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
    let stored = postcard::from_bytes(&postcard::to_stdvec(&snapshot).unwrap()).unwrap();
    Rollback::new().restore(&mut other.schedule, &mut other.world, &stored).unwrap();
    for mut game in [game, other] {
        let masses =
            game.bodies(|bodies| [default, given].map(|it| bodies.get(it).unwrap().mass()));
        assert_eq!(masses, [1.0, (1 << AXES) as f32]);
        // A newton second, a metre from the centre.
        game.push(shapeless, |body| body.apply_impulse_at(xy(0.0, 32.0), xy(32.0, 0.0)));
        game.ticks(1);
        assert_near(z_of(game.spin(shapeless)), 1.0, 1e-5);
    }
}
