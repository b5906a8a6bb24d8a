use std::f32::consts::{PI, TAU};

use super::*;

#[test]
fn a_motor_reaches_its_speed_no_faster_than_its_torque_allows() {
    let mut game = Game::new(WEIGHTLESS);
    let [_, body] = hung(&mut game, |a, b| BEARERS[1](a, b).with_motor(Motor::new(3.0, 4.0)));
    let inertia = 2.0 * (1.0 + 0.2 * 0.2 / 6.0);
    game.ticks(30);
    assert_near(z_of(game.spin(body)), 0.5 * 4.0 / inertia, 0.01);
    assert_near(z_of(game.get::<Joint>(body).torque()), 4.0, 0.02);
    game.ticks(120);
    assert_near(z_of(game.spin(body)), 3.0, 0.003);
    assert!(game.get::<Joint>(body).position().abs() <= PI + 0.1);
}

#[test]
fn a_slider_lifts_a_load_just_under_its_force_and_not_just_over() {
    for (share, speed) in [(1.1, 0.5), (0.9, -0.1 * GRAVITY)] {
        let mut game = Game::new("");
        let motor = Motor::new(0.5, share * 2.0 * GRAVITY);
        let [_, body] = hung(&mut game, |a, b| Joint::slider(a, b, Vector::Y).with_motor(motor));
        game.ticks(60);
        assert_near(game.velocity(body).y, speed, 0.005);
        assert_near(game.get::<Joint>(body).position(), game.position(body).y + 1.0, 1e-4);
    }
}

#[test]
fn a_winch_winds_in_its_rope() {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, |a, b| Joint::rod(a, b).with_motor(Motor::new(-0.5, 100.0)));
    game.ticks(60);
    assert_near(game.position(body).y, -0.5, 0.01);
}

#[test]
fn limits_stop_a_motor_either_way_even_turns_away() {
    for (speed, stop) in [(6.0, 1.5 * TAU), (-6.0, -0.5)] {
        let mut game = Game::new(WEIGHTLESS);
        let motor = Motor::new(speed, f32::INFINITY);
        let [_, body] =
            hung(&mut game, |a, b| BEARERS[1](a, b).with_limits(-0.5, 1.5 * TAU).with_motor(motor));
        game.ticks(150);
        assert_near(game.get::<Joint>(body).position(), stop, 0.02);
        assert_near(game.position(body).distance(xy(stop.sin(), -stop.cos())), 0.0, 0.02);
    }
}

#[test]
fn a_limit_stops_a_fast_slider_where_it_is() {
    let mut game = Game::new(WEIGHTLESS);
    let [_, body] = hung(&mut game, |a, b| Joint::slider(a, b, -Vector::X).with_limits(-2.0, 1.0));
    game.world.insert_one(body, moving(100.0, 0.0)).unwrap();
    for _ in 0..10 {
        game.ticks(1);
        assert!(game.position(body).x < 2.005);
    }
    assert_near(game.position(body).x, 2.0, 0.005);
}

#[test]
fn a_spring_sags_by_hookes_law() {
    let mut game = Game::new("world.sleep = false");
    let [_, body] = hung(&mut game, |a, b| Joint::sprung(a, b, Spring::linear(100.0, 20.0)));
    game.ticks(180);
    assert_near(game.position(body).y, -1.0 - 2.0 * GRAVITY / 100.0, 1e-3);
}

#[test]
fn a_tuned_spring_swings_at_its_frequency() {
    for joint in [BEARERS[1], BEARERS[3]] {
        let mut game = Game::new(WEIGHTLESS);
        let [_, body] =
            hung(&mut game, |a, b| joint(a, b).with_spring(Spring::tuned(0.5, 0.0)).with_rest(0.2));
        // Half way there at a quarter of a period, and at the far side at half of one.
        for expected in [0.2, 0.4, 0.2, 0.0] {
            game.ticks(30);
            assert_near(game.get::<Joint>(body).position(), expected, 0.01);
        }
    }
}

#[test]
fn friction_holds_an_arm_level_until_it_is_too_weak() {
    for (share, holds) in [(1.05, true), (0.95, false)] {
        let mut game = Game::new("");
        let (wall, arm) =
            (post(&mut game, at(0.0, 0.0)), weight(&mut game, at(1.0, 0.0), 2.0, ball(0.1)));
        let friction = Motor::friction(share * 2.0 * GRAVITY);
        game.spawn((pivot(wall, arm).at(Vector::ZERO).with_motor(friction),));
        game.ticks(60);
        assert_eq!(game.position(arm).y > -0.01, holds, "{}", game.position(arm));
    }
}
