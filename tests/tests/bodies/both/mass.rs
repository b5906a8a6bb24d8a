use std::f32::consts::PI;

use super::*;

/// A body adrift, with no gravity.
fn adrift(body: RigidBody, collider: Collider) -> (Game, Entity) {
    let mut game = Game::new("world.gravity = [0, 0]");
    let body = game.spawn((at(0.0, 0.0), body, collider));
    game.ticks(1);
    (game, body)
}

/// The mass and the moment of inertia about z, as impulses show them.
fn weigh(body: RigidBody, collider: Collider) -> (f32, f32) {
    let (mut game, body) = adrift(body, collider);
    game.push(body, |body| {
        body.apply_impulse(Vector::X);
        body.apply_angular_impulse(about_z(1.0));
    });
    game.frame(0.0);
    (1.0 / game.velocity(body).x, 1.0 / z_of(game.spin(body)))
}

#[test]
fn mass_comes_from_density_or_is_given_and_inertia_follows() {
    let (ball_volume, ball_spread, depth) =
        if AXES == 3 { (4.0 / 3.0 * PI * 8.0, 0.4 * 4.0, 3.0) } else { (PI * 4.0, 0.5 * 4.0, 1.0) };
    let dumbbell = Collider::compound([-2.0, 2.0].map(|x| cube(1.0).with_offset(at(x, 0.0))));
    // The volume, and the moment of inertia of each kilogram.
    for (collider, volume, spread) in [
        (ball(2.0), ball_volume, ball_spread),
        (slab(4.0, 2.0, 3.0), 8.0 * depth, (16.0 + 4.0) / 12.0),
        (dumbbell.unwrap(), 2.0, 1.0 / 6.0 + 4.0),
    ] {
        for (given, expected) in [(None, 5.0 * volume), (Some(3.0), 3.0)] {
            let body = RigidBody::dynamic().with_mass(given);
            let (mass, inertia) = weigh(body, collider.clone().with_density(5.0));
            assert_near(mass / expected, 1.0, 1e-5);
            assert_near(inertia / (expected * spread), 1.0, 1e-5);
        }
    }
}

#[test]
fn an_offset_body_turns_about_its_centre_of_mass() {
    let parts = [cube(1.0), cube(1.0).with_density(3.0).with_offset(at(4.0, 0.0))];
    let (mut game, body) = adrift(RigidBody::dynamic(), Collider::compound(parts).unwrap());
    game.edit::<Velocity>(body).angular = about_z(PI);
    game.ticks(60);
    let centre = game.bodies(|bodies| bodies.get(body).unwrap().centre_of_mass());
    assert_near(centre.distance(xy(3.0, 0.0)), 0.0, 1e-5);
    assert_near(game.position(body).distance(xy(6.0, 0.0)), 0.0, 1e-3);
}

#[test]
fn a_push_off_centre_moves_and_turns() {
    let pushes: [fn(&mut BodyMut); 3] = [
        |body| body.apply_impulse_at(xy(0.0, 0.1), xy(0.5, 0.0)),
        |body| body.apply_force_at(xy(0.0, 6.0), xy(0.5, 0.0)),
        |body| {
            body.apply_force(xy(0.0, 6.0));
            body.apply_torque(about_z(3.0));
        },
    ];
    for push in pushes {
        let (mut game, body) = adrift(RigidBody::dynamic(), cube(1.0));
        game.push(body, push);
        game.ticks(3);
        assert_near(game.velocity(body).y, 0.1, 1e-6);
        assert_near(z_of(game.spin(body)), 0.05 * 6.0, 1e-5);
    }
}

#[test]
fn a_new_mass_counts_from_the_next_tick_and_keeps_the_velocity() {
    let (mut game, body) = adrift(RigidBody::dynamic(), cube(1.0));
    game.push(body, |body| body.apply_impulse(Vector::X));
    game.edit::<RigidBody>(body).set_mass(Some(4.0));
    game.ticks(1);
    game.push(body, |body| body.apply_impulse(Vector::X));
    game.ticks(1);
    assert_eq!(game.velocity(body).x, 1.25);
}

#[test]
fn damping_and_air_friction_add_up_to_an_exponential_decay() {
    let air = "world.gravity = [0, 0]\nworld.air_friction = 0.5\nworld.air_angular_friction = 1";
    let mut game = Game::new(air);
    let velocity = Velocity { linear: xy(10.0, 0.0), angular: about_z(10.0) };
    let plain = game.launch(at(0.0, 9.0), velocity, cube(1.0));
    let damped = RigidBody::dynamic().with_linear_damping(1.0).with_angular_damping(2.0);
    let damped = game.spawn((at(0.0, 0.0), velocity, damped, ball(0.5)));
    game.ticks(60);
    for (body, linear, angular) in [(plain, 0.5_f32, 1.0_f32), (damped, 1.5, 3.0)] {
        assert_near(game.velocity(body).x / (-linear).exp(), 10.0, 0.1);
        assert_near(z_of(game.spin(body)) / (-angular).exp(), 10.0, 0.25);
    }
}

#[test]
fn a_falling_body_reaches_its_terminal_speed() {
    let mut game = Game::new("world.air_friction = 4");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(240);
    assert_near(game.velocity(body).y, -GRAVITY / 4.0, 0.001);
}

#[test]
fn locks_hold_against_gravity_velocities_and_impulses() {
    for shape in [ball(0.5), slab(1.0, 2.0, 3.0)] {
        for (locks, free) in [
            (Locks::TRANSLATION_X, [false, true, true]),
            (Locks::TRANSLATION_Y, [true, false, true]),
            (Locks::ROTATION_Z, [true, true, false]),
            (Locks::TRANSLATION | Locks::ROTATION, [false; 3]),
        ] {
            let mut game = Game::new("");
            let velocity = Velocity { linear: xy(1.0, 1.0), angular: about_z(1.0) };
            let body = RigidBody::dynamic().with_locks(locks);
            let body = game.spawn((at(0.0, 0.0), velocity, body, shape.clone()));
            game.ticks(1);
            game.push(body, |body| body.apply_impulse_at(xy(1.0, 1.0), xy(0.5, 0.0)));
            game.ticks(10);
            let Transform { position, rotation } = game.get(body);
            let moved = [position.x, position.y, (rotation * Vector::X).y].map(|by| by != 0.0);
            assert_eq!(moved, free, "{locks:?}");
        }
    }
}

#[test]
fn locks_hold_against_contacts() {
    let mut game = Game::new("");
    game.spawn((at(0.0, -1.0).with_rotation(turn(0.5)), floor().1));
    let locked = |locks| RigidBody::dynamic().with_locks(locks);
    let piston = game.spawn((at(0.0, 2.0), locked(Locks::TRANSLATION_X), ball(0.5)));
    let upright =
        game.spawn((at(-9.0, -3.0), locked(Locks::ROTATION), Collider::capsule(0.3, 2.0)));
    game.ticks(180);
    assert_eq!(game.position(piston).x, 0.0);
    assert_near(game.position(piston).y, 1.5 / 0.5_f32.cos() - 1.0, 0.01);
    assert_eq!(game.get::<Transform>(upright).rotation, Transform::IDENTITY.rotation);
}
