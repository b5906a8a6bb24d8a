//! Going on from a snapshot is bit-identical.

use scree_physics::Random;

use super::*;

/// A floor with a stack of three boxes asleep on it, lowest first.
fn sleeping_stack(game: &mut Game) -> [Entity; 3] {
    game.spawn(floor());
    let stack =
        [0.5, 1.5, 2.5].map(|y| game.dynamic(at(0.0, y), cube(1.0).with_report_contacts(true)));
    game.ticks(90);
    assert!(game.is_asleep(stack[2]));
    stack
}

#[test]
fn a_replay_after_spawns_and_despawns_has_the_same_bits_and_events() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn((at(2.0, 0.5), cube(2.0).with_sensor(true)));
    let bodies = heap(&mut game, 50, 0.6);
    game.ticks(60);
    bodies.iter().step_by(5).for_each(|&body| game.world.despawn(body).unwrap());
    game.ticks(40);
    let snapshot = game.save();
    assert_eq!(snapshot.tick(), 100);

    let go_on = |game: &mut Game| (heap(game, 5, 9.0), record(game, 200));
    let first = go_on(&mut game);
    assert!(first.1.iter().any(|tick| tick.1.contains("CollisionEnter")));
    assert!(first.1.iter().any(|tick| tick.1.contains("CollisionExit")));
    assert!(first.1.iter().any(|tick| tick.1.contains("TriggerE")));
    game.restore(&snapshot);
    assert!(go_on(&mut game) == first);

    let mut elsewhere = Game::new("");
    elsewhere.restore(&stored(&snapshot));
    assert!(go_on(&mut elsewhere) == first);
}

#[test]
fn saving_and_restoring_at_every_tick_changes_nothing() {
    let [mut plain, mut rewound] = [(); 2].map(|()| {
        let mut game = Game::new("");
        game.spawn(floor());
        heap(&mut game, 15, 0.6);
        game.dynamic(at(-9.0, 0.5), cube(1.0).with_report_contacts(true));
        game.launch(at(-30.0, 0.5), moving(12.0, 0.0), ball(0.5));
        game
    });
    let (mut rollback, mut snapshot) = (Rollback::new(), Snapshot::default());
    for tick in 0..180 {
        rollback.save(&mut rewound.schedule, &mut rewound.world, &mut snapshot).unwrap();
        rewound.ticks(tick % 3);
        rewound.try_restore(&mut rollback, &snapshot).unwrap();
        assert_eq!(record(&mut rewound, 1), record(&mut plain, 1), "at tick {tick}");
    }
}

#[test]
fn sleepers_stay_asleep_and_wake_with_the_contacts_that_they_had() {
    let mut game = Game::new("");
    let stack = sleeping_stack(&mut game);
    game.launch(at(-4.0, 2.6), moving(12.0, 0.0), ball(0.3));
    let snapshot = game.save();
    assert_replays(&mut game, 40);
    assert!(!game.is_asleep(stack[0]));
    game.restore(&snapshot);
    assert!(stack.iter().all(|&body| game.is_asleep(body)));
}

#[test]
fn a_sleeper_whose_support_has_just_gone_still_falls() {
    for gone in [None, Some(0)] {
        let mut game = Game::new("");
        let stack = sleeping_stack(&mut game);
        let floor = game.bodies(|bodies| bodies.iter().next().unwrap().entity());
        game.world.despawn(gone.map_or(floor, |nth| stack[nth])).unwrap();
        assert_replays(&mut game, 30);
        assert!(game.position(stack[2]).y < 1.6);
    }
}

#[test]
fn bodies_that_await_their_first_tick_are_saved() {
    let mut game = Game::new("");
    game.spawn(floor());
    let first = heap(&mut game, 10, 0.6);
    assert_replays(&mut game, 5);
    game.world.despawn(first[3]).unwrap();
    let second = heap(&mut game, 5, 4.0);
    game.frame(0.0);
    game.world.despawn(second[1]).unwrap();
    assert_replays(&mut game, 30);
}

#[test]
fn an_edit_just_before_a_snapshot_counts_for_one_pass_as_it_did() {
    // An edited body works its manifolds out anew; after one pass it must keep them again.
    let mut game = Game::new("world.sleep = false");
    game.spawn(floor());
    let stack = [0.5, 1.5, 2.5].map(|y| game.dynamic(at(0.02 * y, y), cube(1.0)));
    game.ticks(10);
    game.edit::<Collider>(stack[1]).set_friction(0.3);
    assert_replays(&mut game, 20);
}

