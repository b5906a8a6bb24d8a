use super::*;

/// Runs for ten seconds, in which `energy` must fall by under 5% and not rise.
#[track_caller]
fn assert_keeps_energy(game: &mut Game, energy: impl Fn(&Game) -> f32) {
    let (start, mut most) = (energy(game), 0.0_f32);
    for _ in 0..600 {
        game.ticks(1);
        most = most.max(energy(game) / start);
    }
    let end = energy(game) / start;
    assert!(most < 1.005 && end > 0.95, "it rises to {most}, and ends at {end}");
}

/// Of a cube of 1 kg, with its height counted from `floor`.
fn cube_energy(game: &Game, body: Entity, side: f32, floor: f32) -> f32 {
    let turning = side * side / 6.0 * z_of(game.spin(body)).powi(2);
    0.5 * (game.velocity(body).length_squared() + turning)
        + GRAVITY * (game.position(body).y - floor)
}

#[test]
fn a_pendulum_that_is_let_go_level_keeps_its_energy() {
    for joint in [BEARERS[1], BEARERS[2], BEARERS[4], BEARERS[5]] {
        let mut game = Game::new("");
        let (top, bob) =
            (post(&mut game, at(0.0, 0.0)), weight(&mut game, at(1.0, 0.0), 1.0, cube(0.2)));
        game.spawn((joint(top, bob),));
        game.frame(0.0);
        assert_keeps_energy(&mut game, |game| cube_energy(game, bob, 0.2, -1.0));
    }
}

#[test]
fn a_whirled_ball_keeps_its_speed() {
    for (joint, rate) in
        [BEARERS[1], BEARERS[2], BEARERS[4]].into_iter().flat_map(|it| [(it, 8.0), (it, 40.0)])
    {
        let mut game = Game::new(WEIGHTLESS);
        let [_, body] = hung(&mut game, joint);
        game.world
            .insert_one(body, Velocity { linear: xy(rate, 0.0), angular: about_z(rate) })
            .unwrap();
        assert_keeps_energy(&mut game, |game| game.velocity(body).length_squared());
    }
}

#[test]
fn a_double_pendulum_keeps_its_energy() {
    let mut game = Game::new("");
    let top = post(&mut game, at(0.0, 0.0));
    let [a, b] = [1.0, 2.0].map(|x| weight(&mut game, at(x, 0.0), 1.0, cube(0.3)));
    game.spawn((Joint::hinge(top, a).at(Vector::ZERO),));
    game.spawn((Joint::hinge(a, b).at(xy(1.0, 0.0)),));
    game.frame(0.0);
    assert_keeps_energy(&mut game, |game| {
        cube_energy(game, a, 0.3, -1.0) + cube_energy(game, b, 0.3, -2.0)
    });
}

#[test]
fn a_four_bar_linkage_keeps_its_energy() {
    let mut game = Game::new("");
    let top = post(&mut game, at(0.0, 0.0));
    let (way, mut bodies) = (xy(0.8, -0.6), Vec::new());
    let bar = weight(&mut game, Transform::from_position(way + xy(1.0, 0.0)), 1.0, cube(0.3));
    for pin in [xy(0.0, 0.0), xy(2.0, 0.0)] {
        let crank = weight(&mut game, Transform::from_position(pin + way * 0.5), 1.0, cube(0.3));
        game.spawn((Joint::hinge(top, crank).at(pin),));
        game.spawn((Joint::hinge(crank, bar).at(pin + way),));
        bodies.push((crank, -0.5));
    }
    bodies.push((bar, -1.0));
    game.frame(0.0);
    assert_keeps_energy(&mut game, |game| {
        bodies.iter().map(|&(body, floor)| cube_energy(game, body, 0.3, floor)).sum()
    });
}

