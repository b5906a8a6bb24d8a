use super::*;

fn axle(game: &Game, body: Entity) -> Vec3 {
    game.get::<Transform>(body).rotation * Vec3::X
}

#[test]
fn a_wheel_on_a_light_hub_runs_true() {
    let mut game = Game::new("");
    let post = game.spawn((RigidBody::new(BodyKind::Static),));
    let hub = game.spawn((RigidBody::dynamic().with_mass(2.0), cube(0.15)));
    let spin = Velocity { linear: Vec3::ZERO, angular: xyz(30.0, 0.01, 0.01) };
    let wheel = game.spawn((RigidBody::dynamic().with_mass(20.0), ball(0.35), spin));
    game.spawn((Joint::hinge(post, hub).with_axis(Vec3::Y).with_limits(0.0, 0.0),));
    game.spawn((Joint::hinge(hub, wheel).with_axis(Vec3::X).with_motor(Motor::new(30.0, 400.0)),));
    for _ in 0..600 {
        game.ticks(1);
        assert!(axle(&game, wheel).angle_between(Vec3::X).to_degrees() < 2.0);
    }
}

#[test]
fn a_gyroscope_precesses_and_does_not_sag() {
    let mut game = Game::new("");
    let (arm, spin, inertia) = (0.2, 100.0, 2.0 * 0.6 * 0.6 / 12.0);
    let rate = GRAVITY * arm / (inertia * spin);
    let post = game.spawn((RigidBody::new(BodyKind::Static),));
    let motion = Velocity { linear: xyz(0.0, 0.0, -rate * arm), angular: xyz(spin, rate, 0.0) };
    let top = game.launch(at(arm, 0.0), motion, slab(0.05, 0.6, 0.6));
    game.spawn((Joint::ball(post, top).at(Vec3::ZERO),));
    game.ticks(600);
    let way = axle(&game, top);
    assert_near(way.y, 0.0, 0.02);
    assert_near(way.angle_between(Quat::from_rotation_y(10.0 * rate) * Vec3::X), 0.0, 0.1 * rate);
    assert_near(game.spin(top).dot(way), spin, 0.025 * spin);
}
