use super::*;

/// The delta and elapsed time that each run of a system saw.
type Seen = Vec<(f32, f64)>;

#[system(group = PhysicsUserGroup)]
fn in_pass(time: Res<PhysicsTime>, mut seen: ResMut<Seen>) {
    seen.push((time.delta(), time.elapsed()));
}

#[system(group = FixedStep)]
fn before_passes(time: Res<PhysicsTime>, mut seen: ResMut<Seen>) {
    seen.push((time.delta(), time.elapsed()));
}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn after_passes(time: Res<PhysicsTime>, mut seen: ResMut<Seen>) {
    seen.push((time.delta(), time.elapsed()));
}

#[test]
fn a_tick_holds_scale_times_substeps_passes_of_one_length() {
    for (scale, substeps) in [(0, 1), (1, 1), (1, 3), (2, 1), (2, 4), (4, 2)] {
        let toml = format!("time.time_scale = {scale}\ntime.substeps = {substeps}");
        let mut game = recording::<Seen>(&toml, (before_passes, in_pass, after_passes));
        game.ticks(1);
        let (seen, length) = (game.schedule.resource::<Seen>(), TICK / substeps as f64);
        let [(before, _), passes @ .., (after, _)] = &seen[..] else { panic!("{seen:?}") };
        assert_eq!((*before, *after, passes.len()), (0.0, 0.0, scale * substeps));
        for (nth, &(delta, elapsed)) in passes.iter().enumerate() {
            assert_eq!(delta, length as f32);
            assert!((elapsed - (nth + 1) as f64 * length).abs() < 1e-15);
        }
        assert_eq!(game.schedule.resource::<PhysicsTime>().delta(), 0.0);
    }
}

#[test]
fn other_scales_and_substeps_are_refused() {
    for toml in ["time.time_scale = 3", "time.substeps = 0", "time.substeps = 5"] {
        assert!(Settings::from_toml(toml).is_err(), "{toml}");
    }
    let mut wrong = settings("");
    wrong.time.substeps = 5;
    let error = Schedule::builder().add(Physics::new(wrong)).build().map(drop).unwrap_err();
    assert!(error.to_string().contains("time.substeps"), "{error}");
}

