use super::*;

/// Each figure at a creep, a walk and a run, with the ticks that it needs for `distance`.
fn gaits(distance: f32) -> impl Iterator<Item = (Collider, f32, u32)> {
    let gait =
        move |figure: &Collider, speed| (figure.clone(), speed, (60.0 * distance / speed) as u32);
    figures().into_iter().flat_map(move |figure| [0.5, 3.0, 12.0].map(|speed| gait(&figure, speed)))
}

#[test]
fn a_step_just_under_the_limit_is_climbed_and_one_just_over_is_not() {
    for limit in [0.05, 0.3, 0.6] {
        for (height, climbs) in [(limit - 0.01, true), (limit + 0.01, false)] {
            let outline = [[0.6, 0.0], [0.6, height], [9.0, height]];
            for step in [block([0.6, 9.0], [0.0, height]), (at(0.0, 0.0), sheet(&outline))] {
                for (figure, speed, ticks) in gaits(1.4) {
                    let mut game = Game::new("");
                    game.spawn(floor());
                    game.spawn(step.clone());
                    let player =
                        game.figure(0.0, 0.0, figure, walking(speed).with_step_height(limit));
                    game.grounded_ticks(player, ticks);
                    let feet = game.feet(player);
                    assert_eq!(feet.x > 0.6, climbs, "{height} at {speed} m/s: {feet}");
                    assert_near(feet.y, if climbs { height } else { 0.0 }, 0.002);
                }
            }
        }
    }
}

#[test]
fn a_slope_just_under_the_limit_is_climbed_and_one_just_over_is_not() {
    for limit in [20.0_f32, 45.0, 60.0] {
        for (degrees, climbs) in [(limit - 1.0, true), (limit + 1.0, false)] {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            let outline = [[0.5, 0.0], [0.5 + 9.0 * cosine, 9.0 * sine]];
            for slope in [ramp(0.5, 0.0, degrees, 9.0), (at(0.0, 0.0), sheet(&outline))] {
                for (figure, speed, ticks) in gaits(2.0) {
                    let mut game = Game::new("");
                    game.spawn(floor());
                    game.spawn(slope.clone());
                    let character = Character::new().with_slope_limit(limit.to_radians());
                    let player = game.figure(0.0, 0.0, figure, character);
                    game.ticks(1);
                    game.edit::<Character>(player).set_desired_velocity(xy(speed, 0.0));
                    game.grounded_ticks(player, ticks);
                    let (feet, expected) = (game.feet(player), if climbs { speed } else { 0.0 });
                    assert_eq!(feet.y > 0.01, climbs, "{degrees}° at {speed} m/s: {feet}");
                    assert_at(game.velocity(player), xy(cosine, sine) * expected, 0.02 * speed);
                }
            }
        }
    }
}

#[test]
fn a_character_stands_on_a_gentle_slope_and_slides_down_a_steep_one_as_on_ice() {
    for figure in figures() {
        for (degrees, slides) in [(44.0_f32, false), (46.0, true)] {
            let mut game = Game::new("");
            game.spawn((
                at(0.0, 0.0).with_rotation(turn(degrees.to_radians())),
                Surface::plane(Vector::Y),
            ));
            let player = game.figure(0.0, 0.4, figure.clone(), Character::new());
            game.ticks(30);
            let before = game.velocity(player).length();
            game.ticks(60);
            assert_eq!(game.ground(player).is_none(), slides);
            if slides {
                let gained = game.velocity(player).length() - before;
                assert_near(gained, GRAVITY * degrees.to_radians().sin(), 0.1);
            } else {
                assert_eq!((before, game.velocity(player)), (0.0, Vector::ZERO));
            }
        }
    }
}

#[test]
fn stairs_are_walked_up_and_down_without_leaving_the_ground() {
    for (figure, speed, ticks) in gaits(6.0).filter(|gait| gait.1 > 1.0) {
        let mut game = Game::new("");
        game.spawn(floor());
        for step in 0..8 {
            game.spawn(block([1.0 + 0.3 * step as f32, 20.0], [0.0, 0.18 * (step + 1) as f32]));
        }
        let player = game.figure(0.0, 0.0, figure, walking(speed));
        game.grounded_ticks(player, ticks);
        assert_near(game.feet(player).y, 8.0 * 0.18, 0.002);
        // No slower than along the slope of the flight, which is 2.8 long where it covers 2.4.
        assert_near(game.feet(player).x, 5.8, 0.3);
        game.edit::<Character>(player).set_desired_velocity(xy(-speed, 0.0));
        game.grounded_ticks(player, ticks);
        assert_near(game.feet(player).y, 0.0, 0.002);
    }
}

#[test]
fn a_step_is_not_climbed_where_there_is_no_room_above_it() {
    for (figure, speed, ticks) in gaits(1.5) {
        for (room, climbs) in [(HEIGHT + 0.06, true), (HEIGHT - 0.1, false)] {
            let mut game = Game::new("");
            game.spawn(floor());
            game.spawn(block([0.6, 9.0], [0.0, 0.2]));
            game.spawn(block([-9.0, 9.0], [0.2 + room, 4.0]));
            let player = game.figure(0.0, 0.0, figure.clone(), walking(speed));
            game.grounded_ticks(player, ticks);
            assert_eq!(game.feet(player).x > 0.6, climbs, "{room} at {speed} m/s");
        }
    }
}

