use super::*;

fn breaks(joint: impl Fn(Entity, Entity) -> Joint) -> bool {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, joint);
    let mut events = 0;
    for _ in 0..60 {
        game.ticks(1);
        events +=
            game.events::<JointBroken>().iter().filter(|event| event.entity() == body).count();
    }
    let fell = game.position(body).y < -3.0;
    assert_eq!((events, game.world.satisfies::<&Joint>(body)), (usize::from(fell), !fell));
    fell
}

#[test]
fn each_kind_breaks_within_five_percent_of_its_force() {
    for (kind, joint) in BEARERS.into_iter().enumerate() {
        assert!(breaks(|a, b| joint(a, b).with_break_force(0.95 * 2.0 * GRAVITY)), "{kind}");
        assert!(!breaks(|a, b| joint(a, b).with_break_force(1.05 * 2.0 * GRAVITY)), "{kind}");
    }
}

#[test]
fn what_resists_turning_breaks_within_five_percent_of_its_torque() {
    let joints: [fn(Entity, Entity) -> Joint; 3] =
        [Joint::fixed, BEARERS[3], |a, b| Joint::hinge(a, b).with_limits(0.0, 0.0)];
    for joint in joints {
        let rated = |share: f32| {
            move |a, b| joint(a, b).at(xy(0.5, -1.0)).with_break_torque(share * 0.5 * 2.0 * GRAVITY)
        };
        assert!(breaks(rated(0.95)) && !breaks(rated(1.05)));
    }
}

#[test]
fn the_event_tells_what_broke_the_joint() {
    let mut game = Game::new("");
    let ends = hung(&mut game, |a, b| Joint::rod(a, b).with_break_force(50.0));
    game.ticks(60);
    game.push(ends[1], |body| body.apply_impulse(xy(0.0, -5.0)));
    game.ticks(1);
    let [event] = &game.events::<JointBroken>()[..] else { panic!("one joint broke") };
    assert_eq!(event.joint().ends(), ends);
    assert_near(event.joint().force().y, 5.0 / TICK as f32 + 2.0 * GRAVITY, 3.0);
}