#[test]
fn a_doubled_scale_gives_the_bits_of_twice_the_ticks() {
    let hashes = [(1, 160), (2, 80), (4, 40)].map(|(scale, ticks)| {
        let mut game = Game::new(&format!("time.time_scale = {scale}"));
        heap_of(&mut game, 70);
        game.ticks(ticks);
        game.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

fn thrust(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_force(Vector::X * body.mass()));
}

#[system]
fn frame_thrust(bodies: BodiesMut) {
    thrust(bodies);
}

#[system(group = FixedStep)]
fn tick_thrust(bodies: BodiesMut) {
    thrust(bodies);
}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn late_thrust(bodies: BodiesMut) {
    thrust(bodies);
}

#[test]
fn resuming_brings_no_burst_of_ticks_or_force() {
    let pauses: [fn(&mut Game, bool); 2] = [
        |game, on| set_scale(game, if on { TimeScale::Paused } else { TimeScale::Normal }),
        |game, on| game.schedule.resource_mut::<Time>().set_speed(f64::from(!on)).unwrap(),
    ];
    for pause in pauses {
        let mut game = Game::with("", (frame_thrust, tick_thrust, late_thrust));
        let body = game.dynamic(at(0.0, 0.0), ball(0.5));
        game.ticks(10);
        let (position, velocity) = (game.position(body), game.velocity(body));
        pause(&mut game, true);
        game.ticks(100);
        assert_eq!((game.position(body), game.velocity(body)), (position, velocity));
        pause(&mut game, false);
        game.ticks(1);
        let expected = xy(3.0, -GRAVITY) * TICK as f32;
        assert_near((game.velocity(body) - velocity).distance(expected), 0.0, 1e-5);
    }
}

#[test]
fn import_and_export_go_on_at_scale_zero() {
    let mut game = Game::new("time.time_scale = 0");
    let body = game.spawn((at(1.0, 2.0), RigidBody::dynamic().with_mass(2.0), ball(0.5)));
    game.ticks(1);
    game.edit::<Transform>(body).position.x = 5.0;
    game.push(body, |body| body.apply_impulse(xy(4.0, 0.0)));
    game.ticks(1);
    assert_eq!(game.bodies(|bodies| bodies.get(body).unwrap().position()), xy(5.0, 2.0));
    assert_eq!((game.velocity(body), drawn(&game, body)), (xy(2.0, 0.0), at(5.0, 2.0)));
    game.world.despawn(body).unwrap();
    game.ticks(1);
    assert_eq!(game.stats().bodies, 0);
}

#[test]
fn new_settings_apply_and_leave_a_scale_that_code_has_set() {
    let mut game = Game::new("");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    set_scale(&mut game, TimeScale::Double);
    game.ticks(30);
    *game.schedule.resource_mut::<Settings>() = settings("world.gravity = [0, -1]");
    game.ticks(30);
    assert_eq!(game.schedule.resource::<PhysicsTime>().scale(), TimeScale::Double);
    assert_near(game.velocity(body).y, -GRAVITY - 1.0, 1e-3);
}

#[test]
fn the_speed_of_time_changes_when_ticks_fall_and_not_what_they_do() {
    let hashes = [(1.0, 60), (0.25, 240), (3.0, 20)].map(|(speed, frames)| {
        let mut game = Game::new("");
        heap_of(&mut game, 70);
        game.schedule.resource_mut::<Time>().set_speed(speed).unwrap();
        game.frames(frames, 60.0);
        assert_eq!(tick(&game), 60);
        game.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn run_ticks_imports_steps_and_exports_whatever_the_clock_says() {
    let (mut framed, mut stepped) = (Game::new(""), Game::new(""));
    let body = [&mut framed, &mut stepped].map(|game| heap_of(game, 70)[60]);
    framed.ticks(45);
    stepped.schedule.resource_mut::<Time>().set_speed(0.0).unwrap();
    stepped.schedule.run_ticks(&mut stepped.world, 45).unwrap();
    assert_eq!((tick(&stepped), stepped.hash()), (45, framed.hash()));
    assert_eq!(stepped.position(body[1]), framed.position(body[0]));
}

#[test]
fn run_ticks_of_none_syncs_and_moves_nothing() {
    let mut game = Game::new("");
    let body = game.dynamic(at(0.0, 3.0), ball(0.5));
    game.schedule.run_ticks(&mut game.world, 0).unwrap();
    assert!(has_body(&mut game, body));
    assert_eq!((tick(&game), game.position(body)), (0, xy(0.0, 3.0)));
}

#[test]
fn a_long_frame_is_clamped_to_the_limit_in_the_settings() {
    let mut game = Game::new("time.tick_rate = 20\ntime.max_frame_delta = 0.5");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.frame(3600.0);
    assert_eq!(tick(&game), 10);
    assert_near(game.velocity(body).y, -0.5 * GRAVITY, 1e-3);
}

#[test]
fn a_scale_and_substeps_from_new_settings_apply_at_the_next_frame() {
    let mut game = recording::<Seen>("", in_pass);
    game.ticks(1);
    *game.schedule.resource_mut::<Settings>() = settings("time.time_scale = 2\ntime.substeps = 3");
    game.ticks(1);
    let deltas: Vec<_> = game.schedule.resource::<Seen>().iter().map(|seen| seen.0).collect();
    assert_eq!(deltas[1..], [(TICK / 3.0) as f32; 6]);
}

#[test]
fn the_clock_follows_the_settings_at_the_start_and_when_they_change() {
    let mut game = Game::new("time.tick_rate = 20\ntime.max_frame_delta = 0.5");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.frame(3600.0);
    assert_eq!(tick(&game), 10);
    *game.schedule.resource_mut::<Settings>() =
        settings("time.tick_rate = 100\ntime.max_frame_delta = 0.25");
    game.frame(3600.0);
    assert_eq!(tick(&game), 10 + 25);
    assert_near(game.velocity(body).y, -0.75 * GRAVITY, 1e-3);
}