#[test]
fn a_drop_within_the_snap_distance_is_walked_down_and_a_deeper_one_is_fallen() {
    for (figure, speed, ticks) in gaits(1.5) {
        for (drop, snaps) in [(0.28, true), (0.7, false)] {
            let mut game = Game::new("");
            game.spawn(floor());
            game.spawn(block([-2.0, 0.2], [0.0, drop]));
            let player = game.figure(0.0, drop, figure.clone(), walking(speed));
            let in_the_air = (0..ticks + 30).filter(|_| {
                game.ticks(1);
                game.ground(player).is_none()
            });
            assert_eq!(in_the_air.count() == 0, snaps, "{drop} at {speed} m/s");
            assert_near(game.feet(player).y, 0.0, 0.002);
        }
    }
}

#[test]
fn a_run_over_hills_keeps_to_the_ground_and_to_its_speed() {
    let heights: Vec<_> = (0..41).map(|x| 1.0 - (x as f32 * 0.7).cos()).collect();
    let length = |pair: &[f32]| (pair[1] - pair[0]).hypot(1.0);
    // From the bottom of the second valley to the bottom of the fifth.
    let distance: f32 = heights[9..=36].windows(2).map(length).sum();
    for (figure, speed, ticks) in gaits(distance).filter(|gait| gait.1 > 1.0) {
        let mut game = Game::new("");
        game.spawn((at(20.0, 0.0), terrain(&heights)));
        let player = game.figure(9.0, 0.2, figure, Character::new());
        game.ticks(20);
        game.edit::<Character>(player).set_desired_velocity(xy(speed, 0.0));
        game.grounded_ticks(player, ticks);
        assert_near(game.feet(player).x, 36.0, 0.03 * distance);
    }
}

#[test]
fn a_character_wedged_between_steep_slopes_is_on_the_ground_and_can_jump_out() {
    for figure in figures() {
        let mut game = Game::new("");
        game.spawn((at(0.0, 0.0), sheet(&[[-2.0, 4.0], [0.0, 0.0], [2.0, 4.0]])));
        let player = game.figure(0.5, 2.0, figure, Character::new());
        game.ticks(90);
        let rest = game.feet(player);
        game.grounded_ticks(player, 30);
        assert_at(game.feet(player), rest, 1e-3);
        game.edit::<Character>(player).jump(GRAVITY / 2.0);
        game.ticks(30);
        assert_at(game.feet(player), rest + xy(0.0, GRAVITY / 8.0), 0.01);
    }
}

#[test]
fn a_step_is_climbed_at_any_angle_speed_and_tick_rate() {
    let angles = if AXES == 3 { &[90.0_f32, 30.0, 10.0, 2.0][..] } else { &[90.0] };
    for (rate, speed) in [(20, 0.04), (50, 0.1), (50, 2.0), (20, 30.0), (480, 0.5), (480, 6.0)] {
        for (&degrees, figure) in angles.iter().flat_map(|it| figures().map(|figure| (it, figure)))
        {
            for (height, climbs) in [(0.2, true), (0.29, true), (0.32, false)] {
                let (across, along) = degrees.to_radians().sin_cos();
                let ticks = (0.4 * rate as f32 / (speed * across)).ceil() as u32 + 1;
                if ticks > 2500 {
                    continue;
                }
                let mut game = Game::new(&format!("time.tick_rate = {rate}"));
                game.spawn(floor());
                game.spawn((at(10.35, 0.5 * height), slab(20.0, height, 100.0)));
                let player = game.figure(0.0, 0.0, figure.clone(), Character::new());
                game.ticks(1);
                game.edit::<Character>(player)
                    .set_desired_velocity(xyz(across, 0.0, along) * speed);
                game.grounded_ticks(player, ticks);
                let (feet, expected) = (game.feet(player), if climbs { height } else { 0.0 });
                assert!(
                    (feet.y - expected).abs() < 0.003,
                    "{feet}: {height} at {degrees}°, {speed} m/s, {rate} Hz"
                );
            }
        }
    }
}

#[test]
fn several_stairs_are_climbed_in_one_tick() {
    for figure in figures() {
        let mut game = Game::new("time.tick_rate = 20");
        game.spawn(floor());
        for step in 0..12 {
            game.spawn(block([1.0 + 0.3 * step as f32, 20.0], [0.0, 0.18 * (step + 1) as f32]));
        }
        let player = game.figure(0.0, 0.0, figure, Character::new());
        game.ticks(1);
        game.edit::<Character>(player).set_desired_velocity(xy(20.0, 0.0));
        game.grounded_ticks(player, 6);
        // No slower than along the slope of the flight, which is 4.2 long where it covers 3.6.
        assert_near(game.feet(player).x, 5.7, 0.35);
        assert_near(game.feet(player).y, 12.0 * 0.18, 0.002);
    }
}