#[test]
fn an_undamped_spring_swings_on() {
    let mut game = Game::new(WEIGHTLESS);
    let spring = Spring::tuned(2.0, 0.0);
    let [_, body] = hung(&mut game, |a, b| BEARERS[3](a, b).with_spring(spring).with_rest(0.5));
    game.ticks(540);
    let reach = |_| {
        game.ticks(1);
        game.position(body).x
    };
    assert_near((0..60).map(reach).fold(0.0, f32::max), 1.0, 0.01);
}

#[test]
fn a_free_chain_that_lashes_keeps_its_energy_and_its_momenta() {
    let mut game = Game::new(WEIGHTLESS);
    let shape = cube(0.1).with_sensor(true);
    let links = [0.0, 1.0, 2.0, 3.0, 4.0].map(|nth| {
        let link = weight(&mut game, at(0.2 * nth, 0.0), 1.0, shape.clone());
        game.world.insert_one(link, moving(3.0, if nth == 4.0 { 6.0 } else { 0.0 })).unwrap();
        link
    });
    for (nth, pair) in (0_u8..).zip(links.windows(2)) {
        game.spawn((pivot(pair[0], pair[1]).at(xy(0.2 * f32::from(nth) + 0.1, 0.0)),));
    }
    // The first jerk is an inelastic one.
    game.ticks(5);
    let mean = xy(3.0, 1.2);
    let totals = |game: &Game| {
        let centre = links.iter().map(|&link| game.position(link)).sum::<Vector>() / 5.0;
        links.iter().fold((0.0, Vector::ZERO, 0.0), |(energy, linear, angular), &link| {
            let (arm, velocity) = (game.position(link) - centre, game.velocity(link) - mean);
            let spin = z_of(game.spin(link));
            (
                energy + 0.5 * (velocity.length_squared() + spin * spin / 600.0),
                linear + velocity,
                angular + arm.x * velocity.y - arm.y * velocity.x + spin / 600.0,
            )
        })
    };
    let (_, _, angular) = totals(&game);
    assert_keeps_energy(&mut game, |game| totals(game).0);
    assert_near(totals(&game).1.length(), 0.0, 0.01);
    assert_near(totals(&game).2, angular, 0.02 * angular);
}

#[test]
fn a_pendulum_does_not_get_back_what_it_has_lost_to_a_wall() {
    let mut game = Game::new("");
    let (top, bob) =
        (post(&mut game, at(0.0, 0.0)), weight(&mut game, at(1.0, 0.0), 1.0, ball(0.1)));
    game.spawn((BEARERS[2](top, bob),));
    game.spawn((at(-0.6, -1.0), cube(1.0).with_restitution(0.5)));
    game.ticks(40);
    let highest = |_| {
        game.ticks(1);
        game.position(bob).y
    };
    assert_near((0..40).map(highest).fold(-1.0, f32::max), -0.75, 0.02);
}

#[test]
fn a_curtain_of_ropes_left_hanging_gains_no_energy() {
    // Taller than it is wide, so that the solver's blocks cut across each rope every few links.
    let mut game = Game::new("world.sleep = false");
    let mut links = Vec::new();
    for rope in 0..64_u8 {
        let top = match AXES {
            2 => xy(0.4 * f32::from(rope), 0.0),
            _ => xyz(f32::from(rope % 8), 0.0, f32::from(rope / 8)) * 4.0,
        };
        let mut last = post(&mut game, Transform::from_position(top));
        for depth in (0..60_u8).map(f32::from) {
            let place = top + xy(0.0, -depth - 0.5);
            let link = game.dynamic(Transform::from_position(place), Collider::capsule(0.1, 0.9));
            game.world.insert_one(link, pivot(last, link).at(top + xy(0.0, -depth))).unwrap();
            links.push((link, place.y));
            last = link;
        }
    }
    for _ in 0..8 {
        game.ticks(25);
        let gained = |&(link, start): &(Entity, f32)| {
            0.5 * game.velocity(link).length_squared() + GRAVITY * (game.position(link).y - start)
        };
        let mean = links.iter().map(gained).sum::<f32>() / links.len() as f32;
        assert!(mean <= 0.0, "it has gained {mean} J/kg");
    }
}
