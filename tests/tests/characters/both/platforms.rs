use super::*;

fn platform(game: &mut Game, velocity: Velocity) -> Entity {
    game.spawn((at(0.0, -0.25), velocity, RigidBody::kinematic(), slab(8.0, 0.5, 8.0)))
}

#[test]
fn an_idle_character_on_a_lift_is_grounded_every_tick_at_a_steady_gap() {
    for (figure, toml) in figures().into_iter().zip(["", "time.substeps = 2"]) {
        for one_way in [false, true] {
            let mut game = Game::new(toml);
            let lift = platform(&mut game, Velocity::ZERO);
            game.edit::<Collider>(lift).set_one_way(one_way);
            let player = game.figure(0.0, 0.0, figure.clone(), Character::new());
            game.ticks(1);
            for tick in 1..=1200 {
                let top = 2.0 * (tick as f32 / 60.0).sin();
                *game.edit(lift) = at(0.0, top - 0.25);
                game.grounded_ticks(player, 1);
                assert_at(game.feet(player), xy(0.0, top), 0.009);
            }
        }
    }
}

#[test]
fn a_walk_on_a_moving_platform_adds_to_its_motion() {
    for (x, y) in [(3.0, 0.0), (-20.0, 0.0), (2.0, 15.0), (2.0, -30.0)] {
        let mut game = Game::new("");
        let lift = platform(&mut game, Velocity::ZERO);
        let player = game.player(0.0, 0.0, Character::new());
        game.ticks(1);
        *game.edit(lift) = moving(x, y);
        game.edit::<Character>(player).set_desired_velocity(xy(2.0, 0.0));
        game.grounded_ticks(player, 60);
        assert_at(game.feet(player), xy(x + 2.0, y), 0.005);
        assert_at(game.velocity(player), xy(x + 2.0, y), 0.01);
        assert_at(game.get::<Character>(player).velocity(), xy(2.0, 0.0), 0.01);
    }
}

#[test]
fn a_jump_on_a_moving_platform_is_as_on_a_still_one() {
    for (x, y) in [(5.0, 0.0), (0.0, 6.0), (1.0, -6.0)] {
        let mut game = Game::new("");
        let lift = platform(&mut game, Velocity::ZERO);
        let player = game.player(0.0, 0.0, Character::new());
        game.ticks(1);
        *game.edit(lift) = moving(x, y);
        game.ticks(1);
        game.edit::<Character>(player).jump(GRAVITY / 2.0);
        let aboard = |game: &Game| game.feet(player) - game.position(lift) - xy(0.0, 0.25);
        game.ticks(30);
        assert_at(aboard(&game), xy(0.0, GRAVITY / 8.0), 0.01);
        game.ticks(31);
        game.grounded_ticks(player, 10);
        assert_at(aboard(&game), Vector::ZERO, 0.1);
    }
}

#[test]
fn a_conveyor_carries_a_character_that_stands_or_walks() {
    for speed in [0.0, -3.0, 1.0] {
        let mut game = Game::new("");
        game.spawn((floor().0, floor().1.with_surface_velocity(xy(3.0, 0.0))));
        let player = game.player(0.0, 0.0, Character::new());
        game.ticks(1);
        game.edit::<Character>(player).set_desired_velocity(xy(speed, 0.0));
        game.grounded_ticks(player, 60);
        assert_at(game.feet(player), xy(3.0 + speed, 0.0), 0.005);
        assert_at(game.get::<Character>(player).velocity(), xy(speed, 0.0), 0.01);
    }
}

#[test]
fn a_sloping_conveyor_carries_a_character_at_its_own_speed() {
    for speed in [2.0, -2.0] {
        let mut game = Game::new("");
        let slope = at(0.0, 0.0).with_rotation(turn(0.6));
        game.spawn((slope, Surface::plane(Vector::Y).with_surface_velocity(xy(speed, 0.0))));
        let player = game.player(0.0, 0.2, Character::new());
        game.ticks(20);
        game.grounded_ticks(player, 10);
        assert_at(game.velocity(player), slope.transform_point(xy(speed, 0.0)), 0.01);
        assert_at(game.get::<Character>(player).velocity(), Vector::ZERO, 0.01);
    }
}

#[test]
fn a_wall_sweeps_a_character_off_the_platform_that_carries_it() {
    let mut game = Game::new("");
    platform(&mut game, moving(4.0, 0.0));
    game.spawn(block([1.0, 2.0], [0.1, 3.0]));
    let player = game.player(0.0, 0.0, Character::new());
    game.grounded_ticks(player, 60);
    assert_at(game.feet(player), xy(1.0 - RADIUS - SKIN, 0.0), 0.5 * SKIN);
    game.ticks(40);
    assert!(game.feet(player).y < -0.5);
}

#[test]
fn a_moving_wall_shoves_a_character_but_never_into_the_level() {
    for speed in [1.0, 10.0, 30.0] {
        for figure in figures() {
            let mut game = Game::new("");
            game.spawn(floor());
            game.spawn(block([4.0, 4.01], [0.0, 3.0]));
            let piston = slab(2.0, 3.0, 8.0);
            game.spawn((at(-2.0, 1.5), moving(speed, 0.0), RigidBody::kinematic(), piston));
            let player = game.figure(0.0, 0.0, figure, Character::new());
            game.ticks((240.0 / speed) as u32);
            assert_at(game.feet(player), xy(3.0 + RADIUS + SKIN, 0.0), 0.5 * SKIN);
            for _ in 0..(240.0 / speed) as u32 {
                game.ticks(1);
                let feet = game.feet(player);
                assert!(feet.x < 4.0 - RADIUS && feet.y > -SKIN, "{feet}");
            }
        }
    }
}

#[test]
fn a_character_falls_when_its_ground_goes() {
    let removals: [fn(&mut Game, Entity); 3] = [
        |game, ground| game.world.despawn(ground).unwrap(),
        |game, ground| game.edit::<Collider>(ground).set_enabled(false),
        |game, ground| *game.edit(ground) = at(500.0, 0.0),
    ];
    for remove in removals {
        let mut game = Game::new("");
        let ground = game.spawn(floor());
        let player = game.player(0.0, 0.0, Character::new());
        game.grounded_ticks(player, 90);
        remove(&mut game, ground);
        game.ticks(30);
        assert_at(game.feet(player), xy(0.0, -GRAVITY / 8.0), 0.01);
    }
}
