use super::*;

/// Links of 1 kg and 10 cm, hung from the origin at `degrees` from straight down. The last of the
/// bodies is a ball of `load`.
fn loaded_chain(game: &mut Game, links: usize, load: f32, degrees: f32) -> Vec<Entity> {
    let way = xy(degrees.to_radians().sin(), -degrees.to_radians().cos());
    let mut bodies = chain(game, links, 0.1, way);
    bodies.iter().for_each(|&link| game.edit::<RigidBody>(link).set_mass(1.0));
    let end = way * 0.1 * links as f32;
    let ball = weight(game, Transform::from_position(end + way * 0.1), load, ball(0.08));
    game.world.insert_one(ball, pivot(bodies[links - 1], ball).at(end)).unwrap();
    bodies.push(ball);
    bodies
}

/// The most that the gaps of the joints on `bodies` add up to, in so many ticks.
fn most_stretch(game: &mut Game, bodies: &[Entity], ticks: u32) -> f32 {
    let stretch = |_| {
        game.ticks(1);
        bodies.iter().map(|&body| gap(game, body)).sum()
    };
    (0..ticks).map(stretch).fold(0.0, f32::max)
}

#[test]
fn a_swinging_chain_holds_a_thousand_times_a_link() {
    for (load, degrees) in [(100.0, 30.0), (1000.0, 30.0), (1000.0, 90.0)] {
        let mut game = Game::new("time.tick_rate = 50");
        let bodies = loaded_chain(&mut game, 20, load, degrees);
        let stretch = most_stretch(&mut game, &bodies, 300) / 2.1;
        assert!(stretch < 0.02, "{load} kg from {degrees}° stretches it by {stretch}");
    }
}

/// Its links pass through each other, as their collisions would take energy.
/// Its energy never rises, and is within 5% of the start at least once in any `span` ticks.
fn assert_chain_keeps_energy(links: usize, load: f32, degrees: f32, span: usize) {
    let mut game = Game::new("");
    let bodies = loaded_chain(&mut game, links, load, degrees);
    for (nth, &body) in bodies.iter().enumerate() {
        let shape = game.get::<Collider>(body).with_ignored(bodies[..nth].iter().copied());
        let (mass, radius) = if nth < links { (1.0, 0.03) } else { (load, 0.05) };
        *game.edit::<Collider>(body) = shape.with_inertia(about_all(mass * radius * radius));
    }
    let energy = |game: &Game| -> f32 {
        let of = |(nth, &body): (usize, &Entity)| {
            let (mass, depth, radius) =
                if nth < links { (1.0, 0.5, 0.03) } else { (load, 1.0, 0.05) };
            let height = game.position(body).y + 0.1 * (nth as f32 + depth);
            let squared =
                game.velocity(body).length_squared() + (radius * z_of(game.spin(body))).powi(2);
            mass * (0.5 * squared + GRAVITY * height)
        };
        bodies.iter().enumerate().map(of).sum()
    };
    game.frame(0.0);
    let start = energy(&game);
    let share = |_| {
        game.ticks(1);
        energy(&game) / start
    };
    let shares: Vec<_> = (0..600).map(share).collect();
    for (tick, run) in shares.windows(span).enumerate() {
        let most = run.iter().copied().fold(f32::NAN, f32::max);
        assert!((0.95..1.005).contains(&most), "{load} kg has {run:?} at tick {tick}");
    }
}

#[test]
fn a_loaded_chain_keeps_its_energy() {
    assert_chain_keeps_energy(20, 1000.0, 60.0, 1);
    assert_chain_keeps_energy(8, 10.0, 40.0, 1);
}

#[test]
fn a_chain_that_whips_keeps_its_energy() {
    for (links, load, degrees) in [(20, 100.0, 90.0), (20, 100.0, 135.0), (5, 1.0, 120.0)] {
        // What a hard jerk takes is given back in the next tick.
        assert_chain_keeps_energy(links, load, degrees, 2);
    }
}

#[test]
fn a_chain_that_sags_under_its_load_is_not_set_swinging() {
    for load in [10.0, 1000.0] {
        let mut game = Game::new("world.sleep = false");
        let last = loaded_chain(&mut game, 8, load, 0.5)[8];
        for _ in 0..200 {
            game.ticks(1);
            assert!(
                game.position(last).x.abs() < 0.9 * 1_f32.to_radians(),
                "{}",
                game.position(last)
            );
        }
    }
}

