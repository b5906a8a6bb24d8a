//! `step_interval`.

use scree_physics::Random;

use super::*;

const WEIGHTLESS: &str = "world.gravity = [0, 0]";

fn far_from_the_camera(toml: &str, interval: u32) -> Game {
    seen_from(xy(-500.0, 0.0), toml, &format!("step_interval = {interval}")).0
}

fn interval_of(game: &mut Game, entity: Entity) -> u32 {
    game.bodies(|bodies| bodies.get(entity).unwrap().step_interval())
}

fn drawn(game: &Game, entity: Entity) -> Transform {
    *game.get::<RenderTransform>(entity)
}

/// Elastic balls in a closed box about the origin, and its half size.
fn gas(game: &mut Game) -> (Vec<Entity>, f32) {
    let (side, mut random) = (if AXES == 3 { 7_usize } else { 16 }, Random::new(3));
    let (half, elastic) =
        (1.5 * side as f32, |it: Collider| it.with_friction(0.0).with_restitution(1.0));
    for axis in Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let size = Vector::splat(2.0 * half + 1.0) - axis.abs() * (2.0 * half + 0.9);
        game.spawn((
            Transform::from_position(axis * (half + 0.05)),
            elastic(Collider::cuboid(size)),
        ));
    }
    let spawn = |nth: usize| {
        let along = |axis: u32| 3.0 * (nth / side.pow(axis) % side) as f32 + 1.5 - half;
        let mut speed = || random.between(-5.0, 5.0);
        let velocity = Velocity::from_linear(xyz(speed(), speed(), speed()));
        game.launch(
            Transform::from_position(xyz(along(0), along(1), along(2))),
            velocity,
            elastic(ball(0.5)),
        )
    };
    ((0..side.pow(AXES as u32)).map(spawn).collect(), half)
}

#[test]
fn a_far_body_steps_once_in_so_many_ticks_and_keeps_to_its_arc() {
    for interval in [1, 2, 4] {
        let [mut far, mut full] =
            [interval, 1].map(|it| far_from_the_camera("world.air_friction = 0.3", it));
        let velocity = Velocity { linear: xy(2.0, 4.0), angular: about_z(1.0) };
        let [body, twin] = [&mut far, &mut full]
            .map(|game| game.launch(at(0.0, 0.0), velocity, slab(1.0, 2.0, 3.0)));
        far.ticks(4);
        full.ticks(4);
        let mut steps = 0;
        for _ in 0..48 {
            let before = far.position(body);
            far.ticks(1);
            full.ticks(1);
            steps += u32::from(far.position(body) != before);
            let (found, expected) = (drawn(&far, body), drawn(&full, twin));
            // The arc of four ticks is g t² / 8 from its chord.
            assert_near(found.position.distance(expected.position), 0.0, 0.007);
            assert_near(
                (found.rotation * Vector::X).distance(expected.rotation * Vector::X),
                0.0,
                0.001,
            );
        }
        assert_eq!((steps, interval_of(&mut far, body)), (48 / interval, interval));
        assert_eq!(far.stats().long_stepping, usize::from(interval > 1));
    }
}

#[test]
fn it_is_drawn_at_a_steady_speed_at_any_pace_and_as_a_camera_comes_and_goes() {
    for (toml, scale) in [("", 1.0), ("time.substeps = 3", 1.0), ("time.time_scale = 2", 2.0)] {
        let (mut game, _) =
            seen_from(xy(5.0, 0.0), &format!("{toml}\n{WEIGHTLESS}"), "step_interval = 4");
        let body = game.launch(at(0.0, 0.0), moving(3.0, 0.0), ball(0.5));
        game.frames(10, 144.0);
        let mut intervals = Vec::new();
        for _ in 0..500 {
            let before = drawn(&game, body).position.x;
            game.frames(1, 144.0);
            assert_near(drawn(&game, body).position.x - before, 3.0 * scale / 144.0, 1e-4);
            intervals.push(interval_of(&mut game, body));
        }
        assert!(intervals.contains(&1) && intervals.ends_with(&[4]), "{toml}");

        game.schedule.resource_mut::<PhysicsTime>().set_scale(TimeScale::Paused);
        game.frames(6, 144.0);
        let paused = drawn(&game, body);
        game.frames(7, 144.0);
        assert_near(drawn(&game, body).position.x, paused.position.x, 1e-5);
    }
}

