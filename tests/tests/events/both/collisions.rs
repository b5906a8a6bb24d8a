//! Solid contacts, as events.

use super::*;

fn shapes() -> [Collider; 3] {
    [ball(0.5), cube(1.0), Collider::capsule(0.3, 1.0)]
}

fn two_kilograms() -> RigidBody {
    RigidBody::dynamic().with_mass(2.0)
}

#[test]
fn landing_gives_one_enter_with_the_normal_point_and_impulse_of_the_hit() {
    // The heights put the hit at many moments of a pass.
    for (shape, step) in shapes().iter().flat_map(|shape| (0..12).map(move |step| (shape, step))) {
        let drop = 1.0 + 0.0071 * step as f32;
        let mut game = Game::new("");
        let ground = match step % 2 {
            0 => game.spawn(floor()),
            _ => game.spawn((Surface::plane(Vector::Y),)),
        };
        let (start, collider) = (at(3.0, 0.5 + drop), reporting(shape.clone()));
        let body = game.spawn((start, Velocity::ZERO, two_kilograms(), collider));
        let (before, enter) = loop {
            let before = game.velocity(body).y;
            if let [enter] = game.hear(1).enters[..] {
                break (before, enter);
            }
            assert!(game.position(body).y > 0.49);
        };
        assert_eq!(enter.entities(), [ground, body]);
        assert_eq!([body, ground].map(|it| enter.other_than(it)), [Some(ground), Some(body)]);
        assert_near(enter.normal().y, 1.0, 1e-4);
        assert_near(enter.point().distance(xy(3.0, 0.0)), 0.0, 0.02);
        let speed = (2.0 * GRAVITY * drop).sqrt();
        let stopped = game.velocity(body).y - (before - GRAVITY / 60.0);
        assert_near(enter.impulse(), 2.0 * stopped, 0.01);
        // The solver may leave a little of a box's flat landing to the next pass.
        assert_near(stopped, speed, if *shape == cube(1.0) { 0.15 } else { 0.04 } * speed);
        assert_near(enter.tick() as f32, 60.0 * speed / GRAVITY, 1.5);
        assert_eq!(game.hear(20).collisions(), [0, 0]);
    }
}

#[test]
fn nothing_is_reported_unless_one_of_the_two_asks() {
    for (floor_asks, ball_asks) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut game = Game::new("");
        game.spawn((
            Transform::IDENTITY,
            Surface::plane(Vector::Y).with_report_contacts(floor_asks),
        ));
        game.dynamic(at(0.0, 1.0), ball(0.5).with_report_contacts(ball_asks));
        assert_eq!(game.hear(40).collisions(), [usize::from(floor_asks || ball_asks), 0]);
    }
}

#[test]
fn two_balls_that_meet_give_one_record() {
    let mut game = Game::new(WEIGHTLESS);
    let elastic = || reporting(ball(0.5).with_restitution(1.0));
    let right = game.spawn((at(1.0, 0.0), moving(-3.0, 0.0), two_kilograms(), elastic()));
    let left = game.spawn((at(-1.0, 0.0), moving(3.0, 0.0), two_kilograms(), elastic()));
    let heard = game.hear(30);
    assert_eq!(heard.collisions(), [1, 1]);
    assert_eq!(heard.enters[0].entities(), [left, right]);
    assert_near(heard.enters[0].normal().x, 1.0, 1e-5);
    assert_near(heard.enters[0].point().length(), 0.0, 0.03);
    assert_near(heard.enters[0].impulse(), 2.0 * 6.0, 0.1);
}

#[test]
fn passing_close_by_is_no_touch() {
    let fixed = shapes().map(|shape| (shape, BodyKind::Static, cube(1.0)));
    for (shape, kind, obstacle) in
        fixed.into_iter().chain([(ball(0.5), BodyKind::Dynamic, ball(0.5))])
    {
        let mut game = Game::new(WEIGHTLESS);
        game.spawn((at(0.0, -0.515), RigidBody::new(kind), obstacle));
        game.launch(at(-3.0, 0.5), moving(10.0, 0.0), reporting(shape));
        let mut speculative = 0;
        for _ in 0..40 {
            assert_eq!(game.hear(1).collisions(), [0, 0]);
            speculative += game.stats().contacts;
        }
        assert!(speculative > 0);
    }
}

#[test]
fn every_bounce_is_an_enter_and_an_exit_at_any_time_scale_and_substep_count() {
    for (scale, substeps) in [(1, 1), (4, 1), (1, 4), (2, 3)] {
        let toml = format!("{WEIGHTLESS}\n[time]\ntime_scale = {scale}\nsubsteps = {substeps}");
        let mut game = Game::new(&toml);
        game.spawn((Transform::IDENTITY, Surface::inside_cuboid(xyz(3.0, 9.0, 9.0))));
        let elastic = reporting(ball(0.5).with_restitution(1.0).with_friction(0.0));
        game.launch(at(0.0, 0.0), moving(4.0, 0.0), elastic);
        // The ball meets a wall after a quarter of a second, and then every half.
        let heard = game.hear(120 / scale);
        assert_eq!(heard.collisions(), [4, 4]);
        for (enter, exit) in heard.enters.iter().zip(&heard.exits) {
            assert!((enter.tick()..=enter.tick() + 1).contains(&exit.tick()));
        }
    }
}

