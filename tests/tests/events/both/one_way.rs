//! Platforms that are solid only from above.

use super::*;

/// Each a metre tall.
fn riders() -> [Collider; 3] {
    [ball(0.5), cube(1.0), Collider::capsule(0.3, 1.0)].map(reporting)
}

fn upright() -> RigidBody {
    RigidBody::dynamic().with_locks(Locks::ROTATION)
}

/// A platform 4 wide and 0.2 thick, whose top is at `y`.
fn platform(x: f32, y: f32) -> (Transform, Collider) {
    (at(x, y - 0.1), slab(4.0, 0.2, 4.0).with_one_way(true))
}

#[test]
fn body_lands_from_above_at_any_speed() {
    for (rider, speed) in riders().iter().flat_map(|it| [0.0, 20.0, 500.0].map(|speed| (it, speed)))
    {
        let mut game = Game::new("");
        game.spawn(platform(0.0, 0.0));
        let body = game.spawn((at(0.0, 2.0), moving(0.0, -speed), upright(), rider.clone()));
        assert_eq!(game.hear(60).collisions(), [1, 0]);
        assert_near(game.position(body).y, 0.5, 0.01);
    }
}

#[test]
fn jump_from_below_is_unhindered_and_lands_only_if_it_clears_the_top() {
    for rider in riders() {
        // The height of the rider's underside at the top of its jump.
        for apex in [-1.1, -0.6, -0.3, -0.1, -0.03, 0.03, 0.5] {
            let mut game = Game::new("");
            game.spawn(platform(0.0, 0.0));
            let jump = moving(0.0, (2.0 * GRAVITY * (apex + 2.0 + 0.01)).sqrt());
            let body = game.spawn((at(0.0, -1.5), jump, upright(), rider.clone()));
            let free = game.spawn((at(9.0, -1.5), jump, upright(), rider.clone()));
            while game.velocity(free).y > 0.0 {
                assert_eq!(game.hear(1).collisions(), [0, 0]);
                assert_eq!(game.position(body).y, game.position(free).y);
            }
            game.ticks(40);
            let expected = if apex > 0.0 { 0.5 } else { game.position(free).y };
            assert_near(game.position(body).y, expected, 0.01);
        }
    }
}

#[test]
fn body_passes_from_the_sides_and_from_below_at_any_speed() {
    let level = [-0.6, -0.3, 0.0, 0.2, 0.4].map(|y| (xy(-3.0, y), Vector::X));
    let rising = [(xy(0.0, -3.0), Vector::Y), (xy(-4.0, -3.0), xy(0.6, 0.8))];
    for (rider, speed) in riders().iter().flat_map(|it| [6.0, 60.0, 500.0].map(|speed| (it, speed)))
    {
        for (start, direction) in level.into_iter().chain(rising) {
            let mut game = Game::new(WEIGHTLESS);
            game.spawn(platform(0.0, 0.0));
            let velocity = Velocity::from_linear(direction * speed);
            let body =
                game.spawn((Transform::from_position(start), velocity, upright(), rider.clone()));
            let ticks = (360.0 / speed) as u32 + 1;
            assert_eq!(game.hear(ticks).collisions(), [0, 0], "from {start} at {speed}: {rider:?}");
            let expected = start + velocity.linear * (ticks as f32 / 60.0);
            assert_near(game.position(body).distance(expected), 0.0, 1e-3);
        }
    }
}

#[test]
fn rider_slides_from_solid_ground_over_a_row_of_platforms() {
    for (rider, speed) in riders().iter().flat_map(|it| [1.5, 5.0, 20.0].map(|speed| (it, speed))) {
        let mut game = Game::new("");
        game.spawn((at(-2.0, -1.0), slab(4.0, 2.0, 4.0)));
        for nth in 0..3 {
            game.spawn(platform(2.0 + 4.0 * nth as f32, 0.0));
        }
        let slippery = rider.clone().with_friction(0.0);
        let body = game.spawn((at(-1.0, 0.5), moving(speed, 0.0), upright(), slippery));
        game.ticks((60.0 * 7.0 / speed) as u32);
        assert_near(game.position(body).y, 0.5, 0.01);
        assert_near(game.velocity(body).x, speed, 0.01 * speed);
    }
}

#[test]
fn platform_is_solid_from_its_own_up() {
    for (side, passes) in [(-1.0, false), (1.0, true)] {
        let mut game = Game::new(WEIGHTLESS);
        let (place, shape) = platform(0.0, 0.1);
        game.spawn((place.with_rotation(turn(std::f32::consts::FRAC_PI_2)), shape));
        let body = game.launch(at(2.0 * side, 0.0), moving(-6.0 * side, 0.0), ball(0.5));
        game.ticks(40);
        assert_eq!(game.position(body).x * side < 0.0, passes);
    }
}

