use super::*;

fn platform(game: &mut Game) -> Entity {
    game.spawn((at(0.0, -0.5), RigidBody::kinematic(), slab(20.0, 1.0, 20.0)))
}

#[test]
fn a_kinematic_body_keeps_its_velocity_whatever_is_in_the_way() {
    let mut game = Game::new("world.air_friction = 5");
    game.spawn((at(2.0, 0.0), cube(1.0)));
    game.spawn((at(3.0, 0.0), Surface::plane(-Vector::X)));
    let velocity = Velocity { linear: xy(4.0, 0.0), angular: about_z(1.0) };
    let body = game.spawn((at(0.0, 0.0), velocity, RigidBody::kinematic(), cube(1.0)));
    game.ticks(1);
    game.push(body, |body| {
        body.apply_impulse(xy(0.0, 9.0));
        body.apply_force(xy(0.0, 9.0));
    });
    game.ticks(59);
    assert_eq!(game.get::<Velocity>(body), velocity);
    assert_near(game.position(body).distance(xy(4.0, 0.0)), 0.0, 1e-4);
    let pointing = game.get::<Transform>(body).rotation * Vector::X;
    assert_near(pointing.y.atan2(pointing.x), 1.0, 1e-4);
}

#[test]
fn a_kinematic_body_reaches_its_target_in_one_tick_and_then_stops() {
    for toml in ["", "time.substeps = 3\ntime.time_scale = 2"] {
        let mut game = Game::new(toml);
        let body = platform(&mut game);
        game.ticks(1);
        let target = at(0.3, -0.5).with_rotation(turn(0.1));
        *game.edit::<Transform>(body) = target;
        game.frame(0.0);
        assert_eq!(game.get::<Transform>(body), target, "it outlives a frame with no tick");
        game.ticks(1);
        let seconds = TICK as f32 * if toml.is_empty() { 1.0 } else { 2.0 };
        assert_near(game.velocity(body).x, 0.3 / seconds, 1e-3);
        assert_near(z_of(game.spin(body)), 0.1 / seconds, 1e-3);
        game.ticks(5);
        assert_eq!((game.position(body), game.get(body)), (target.position, Velocity::ZERO));
    }
}

#[test]
fn the_speed_of_a_target_lasts_one_tick_whatever_else_is_done_to_the_body() {
    let ways: [fn(&mut Game, Entity); 3] = [
        |game, body| game.edit::<Collider>(body).set_friction(0.9),
        |game, body| game.push(body, |body| body.wake()),
        |game, body| {
            let run = |mut teleports: Teleports| teleports.teleport(body, at(0.0, 9.0));
            game.schedule.run(&mut game.world, run).unwrap();
        },
    ];
    for (nth, way) in ways.into_iter().enumerate() {
        let mut game = Game::new("");
        let body = platform(&mut game);
        game.ticks(1);
        game.edit::<Transform>(body).position.x = 1.0;
        game.ticks(1);
        way(&mut game, body);
        game.ticks(2);
        assert_eq!(game.velocity(body), Vector::ZERO, "way {nth}");
    }
}

#[test]
fn a_velocity_written_after_a_target_lasts() {
    let ways: [fn(&mut Game, Entity); 2] = [
        |game, body| game.edit::<Velocity>(body).linear = Vector::Y,
        |game, body| game.push(body, |body| body.set_velocity(Vector::Y)),
    ];
    for way in ways {
        let mut game = Game::new("");
        let body = platform(&mut game);
        game.ticks(1);
        game.edit::<Transform>(body).position.x = 1.0;
        game.ticks(1);
        way(&mut game, body);
        game.edit::<Collider>(body).set_friction(0.9);
        game.ticks(3);
        assert_eq!(game.velocity(body), Vector::Y);
    }
}

#[test]
fn a_platform_carries_what_stands_on_it() {
    for by_target in [false, true] {
        for shape in [cube(1.0), Collider::compound([cube(1.0), ball(0.4)]).unwrap()] {
            let mut game = Game::new("");
            let (platform, rider) = (platform(&mut game), game.dynamic(at(0.0, 0.5), shape));
            game.ticks(60);
            assert!(game.is_asleep(rider));
            // Never more than 2 m/s² along x, which friction can give.
            let path = |tick: u32| xy(2.0, 1.0) * (1.0 - (tick as f32 / 60.0).cos());
            for tick in 1..=240 {
                match by_target {
                    true => game.edit::<Transform>(platform).position = path(tick) - xy(0.0, 0.5),
                    false => {
                        game.edit::<Velocity>(platform).linear =
                            (path(tick) - path(tick - 1)) * 60.0;
                    }
                }
                game.ticks(1);
                assert_near(game.position(rider).distance(path(tick) + xy(0.0, 0.5)), 0.0, 0.02);
            }
        }
    }
}

