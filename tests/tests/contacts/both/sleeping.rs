//! Sleep comes at rest, and only then.

use super::*;

#[test]
fn a_ball_rolled_up_a_gentle_slope_comes_back() {
    for degrees in [0.2_f32, 0.8] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut game = Game::new("");
        game.spawn((at(0.0, 0.0), Surface::plane(xy(-sin, cos))));
        let velocity = Velocity { linear: xy(cos, sin) * 0.1, angular: about_z(-0.2) };
        let body = game.launch(at(-0.5 * sin, 0.5 * cos), velocity, ball(0.5));
        game.ticks(600);
        let acceleration = GRAVITY * sin * if AXES == 2 { 2.0 / 3.0 } else { 5.0 / 7.0 };
        assert_near(game.velocity(body).x, 0.1 - 10.0 * acceleration, 0.01);
    }
}

#[test]
fn a_slow_pendulum_does_not_sleep_at_the_top_of_its_swing() {
    let mut game = Game::new("");
    let post = game.spawn((at(0.0, 0.0), ball(0.01)));
    let bob = game.dynamic(at(0.1, -10.0), ball(0.2));
    game.spawn((Joint::rod(post, bob),));
    game.ticks(190);
    // Half a period of 6.34 s later, it is at the other end.
    assert_near(game.position(bob).x, -0.1, 0.005);
}

#[test]
fn bodies_do_not_sleep_inside_each_other() {
    for shape in [ball(0.5), cube(1.0)] {
        let mut game = Game::new("world.gravity = [0, 0]\nsolver.max_push_out_speed = 0.04");
        let [a, b] = [0.0, 0.7].map(|x| game.dynamic(at(x, 0.0), shape.clone()));
        game.ticks(600);
        assert!(game.position(a).distance(game.position(b)) > 0.95 && game.is_asleep(a));
    }
}

#[test]
fn a_pyramid_under_a_heavy_box_soon_sleeps() {
    for mass in [100.0, 1000.0] {
        let mut game = Game::new("");
        game.spawn(floor());
        for (row, column) in
            (0..10_u8).flat_map(|row| (0..10 - row).map(move |column| (row, column)))
        {
            game.dynamic(
                at(f32::from(column) + 0.5 * f32::from(row) - 4.5, f32::from(row) + 0.5),
                cube(1.0),
            );
        }
        let heavy = game.spawn((at(0.0, 10.5), weighing(mass), cube(1.0)));
        game.ticks(160);
        assert_eq!(game.stats().awake, 0, "under {mass} kg");
        assert_near(game.position(heavy).y, 10.5, 0.05);
    }
}

#[test]
fn boxes_on_hills_stop_rocking_and_do_not_creep() {
    let heights: Vec<_> = (0..81_u8).map(|x| 0.5 * (f32::from(x) / 4.0).sin()).collect();
    let [sleepy, sleepless] = ["", "world.sleep = false"].map(|settings| {
        let mut game = Game::new(settings);
        game.spawn((landscape(&heights, 80.0),));
        let boxes: Vec<_> = (0..20_u8)
            .map(|nth| {
                game.dynamic(
                    at(3.13 * f32::from(nth) - 30.0, 1.5).with_rotation(turn(0.1)),
                    slab(1.0, 0.6, 0.8),
                )
            })
            .collect();
        game.ticks(300);
        (game, boxes)
    });
    assert_eq!(sleepy.0.stats().awake, 0);
    let (mut game, boxes) = sleepless;
    let places: Vec<_> = boxes.iter().map(|&body| game.position(body)).collect();
    game.ticks(300);
    for (body, place) in boxes.into_iter().zip(places) {
        assert_near(game.position(body).distance(place), 0.0, 0.001);
    }
}