#[test]
fn a_gas_keeps_its_energy_its_walls_and_its_distances_and_spreads_its_steps() {
    let mut game = Game::new(&format!(
        "{WEIGHTLESS}\n[[lod]]\nrange = 5\n[[lod]]\nrange = 8\nstep_interval = 2\n[[lod]]\nstep_interval = 4"
    ));
    game.spawn((LodCamera::perspective(Vector::ZERO, Vector::X),));
    let (balls, half) = gas(&mut game);
    let energy =
        |game: &Game| balls.iter().map(|&it| game.velocity(it).length_squared()).sum::<f32>();
    let (first, mut long, mut most_moved) = (energy(&game), 0, 0);
    let mut before: Vec<_> = balls.iter().map(|&it| game.position(it)).collect();
    for tick in 0..160 {
        game.ticks(1);
        assert_near(energy(&game) / first, 1.0, 0.005);
        let places: Vec<_> = balls.iter().map(|&it| game.position(it)).collect();
        assert!(places.iter().all(|place| place.abs().max_element() < half - 0.4), "tick {tick}");
        if tick >= 4 {
            long += game.stats().long_stepping;
            most_moved = most_moved.max(places.iter().zip(&before).filter(|(a, b)| a != b).count());
        }
        for (nth, place) in places.iter().enumerate().filter(|_| tick % 7 == 0) {
            assert!(places[..nth].iter().all(|other| other.distance(*place) > 0.7), "tick {tick}");
        }
        before = places;
    }
    assert!(
        long > 156 * balls.len() / 2 && most_moved < 3 * balls.len() / 4,
        "{long}, {most_moved}"
    );
}

#[test]
fn a_near_body_hits_a_far_one_as_at_full_detail_at_any_moment_of_its_step() {
    for (speed, delay) in
        [2.0, 30.0, 600.0].into_iter().flat_map(|it| (4..8).map(move |delay| (it, delay)))
    {
        let ends = [1, 4].map(|interval| {
            let mut game = far_from_the_camera(WEIGHTLESS, interval);
            let elastic = ball(0.5).with_friction(0.0).with_restitution(1.0);
            let far = game.launch(
                at(0.0, -(delay + 10) as f32 * 0.05),
                moving(0.0, 3.0),
                elastic.clone(),
            );
            game.ticks(delay as u32);
            assert_eq!(interval_of(&mut game, far), interval);
            let near = RigidBody::dynamic().with_pinned_tier(0);
            let near = game.spawn((at(-0.9 - speed / 6.0, 0.0), moving(speed, 0.0), near, elastic));
            game.ticks(20);
            [far, near].map(|body| game.velocity(body))
        });
        assert!(ends[0][0].x > 0.5 * speed);
        for (full, far) in ends[0].into_iter().zip(ends[1]) {
            assert_near(full.distance(far), 0.0, 0.002 * speed);
        }
    }
}

#[test]
fn a_far_ball_bounces_as_high_as_a_near_one_and_a_far_stack_stands() {
    let ends = [1, 4].map(|interval| {
        let mut game = far_from_the_camera("world.sleep = false", interval);
        game.spawn((at(0.0, 0.0), slab(50.0, 0.01, 50.0)));
        let bouncer = game.dynamic(at(5.0, 3.0), ball(0.5).with_restitution(0.9));
        let stack = [0.5, 1.5, 2.5].map(|y| game.dynamic(at(0.0, y), ball(0.5)));
        let mut long = 0;
        for _ in 0..200 {
            game.ticks(1);
            long += u32::from(interval_of(&mut game, bouncer) > 1);
            assert!(stack.iter().all(|&body| interval_of(&mut game, body) == 1));
        }
        assert_eq!(long > 100, interval > 1);
        let energy =
            GRAVITY * game.position(bouncer).y + 0.5 * game.velocity(bouncer).length_squared();
        [energy, game.position(stack[2]).y]
    });
    assert_near(ends[1][0], ends[0][0], 0.005 * ends[0][0]);
    assert_near(ends[1][1], ends[0][1], 1e-4);
}