#[test]
fn a_kinematic_body_pushes_any_mass_at_any_speed() {
    for (shape, speed) in [(ball(0.5), 2.0), (cube(1.0), 2.0), (ball(0.5), 90.0), (cube(1.0), 90.0)]
    {
        let mut game = Game::new("world.gravity = [0, 0]");
        let ram = game.spawn((at(0.0, 0.0), moving(speed, 0.0), RigidBody::kinematic(), cube(1.0)));
        let body = game.spawn((at(2.2, 0.0), RigidBody::dynamic().with_mass(1e4), shape));
        game.ticks(60);
        assert_near(game.velocity(body).x, speed, 0.01 * speed);
        assert!(game.position(body).x > game.position(ram).x + 0.98);
    }
}

#[test]
fn a_teleported_kinematic_body_sweeps_nothing_along() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let ram = game.spawn((at(-5.0, 0.0), RigidBody::kinematic(), cube(1.0)));
    let bystander = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    let run = |mut teleports: Teleports| teleports.teleport(ram, at(5.0, 0.0));
    game.schedule.run(&mut game.world, run).unwrap();
    game.ticks(2);
    assert_eq!((game.position(ram), game.velocity(ram)), (xy(5.0, 0.0), Vector::ZERO));
    assert_eq!(game.position(bystander), Vector::ZERO);
}

#[test]
fn a_static_body_ignores_velocities_and_impulses() {
    let mut game = Game::new("");
    let body =
        game.spawn((at(0.0, 0.0), moving(1.0, 0.0), RigidBody::new(BodyKind::Static), cube(1.0)));
    game.ticks(1);
    game.push(body, |body| body.apply_impulse(Vector::X));
    game.push(body, |body| body.set_velocity(Vector::X));
    game.ticks(10);
    assert_eq!(game.position(body), Vector::ZERO);
}

#[test]
fn a_body_changes_its_kind_where_it_is() {
    let mut game = Game::new("");
    let body = game.spawn((at(0.0, 0.0), moving(2.0, 0.0), RigidBody::kinematic(), cube(1.0)));
    game.ticks(30);
    game.edit::<RigidBody>(body).set_kind(BodyKind::Dynamic);
    game.ticks(60);
    assert_near(game.velocity(body).distance(xy(2.0, -GRAVITY)), 0.0, 1e-3);
    game.edit::<RigidBody>(body).set_kind(BodyKind::Static);
    game.ticks(10);
    assert_eq!(game.velocity(body), Vector::ZERO);
    assert_near(game.position(body).x, 3.0, 1e-3);
}

#[test]
fn a_disabled_body_stays_put_untouched_and_then_goes_on() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let body = game.launch(at(0.0, 0.0), moving(0.0, 1.0), cube(1.0));
    game.edit::<RigidBody>(body).set_enabled(false);
    let passer = game.launch(at(-3.0, 0.0), moving(6.0, 0.0), ball(0.5));
    game.ticks(60);
    assert_eq!((game.position(body), game.velocity(passer)), (Vector::ZERO, xy(6.0, 0.0)));
    game.edit::<RigidBody>(body).set_enabled(true);
    game.ticks(60);
    assert_near(game.position(body).y, 1.0, 1e-4);
}

#[test]
fn a_body_with_a_disabled_collider_keeps_its_mass_and_touches_nothing() {
    let mut game = Game::new("");
    game.spawn(floor());
    let ghost = game.dynamic(at(0.0, 1.0), cube(2.0).with_enabled(false));
    game.ticks(60);
    assert_near(game.velocity(ghost).y, -GRAVITY, 1e-3);
    assert_eq!(game.bodies(|bodies| bodies.get(ghost).unwrap().mass()), 2_f32.powi(AXES as i32));
    *game.edit::<Transform>(ghost) = at(0.0, 2.0);
    game.edit::<Collider>(ghost).set_enabled(true);
    game.ticks(60);
    assert_near(game.position(ghost).y, 1.0, 0.01);
}
