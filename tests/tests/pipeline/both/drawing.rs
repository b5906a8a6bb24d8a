use super::*;

const SLOW_TICKS: &str = "world.gravity = [0, 0]\ntime.tick_rate = 5";

/// The x at which each entity with a `Name` was drawn, in each frame.
type Drawn = Vec<f32>;

#[system(group = Presentation)]
fn draw(poses: Query<With<Option<&RenderTransform>, &Name>>, mut drawn: ResMut<Drawn>) {
    drawn.extend(poses.iter().map(|pose| pose.expect("nothing to draw at").position.x));
}

/// Checks that a body that moves at 1 m/s is drawn a sixtieth further on in each frame.
#[track_caller]
fn assert_glides(game: &mut Game, body: Entity) {
    game.frames(24, 60.0);
    for _ in 0..60 {
        let before = drawn(game, body).position.x;
        game.frame(1.0 / 60.0);
        assert_near(drawn(game, body).position.x - before, 1.0 / 60.0, 1e-4);
    }
}

#[test]
fn a_body_is_drawn_between_its_last_two_ticks() {
    for more in ["", "time.substeps = 3"] {
        let mut game = Game::new(&format!("{SLOW_TICKS}\n{more}"));
        let velocity = Velocity { linear: xy(1.0, 0.0), angular: about_z(1.0) };
        let body = game.launch(at(0.0, 0.0), velocity, cube(1.0));
        game.frames(5, 10.0);
        assert_near(game.position(body).x, 0.4, 1e-5);
        assert_near(drawn(&game, body).position.x, 0.3, 1e-5);
        let pointing = drawn(&game, body).rotation * Vector::X;
        assert_near(pointing.y.atan2(pointing.x), 0.3, 1e-3);
    }
}

#[test]
fn kinematic_bodies_are_blended_too() {
    let mut game = Game::new(SLOW_TICKS);
    let body = game.spawn((at(0.0, 0.0), moving(1.0, 0.0), RigidBody::kinematic(), cube(1.0)));
    assert_glides(&mut game, body);
}

#[system]
fn rewrite(mut transforms: Query<&mut Transform>) {
    transforms.iter_mut().for_each(|transform| *transform = std::hint::black_box(*transform));
}

#[test]
fn rewriting_a_transform_with_its_own_value_is_no_teleport() {
    let mut game = Game::with(SLOW_TICKS, rewrite);
    let body = game.launch(at(0.0, 0.0), moving(1.0, 0.0), ball(0.5));
    assert_glides(&mut game, body);
}

#[system]
fn aim(mut transforms: Query<&mut Transform>, time: Res<Time>) {
    transforms.iter_mut().for_each(|transform| transform.rotation = turn(time.elapsed() as f32));
}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn aim_each_tick(mut transforms: Query<&mut Transform>, time: Res<Time>) {
    transforms.iter_mut().for_each(|transform| transform.rotation = turn(time.elapsed() as f32));
}

#[test]
fn writing_only_the_rotation_does_not_interrupt_the_blend() {
    for system in [aim(), aim_each_tick()] {
        let mut game = Game::with(SLOW_TICKS, system);
        let body = game.launch(at(0.0, 0.0), moving(1.0, 0.0), cube(1.0));
        assert_glides(&mut game, body);
    }
}

#[test]
fn a_spawn_or_teleport_is_never_drawn_as_a_streak() {
    let ways: [fn(&mut Game, Entity); 2] = [
        |game, body| game.edit::<Transform>(body).position.x = -50.0,
        |game, body| teleport(game, body, at(-50.0, 0.0)),
    ];
    for (way, wait) in ways.into_iter().flat_map(|way| [3, 9, 10, 14].map(|wait| (way, wait))) {
        let mut game = recording::<Drawn>("world.gravity = [0, 0]\ntime.tick_rate = 10", draw);
        let bystander = game.dynamic(at(0.0, 0.0), ball(0.5));
        game.frames(10, 100.0);
        let body = game.spawn((at(50.0, 0.0), RigidBody::dynamic(), ball(0.5), Name::new("it")));
        game.frames(wait, 100.0);
        way(&mut game, body);
        game.frames(30, 100.0);
        let expected = [vec![50.0; wait as usize], vec![-50.0; 30]].concat();
        assert_eq!(*game.schedule.resource::<Drawn>(), expected);
        assert_eq!([game.velocity(body), game.velocity(bystander)], [Vector::ZERO; 2]);
        assert_eq!(game.position(bystander), Vector::ZERO);
    }
}