#[test]
fn a_body_that_has_begun_to_drop_through_a_platform_goes_on_dropping() {
    // Under weak gravity it stays for many ticks so shallow that it could be taken to be landing.
    let mut game = Game::new("world.gravity = [0, -1, 0]");
    game.spawn((at(0.0, -0.1), slab(4.0, 0.2, 4.0).with_one_way(true)));
    let body = game.dynamic(at(0.0, 0.5), cube(1.0));
    for drops in [false, true, false] {
        game.edit::<RigidBody>(body).set_ignore_one_way(drops);
        game.ticks(1);
    }
    assert_replays(&mut game, 60);
    assert!(game.position(body).y < 0.1);
}

#[test]
fn a_capped_crowd_and_its_camera_are_saved() {
    let tiers = "lod = [{ range = 2 }, { pairs_per_body = 1, contacts_per_body = 1 }]";
    let mut game = Game::new(tiers);
    game.spawn((at(2.2, 20.0), Surface::inside_cuboid(xyz(6.0, 40.0, 1.5))));
    for body in heap(&mut game, 60, 0.6) {
        game.edit::<Collider>(body).set_report_contacts(false);
    }
    let camera = game.spawn((LodCamera::perspective(xy(0.0, 0.0), Vector::ZERO),));
    game.ticks(60);
    game.edit::<LodCamera>(camera).position.x = 4.0;
    assert_replays(&mut game, 40);
    let stats = game.stats();
    assert!(stats.bodies_by_tier[0] > 0 && stats.capped_by_tier[1] > 0, "{stats:?}");
}

#[test]
fn a_character_keeps_its_ground_its_momentum_and_what_blocks_it() {
    let mut game = Game::new("");
    game.spawn((at(0.0, -0.5), moving(0.5, 0.5), RigidBody::kinematic(), slab(20.0, 1.0, 20.0)));
    game.spawn((at(2.5, 5.0), slab(1.0, 10.0, 10.0)));
    let walker = Character::new().with_desired_velocity(xy(3.0, 0.0));
    let hero =
        game.spawn((at(0.0, 0.92), RigidBody::kinematic(), Collider::capsule(0.3, 1.8), walker));
    game.ticks(5);
    assert_replays(&mut game, 40);
    assert!(game.get::<Character>(hero).is_grounded());
    assert_near(game.position(hero).x, 1.7, 0.05);

    game.edit::<Character>(hero).jump(4.0);
    assert_replays(&mut game, 10);
    assert!(!game.get::<Character>(hero).is_grounded());
    assert_replays(&mut game, 50);
    assert!(game.get::<Character>(hero).is_grounded());
}

#[test]
fn held_forces_targets_and_teleports_are_saved() {
    let mut game = Game::new("world.gravity = [0, 0, 0]");
    let [pushed, moved] = [0.0, 3.0].map(|x| game.dynamic(at(x, 0.0), cube(1.0)));
    let lift = game.spawn((at(9.0, 0.0), RigidBody::kinematic(), cube(1.0)));
    game.ticks(1);
    game.push(pushed, |body| body.apply_force(xy(60.0, 0.0)));
    *game.edit::<Transform>(lift) = at(9.0, 1.0);
    *game.edit::<Transform>(moved) = at(3.0, 5.0);
    assert_replays(&mut game, 1);
    assert_near(game.velocity(pushed).x, 1.0, 1e-5);
    assert_eq!(game.position(lift), xy(9.0, 1.0));
    // The lift now has a velocity that is to last for one tick only.
    assert_replays(&mut game, 3);
    assert_eq!(game.position(lift), xy(9.0, 1.0));
}

#[test]
fn random_streams_and_forces_held_for_a_pass_are_saved() {
    #[system(group = PhysicsUserGroup)]
    fn jostle(mut bodies: BodiesMut) {
        bodies.par_for_each(|mut body| {
            let mut random: Random = body.random();
            body.apply_force(xy(random.between(-9.0, 9.0), 0.0));
        });
    }
    let mut game = Game::with("world.seed = 7", jostle);
    heap(&mut game, 5, 0.0);
    game.ticks(5);
    assert_replays_in(&mut game, &mut Game::with("", jostle), 5);
}

