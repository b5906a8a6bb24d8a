use super::*;

/// Decks 8 wide, with their tops at y = 0.
fn decks() -> [Collider; 3] {
    let cells = grid([8, 1], 1.0, |_, _| 1).with_offset(at(-4.0, -1.0));
    [straight([-4.0, 0.0], [4.0, 0.0], 4), terrain(8.0, 5, |_, _| 0.0), cells]
}

#[test]
fn a_kinematic_level_lifts_and_carries() {
    for deck in decks() {
        let mut game = Game::new("");
        game.spawn((RigidBody::kinematic(), moving(1.0, 2.0), deck));
        let cargo = game.launch(at(0.0, 0.5), moving(1.0, 2.0), cube(1.0));
        game.ticks(180);
        assert_near(game.position(cargo).distance(xy(3.0, 6.5)), 0.0, 0.03);
    }
}

#[test]
fn a_kinematic_level_at_any_speed_never_lets_a_body_through() {
    for (deck, speed) in
        decks().iter().flat_map(|deck| [3.0, 40.0, 300.0].map(|speed| (deck, speed)))
    {
        let mut game = Game::new("world.gravity = [0, 0]");
        let lift =
            game.spawn((at(0.0, -1.3), RigidBody::kinematic(), moving(0.0, 0.0), deck.clone()));
        let spawn = |(nth, shape)| game.dynamic(at(nth as f32 - 2.5, 0.1 * nth as f32), shape);
        let bodies: Vec<_> =
            [0.1, 0.8].into_iter().flat_map(shapes).enumerate().map(spawn).collect();
        game.ticks(45);
        assert!(game.is_asleep(bodies[0]));
        game.edit::<Velocity>(lift).linear = xy(0.0, speed);
        for _ in 0..40 {
            game.ticks(1);
            for &body in &bodies {
                assert!(game.position(body).y > game.position(lift).y, "{body:?} at {speed}");
            }
        }
    }
}

#[test]
fn a_turning_drum_keeps_what_is_in_it() {
    let corners = [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0], [-2.0, -2.0]];
    let mut game = Game::new("");
    game.spawn((
        RigidBody::kinematic(),
        Velocity { linear: Vector::ZERO, angular: about_z(2.0) },
        outlined(&corners),
    ));
    let flat = RigidBody::dynamic().with_locks(Locks::TRANSLATION_Z);
    let spawn = |(nth, shape)| game.spawn((at(nth as f32 * 0.6 - 1.5, 0.0), flat.clone(), shape));
    let bodies: Vec<_> = [0.15, 0.5].into_iter().flat_map(shapes).enumerate().map(spawn).collect();
    game.ticks(300);
    bodies.into_iter().for_each(|body| assert!(game.position(body).length() < 2.83));
}

#[test]
fn a_character_rides_a_kinematic_level() {
    for deck in decks() {
        let mut game = Game::new("");
        game.spawn((RigidBody::kinematic(), moving(1.0, 0.5), deck));
        let rider = game.spawn((
            at(0.0, 0.92),
            RigidBody::kinematic(),
            Character::default(),
            Collider::capsule(0.3, 1.8),
        ));
        game.ticks(120);
        assert_near(game.position(rider).distance(xy(2.0, 1.9)), 0.0, 0.08);
    }
}

#[test]
fn no_load_presses_a_body_through_a_kinematic_level() {
    for (deck, speed) in decks().iter().flat_map(|deck| [0.0, 3.0].map(|speed| (deck, speed))) {
        let mut game = Game::new("");
        let lift = game.spawn((RigidBody::kinematic(), moving(0.0, speed), deck.clone()));
        let spawn =
            |(nth, shape)| game.launch(at(2.0 * nth as f32 - 2.0, 0.1), moving(0.0, speed), shape);
        let bodies: Vec<_> = shapes(0.2).into_iter().enumerate().map(spawn).collect();
        game.frame(0.0);
        for _ in 0..90 {
            for &body in &bodies {
                game.push(body, |body| body.apply_force(xy(0.0, -2e4 * body.mass())));
            }
            game.ticks(1);
            bodies.iter().for_each(|&body| assert!(game.position(body).y > game.position(lift).y));
        }
    }
}

#[test]
fn a_fast_blade_strikes_what_is_in_its_way_and_nothing_beyond_its_tip() {
    for rate in [2.0, 12.0, 40.0] {
        for shape in shapes(0.2) {
            let mut game = Game::new("world.gravity = [0, 0]");
            let blade = game.spawn((RigidBody::kinematic(), straight([0.0, 0.0], [4.0, 0.0], 2)));
            let [struck, spared] = [3.0, -4.2].map(|y| game.dynamic(at(0.0, y), shape.clone()));
            game.ticks(45);
            game.edit::<Velocity>(blade).angular = about_z(rate);
            game.ticks((60.0 * 2.2 / rate) as u32 + 1);
            assert!(game.velocity(struck).x < -2.0 * rate, "{} at {rate}", game.velocity(struck));
            game.ticks((60.0 * 4.0 / rate) as u32);
            assert_eq!(game.position(spared), xy(0.0, -4.2), "at {rate}");
        }
    }
}

#[test]
fn a_kinematic_level_carries_a_crowd() {
    let mut game = Game::new("");
    game.spawn((RigidBody::kinematic(), moving(1.0, 1.0), terrain(400.0, 40, |_, _| 0.0)));
    let shapes = shapes(0.2);
    let spawn = |nth: usize| {
        game.launch(at(0.3 * nth as f32 - 150.0, 0.1), moving(1.0, 1.0), shapes[nth % 2].clone())
    };
    let bodies: Vec<_> = (0..1000).map(spawn).collect();
    game.ticks(30);
    assert_eq!(game.stats().capped_bodies, 0);
    bodies.into_iter().for_each(|body| assert_near(game.position(body).y, 0.6, 0.005));
}
