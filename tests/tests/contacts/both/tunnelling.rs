//! Nothing passes through anything, by travel or by turning.

use super::*;

#[test]
fn a_cue_ball_hits_the_ball_in_its_way_from_any_distance() {
    for nth in 0..20_u8 {
        let mut game = Game::new("world.gravity = [0, 0]\ntime.tick_rate = 50");
        game.launch(at(0.0, 0.0), moving(8.0, 0.0), ball(0.0285));
        let object = game.dynamic(at(1.0 + 0.008 * f32::from(nth), 0.0), ball(0.0285));
        game.ticks(10);
        // Equal masses that do not bounce share the momentum.
        assert_near(game.velocity(object).x, 4.0, 0.01);
    }
}

#[test]
fn a_thrown_stone_hands_its_momentum_to_a_loose_crate() {
    for (nth, stone) in (0..20_u8).zip(shapes(0.1).into_iter().cycle()) {
        let mut game = Game::new(WEIGHTLESS);
        game.spawn((at(0.083 * f32::from(nth), 0.0), moving(100.0, 0.0), weighing(0.2), stone));
        let target = game.spawn((at(10.0, 0.0), weighing(20.0), cube(1.0)));
        game.ticks(10);
        assert_near(game.velocity(target).x, 100.0 * 0.2 / 20.2, 0.1);
    }
}

#[test]
fn every_pellet_of_a_shot_stops_at_a_loose_door() {
    for bullet in [false, true] {
        let mut game = Game::new(WEIGHTLESS);
        let door = game.spawn((at(20.3, 0.0), weighing(1000.0), slab(0.1, 8.0, 2.0)));
        let pellets: Vec<_> = (0..64_u8)
            .map(|nth| {
                let (row, column) = if AXES == 3 { (nth % 8, nth / 8) } else { (nth, 0) };
                let place = xyz(0.0, 0.1 * f32::from(row) - 3.2, 0.1 * f32::from(column) - 0.4);
                let body = weighing(0.001).with_bullet(bullet);
                game.spawn((Transform::from_position(place), moving(300.0, 0.0), body, ball(0.02)))
            })
            .collect();
        game.ticks(10);
        assert!(pellets.iter().all(|&pellet| local(&game, door, game.position(pellet)).x < 0.0));
    }
}

#[test]
fn a_spinning_rod_stops_at_a_stake() {
    for (rate, thickness) in [(60.0, 0.05), (200.0, 0.002)] {
        for degrees in (25..175_u8).step_by(10) {
            let angle = f32::from(degrees).to_radians();
            let mut game = Game::new(WEIGHTLESS);
            game.spawn((at(1.5 * angle.cos(), 1.5 * angle.sin()), ball(thickness)));
            let rod = game.launch(at(0.0, 0.0), spinning(rate), slab(4.0, thickness, thickness));
            game.ticks((angle / rate * 60.0) as u32 + 1);
            // Struck 1.5 out, a rod with a gyration of 4/3 keeps 4/3 ÷ (4/3 + 1.5²) of its spin.
            let kept = z_of(game.spin(rod)) / rate;
            assert!(kept < 0.4, "it keeps {kept} of {rate} rad/s at {degrees} degrees");
        }
    }
}

#[test]
fn a_flipper_throws_a_ball_and_never_overtakes_it() {
    for rate in [30.0, 60.0, 200.0] {
        for (nth, shape) in (0..20_u8).zip(shapes(0.06).into_iter().cycle()) {
            let mut game = Game::new(WEIGHTLESS);
            let start = at(0.0, 0.0).with_rotation(turn(-1.0 - 0.03 * f32::from(nth)));
            let flipper =
                game.spawn((start, spinning(rate), RigidBody::kinematic(), slab(2.0, 0.05, 1.0)));
            let body = game.dynamic(at(0.4, 0.0), shape.with_friction(0.0));
            game.ticks((4.0 / rate * 60.0) as u32 + 1);
            // A bead on a turning rod leaves its end with at least the end's speed.
            let speed = game.velocity(body).length();
            assert!(
                (rate..2.0 * rate).contains(&speed),
                "{speed} m/s at {rate} rad/s, {nth}: {}",
                local(&game, flipper, game.position(body))
            );
        }
    }
}

#[test]
fn what_is_struck_passes_through_nothing_behind_it() {
    for striker in [RigidBody::dynamic(), weighing(100.0), RigidBody::kinematic()] {
        for (speed, shape) in
            [20.0, 150.0, 500.0].into_iter().flat_map(|it| shapes(0.1).map(|shape| (it, shape)))
        {
            let mut game = Game::new(WEIGHTLESS);
            let upright = RigidBody::dynamic()
                .with_locks(Locks::ROTATION | Locks::TRANSLATION_Y | Locks::TRANSLATION_Z);
            let mut row = vec![game.spawn((
                at(-1.0, 0.0),
                moving(speed, 0.0),
                striker.clone(),
                slab(0.1, 1.0, 1.0),
            ))];
            row.push(game.spawn((at(0.0, 0.0), upright.clone(), shape)));
            row.extend(
                [0.3, 0.6].map(|x| game.spawn((at(x, 0.0), upright.clone(), slab(0.01, 1.0, 1.0)))),
            );
            for tick in 0..10 {
                game.ticks(1);
                let places: Vec<_> = row.iter().map(|&body| game.position(body).x).collect();
                assert!(
                    places.is_sorted(),
                    "{places:?} in tick {tick} at {speed} m/s, {striker:?}"
                );
            }
        }
    }
}

#[test]
fn tiny_bodies_land_on_each_other() {
    for shape in [ball(0.001), cube(0.002)] {
        for height in [0.0025, 0.004, 0.02, 1.0] {
            let mut game = Game::new("");
            game.spawn(floor());
            let upright = RigidBody::dynamic()
                .with_locks(Locks::ROTATION | Locks::TRANSLATION_X | Locks::TRANSLATION_Z);
            game.spawn((at(0.0, 0.001), upright.clone(), shape.clone()));
            let upper = game.spawn((at(0.0, 0.001 + height), upright, shape.clone()));
            game.ticks(90);
            assert_near(game.position(upper).y, 0.003, 0.0001);
        }
    }
}