#[test]
fn time_and_its_scale_are_rewound() {
    let clocks = |game: &Game| {
        let time = game.schedule.resource::<PhysicsTime>();
        let ticks = game.schedule.resource::<Time>().simulated();
        (ticks, time.scale(), time.passes(), time.elapsed())
    };
    let mut game = Game::new("time.substeps = 2");
    game.schedule.resource_mut::<PhysicsTime>().set_scale(TimeScale::Double);
    game.ticks(7);
    let (snapshot, then) = (game.save(), clocks(&game));
    assert_eq!((then.0.tick(), then.2), (7, 28));
    game.schedule.resource_mut::<PhysicsTime>().set_scale(TimeScale::Normal);
    game.ticks(5);
    for mut game in [game, Game::new("")] {
        game.restore(&stored(&snapshot));
        assert_eq!(clocks(&game), then);
        game.ticks(1);
        assert_eq!(clocks(&game).2, 32);
    }
}

#[test]
fn settings_are_rewound_but_for_those_of_the_machine() {
    let mut game = Game::new("solver.iterations = 6 \n world.air_friction = 0.1");
    let stack = sleeping_stack(&mut game);
    let snapshot = game.save();
    game.schedule.resource_mut::<Settings>().world.gravity.y = 5.0;
    assert_replays(&mut game, 10);
    assert!(game.velocity(stack[2]).y > 0.0);

    let server = Game::new("world.threads = 1 \n time.interpolate = false");
    for (mut game, draws) in [(game, true), (server, false)] {
        game.restore(&snapshot);
        game.ticks(1);
        assert!(game.is_asleep(stack[2]));
        let settings = game.schedule.resource::<Settings>();
        assert_eq!((settings.world.gravity.y, settings.solver.iterations), (-GRAVITY, 6));
        assert_eq!(settings.time.interpolate, draws);
        assert_eq!(game.world.satisfies::<&RenderTransform>(stack[2]), draws);
    }
}

#[test]
fn gravity_sources_are_saved_and_do_not_wake_what_rests_on_them() {
    let mut game = Game::new("world.gravity = [0, 0, 0]");
    let planet = game.spawn((at(0.0, -50.0), GravitySource::new(50.0, 9.0)));
    let stack = sleeping_stack(&mut game);
    let snapshot = game.save();
    game.world.despawn(planet).unwrap();
    game.ticks(2);
    game.restore(&snapshot);
    assert_replays(&mut game, 3);
    assert!(game.is_asleep(stack[0]));
    assert_eq!(game.position(planet), xy(0.0, -50.0));
}

#[test]
fn waiting_bodies_keep_their_places_in_the_queue() {
    let mut game = Game::new("world.max_bodies = 1");
    let [first, second, third] = [9.0, 6.0, 3.0].map(|x| {
        let body = game.dynamic(at(x, 0.0), ball(0.5));
        game.ticks(1);
        body
    });
    let snapshot = game.save();
    game.world.despawn(second).unwrap();
    game.ticks(1);
    for mut game in [game, Game::new("")] {
        game.restore(&stored(&snapshot));
        game.world.despawn(first).unwrap();
        game.ticks(1);
        assert_eq!(game.stats().waiting, 1);
        assert!(game.position(second).y < 0.0 && game.position(third).y == 0.0);
    }
}

#[test]
fn bodies_that_are_set_aside_or_about_to_be_stay_so() {
    let mut game = Game::new("world.limit = 100");
    let misshapen = game.dynamic(at(0.0, 0.0), ball(-1.0));
    let lost = game.dynamic(at(f32::NAN, 0.0), ball(0.5));
    let [shoved, doomed] = [3.0, 6.0].map(|x| game.dynamic(at(x, 0.0), ball(0.5)));
    let escaped = game.launch(at(9.0, 99.0), moving(0.0, 40.0), ball(0.5));
    game.spawn((GravitySource::new(-1.0, 1.0),));
    game.ticks(1);
    game.push(shoved, |body| body.apply_force(xy(f32::NAN, 0.0)));
    game.ticks(1);
    game.push(doomed, |body| body.apply_impulse(xy(f32::INFINITY, 0.0)));

    assert_replays(&mut game, 1);
    let mut reported: Vec<_> =
        game.events::<SetAside>().iter().map(|it| (it.entity(), it.field())).collect();
    reported.sort();
    assert_eq!(reported, [(doomed, "impulse"), (escaped, "Transform.position")]);
    assert_replays(&mut game, 2);
    assert_eq!(game.stats().bodies, 0);
    assert!(game.world.contains(misshapen) && game.position(lost).x.is_nan());
}

