use super::*;

#[system]
fn ten_newtons(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_force(xy(10.0, 0.0)));
}

/// Every kind of place from which a system can push.
fn pushers() -> [SystemDef; 8] {
    [
        ten_newtons().group(Initialization).after(nothing),
        ten_newtons().group(PhysicsImportGroup).after(InternalImportGroup),
        ten_newtons().group(FixedStep),
        ten_newtons().group(PhysicsUserGroup),
        ten_newtons().group(FixedStep).after(PhysicsStepGroup),
        ten_newtons().group(PhysicsExportGroup).before(InternalExportGroup),
        ten_newtons(),
        ten_newtons().group(Presentation),
    ]
}

#[system(group = Initialization)]
fn nothing() {}

fn two_kilograms(toml: &str, system: SystemDef) -> (Game, Entity) {
    let mut game = Game::with(&format!("{WEIGHTLESS}\n{toml}"), (system, nothing));
    let body = game.spawn((at(0.0, 0.0), RigidBody::dynamic().with_mass(2.0), ball(0.5)));
    game.schedule.run_ticks(&mut game.world, 0).unwrap();
    (game, body)
}

#[test]
fn a_force_gives_the_same_momentum_at_any_frame_rate() {
    for rate in [15, 60, 240] {
        for (nth, pusher) in pushers().into_iter().enumerate() {
            let (mut game, body) = two_kilograms("", pusher);
            game.frames(rate, rate.into());
            game.schedule.set_enabled(ten_newtons, false).unwrap();
            game.frames(2, rate.into());
            let speed = game.velocity(body).x;
            assert!((speed - 5.0).abs() <= 0.1, "{speed} from pusher {nth} at {rate}");
        }
    }
}

#[test]
fn a_force_gives_the_same_momentum_at_any_scale_and_substep_count() {
    for (scale, substeps) in [(1, 4), (2, 1), (4, 3)] {
        for (nth, pusher) in pushers().into_iter().enumerate() {
            let toml = format!("time.time_scale = {scale}\ntime.substeps = {substeps}");
            let (mut game, body) = two_kilograms(&toml, pusher);
            game.ticks(2);
            let before = game.velocity(body).x;
            game.ticks(60 / scale);
            let gained = game.velocity(body).x - before;
            assert!((gained - 5.0).abs() < 1e-3, "{gained} from pusher {nth} under {toml}");
        }
    }
}

#[test]
fn a_sync_between_frames_neither_drops_nor_doubles_a_force() {
    for (nth, pusher) in pushers().into_iter().enumerate() {
        let (mut game, body) = two_kilograms("", pusher);
        game.ticks(2);
        let before = game.velocity(body).x;
        for _ in 0..60 {
            game.schedule.run_ticks(&mut game.world, 0).unwrap();
            game.ticks(1);
        }
        let gained = game.velocity(body).x - before;
        assert!((gained - 5.0).abs() < 1e-3, "{gained} from pusher {nth}");
    }
}

#[system]
fn idle() {}

#[test]
fn an_impulse_on_a_frame_with_no_tick_acts_once() {
    for toml in ["", "time.substeps = 4\ntime.time_scale = 2"] {
        let (mut game, body) = two_kilograms(toml, idle());
        game.frames(5, 240.0);
        game.push(body, |body| body.apply_impulse(xy(4.0, 0.0)));
        for _ in 0..20 {
            game.frame(1.0 / 240.0);
            assert_eq!(game.velocity(body), xy(2.0, 0.0));
        }
    }
}

#[test]
fn forces_add_up_and_end() {
    let (mut game, body) = two_kilograms("", idle());
    game.push(body, |body| body.apply_force(xy(60.0, 0.0)));
    game.push(body, |body| body.apply_force(xy(60.0, 240.0)));
    game.ticks(10);
    assert_near(game.velocity(body).distance(xy(1.0, 2.0)), 0.0, 1e-5);
}

#[system]
fn twist(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_torque(about_z(1.0)));
}

#[test]
fn a_torque_gives_the_same_spin_at_any_frame_rate() {
    let inertia = 2.0 * 0.25 * if AXES == 3 { 0.4 } else { 0.5 };
    for rate in [15, 60, 240] {
        for twister in [twist(), twist().group(FixedStep), twist().group(PhysicsUserGroup)] {
            let (mut game, body) = two_kilograms("time.substeps = 2", twister);
            game.frames(rate, rate.into());
            game.schedule.set_enabled(twist, false).unwrap();
            game.frames(rate / 3, rate.into());
            assert_near(z_of(game.spin(body)) * inertia, 1.0, 0.02);
        }
    }
}