#[test]
fn exit_carries_the_last_normal_and_point() {
    let mut game = Game::new("");
    game.spawn(floor());
    let puck = game.launch(at(0.0, 0.5), moving(2.0, 0.0), reporting(cube(1.0).with_friction(0.0)));
    assert_eq!(game.hear(60).collisions(), [1, 0]);
    game.push(puck, |body| body.set_velocity(xy(0.0, 4.0)));
    let heard = game.hear(1);
    assert_eq!(heard.collisions(), [0, 1]);
    assert_near(heard.exits[0].normal().y, 1.0, 1e-4);
    assert_near(heard.exits[0].point().distance(xy(2.0, 0.0)), 0.0, 0.02);
}

#[test]
fn compound_on_two_feet_is_one_pair_that_bears_its_whole_weight() {
    let mut game = Game::new("");
    game.spawn(floor());
    let feet = [-1.0, 1.0].map(|x| cube(1.0).with_offset(at(x, 0.0)));
    let table = reporting(Collider::compound(feet).unwrap());
    let table = game.spawn((at(0.0, 0.6), two_kilograms(), table));
    assert_eq!(game.hear(25).collisions(), [1, 0]);

    let list = |touching: Touching| touching.contacts(table).collect::<Vec<_>>();
    let contacts = game.schedule.run(&mut game.world, list).unwrap();
    assert_eq!(contacts.len(), 1);
    assert_near(contacts[0].impulse(), 2.0 * GRAVITY / 60.0, 0.01);
    assert_near(contacts[0].normal().y, 1.0, 1e-4);
}

#[test]
fn resting_and_rolling_contacts_do_not_flicker() {
    let mut game = Game::new("world.sleep = false");
    game.spawn(floor());
    for level in 0..5 {
        game.dynamic(at(0.0, 0.5 + level as f32), reporting(cube(1.0)));
    }
    game.launch(at(3.0, 0.5), moving(5.0, 0.0), reporting(ball(0.5)));
    assert_eq!(game.hear(300).collisions(), [6, 0]);
}

#[test]
fn falling_asleep_and_waking_are_neither_exit_nor_enter() {
    let mut game = Game::new("");
    let ground = game.spawn(floor());
    let low = game.dynamic(at(0.0, 0.5), reporting(cube(1.0)));
    let high = game.dynamic(at(0.0, 1.5), ball(0.5));
    assert_eq!(game.hear(90).collisions(), [2, 0]);
    assert!(game.is_asleep(low));
    assert_eq!(contacts_of(&mut game, low), [high, ground]);

    game.push(high, |body| body.wake());
    assert_eq!(game.hear(90).collisions(), [0, 0]);
}

#[test]
fn sleeper_that_begins_to_ask_hears_of_what_it_lies_on_without_waking() {
    let floors =
        [(BodyKind::Static, 200.0), (BodyKind::Kinematic, 200.0), (BodyKind::Kinematic, 1.0)];
    for (shape, (kind, width)) in shapes().iter().flat_map(|it| floors.map(|floor| (it, floor))) {
        let mut game = Game::new("");
        let ground = game.spawn((at(0.0, -0.5), RigidBody::new(kind), slab(width, 1.0, width)));
        let body = game.dynamic(at(0.0, 0.5), shape.clone());
        game.ticks(90);
        for asker in [body, ground] {
            game.edit::<Collider>(asker).set_report_contacts(true);
            assert_eq!(game.hear(2).collisions(), [1, 0]);
            assert_eq!(contacts_of(&mut game, ground), [body]);
            game.edit::<Collider>(asker).set_report_contacts(false);
            assert_eq!(game.hear(2).collisions(), [0, 1]);
            assert!(game.is_asleep(body));
        }
    }
}

#[test]
fn platform_that_drops_away_from_a_sleeper_is_an_exit() {
    let mut game = Game::new("");
    let lift = game.spawn((at(0.0, -0.5), RigidBody::kinematic(), reporting(slab(4.0, 1.0, 4.0))));
    let load = game.dynamic(at(0.0, 0.5), cube(1.0));
    assert_eq!(game.hear(90).collisions(), [1, 0]);
    assert!(game.is_asleep(load));
    *game.edit::<Velocity>(lift) = moving(0.0, -20.0);
    assert_eq!(game.hear(3).collisions(), [0, 1]);
}
