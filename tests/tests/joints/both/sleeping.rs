use super::*;

#[test]
fn jointed_bodies_sleep_and_wake_together() {
    let mut game = Game::new("");
    let links = chain(&mut game, 4, 0.5, -Vector::Y);
    game.ticks(60);
    assert!(links.iter().all(|&link| game.is_asleep(link)));
    assert!(game.get::<Joint>(links[0]).force().y > 0.0);
    game.push(links[3], |body| body.apply_impulse(xy(0.01, 0.0)));
    game.ticks(1);
    assert!(links.iter().all(|&link| !game.is_asleep(link)));
}

#[test]
fn whatever_changes_a_joint_wakes_its_body() {
    let changes: [fn(&mut Game, [Entity; 2]); 6] = [
        |game, [_, body]| game.edit::<Joint>(body).set_rest(2.0),
        |game, [_, body]| drop(game.world.remove_one::<Joint>(body)),
        |game, [top, _]| game.world.despawn(top).unwrap(),
        |game, [top, _]| game.edit::<Transform>(top).position.y = 1.0,
        |game, [top, _]| game.edit::<RigidBody>(top).set_kind(BodyKind::Dynamic),
        |game, [top, _]| {
            game.world.insert(top, (RigidBody::kinematic(), moving(0.0, 2.0))).unwrap()
        },
    ];
    for (nth, change) in changes.into_iter().enumerate() {
        let mut game = Game::new("");
        let ends @ [_, body] = hung(&mut game, Joint::rod);
        game.ticks(60);
        assert!(game.is_asleep(body));
        change(&mut game, ends);
        game.ticks(25);
        assert!((game.position(body).y + 1.0).abs() > 0.5, "change {nth}");
    }
}

#[test]
fn writing_the_same_value_wakes_nothing() {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, |a, b| BEARERS[1](a, b).with_motor(Motor::friction(1.0)));
    for _ in 0..60 {
        game.edit::<Joint>(body).set_motor(Motor::friction(1.0));
        game.ticks(1);
    }
    assert!(game.is_asleep(body));
}

#[test]
fn a_slow_motor_keeps_its_body_awake_until_it_stalls_at_a_limit() {
    let mut game = Game::new("");
    let motor = Motor::new(0.01, 100.0);
    let [_, body] =
        hung(&mut game, |a, b| BEARERS[3](a, b).with_motor(motor).with_limits(0.0, 0.03));
    game.ticks(240);
    assert_near(game.position(body).x, 0.03, 1e-3);
    assert!(game.is_asleep(body));
}

#[test]
fn a_slow_kinematic_end_keeps_the_other_awake() {
    let mut game = Game::new("");
    let [top, body] = hung(&mut game, Joint::fixed);
    game.world.insert(top, (RigidBody::kinematic(), moving(0.01, 0.0))).unwrap();
    for _ in 0..120 {
        game.ticks(1);
        assert!(!game.is_asleep(body));
    }
}