#[test]
fn an_orbit_neither_grows_nor_decays() {
    let mut game = far_from_the_camera(WEIGHTLESS, 4);
    game.spawn((at(0.0, 0.0), GravitySource::new(2.0, 10.0)));
    let moon = game.launch(at(4.0, 0.0), moving(0.0, 10.0_f32.sqrt()), ball(0.5));
    for _ in 0..100 {
        game.ticks(15);
        assert_near(game.position(moon).length(), 4.0, 0.03);
    }
    assert_eq!(interval_of(&mut game, moon), 4);
}

#[test]
fn what_the_game_writes_in_the_middle_of_a_step_counts_from_then() {
    for delay in 4..8 {
        let mut game = far_from_the_camera(WEIGHTLESS, 4);
        let [steered, pushed, moved] =
            [0.0, 9.0, 18.0].map(|y| game.launch(at(0.0, y), moving(3.0, 0.0), ball(0.5)));
        game.ticks(delay);
        game.edit::<Velocity>(steered).linear = xy(0.0, -3.0);
        game.push(pushed, |body| body.apply_force(xy(0.0, 60.0 * body.mass())));
        game.edit::<Transform>(moved).position = xy(50.0, 50.0);
        game.ticks(1);
        assert_near(game.position(steered).distance(xy(0.05 * delay as f32, -0.05)), 0.0, 1e-4);
        assert_near(game.velocity(pushed).y, 1.0, 1e-4);
        assert_near(game.position(moved).distance(xy(50.05, 50.0)), 0.0, 1e-4);
    }
}

#[test]
fn queries_and_sensors_miss_no_body_of_a_far_gas() {
    let mut game = far_from_the_camera(WEIGHTLESS, 4);
    let (balls, _) = gas(&mut game);
    game.spawn((at(0.0, 0.0), ball(4.0).with_sensor(true)));
    let mut inside = 0;
    for _ in 0..24 {
        game.ticks(1);
        let places: Vec<_> = balls.iter().map(|&ball| game.position(ball)).collect();
        inside = inside + game.events::<TriggerEnter>().len() - game.events::<TriggerExit>().len();
        let within = |radius: f32| places.iter().filter(|place| place.length() < radius).count();
        assert!((within(4.49)..=within(4.51)).contains(&inside));
        let ask = |queries: Queries| {
            for &place in &places {
                assert_eq!(queries.overlap_ball(place, 0.05, QueryFilter::SOLID, &mut []), 1);
                let from = place - xy(0.6, 0.0);
                assert!(
                    queries
                        .raycast(from, Vector::X, 0.2, QueryFilter::SOLID.with_sensors(false))
                        .is_some()
                        || places.iter().any(|other| other.distance(from) < 0.5)
                );
            }
        };
        game.schedule.run(&mut game.world, ask).unwrap();
    }
    assert!(game.stats().long_stepping > balls.len() / 2);
}

#[test]
fn a_far_body_wakes_the_sleeper_that_it_hits() {
    let mut game = far_from_the_camera(WEIGHTLESS, 4);
    let sleeper = game.dynamic(at(0.0, 0.0), ball(0.5).with_restitution(1.0));
    game.launch(at(-6.0, 0.0), moving(5.0, 0.0), ball(0.5));
    game.ticks(50);
    assert!(game.is_asleep(sleeper));
    game.ticks(20);
    assert_near(game.velocity(sleeper).x, 5.0, 0.01);
}

#[test]
fn nothing_that_gameplay_depends_on_takes_a_long_step() {
    let mut game = far_from_the_camera(WEIGHTLESS, 4);
    let (dynamic, velocity) = (RigidBody::dynamic(), moving(1.0, 0.0));
    game.spawn((at(0.0, 0.0), velocity, RigidBody::kinematic(), ball(0.5)));
    game.spawn((at(0.0, 5.0), velocity, dynamic.with_bullet(true), ball(0.5)));
    game.launch(at(0.0, 10.0), velocity, ball(0.5).with_report_contacts(true));
    game.launch(at(0.0, 15.0), velocity, ball(0.5).with_sensor(true));
    let pair = [20.0, 25.0].map(|y| game.launch(at(0.0, y), velocity, ball(0.5)));
    game.spawn((Joint::fixed(pair[0], pair[1]),));
    let plain = game.launch(at(0.0, 30.0), velocity, ball(0.5));
    game.ticks(10);
    assert_eq!((game.stats().long_stepping, interval_of(&mut game, plain)), (1, 4));
}
