use super::*;

/// What a body at rest at `position` gains in a second, as one short tick shows it.
fn pull(game: &mut Game, position: Vector, body: RigidBody) -> Vector {
    let probe = game.spawn((Transform::from_position(position), body));
    game.ticks(1);
    let velocity = game.velocity(probe);
    game.world.despawn(probe).unwrap();
    velocity / TICK as f32
}

#[test]
fn a_source_pulls_by_the_inverse_square_outside_and_linearly_inside() {
    let mut game = Game::new("world.gravity = [0, 0]");
    game.spawn((at(1.0, 0.0), GravitySource::new(4.0, 8.0)));
    for (distance, expected) in [(16.0, 0.5), (8.0, 2.0), (4.0, 8.0), (1.0, 2.0), (0.0, 0.0)] {
        let found = pull(&mut game, xy(1.0, distance), RigidBody::dynamic());
        assert_near(found.distance(xy(0.0, -expected)), 0.0, 1e-4);
    }
}

#[test]
fn fields_add_up_and_the_gravity_scale_multiplies_the_sum() {
    let mut game = Game::new("world.gravity = [0, -1]");
    game.spawn((at(2.0, 0.0), GravitySource::new(1.0, 12.0)));
    game.spawn((at(0.0, 3.0), GravitySource::new(3.0, 5.0)));
    for scale in [1.0, 0.0, -2.0] {
        let found = pull(&mut game, Vector::ZERO, RigidBody::dynamic().with_gravity_scale(scale));
        assert_near(found.distance(xy(3.0, 4.0) * scale), 0.0, 1e-4);
    }
}

#[test]
fn a_source_may_move_change_and_go() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let source = game.spawn((at(2.0, 0.0), GravitySource::new(2.0, 1.0)));
    let probe = |game: &mut Game| pull(game, Vector::ZERO, RigidBody::dynamic()).x;
    assert_near(probe(&mut game), 1.0, 1e-5);
    game.edit::<Transform>(source).position.x = -2.0;
    game.edit::<GravitySource>(source).surface_gravity = 3.0;
    assert_near(probe(&mut game), -3.0, 1e-5);

    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    game.world.despawn(source).unwrap();
    game.ticks(30);
    assert_near(game.velocity(body).x, -3.0 * TICK as f32, 1e-5);
}

#[test]
fn a_moon_follows_a_moving_planet_within_a_frame_of_many_ticks() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let planet = (at(0.0, 0.0), moving(30.0, 0.0), RigidBody::kinematic());
    let planet = game.spawn(planet);
    game.world.insert_one(planet, GravitySource::new(5.0, 20.0)).unwrap();
    let moon = game.launch(at(10.0, 0.0), moving(30.0, 50_f32.sqrt()), ball(0.5));
    for _ in 0..180 {
        game.frame(0.1);
        assert_near(game.position(moon).distance(game.position(planet)), 10.0, 0.1);
    }
}

#[test]
fn a_source_that_is_a_body_does_not_pull_itself() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let star = game.launch(at(0.0, 0.0), moving(30.0, 0.0), ball(1.0));
    game.world.insert_one(star, GravitySource::new(1.0, 20.0)).unwrap();
    game.ticks(120);
    assert_near(game.velocity(star).x, 30.0, 1e-3);
}