#[system(group = PhysicsUserGroup)]
fn wrap_round(mut teleports: Teleports, names: Query<With<Entity, &Name>>, time: Res<PhysicsTime>) {
    for entity in names.iter().filter(|_| time.passes() == 5) {
        teleports.teleport(entity, at(-50.0, 0.0));
    }
}

#[test]
fn a_teleport_in_the_middle_of_a_tick_is_no_streak_either() {
    let mut game =
        recording::<Drawn>(&format!("{SLOW_TICKS}\ntime.substeps = 3"), (draw, wrap_round));
    game.spawn((at(50.0, 0.0), moving(1.0, 0.0), RigidBody::dynamic(), ball(0.5), Name::new("it")));
    game.frames(60, 60.0);
    let drawn = game.schedule.resource::<Drawn>();
    assert!(drawn.iter().all(|x| x.abs() > 49.0) && drawn[59] < 0.0, "{:?}", *drawn);
}

fn spawn_each_kind(mut commands: Commands) {
    commands.spawn((at(7.0, 0.0), RigidBody::dynamic(), Name::new("body")));
    commands.spawn((at(7.0, 9.0), cube(1.0), Name::new("collider")));
    commands.spawn((at(7.0, -9.0), Surface::plane(Vector::Y), Name::new("surface")));
    commands.spawn((at(7.0, 0.0), RigidBody::dynamic().with_enabled(false), Name::new("off")));
}

#[system(once)]
fn spawn_late(commands: Commands) {
    spawn_each_kind(commands);
}

#[system(group = FixedStep, after = PhysicsStepGroup, once)]
fn spawn_in_a_tick(commands: Commands) {
    spawn_each_kind(commands);
}

#[test]
fn whatever_is_spawned_can_be_drawn_in_that_frame() {
    for spawner in [spawn_late(), spawn_in_a_tick()] {
        let mut game = recording::<Drawn>("", (draw, spawner));
        game.ticks(1);
        assert_eq!(*game.schedule.resource::<Drawn>(), [7.0; 4]);
    }
}

#[test]
fn a_body_that_stops_being_simulated_is_drawn_where_it_is() {
    let mut game = Game::new(SLOW_TICKS);
    let body = game.launch(at(0.0, 0.0), moving(1.0, 0.0), ball(0.5));
    game.frames(5, 10.0);
    game.edit::<RigidBody>(body).set_enabled(false);
    game.frames(5, 10.0);
    assert_eq!(drawn(&game, body), game.get::<Transform>(body));
}

#[test]
fn a_sleeper_is_drawn_where_it_is() {
    let mut game = Game::new("");
    game.spawn(floor());
    let body = game.launch(at(0.0, 1.0), moving(1.0, 0.0), cube(1.0));
    game.frames(400, 144.0);
    assert!(game.is_asleep(body));
    assert_eq!(drawn(&game, body), game.get::<Transform>(body));
}

#[test]
fn without_interpolation_nothing_has_a_render_transform() {
    let mut game = Game::new(&format!("{SLOW_TICKS}\ntime.interpolate = false"));
    let body = game.launch(at(0.0, 0.0), moving(1.0, 0.0), ball(0.5));
    for interpolate in [false, true, false] {
        game.schedule.resource_mut::<Settings>().time.interpolate = interpolate;
        game.ticks(2);
        assert_eq!(game.world.satisfies::<&RenderTransform>(body), interpolate);
        if interpolate {
            assert_glides(&mut game, body);
        }
    }
}