#[test]
fn a_wheel_on_a_light_hub_holds_its_place() {
    let mut game = Game::new("");
    let top = post(&mut game, at(0.0, 0.0));
    let hub = weight(&mut game, at(0.3, 0.0), 2.0, cube(0.15));
    let wheel = weight(&mut game, at(0.6, 0.0), 200.0, ball(0.2));
    game.spawn((Joint::hinge(top, hub).at(Vector::ZERO).with_limits(0.0, 0.0),));
    game.spawn((Joint::hinge(hub, wheel).with_motor(Motor::new(30.0, 400.0)),));
    for _ in 0..300 {
        game.ticks(1);
        assert!(angle(&game, hub).abs().to_degrees() < 2.0 && game.position(wheel).y.abs() < 0.02);
    }
    assert_near(z_of(game.spin(wheel)), 30.0, 0.01);
}

#[test]
fn a_chain_holds_a_load_that_touches_a_crowd() {
    let mut game = Game::new("world.sleep = false");
    let bodies = loaded_chain(&mut game, 20, 1000.0, 0.0);
    // Too many joints for their island to be refined, and all part of the load's.
    let last = bodies[20];
    for nth in 0..4200 {
        let place = at(0.01 * (nth % 70 - 35) as f32, -2.2 - 0.01 * (nth / 70) as f32);
        let bead = weight(&mut game, place, 0.01, ball(0.002));
        game.spawn((pivot(last, bead),));
    }
    game.world.insert_one(last, moving(2.0, 0.0)).unwrap();
    let stretch = most_stretch(&mut game, &bodies, 10) / 2.1;
    assert!(stretch < 0.02 && game.stats().refined_bodies == 0, "{stretch}");
}

#[test]
fn light_arms_lift_a_heavy_load_just_within_their_torque() {
    for (share, lifts) in [(1.1, true), (0.9, false)] {
        let mut game = Game::new("");
        let mut last = post(&mut game, at(0.0, 0.0));
        for nth in 0..3 {
            let x = nth as f32;
            let arm = weight(&mut game, at(x + 0.5, 0.0), 1.0, slab(1.0, 0.1, 0.1));
            let motor = match nth {
                0 => Motor::new(0.1, share * 3.0 * 1000.0 * GRAVITY),
                _ => Motor::friction(1e5),
            };
            game.spawn((Joint::hinge(last, arm).at(xy(x, 0.0)).with_motor(motor),));
            last = arm;
        }
        let load = weight(&mut game, at(3.0, 0.0), 1000.0, cube(0.2));
        game.spawn((Joint::fixed(last, load),));
        game.ticks(60);
        // It speeds up at a tenth of g over its reach, and the motor stops that at 0.1 rad/s.
        let expected = if lifts { 0.1 - 0.15 / GRAVITY } else { -0.05 * GRAVITY / 3.0 };
        assert_near(angle(&game, load), expected, 0.005);
        assert_near(game.position(load).length(), 3.0, 0.003);
    }
}

#[test]
fn a_rope_of_two_hundred_links_keeps_its_length() {
    let mut game = Game::new("time.tick_rate = 50");
    let bodies = loaded_chain(&mut game, 200, 1.0, 90.0);
    let stretch = most_stretch(&mut game, &bodies, 200) / 20.1;
    assert!(stretch < 0.02, "{stretch}");
}

#[test]
fn a_chain_of_rods_holds_a_thousand_times_a_knot() {
    let mut game = Game::new("");
    let mut last = post(&mut game, at(0.0, 0.0));
    for nth in 1..=10 {
        let knot = weight(
            &mut game,
            at(0.2 * nth as f32, 0.0),
            if nth == 10 { 1000.0 } else { 1.0 },
            ball(0.05),
        );
        game.spawn((Joint::rod(last, knot),));
        last = knot;
    }
    for _ in 0..200 {
        game.ticks(1);
        assert!(game.position(last).length() < 2.04, "{}", game.position(last));
    }
}

/// Twenty planks of 1 kg that dip to the origin. Gives the entities with the joints.
fn bridge(game: &mut Game) -> Vec<Entity> {
    let pin = |nth: i32| xy(0.5 * nth as f32, 0.01 * (nth * nth) as f32);
    let (mut last, mut planks) = (post(game, at(0.0, 9.0)), Vec::new());
    let banks = last;
    for nth in -10..10 {
        let along = pin(nth + 1) - pin(nth);
        let place = Transform::from_position(pin(nth) + along * 0.5)
            .with_rotation(turn(along.y.atan2(along.x)));
        let plank = weight(game, place, 1.0, slab(along.length(), 0.2, 1.0));
        game.world.insert_one(plank, Joint::hinge(last, plank).at(pin(nth))).unwrap();
        planks.push(plank);
        last = plank;
    }
    planks.push(game.spawn((Joint::hinge(last, banks).at(pin(10)),)));
    planks
}

