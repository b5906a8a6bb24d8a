use super::*;

#[test]
fn sliding_ball_rolls_at_five_sevenths_of_its_speed() {
    let mut game = Game::new("");
    game.spawn(floor());
    let body = game.launch(at(-50.0, 0.5), moving(7.0, 0.0), ball(0.5));
    game.ticks(120);
    let rolling = 7.0 * if AXES == 3 { 5.0 / 7.0 } else { 2.0 / 3.0 };
    assert_near(game.velocity(body).x, rolling, 0.01 * rolling);
    assert_near(z_of(game.spin(body)), -rolling / 0.5, 0.02 * rolling);
}

/// A unit box at rest on a slope that falls towards +x.
fn box_on_a_slope(degrees: f32) -> (Game, Entity) {
    let mut game = Game::new("world.sleep = false");
    let tilt = turn(-degrees.to_radians());
    game.spawn((Transform::from_position(tilt * xy(0.0, -1.0)).with_rotation(tilt), floor().1));
    let body =
        game.dynamic(Transform::from_position(tilt * xy(0.0, 0.5)).with_rotation(tilt), cube(1.0));
    (game, body)
}

#[test]
fn friction_holds_a_box_on_a_gentle_slope() {
    let (mut game, body) = box_on_a_slope(20.0);
    let start = game.position(body);
    game.ticks(600);
    assert_near(game.position(body).distance(start), 0.0, 0.01);
}

#[test]
fn a_box_on_a_steep_slope_accelerates_by_coulombs_law() {
    let (mut game, body) = box_on_a_slope(35.0);
    game.ticks(180);
    let (sin, cos) = 35_f32.to_radians().sin_cos();
    let expected = 3.0 * GRAVITY * (sin - 0.5 * cos);
    assert_near(game.velocity(body).length(), expected, 0.02 * expected);
}

/// Forty separate unit tiles, from the origin along `along`, with their faces through the origin.
fn tiles(game: &mut Game, along: Vector, behind: Vector) {
    for tile in 0..40 {
        game.spawn((Transform::from_position(along * tile as f32 + behind * 0.5), cube(1.0)));
    }
}

#[test]
fn nothing_catches_on_the_seams_of_a_tiled_floor() {
    for shape in [
        cube(0.9),
        ball(0.45),
        Collider::capsule(0.45, 1.5)
            .with_offset(at(0.0, 0.0).with_rotation(turn(std::f32::consts::FRAC_PI_2))),
    ] {
        let mut game = Game::new("");
        tiles(&mut game, Vector::X, -Vector::Y);
        let body = game.launch(at(0.0, 0.45), moving(5.0, 0.0), shape.with_friction(0.0));
        for tick in 0..450 {
            game.ticks(1);
            let velocity = game.velocity(body);
            assert!(velocity.x > 4.95 && velocity.y.abs() < 0.05, "{velocity} at tick {tick}");
        }
    }
}

#[system(group = FixedStep)]
fn press_into_the_wall(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_force(Vector::X * 20.0));
}

#[test]
fn nothing_catches_on_the_seams_of_a_tiled_wall() {
    for shape in [cube(0.9), ball(0.45)] {
        let mut game = Game::with("", press_into_the_wall);
        tiles(&mut game, -Vector::Y, Vector::X);
        let body = game.dynamic(at(-0.45, 0.0), shape.with_friction(0.0));
        game.ticks(120);
        assert_near(game.position(body).y, -19.62, 0.1962);
        assert_near(game.position(body).x, -0.45, 0.01);
    }
}
