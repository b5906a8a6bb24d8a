use super::*;

/// A ball, a box and a capsule, each 0.9 high. The capsule lies: on ice it could not stand.
fn sliders() -> [Collider; 3] {
    let lying = at(0.0, 0.0).with_rotation(turn(std::f32::consts::FRAC_PI_2));
    [ball(0.45), cube(0.9), Collider::capsule(0.45, 1.8).with_offset(lying)]
}

/// Slides a frictionless shape, 0.9 high, 40 m over a floor at y = 0, at 5 m/s.
#[track_caller]
pub fn assert_crosses(floors: &[Collider], shape: &Collider, way: Vector) {
    let mut game = Game::new("");
    floors.iter().for_each(|floor| _ = game.spawn((floor.clone(),)));
    let start = Transform::from_position(Vector::Y * 0.45 - way * 20.0);
    let body =
        game.launch(start, Velocity::from_linear(way * 5.0), shape.clone().with_friction(0.0));
    for tick in 0..480 {
        game.ticks(1);
        let velocity = game.velocity(body);
        assert!(velocity.dot(way) > 4.95 && velocity.y.abs() < 0.05, "{velocity} at tick {tick}");
    }
    assert_near(game.position(body).y, 0.45, 0.01);
}

#[test]
fn nothing_catches_on_the_inner_edges_of_a_flat_level() {
    let floors = [
        terrain(50.0, 50, |_, _| 0.0),
        terrain(50.0, 7, |_, _| 0.0),
        straight([-25.0, 0.0], [25.0, 0.0], 200),
    ];
    for floor in floors {
        for shape in sliders() {
            for way in [Vector::X, xyz(-1.0, 0.0, 0.37).normalize()] {
                assert_crosses(std::slice::from_ref(&floor), &shape, way);
            }
        }
    }
}

#[test]
fn nothing_catches_where_one_level_ends_and_the_next_begins() {
    let tile = |nth: i32| straight([5.0 * nth as f32, 0.0], [5.0 * (nth + 1) as f32, 0.0], 2);
    let tiles: Vec<_> = (-5..5).map(tile).collect();
    for shape in sliders() {
        assert_crosses(&tiles, &shape, Vector::X);
    }
}

#[test]
fn a_body_pressed_into_a_wall_of_many_pieces_falls_freely() {
    for shape in [ball(0.45), cube(0.9)] {
        let mut game = Game::new("");
        game.spawn((straight([0.0, 5.0], [0.0, -25.0], 60),));
        let body = game.dynamic(at(-0.45, 0.0), shape.with_friction(0.0));
        game.frame(0.0);
        for _ in 0..120 {
            game.push(body, |body| body.apply_force(xy(20.0, 0.0)));
            game.ticks(1);
        }
        assert_near(game.position(body).y, -2.0 * GRAVITY, 0.02 * GRAVITY);
        assert_near(game.position(body).x, -0.45, 0.01);
    }
}

#[test]
fn a_box_on_a_turned_level_obeys_coulomb_s_law() {
    for degrees in [20.0_f32, 35.0] {
        let mut game = Game::new("");
        let slope = at(3.0, 2.0).with_rotation(turn(-degrees.to_radians()));
        game.spawn((slope, terrain(30.0, 60, |_, _| 0.0)));
        let start = Transform { position: slope.transform_point(xy(0.0, 0.5)), ..slope };
        let body = game.dynamic(start, cube(1.0));
        game.ticks(180);
        let (sin, cos) = degrees.to_radians().sin_cos();
        let expected = 3.0 * GRAVITY * (sin - 0.5 * cos).max(0.0);
        assert_near(game.velocity(body).length(), expected, 0.02 * expected + 0.001);
    }
}

#[test]
fn a_ball_rolls_on_over_a_level_without_slowing() {
    let mut game = Game::new("");
    game.spawn((terrain(50.0, 125, |_, _| 0.0),));
    let body = game.launch(at(-20.0, 0.5), moving(5.0, 0.0), ball(0.5));
    game.ticks(480);
    let rolling = 5.0 * if AXES == 2 { 2.0 / 3.0 } else { 5.0 / 7.0 };
    assert_near(game.velocity(body).distance(xy(rolling, 0.0)), 0.0, 0.01 * rolling);
}

#[test]
fn a_ball_keeps_its_energy_round_a_bend_of_many_pieces() {
    let mut game = Game::new("");
    let around = |step: i32| (step as f32).to_radians().sin_cos();
    let pipe: Vec<_> = (-90..=90).map(around).map(|(sin, cos)| [5.0 * sin, -5.0 * cos]).collect();
    game.spawn((outlined(&pipe),));
    let (sin, cos) = around(60);
    let body = game.dynamic(at(-4.5 * sin, -4.5 * cos), ball(0.5).with_friction(0.0));
    let mut highest = f32::MIN;
    for _ in 0..180 {
        game.ticks(1);
        let position = game.position(body);
        highest = if position.x > 0.0 { highest.max(position.y) } else { highest };
    }
    // It falls 2.25 m. Each corner, and each tick's straight step, takes a little of that.
    assert!((-2.25 - 0.25..-2.25 + 0.01).contains(&highest), "{highest}");
}

#[test]
fn a_real_step_still_stops_a_box() {
    let mut game = Game::new("");
    game.spawn((outlined(&[[-9.0, 0.0], [0.0, 0.0], [0.0, 0.6], [9.0, 0.6]]),));
    let body = game.launch(at(-3.0, 0.5), moving(3.0, 0.0), cube(1.0).with_friction(0.0));
    game.ticks(120);
    assert_near(game.position(body).distance(xy(-0.5, 0.5)), 0.0, 0.03);
}