#[test]
fn a_restore_is_no_teleport_and_emits_no_event() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn((at(0.0, 0.5), cube(2.0).with_sensor(true)));
    let slider = game.launch(
        at(0.0, 0.5),
        moving(3.0, 0.0),
        cube(1.0).with_friction(0.0).with_report_contacts(true),
    );
    let quiet = events(&game);
    game.ticks(10);
    let (snapshot, from) = (game.save(), game.position(slider).x);
    game.edit::<Velocity>(slider).linear.y = 30.0;
    game.ticks(30);

    game.restore(&snapshot);
    assert_eq!(game.get::<RenderTransform>(slider).position.x, from);
    // Half way through a frame, it is drawn half way through the tick that led to the snapshot.
    game.frame(0.5 * TICK);
    assert_near(game.get::<RenderTransform>(slider).position.x, from - 1.5 * TICK as f32, 1e-4);
    assert_eq!(events(&game), quiet);
    game.ticks(1);
    assert_eq!(events(&game), quiet);
}

#[test]
fn a_restore_drops_unread_events_and_replayed_ones_carry_their_tick() {
    struct Scored;
    #[derive(Default)]
    struct Heard(Vec<u64>, usize);

    #[system(group = Initialization)]
    fn listen(
        mut hits: Events<CollisionEnter>,
        mut scored: Events<Scored>,
        mut heard: ResMut<Heard>,
    ) {
        heard.0.extend(hits.read().map(|hit| hit.tick()));
        heard.1 += scored.read().count();
    }
    let physics = Physics::new(settings(""));
    let mut game =
        Game::of(Schedule::builder().add((physics, listen)).insert_resource(Heard::default()));
    game.spawn(floor());
    game.dynamic(at(0.0, 1.0), ball(0.5).with_report_contacts(true));
    let mut rollback = Rollback::new().with_event::<Scored>();
    let snapshot = game.save_with(&mut rollback);
    game.schedule.run_ticks(&mut game.world, 30).unwrap();
    game.schedule.resources().send_event(Scored);
    let tick = game.events::<CollisionEnter>()[0].tick();

    game.try_restore(&mut rollback, &snapshot).unwrap();
    assert!(game.events::<CollisionEnter>().is_empty());
    game.ticks(30);
    let heard = game.schedule.resource::<Heard>();
    assert_eq!((&heard.0[..], heard.1), (&[tick][..], 0));
}

#[test]
fn saving_again_and_restoring_allocate_nothing() {
    let mut game = Game::new("world.threads = 1");
    game.spawn(floor());
    for body in heap(&mut game, 30, 0.6) {
        game.world.insert(body, (Health(3), Name::new("crate"))).unwrap();
    }
    game.ticks(40);
    let (mut rollback, mut snapshot) =
        (Rollback::new().with_component::<Health>("health"), Snapshot::default());
    let mut round = |game: &mut Game| {
        rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
        game.ticks(1);
        rollback.restore(&mut game.schedule, &mut game.world, &snapshot).unwrap();
    };
    (0..4).for_each(|_| round(&mut game));
    assert_eq!(allocation_counter::measure(|| round(&mut game)).count_total, 0);
}

#[test]
fn toggling_interpolation_leaves_every_bit_of_a_transform() {
    #[derive(Default)]
    struct Seen(Vec<Transform>);

    #[system(group = FixedStep, before = PhysicsStepGroup)]
    fn look(transforms: Query<&Transform>, mut seen: ResMut<Seen>) {
        seen.0.extend(transforms.iter().copied());
    }
    let [plain, toggled] = [false, true].map(|toggles| {
        let builder = Schedule::builder().add((Physics::new(settings("")), look));
        let mut game = Game::of(builder.insert_resource(Seen::default()));
        let body = game.dynamic(at(0.0, 0.0), cube(1.0).with_offset(at(0.3, 0.7)));
        for nth in 0..40 {
            let position = xy(0.1 * nth as f32, 0.37);
            *game.edit::<Transform>(body) =
                Transform { position, rotation: turn(0.3 * nth as f32) };
            let snapshot = game.save();
            game.restore(&snapshot);
            game.schedule.resource_mut::<Settings>().time.interpolate ^= toggles;
            game.ticks(1);
        }
        std::mem::take(&mut game.schedule.resource_mut::<Seen>().0)
    });
    assert_eq!(toggled, plain);
}

#[test]
fn a_crowd_that_takes_finer_steps_replays_from_any_tick() {
    let mut game = Game::new("world.sleep = false");
    game.spawn(floor());
    for nth in 0..1200_u16 {
        let (x, y) = (f32::from(nth % 40), f32::from(nth / 40) + 0.5);
        game.dynamic(at(0.25 * x, 0.25 * y), cube(0.25));
    }
    game.ticks(28);
    (0..5).for_each(|_| assert_replays(&mut game, 9));
    assert_eq!(game.stats().refined_bodies, 1200);
}
