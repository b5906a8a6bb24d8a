//! No speed takes a body through a sensor unseen.

use super::*;

/// A curtain a hundredth thick, at x = 0.
fn curtain() -> Collider {
    sensor(slab(0.01, 400.0, 4.0))
}

#[test]
fn body_that_crosses_a_sensor_within_one_tick_enters_and_exits() {
    let shapes = [ball(0.05), cube(0.1), Collider::capsule(0.03, 0.2)];
    for (shape, speed) in shapes.iter().flat_map(|it| [8.0, 40.0, 500.0].map(|speed| (it, speed))) {
        // Idle coins far away change how sensors are chosen.
        for (kind, coins) in
            [(BodyKind::Dynamic, 0), (BodyKind::Dynamic, 5), (BodyKind::Kinematic, 0)]
        {
            let mut game = Game::new(WEIGHTLESS);
            let curtain = game.spawn((at(0.0, 0.0), curtain()));
            for coin in 0..coins {
                game.spawn((at(5.0, 9.0 + coin as f32), sensor(ball(0.2))));
            }
            let start = at(-2.5 * speed / 60.0, 0.0);
            let shot = game.spawn((start, moving(speed, 0.0), RigidBody::new(kind), shape.clone()));
            let heard = game.hear(5);
            assert_eq!(
                (heard.entered(), heard.left()),
                (vec![[curtain, shot]], vec![[curtain, shot]])
            );
            assert_eq!([heard.trigger_enters[0].tick(), heard.trigger_exits[0].tick()], [2, 2]);
        }
    }
}

#[test]
fn whole_volley_is_seen() {
    let mut game = Game::new(WEIGHTLESS);
    game.spawn((at(0.0, 0.0), curtain()));
    for nth in 0..300 {
        game.launch(at(-20.0, nth as f32 - 150.0), moving(200.0 + nth as f32, 0.0), ball(0.05));
    }
    assert_eq!(game.hear(8).triggers(), [300, 300]);
}

#[test]
fn fast_sensor_sees_what_it_passes_and_not_what_it_misses() {
    let mut game = Game::new(WEIGHTLESS);
    let [hit, _missed] = [0.0, 1.0].map(|y| game.dynamic(at(2.0 * y, 0.7 * y), ball(0.5)));
    game.ticks(60);
    assert!(game.is_asleep(hit));
    let oncoming = game.launch(at(40.0, 0.0), moving(-300.0, 0.0), sensor(ball(0.1)));
    let probe = sensor(ball(0.1)).with_sense_sensors(true);
    let probe = game.launch(at(-12.0, 0.0), moving(300.0, 0.0), probe);

    let heard = game.hear(12);
    assert_eq!(heard.entered(), [[probe, hit], [probe, oncoming], [oncoming, hit]]);
    assert_eq!(heard.left(), heard.entered());
}

#[test]
fn two_that_fly_in_step_do_not_meet() {
    let mut game = Game::new(WEIGHTLESS);
    game.launch(at(0.0, 0.0), moving(300.0, 0.0), sensor(ball(0.5)));
    game.launch(at(1.5, 0.0), moving(300.0, 0.0), ball(0.5));
    assert_eq!(game.hear(10).triggers(), [0, 0]);
}

#[test]
fn shot_from_inside_a_sensor_is_seen_leaving_it() {
    let mut game = Game::new(WEIGHTLESS);
    game.spawn((at(0.0, 0.0), sensor(ball(1.0))));
    game.launch(at(0.0, 0.0), moving(500.0, 0.0), ball(0.05));
    assert_eq!(game.hear(3).triggers(), [1, 1]);
}

#[test]
fn teleport_crosses_nothing() {
    let mut game = Game::new(WEIGHTLESS);
    let curtain = game.spawn((at(0.0, 0.0), curtain()));
    let ball = game.launch(at(-5.0, 0.0), moving(0.0, 30.0), ball(0.5));
    let lift = game.spawn((at(-5.0, -9.0), RigidBody::kinematic(), cube(1.0)));
    game.ticks(2);

    game.edit::<Transform>(ball).position.x = 5.0;
    let jump = |mut teleports: Teleports| teleports.teleport(lift, at(5.0, -9.0));
    assert!(game.schedule.run(&mut game.world, jump).unwrap());
    assert_eq!(game.hear(2).triggers(), [0, 0]);
    game.edit::<Transform>(curtain).position.x = 9.0;
    assert_eq!(game.hear(2).triggers(), [0, 0]);

    // A kinematic body's `Transform` is a target, which it travels to.
    game.edit::<Transform>(lift).position.x = 15.0;
    assert_eq!(game.hear(2).left(), [[curtain, lift]]);
}

#[test]
fn a_blade_that_turns_sees_all_that_it_sweeps_and_nothing_else() {
    for degrees in [5.0_f32, 45.0, 170.0] {
        // Either may be the sensor.
        for blade_senses in [true, false] {
            let mut game = Game::new(WEIGHTLESS);
            let blade = slab(2.0, 0.02, 0.2).with_offset(at(1.5, 0.0)).with_sensor(blade_senses);
            let blade = game.spawn((at(0.0, 0.0), RigidBody::kinematic(), blade));
            let mut ring = |radius: f32| -> Vec<_> {
                let place =
                    |nth| at(0.0, 0.0).with_rotation(turn(0.15 * nth as f32)) * at(radius, 0.0);
                let post = ball(0.03).with_sensor(!blade_senses);
                (1..=40)
                    .map(|nth| game.spawn((place(nth), RigidBody::kinematic(), post.clone())))
                    .collect()
            };
            let (mut swept, _) = ([ring(0.6), ring(2.45)].concat(), [ring(0.45), ring(2.56)]);
            let mut seen = Vec::new();
            for tick in 0..=(350.0 / degrees).ceil() as u32 {
                game.edit::<Transform>(blade).rotation =
                    turn((degrees * tick as f32).min(350.0).to_radians());
                seen.extend(game.hear(1).entered().into_iter().flatten().filter(|&it| it != blade));
            }
            seen.sort();
            swept.sort();
            assert_eq!(seen, swept, "at {degrees}°");
        }
    }
}
