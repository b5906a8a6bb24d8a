use super::*;

#[test]
fn a_pendulum_swings_by_the_centre_of_mass_and_inertia_that_it_is_given() {
    let mut game = Game::new("");
    let (depth, inertia) = (0.5_f32, 3.0);
    let shape = ball(0.2).with_centre_of_mass(xy(0.0, -depth)).with_inertia(about_all(inertia));
    let (top, bob) = (
        post(&mut game, at(0.0, 0.0)),
        weight(&mut game, at(0.0, 0.0).with_rotation(turn(0.1)), 2.0, shape),
    );
    game.spawn((Joint::hinge(top, bob),));
    game.ticks(60);
    let rate = (2.0 * GRAVITY * depth / (inertia + 2.0 * depth * depth)).sqrt();
    assert_near(angle(&game, bob), 0.1 * rate.cos(), 1e-3);
}

#[test]
fn a_ball_with_a_low_centre_of_mass_rights_itself() {
    let mut game = Game::new("");
    game.spawn(floor());
    let body = RigidBody::dynamic().with_angular_damping(6.0);
    let toy = game.spawn((
        at(0.0, 0.5).with_rotation(turn(1.5)),
        body,
        ball(0.5).with_centre_of_mass(xy(0.0, -0.3)),
    ));
    game.ticks(300);
    assert_near(angle(&game, toy), 0.0, 0.03);
    assert_near(game.position(toy).y, 0.5, 0.005);
}

#[test]
fn an_inertia_of_nothing_is_reported() {
    let mut game = Game::new("");
    game.dynamic(at(0.0, 0.0), ball(0.5).with_inertia(about_all(0.0)));
    game.ticks(1);
    assert_eq!(game.events::<SetAside>()[0].field(), "Collider.inertia");
}
