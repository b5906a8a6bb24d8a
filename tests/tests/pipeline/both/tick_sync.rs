use super::*;

struct Player;

#[system(group = FixedStep)]
fn walk(mut velocities: Query<With<&mut Velocity, &Player>>) {
    velocities.iter_mut().for_each(|velocity| velocity.linear.x = 2.0);
}

#[test]
fn setting_only_the_speed_along_x_keeps_gravity() {
    let hashes = [15.0, 240.0].map(|rate| {
        let mut game = Game::with("", walk);
        let player = game.spawn((at(0.0, 0.0), RigidBody::dynamic(), ball(0.5), Player));
        let neighbour = game.dynamic(at(-5.0, 0.0), ball(0.5));
        run_to(&mut game, 60, rate);
        assert_eq!(game.position(player).y, game.position(neighbour).y);
        assert_near(game.position(player).x, 2.0, 1e-4);
        game.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

/// The height at the start of each tick.
type Heights = Vec<f32>;

#[system(group = FixedStep)]
fn jump(
    mut players: Query<With<(&Transform, &mut Velocity), &Player>>,
    time: Res<Time>,
    mut heights: ResMut<Heights>,
) {
    for (transform, velocity) in &mut players {
        heights.push(transform.position.y);
        if time.tick() == 47 {
            velocity.linear.y = 5.0;
        }
    }
}

#[test]
fn a_jump_reaches_the_same_bits_at_any_frame_rate() {
    let runs = [30.0, 60.0, 144.0].map(|rate| {
        let mut game = recording::<Heights>("", jump);
        game.spawn(floor());
        game.spawn((at(0.0, 0.5), RigidBody::dynamic(), cube(1.0), Player));
        run_to(&mut game, 150, rate);
        let heights = game.schedule.resource::<Heights>().clone();
        (game.hash(), heights)
    });
    assert!(runs[0] == runs[1] && runs[1] == runs[2]);
    let apex = runs[0].1.iter().copied().fold(0.0, f32::max);
    assert_near(apex, 0.5 + 25.0 / (2.0 * GRAVITY), 0.02);
}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn compare(
    components: Query<(Entity, &Transform, &Velocity)>,
    bodies: Bodies,
    mut runs: ResMut<u32>,
) {
    for (entity, transform, velocity) in &components {
        let body = bodies.get(entity).unwrap();
        assert_eq!((*transform, velocity.linear), (body.transform(), body.velocity()));
        *runs += 1;
    }
}

#[test]
fn after_the_step_the_components_are_those_of_this_tick() {
    let mut game = recording::<u32>("time.substeps = 2", compare);
    heap_of(&mut game, 3);
    run_to(&mut game, 60, 15.0);
    assert_eq!(*game.schedule.resource::<u32>(), 180);
}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn nudge(mut transforms: Query<With<&mut Transform, &Player>>) {
    transforms.iter_mut().for_each(|transform| transform.position.x += 1.0);
}

#[test]
fn a_write_after_the_last_step_of_a_frame_outlives_the_export() {
    for rate in [15.0, 60.0, 240.0] {
        let mut game = Game::with("", nudge);
        let player = game.spawn((at(0.0, 0.0), RigidBody::dynamic(), ball(0.5), Player));
        run_to(&mut game, 60, rate);
        assert_eq!(game.position(player).x, 60.0);
        assert_near(game.velocity(player).y, -GRAVITY, 1e-3);
    }
}

/// How many bodies each tick's pass held.
type Counts = Vec<usize>;

#[system(group = PhysicsUserGroup)]
fn count(bodies: Bodies, mut counts: ResMut<Counts>) {
    counts.push(bodies.iter().count());
}

#[system]
fn come_and_go(mut commands: Commands, time: Res<Time>, mut spawned: Local<Vec<Entity>>) {
    match time.tick() {
        1 | 2 => spawned.push(commands.spawn((
            at(0.1 * time.tick() as f32, 0.0),
            RigidBody::dynamic(),
            ball(0.5),
        ))),
        5 => commands.despawn(spawned[0]),
        _ => {}
    }
}

#[test]
fn what_a_tick_spawns_or_despawns_joins_or_leaves_before_the_next() {
    let places: [fn(SystemDef) -> SystemDef; 3] = [
        |system| system.group(FixedStep),
        |system| system.group(FixedStep).after(PhysicsStepGroup),
        |system| system.group(PhysicsUserGroup),
    ];
    for place in places {
        let hashes = [15.0, 60.0, 144.0].map(|rate| {
            let mut game = recording::<Counts>("", (count, place(come_and_go())));
            run_to(&mut game, 8, rate);
            assert_eq!(*game.schedule.resource::<Counts>(), [0, 0, 1, 2, 2, 2, 1, 1]);
            game.hash()
        });
        assert_eq!(hashes, [hashes[0]; 3]);
    }
}
