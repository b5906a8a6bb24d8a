use super::*;

#[test]
fn softer_bodies_squeeze_further_into_each_other_and_not_into_the_floor() {
    for shape in [ball(0.5), cube(1.0)] {
        let overlaps = [0.0, 0.7, 1.0].map(|softness| {
            let mut game = Game::new("");
            game.spawn(floor());
            let body = RigidBody::dynamic().with_softness(softness).with_locks(Locks::ROTATION);
            let [low, high] =
                [0.5, 1.5].map(|y| game.spawn((at(0.0, y), body.clone(), shape.clone())));
            game.ticks(180);
            assert_near(game.position(low).y, 0.5, 0.005);
            1.0 - (game.position(high).y - game.position(low).y)
        });
        let [hard, soft, softest] = overlaps;
        assert!(
            hard < 0.005 && soft > 2.0 * hard && softest > 2.0 * soft && softest < 0.5,
            "{overlaps:?}"
        );
    }
}

#[test]
fn rolling_resistance_brings_a_ball_to_rest() {
    // A torque of 0.1 m g r slows a rolling ball by 0.1 g / (1 + I / m r²).
    let slowing = 0.1 * GRAVITY / if AXES == 3 { 1.4 } else { 1.5 };
    for (on_ball, on_floor) in [(0.0, 0.0), (0.1, 0.0), (0.0, 0.1)] {
        let mut game = Game::new("");
        game.spawn((floor().0, floor().1.with_rolling_resistance(on_floor)));
        let rolling = Velocity { linear: xy(2.0, 0.0), angular: about_z(-4.0) };
        let body = game.launch(at(0.0, 0.5), rolling, ball(0.5).with_rolling_resistance(on_ball));
        game.ticks(300);
        if on_ball + on_floor == 0.0 {
            assert_near(game.velocity(body).x, 2.0, 0.01);
        } else {
            assert_near(game.position(body).x * slowing, 2.0, 0.06);
            assert!(game.is_asleep(body));
        }
    }
}

#[test]
fn a_pair_has_the_geometric_mean_of_its_frictions() {
    let mut game = Game::new("");
    game.spawn((floor().0, floor().1.with_friction(0.8)));
    let body = game.launch(at(0.0, 0.25), moving(6.0, 0.0), slab(2.0, 0.5, 2.0).with_friction(0.2));
    game.ticks(60);
    assert_near(game.velocity(body).x, 6.0 - 0.4 * GRAVITY, 0.05);
}

#[test]
fn a_conveyor_belt_brings_a_box_up_to_its_speed() {
    let belts: [fn(&mut Game) -> Entity; 2] = [
        |game| game.spawn((floor().0, floor().1.with_surface_velocity(xy(2.0, 0.0)))),
        |game| {
            game.spawn((
                at(0.0, 0.0),
                Surface::plane(Vector::Y).with_surface_velocity(xy(2.0, 0.0)),
            ))
        },
    ];
    for belt in belts {
        let mut game = Game::new("");
        let belt = belt(&mut game);
        let (body, start) = (game.dynamic(at(0.0, 0.5), cube(1.0)), game.position(belt));
        game.ticks(12);
        assert_near(game.velocity(body).x, 0.2 * 0.5 * GRAVITY, 0.05);
        game.ticks(120);
        assert_near(game.velocity(body).x, 2.0, 0.01);
        assert_eq!(game.position(belt), start);
    }
}

#[test]
fn a_belt_runs_along_its_own_axis_and_never_lets_its_load_sleep() {
    let mut game = Game::new("");
    let upside_down = floor().0.with_rotation(turn(std::f32::consts::PI));
    game.spawn((upside_down, floor().1.with_surface_velocity(xy(0.02, 0.0))));
    let body = game.dynamic(at(0.0, 0.5), cube(1.0));
    game.ticks(300);
    assert_near(game.position(body).x, -0.1, 0.005);
}

#[test]
fn a_belt_that_starts_wakes_a_ball_and_sets_it_rolling() {
    let mut game = Game::new("");
    let belt = game.spawn(floor());
    let body = game.dynamic(at(0.0, 0.5), ball(0.5));
    game.ticks(60);
    assert!(game.is_asleep(body));
    game.edit::<Collider>(belt).set_surface_velocity(xy(2.0, 0.0));
    game.ticks(60);
    // Seen from the belt, the ball was launched sliding, and keeps 5/7 of that speed (a disc, 2/3).
    let carried = 2.0 * if AXES == 3 { 2.0 / 7.0 } else { 1.0 / 3.0 };
    assert_near(game.velocity(body).x, carried, 0.01);
    assert_near(game.velocity(body).x + 0.5 * z_of(game.spin(body)), 2.0, 0.01);
}

#[test]
fn a_tread_drives_its_own_body_the_other_way() {
    let mut game = Game::new("");
    game.spawn(floor());
    let tank =
        game.dynamic(at(0.0, 0.25), slab(2.0, 0.5, 2.0).with_surface_velocity(xy(-1.5, 0.0)));
    game.ticks(60);
    assert_near(game.velocity(tank).x, 1.5, 0.01);
}

#[test]
fn each_part_of_a_compound_has_its_own_material() {
    let mut game = Game::new("");
    let part = |x| slab(10.0, 2.0, 10.0).with_offset(at(x, -1.0));
    let ground = Collider::compound([part(-5.0), part(5.0).with_restitution(1.0)]).unwrap();
    game.spawn((at(0.0, 0.0), ground));
    let [dead, lively] = [-5.0, 5.0].map(|x| game.dynamic(at(x, 2.5), ball(0.5)));
    game.ticks(77);
    assert_near(game.position(dead).y, 0.5, 0.01);
    assert_near(game.position(lively).y, 2.5, 0.05);
}
