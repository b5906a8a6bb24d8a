use super::*;

fn crate_at(game: &mut Game, x: f32, mass: f32) -> Entity {
    game.spawn((at(x, 0.5), RigidBody::dynamic().with_mass(mass), cube(1.0)))
}

#[test]
fn a_character_pushes_a_crate_whose_friction_is_less_than_its_force() {
    // With friction 0.5, 500 N moves up to 102 kg.
    for (mass, force, moves) in
        [(1.0, 500.0, true), (60.0, 500.0, true), (120.0, 500.0, false), (1.0, 0.0, false)]
    {
        for figure in figures() {
            let mut game = Game::new("");
            game.spawn(floor());
            let load = crate_at(&mut game, 1.0, mass);
            game.ticks(60);
            assert!(game.is_asleep(load));
            let player = game.figure(0.0, 0.0, figure, walking(2.0).with_push_force(force));
            game.grounded_ticks(player, 120);
            let before = game.position(load);
            game.grounded_ticks(player, 60);
            if moves {
                assert_at(game.position(load) - before, xy(2.0, 0.0), 0.15);
            } else {
                assert_at(game.position(load), xy(1.0, 0.5), 0.03);
            }
            assert_at(game.position(load) - game.feet(player), xy(0.5 + RADIUS + SKIN, 0.5), 0.05);
        }
    }
}

#[test]
fn a_crate_against_a_wall_stops_the_character() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn(block([3.0, 3.1], [0.0, 3.0]));
    let load = crate_at(&mut game, 1.0, 5.0);
    let player = game.player(0.0, 0.0, walking(4.0));
    game.grounded_ticks(player, 240);
    assert_at(game.position(load), xy(2.5, 0.5), 0.03);
    assert_at(game.feet(player), xy(2.0 - RADIUS - SKIN, 0.0), 0.03);
}

#[test]
fn a_character_stands_on_a_crate_lets_it_sleep_and_rides_it() {
    let mut game = Game::new("");
    game.spawn((floor().0, floor().1.with_friction(0.0)));
    let raft = crate_at(&mut game, 0.0, 20.0);
    let player = game.player(0.0, 1.2, Character::new());
    game.ticks(90);
    assert_eq!(game.ground(player), Some(raft));
    assert!(game.is_asleep(raft));
    *game.edit(raft) = moving(2.0, 0.0);
    game.grounded_ticks(player, 60);
    assert_at(game.feet(player), xy(2.0, 1.0), 0.02);
}

#[test]
fn a_thrown_ball_bounces_off_a_character_and_does_not_move_it() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let player = game.player(0.0, -0.9, Character::new());
    let thrown = game.launch(at(-3.0, 0.0), moving(10.0, 0.0), ball(0.2).with_restitution(1.0));
    game.ticks(40);
    assert_at(game.velocity(thrown), xy(-10.0, 0.0), 0.1);
    assert_at(game.feet(player), xy(0.0, -0.9), 1e-5);
}

#[test]
fn characters_stop_each_other_and_two_on_one_spot_part() {
    for (start, speed) in [(2.0, 1.0), (2.0, 20.0), (0.0, 0.0)] {
        for figure in figures() {
            let mut game = Game::new("");
            game.spawn(floor());
            let [left, right] = [-1.0, 1.0]
                .map(|side| game.figure(start * side, 0.0, figure.clone(), walking(-speed * side)));
            for _ in 0..150 {
                game.ticks(1);
                assert!(start == 0.0 || game.feet(right).x - game.feet(left).x > 2.0 * RADIUS);
            }
            assert_near(
                game.feet(left).distance(game.feet(right)),
                2.0 * RADIUS + SKIN,
                0.6 * SKIN,
            );
            assert_at(game.feet(left) + game.feet(right), Vector::ZERO, 0.01);
        }
    }
}