#[test]
fn a_bridge_bears_a_thousand_times_a_plank() {
    let mut game = Game::new("");
    let planks = bridge(&mut game);
    let load = weight(&mut game, at(0.0, 0.42), 1000.0, cube(0.6));
    let stretch = most_stretch(&mut game, &planks, 180) / 10.0;
    assert!(stretch < 0.02 && game.position(load).y > -1.0, "{stretch}, {}", game.position(load));
}

#[test]
fn a_light_bridge_throws_a_heavy_load_no_higher_than_it_fell_from() {
    let mut game = Game::new("");
    bridge(&mut game);
    let load = weight(&mut game, at(0.0, 1.0), 1000.0, cube(0.6));
    for tick in 0..120 {
        game.ticks(1);
        assert!((-1.0..1.0).contains(&game.position(load).y), "{} at {tick}", game.position(load));
    }
}

#[test]
fn a_limit_holds_a_heavy_arm_to_a_hundredth_of_a_radian() {
    let mut game = Game::new("");
    let wall = post(&mut game, at(0.0, 0.0));
    let arm = weight(&mut game, at(0.5, 0.0), 1.0, slab(1.0, 0.1, 0.1));
    let load = weight(&mut game, at(1.0, 0.0), 1000.0, cube(0.3));
    game.spawn((Joint::hinge(wall, arm).at(Vector::ZERO).with_limits(-0.2, 0.2),));
    game.spawn((Joint::fixed(arm, load),));
    game.ticks(180);
    assert_near(angle(&game, arm), -0.2, 0.01);
    assert_near(angle(&game, load), -0.2, 0.02);
}

#[test]
fn a_chain_that_was_pulled_apart_comes_back() {
    let mut game = Game::new("");
    let bodies = loaded_chain(&mut game, 10, 100.0, 0.0);
    game.ticks(1);
    game.edit::<RigidBody>(bodies[10]).set_kind(BodyKind::Kinematic);
    game.world.insert_one(bodies[10], moving(0.0, -2.0)).unwrap();
    for _ in 0..90 {
        game.ticks(1);
        let fastest = bodies.iter().map(|&body| game.velocity(body).length()).fold(0.0, f32::max);
        assert!(fastest < 30.0, "{fastest}");
    }
    game.edit::<RigidBody>(bodies[10]).set_kind(BodyKind::Dynamic);
    game.ticks(180);
    assert!(most_stretch(&mut game, &bodies, 10) < 0.02);
}

#[test]
fn an_impossible_pull_puts_in_no_unbounded_energy() {
    for is_hinged in [false, true] {
        let mut game = Game::new("time.tick_rate = 50");
        let locks = if is_hinged { Locks::NONE } else { Locks::TRANSLATION };
        let wheel = game.spawn((at(0.0, 0.0), RigidBody::dynamic().with_locks(locks), ball(0.4)));
        let tow = game.spawn((at(2.0, 0.1), RigidBody::kinematic(), moving(1.0, 0.0)));
        game.spawn((Joint::rod(wheel, tow).between(xy(0.0, 0.3), xy(2.0, 0.1)),));
        if is_hinged {
            let axle = post(&mut game, at(0.0, 0.0));
            game.spawn((Joint::hinge(axle, wheel),));
        }
        for _ in 0..600 {
            game.ticks(1);
            assert!(z_of(game.spin(wheel)).abs() < 100.0, "{:?}", game.spin(wheel));
        }
    }
}

#[test]
fn a_light_hub_bears_all_that_hangs_from_it() {
    let mut game = Game::new("");
    let (top, count) = (post(&mut game, at(0.0, 0.0)), 400);
    let hub = weight(&mut game, at(0.0, -1.0), 1.0, ball(0.5));
    let rod = game.spawn((Joint::rod(top, hub),));
    for nth in 0..count {
        let bead = weight(&mut game, at(0.0, -2.0 - 0.1 * nth as f32), 0.1, ball(0.02));
        game.spawn((Joint::rod(hub, bead),));
    }
    game.ticks(20);
    let weight = (1.0 + 0.1 * count as f32) * GRAVITY;
    assert_near(game.get::<Joint>(rod).force().y, weight, 0.01 * weight);
    assert_near(game.position(hub).y, -1.0, 1e-3);
}

#[test]
fn an_ignore_list_holds_in_any_order() {
    let mut game = Game::new(WEIGHTLESS);
    let beads: Vec<_> = (0..50).map(|nth| game.dynamic(at(nth as f32, 0.4), ball(0.2))).collect();
    let ignored = (0..50).map(|nth| nth * 7 % 50).filter(|nth| nth % 2 == 0).map(|nth| beads[nth]);
    game.spawn((at(25.0, 0.0), slab(60.0, 0.6, 1.0).with_ignored(ignored)));
    game.ticks(30);
    for (nth, &bead) in beads.iter().enumerate() {
        assert_eq!(game.position(bead).y == 0.4, nth % 2 == 0);
    }
}
