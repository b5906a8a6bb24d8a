use super::*;

/// Where a body is after it has been thrown about on a joint.
fn thrown(joint: impl Fn(Entity, Entity) -> Joint) -> Transform {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, joint);
    game.world.insert_one(body, Velocity::from_linear(xyz(8.0, 1.0, 2.0))).unwrap();
    game.ticks(60);
    game.get(body)
}

#[test]
fn the_kinds_are_cases_of_the_general_joint() {
    use JointAxis::*;
    let turns: &[JointAxis] = if AXES == 3 { &[AngularX, AngularY, AngularZ] } else { &[AngularZ] };
    for (kind, free) in [(0, &[][..]), (1, &[AngularZ]), (2, turns), (3, &[X])] {
        let general = thrown(|a, b| {
            let locked = Joint::general(a, b).at(Vector::ZERO);
            free.iter().fold(locked, |joint, &axis| joint.with_axis_mode(axis, AxisMode::FREE))
        });
        let plain = thrown(BEARERS[kind]);
        assert_near(general.position.distance(plain.position), 0.0, 5e-3);
        assert_near(angle_between(general.rotation, plain.rotation), 0.0, 5e-3);
    }
}

#[test]
fn each_axis_obeys_its_own_mode() {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, |a, b| {
        Joint::general(a, b)
            .with_axis_mode(
                JointAxis::X,
                AxisMode::limited(-1.0, 0.7).with_motor(Motor::new(1.0, 50.0)),
            )
            .with_axis_mode(JointAxis::Y, AxisMode::FREE.with_spring(Spring::linear(100.0, 30.0)))
            .with_axis_mode(JointAxis::AngularZ, AxisMode::locked_at(0.4))
    });
    game.ticks(180);
    assert_near(game.position(body).distance(xy(0.7, -1.0 - 2.0 * GRAVITY / 100.0)), 0.0, 2e-3);
    assert_near(angle(&game, body), 0.4, 2e-3);
}

#[test]
fn a_drive_reaches_its_target_within_its_force_and_without_overshoot() {
    let mut game = Game::new(WEIGHTLESS);
    let [_, body] = hung(&mut game, |a, b| BEARERS[3](a, b).with_drive(Drive::new(3.0, 10.0)));
    game.ticks(30);
    assert_near(game.velocity(body).x, 0.5 * 10.0 / 2.0, 0.01);
    for _ in 0..150 {
        game.ticks(1);
        assert!(game.position(body).x < 3.002 && game.get::<Joint>(body).force().length() < 10.01);
    }
    assert_near(game.position(body).x, 3.0, 1e-3);
}

#[test]
fn a_drive_holds_a_load_just_under_its_force_and_not_just_over() {
    for spring in [None, Some(Spring::tuned(20.0, 1.0))] {
        for (share, holds) in [(1.1, true), (0.9, false)] {
            let mut game = Game::new("");
            let drive = Drive::new(0.0, share * 2.0 * GRAVITY);
            let [_, body] =
                hung(&mut game, |a, b| Joint::slider(a, b, Vector::Y).with_drive(drive));
            game.edit::<Joint>(body).set_spring(spring);
            // A spring must stretch before it gives its force.
            game.ticks(30);
            let before = game.velocity(body).y;
            game.ticks(60);
            assert_near(
                game.velocity(body).y - before,
                if holds { 0.0 } else { -0.1 * GRAVITY },
                0.01,
            );
            assert_eq!(game.position(body).y > -1.01, holds);
        }
    }
}

#[test]
fn a_target_that_moves_is_followed_with_no_lag() {
    let mut game = Game::new("");
    let free = |joint: Joint, axis| joint.with_axis_mode(axis, AxisMode::FREE);
    let [_, body] =
        hung(&mut game, |a, b| free(free(Joint::general(a, b), JointAxis::X), JointAxis::Y));
    for tick in 0..120 {
        let phase = 0.1 * tick as f32;
        let target = xy(phase.sin(), 1.0 - phase.cos());
        game.edit::<Joint>(body).set_target_position(target, 1e4);
        game.ticks(1);
        assert_near(game.position(body).distance(target + xy(0.0, -1.0)), 0.0, 2e-3);
    }
}

#[test]
fn frames_can_be_edited_while_running() {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, Joint::fixed);
    game.ticks(60);
    let frame = at(0.5, -2.0).with_rotation(turn(1.0));
    game.edit::<Joint>(body).set_local_frames(frame, Transform::IDENTITY);
    game.ticks(30);
    assert_near(game.position(body).distance(frame.position), 0.0, 1e-3);
    assert_near(angle(&game, body), 1.0, 1e-3);
}

#[test]
fn a_joint_with_all_that_is_new_survives_serde() {
    let mut game = Game::new("");
    let mode = AxisMode::limited(-1.0, 1.0).with_drive(Drive::new(0.5, 9.0));
    let [_, body] = hung(&mut game, |a, b| {
        Joint::wheel(a, b, Vector::Y, Spring::tuned(2.0, 0.5)).with_axis_mode(JointAxis::X, mode)
    });
    for _ in 0..2 {
        let joint: Joint = game.get(body);
        assert_eq!(
            postcard::from_bytes::<Joint>(&postcard::to_stdvec(&joint).unwrap()).unwrap(),
            joint
        );
        game.ticks(5);
    }
}

#[test]
fn a_bad_mode_is_reported_with_its_axis() {
    let mut game = Game::new("");
    hung(&mut game, |a, b| {
        Joint::general(a, b).with_axis_mode(JointAxis::Y, AxisMode::limited(1.0, 0.0))
    });
    game.ticks(1);
    let message = game.events::<SetAside>()[0].to_string();
    assert!(
        message.contains("Joint.axis_mode is wrong for Y: Joint.limits are 1 and 0"),
        "{message}"
    );
}