#[test]
fn flag_drops_a_body_through_every_platform_until_it_is_cleared() {
    for rider in riders() {
        let mut game = Game::new("");
        for level in 0..4 {
            game.spawn(platform(0.0, -3.0 * level as f32));
        }
        let body = game.spawn((at(0.0, 0.5), upright(), rider));
        game.ticks(90);
        assert!(game.is_asleep(body));

        game.edit::<RigidBody>(body).set_ignore_one_way(true);
        assert_eq!(game.hear(60).collisions(), [0, 1]);
        assert_near(game.position(body).y, 0.5 - 0.5 * GRAVITY, 0.05);
        assert!(game.get::<RigidBody>(body).ignore_one_way());
        game.edit::<RigidBody>(body).set_ignore_one_way(false);
        assert_eq!(game.hear(60).collisions(), [1, 0]);
        assert_near(game.position(body).y, -5.5, 0.01);
    }
}

#[test]
fn flag_that_was_set_for_one_frame_with_no_tick_drops_a_body_through_one_platform() {
    let rates = ["time.substeps = 1", "time.substeps = 4"];
    for (rider, toml) in riders().iter().flat_map(|it| rates.map(|toml| (it, toml))) {
        // Just put down a hair above the platform, at rest on it, and asleep.
        for (height, wait) in [(0.504, 1), (0.5, 10), (0.5, 90)] {
            let mut game = Game::new(toml);
            game.spawn(platform(0.0, 0.0));
            game.spawn(platform(0.0, -3.0));
            let body = game.spawn((at(0.0, height), upright(), rider.clone()));
            game.ticks(wait);
            for flag in [true, false] {
                game.edit::<RigidBody>(body).set_ignore_one_way(flag);
                game.frame(TICK / 4.0);
            }
            assert_eq!(game.schedule.resource::<Time>().tick(), u64::from(wait));
            game.ticks(70);
            assert_near(game.position(body).y, -2.5, 0.01);
        }
    }
}

#[test]
fn platform_is_solid_again_once_the_shapes_have_parted() {
    for rider in riders() {
        let mut game = Game::new("");
        game.spawn(platform(0.0, 0.0));
        let body = game.spawn((at(0.0, 0.5), upright().with_ignore_one_way(true), rider));
        game.ticks(5);
        game.edit::<RigidBody>(body).set_ignore_one_way(false);
        game.ticks(5);
        assert!(game.position(body).y < 0.4);
        *game.edit::<Velocity>(body) = moving(0.0, 2.0);
        game.ticks(60);
        assert_near(game.position(body).y, 0.5, 0.01);
    }
}

#[test]
fn rising_platform_carries_its_load() {
    for (rider, by_target) in riders().iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = Game::new("");
        let (place, shape) = platform(0.0, 0.0);
        let velocity = moving(0.0, if by_target { 0.0 } else { 2.0 });
        let lift = game.spawn((place, velocity, RigidBody::kinematic(), shape));
        let load = game.spawn((at(0.0, 0.5), upright(), rider.clone()));
        for tick in 1..=180 {
            if by_target {
                game.edit::<Transform>(lift).position.y = 2.0 * tick as f32 / 60.0 - 0.1;
            }
            game.ticks(1);
            assert!(game.position(load).y - game.position(lift).y > 0.6 - 0.03);
        }
        assert_near(game.position(load).y, 6.5, 0.05);
    }
}

#[test]
fn falling_platform_passes_over_what_is_beneath_it() {
    for rider in riders() {
        let mut game = Game::new("");
        game.spawn(floor());
        let body = game.spawn((at(0.0, 0.5), upright(), rider));
        let (place, shape) = platform(0.0, 2.0);
        game.spawn((place, moving(0.0, -1.0), RigidBody::kinematic(), shape));
        assert_eq!(game.hear(110).collisions(), [1, 0]);
        assert_near(game.position(body).distance(xy(0.0, 0.5)), 0.0, 0.005);
    }
}

#[test]
fn casts_hit_a_platform_only_from_above_unless_their_filter_says_otherwise() {
    let mut game = Game::new("");
    game.spawn(platform(0.0, 0.0));
    game.ticks(1);
    let starts = [xy(0.0, 3.0), xy(0.0, -3.0), xy(-5.0, -0.1)];
    for (filter, expected) in [
        (QueryFilter::default(), [true, false, false]),
        (QueryFilter::default().with_one_way_from_any_side(true), [true; 3]),
    ] {
        let cast = |queries: Queries| {
            starts.map(|start| queries.raycast(start, xy(0.0, -0.1) - start, 9.0, filter).is_some())
        };
        assert_eq!(game.schedule.run(&mut game.world, cast).unwrap(), expected);
    }
}
