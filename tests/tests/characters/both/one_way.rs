use super::*;

fn shelf(game: &mut Game, x: [f32; 2], top: f32) -> Entity {
    let (transform, collider) = block(x, [top - 0.2, top]);
    game.spawn((transform, collider.with_one_way(true)))
}

#[test]
fn a_character_jumps_up_through_a_one_way_platform_stands_on_it_and_drops_back() {
    for figure in figures() {
        let mut game = Game::new("");
        let (ground, shelf) = (game.spawn(floor()), shelf(&mut game, [-2.0, 2.0], 2.2));
        let player = game.figure(0.0, 0.0, figure, Character::new());
        game.edit::<Character>(player).jump(0.75 * GRAVITY);
        game.ticks(45);
        assert_near(game.feet(player).y, 0.5 * GRAVITY * 0.75 * 0.75, 0.005);
        game.ticks(45);
        assert_eq!(game.ground(player), Some(shelf));
        assert_at(game.feet(player), xy(0.0, 2.2), 0.002);

        // For one frame that holds no tick.
        game.edit::<RigidBody>(player).set_ignore_one_way(true);
        game.frame(0.0);
        game.edit::<RigidBody>(player).set_ignore_one_way(false);
        game.ticks(45);
        assert_eq!(game.ground(player), Some(ground));
    }
}

#[test]
fn a_jump_that_does_not_clear_the_platform_falls_back() {
    for figure in figures() {
        let mut game = Game::new("");
        let ground = game.spawn(floor());
        shelf(&mut game, [-2.0, 2.0], 2.2);
        let player = game.figure(0.0, 0.0, figure, Character::new());
        game.edit::<Character>(player).jump((2.0 * GRAVITY * 2.1).sqrt());
        game.ticks(85);
        assert_eq!(game.ground(player), Some(ground));
    }
}

#[test]
fn a_one_way_platform_is_no_obstacle_from_the_side() {
    for figure in figures() {
        for top in [0.5, 1.0, 1.9] {
            let mut game = Game::new("");
            game.spawn(floor());
            shelf(&mut game, [1.0, 2.0], top);
            let player = game.figure(0.0, 0.0, figure.clone(), walking(3.0));
            game.grounded_ticks(player, 60);
            assert_at(game.feet(player), xy(3.0, 0.0), 0.002);
        }
    }
}

#[test]
fn a_short_drop_ends_on_the_next_platform_and_a_held_one_passes_them_all() {
    for (held, end) in [(1, 3.0), (90, 0.0)] {
        let mut game = Game::new("");
        game.spawn(floor());
        for top in [3.0, 6.0] {
            shelf(&mut game, [-2.0, 0.0], top);
            shelf(&mut game, [0.0, 2.0], top);
        }
        let player = game.player(0.0, 6.0, Character::new());
        game.grounded_ticks(player, 5);
        game.edit::<RigidBody>(player).set_ignore_one_way(true);
        game.ticks(held);
        game.edit::<RigidBody>(player).set_ignore_one_way(false);
        game.ticks(90 - held);
        assert_at(game.feet(player), xy(0.0, end), 0.002);
    }
}
