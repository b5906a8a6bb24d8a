//! Handlers hear their side of each event, and may do what a system may.

use super::*;

/// A call of a handler: which function, whose, and what it saw of the other entity.
type Call = (&'static str, Entity, Option<Entity>, Entity);

#[derive(Default)]
struct Calls(Vec<Call>);

fn recorder() -> ContactHandler {
    let solid = |name| {
        move |it: Collision, mut calls: ResMut<Calls>| {
            calls.0.push((name, it.entity(), it.other(), it.other_id()));
        }
    };
    let overlap = |name| {
        move |it: Trigger, mut calls: ResMut<Calls>| {
            calls.0.push((name, it.entity(), it.other(), it.other_id()));
        }
    };
    ContactHandler::new()
        .on_collision_enter(solid("enter"))
        .on_collision_exit(solid("exit"))
        .on_trigger_enter(overlap("trigger enter"))
        .on_trigger_exit(overlap("trigger exit"))
}

fn recording(toml: &str) -> Game {
    let mut game = Game::new(toml);
    game.schedule.resources_mut().insert(Calls::default());
    game
}

fn calls(game: &mut Game, ticks: u32) -> Vec<Call> {
    game.ticks(ticks);
    std::mem::take(&mut game.schedule.resource_mut::<Calls>().0)
}

fn handled(game: &mut Game, (at, shape): (Transform, Collider), handler: ContactHandler) -> Entity {
    game.spawn((at, shape, handler))
}

#[test]
fn both_sides_hear_each_event_once() {
    let mut game = recording(WEIGHTLESS);
    let wall = game.spawn((at(-3.0, 0.0), cube(1.0), recorder()));
    let zone = game.spawn((at(0.0, 0.0), sensor(cube(1.0)), recorder()));
    let elastic = ball(0.25).with_restitution(1.0);
    let ball =
        game.spawn((at(1.0, 0.0), moving(-6.0, 0.0), RigidBody::dynamic(), elastic, recorder()));

    let both = |name, a, b| [(name, a, Some(b), b), (name, b, Some(a), a)];
    let expected = [
        both("trigger enter", zone, ball),
        both("trigger exit", zone, ball),
        both("enter", wall, ball),
        both("exit", wall, ball),
    ];
    assert_eq!(calls(&mut game, 40), expected.concat());
}

#[test]
fn normal_is_turned_for_each_side() {
    struct Pushed(Vector);
    let note =
        ContactHandler::new().on_collision_enter(|hit: Collision, mut commands: Commands| {
            commands.insert_one(hit.entity(), Pushed(hit.normal()));
        });
    let mut game = Game::new("");
    let ground = handled(&mut game, floor(), note.clone());
    let ball = game.spawn((at(0.0, 1.0), RigidBody::dynamic(), ball(0.5), note));
    assert_eq!(game.hear(30).collisions(), [1, 0]);
    assert_eq!([ball, ground].map(|it| game.edit::<Pushed>(it).0), [Vector::Y, -Vector::Y]);
}

#[test]
fn enemy_reads_the_damage_of_a_bullet_that_destroys_itself() {
    struct Damage(u32);
    struct Health(u32);
    fn wound(hit: Collision, damage: Query<&Damage>, mut health: Query<&mut Health>) {
        health.get_mut(hit.entity()).unwrap().0 -= damage.get(hit.other().unwrap()).unwrap().0;
    }
    // From either side, so that either handler is called first.
    for side in [-1.0, 1.0] {
        let mut game = recording(WEIGHTLESS);
        let hurt = recorder().on_collision_enter(wound);
        let enemy = game.spawn((at(0.0, 0.0), cube(1.0), Health(10), hurt));
        let burst = recorder().on_collision_enter(|hit: Collision, mut commands: Commands| {
            commands.despawn(hit.entity())
        });
        let (start, velocity) = (at(2.0 * side, 0.0), moving(-50.0 * side, 0.0));
        let bullet =
            game.spawn((start, velocity, RigidBody::dynamic(), ball(0.1), Damage(3), burst));

        assert_eq!(calls(&mut game, 10), [("exit", enemy, None, bullet)]);
        assert_eq!(game.edit::<Health>(enemy).0, 7);
        assert!(!game.world.contains(bullet));
    }
}

#[test]
fn coin_that_two_reach_in_one_tick_is_gone_for_the_second() {
    let mut game = recording(WEIGHTLESS);
    game.schedule.resources_mut().insert(Vec::<bool>::new());
    let vanish =
        |it: Trigger, mut commands: Commands, mut taken: ResMut<Vec<bool>>, world: &World| {
            assert!(world.contains(it.entity()), "a despawn waits for the end of the tick");
            taken.push(it.is_despawning());
            commands.despawn(it.entity());
        };
    let vanish = ContactHandler::new().on_trigger_enter(vanish);
    let coin = game.spawn((at(0.0, 0.0), sensor(ball(1.0)), vanish));
    let [a, b] =
        [-1.0, 1.0].map(|x| game.spawn((at(x, 0.0), RigidBody::dynamic(), ball(0.5), recorder())));

    let enters = [("trigger enter", a, Some(coin), coin), ("trigger enter", b, None, coin)];
    assert_eq!(calls(&mut game, 1), enters);
    assert_eq!(*game.schedule.resource::<Vec<bool>>(), [false, true]);
    assert!(!game.world.contains(coin));
    assert_eq!(
        calls(&mut game, 3),
        [("trigger exit", a, None, coin), ("trigger exit", b, None, coin)]
    );
}

#[test]
fn disabled_entity_hears_its_exit_and_is_still_seen() {
    let mut game = recording("");
    let ground = handled(&mut game, floor(), recorder());
    let ball = game.spawn((at(0.0, 0.5), RigidBody::dynamic(), ball(0.5), recorder()));
    assert_eq!(calls(&mut game, 5).len(), 2);
    game.edit::<RigidBody>(ball).set_enabled(false);
    let exits = [("exit", ground, Some(ball), ball), ("exit", ball, Some(ground), ground)];
    assert_eq!(calls(&mut game, 5), exits);
}

#[test]
fn entity_that_takes_the_same_id_is_not_the_other() {
    let mut game = recording("");
    let ground = handled(&mut game, floor(), recorder());
    let old = game.dynamic(at(0.0, 0.5), ball(0.5));
    assert_eq!(calls(&mut game, 5).len(), 1);
    game.world.spawn_at(old, (at(0.0, 9.0), RigidBody::dynamic(), ball(0.5), recorder()));
    assert_eq!(calls(&mut game, 5), [("exit", ground, None, old)]);
}

#[test]
fn handler_that_comes_in_the_middle_of_a_touch_hears_an_enter() {
    for reported_already in [false, true] {
        let mut game = recording("");
        let ground = game.spawn(floor());
        let ball = game.dynamic(at(0.0, 0.5), ball(0.5).with_report_contacts(reported_already));
        game.ticks(90);
        game.world.insert_one(ball, recorder()).unwrap();
        assert_eq!(game.hear(3).collisions(), [usize::from(!reported_already), 0]);
        assert_eq!(calls(&mut game, 0), [("enter", ball, Some(ground), ground)]);
        assert!(game.is_asleep(ball));

        drop(game.world.remove_one::<ContactHandler>(ball).unwrap());
        assert_eq!(game.hear(3).collisions(), [0, usize::from(!reported_already)]);
    }
}

#[test]
fn handler_sees_fresh_components_bodies_and_queries() {
    fn look(
        hit: Collision,
        transforms: Query<&Transform>,
        (bodies, queries, touching): (Bodies, Queries, Touching),
        mut looked: ResMut<bool>,
    ) {
        let position = transforms.get(hit.entity()).unwrap().position;
        assert_near(position.y, 0.5, 0.01);
        assert_eq!(position, bodies.get(hit.entity()).unwrap().position());
        let top = queries.raycast(xy(0.0, 3.0), -Vector::Y, 9.0, QueryFilter::default()).unwrap();
        assert_near(top.distance, 2.0, 0.01);
        assert_eq!(touching.contacts(hit.entity()).count(), 1);
        *looked = true;
    }
    let mut game = Game::new("");
    game.schedule.resources_mut().insert(false);
    game.spawn(floor());
    let handler = ContactHandler::new().on_collision_enter(look);
    game.spawn((at(0.0, 2.0), RigidBody::dynamic(), ball(0.5), handler));
    game.frames(8, 10.0);
    assert!(*game.schedule.resource::<bool>());
}

#[test]
fn what_handlers_do_reaches_the_next_tick_at_any_frame_rate() {
    fn kick(hit: Collision, mut velocities: Query<&mut Velocity>, mut commands: Commands) {
        velocities.get_mut(hit.entity()).unwrap().linear.y = 2.0;
        let above = Transform::from_position(hit.point() + xy(0.0, 20.0));
        commands.spawn((above, RigidBody::dynamic(), ball(0.1)));
    }
    fn shove(hit: Collision, mut bodies: BodiesMut) {
        bodies.get_mut(hit.entity()).unwrap().apply_force(xy(30.0, 0.0));
    }
    let run = |rate: u32| {
        let mut game = Game::new("");
        game.spawn(floor());
        let handler = ContactHandler::new().on_collision_enter(kick).on_collision_exit(shove);
        game.spawn((at(0.0, 0.55), RigidBody::dynamic(), ball(0.5), handler));
        let bounces = game.hear_frames(2 * rate, rate.into()).enters.len();
        (bounces, game.stats().bodies, game.hash())
    };
    // It lands after 0.1 s, and then every 2 × 2 / g = 0.41 s.
    let (bounces, bodies, hash) = run(60);
    assert_eq!((bounces, bodies), (5, 2 + 5));
    for rate in [10, 23, 144] {
        assert_eq!(run(rate), (bounces, bodies, hash), "at {rate} frames a second");
    }
}

#[test]
fn handler_that_fails_is_named_and_costs_no_other_call() {
    struct Absent;
    fn panics(_: Collision, _: Commands, _: Query<&mut Velocity>) {
        panic!("out of cheese");
    }
    let failures = [
        (recorder().on_collision_enter(panics), "out of cheese"),
        (recorder().on_collision_enter(|_: Collision| Err("no lives left")), "no lives left"),
        (recorder().on_collision_enter(|_: Collision, _: Res<Absent>| {}), "Absent does not exist"),
        (
            recorder().on_collision_enter(|_: Collision, _: Bodies, _: BodiesMut| {}),
            "borrowed twice",
        ),
    ];
    for (handler, cause) in failures {
        let mut game = recording("");
        let ground = handled(&mut game, floor(), handler);
        let ball = game.spawn((at(0.0, 0.5), RigidBody::dynamic(), ball(0.5), recorder()));
        let error = game.schedule.update(&mut game.world, 2.0 * TICK).unwrap_err().to_string();
        assert!(error.contains(&format!("on_collision_enter of {ground:?}")), "{error}");
        assert!(error.contains(cause), "{error}");
        assert_eq!(game.schedule.resource::<Time>().tick(), 2);
        assert_eq!(calls(&mut game, 0), [("enter", ball, Some(ground), ground)]);

        game.world.despawn(ball).unwrap();
        assert_eq!(calls(&mut game, 1), [("exit", ground, None, ball)]);
    }
}

#[test]
fn handlers_run_after_the_tick_systems_and_before_their_commands() {
    struct Late;
    #[system(group = FixedStep, after = PhysicsStepGroup)]
    fn after_physics(
        mut enters: Events<CollisionEnter>,
        mut order: ResMut<String>,
        mut commands: Commands,
    ) {
        for _ in enters.read() {
            order.push_str("system, ");
            commands.spawn((Late,));
        }
    }
    let handler = ContactHandler::new().on_collision_enter(
        |_: Collision, late: Query<&Late>, mut order: ResMut<String>| {
            order.push_str(if late.is_empty() { "handler" } else { "commands, handler" });
        },
    );
    let builder = Schedule::builder().add(Physics::new(settings(""))).add(after_physics);
    let mut game = Game::of(builder.insert_resource(String::new()));
    handled(&mut game, floor(), handler);
    game.dynamic(at(0.0, 0.5), ball(0.5));
    game.schedule.run_ticks(&mut game.world, 1).unwrap();
    assert_eq!(*game.schedule.resource::<String>(), "system, handler");
}

#[test]
fn steady_stream_of_events_and_calls_allocates_nothing() {
    let mut game = Game::new(&format!("{WEIGHTLESS}\nworld.threads = 1"));
    game.schedule.resources_mut().insert(0_usize);
    game.spawn((Transform::IDENTITY, Surface::inside_cuboid(xyz(4.0, 9.0, 9.0))));
    game.spawn((at(0.0, 0.0), sensor(cube(0.5))));
    let count = ContactHandler::new()
        .on_collision_enter(|_: Collision, mut calls: ResMut<usize>, _: Query<&Velocity>| {
            *calls += 1
        })
        .on_trigger_exit(|_: Trigger, mut calls: ResMut<usize>, _: Commands| *calls += 1);
    let elastic = ball(0.5).with_restitution(1.0).with_friction(0.0);
    game.spawn((at(0.0, 0.0), moving(12.0, 0.0), RigidBody::dynamic(), elastic, count));
    game.ticks(100);

    let before = *game.schedule.resource::<usize>();
    assert_eq!(allocation_counter::measure(|| game.ticks(100)).count_total, 0);
    assert!(*game.schedule.resource::<usize>() >= before + 10);
}
