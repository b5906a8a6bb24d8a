use super::*;

/// At each hook point: the speed along x that the component or the body showed.
type Seen = Vec<(&'static str, f32)>;

#[system(group = PhysicsImportGroup)]
fn before_import(mut velocities: Query<&mut Velocity>, mut seen: ResMut<Seen>) {
    for velocity in &mut velocities {
        seen.push(("before import", velocity.linear.x));
        velocity.linear.x += 1.0;
    }
}

fn hasten(bodies: &mut BodiesMut, seen: &mut Seen, point: &'static str) {
    bodies.par_for_each_into(seen, |mut body, seen| {
        seen.push((point, body.velocity().x));
        body.set_velocity(body.velocity() + Vector::X);
    });
}

#[system(group = PhysicsImportGroup, after = InternalImportGroup)]
fn after_import(mut bodies: BodiesMut, mut seen: ResMut<Seen>) {
    hasten(&mut bodies, &mut seen, "after import");
}

#[system(group = PhysicsUserGroup)]
fn mid_pass(mut bodies: BodiesMut, mut seen: ResMut<Seen>) {
    hasten(&mut bodies, &mut seen, "mid-pass");
}

#[system(group = PhysicsExportGroup, before = InternalExportGroup)]
fn before_export(mut bodies: BodiesMut, mut seen: ResMut<Seen>) {
    hasten(&mut bodies, &mut seen, "before export");
}

#[system(group = PhysicsExportGroup)]
fn after_export(mut velocities: Query<&mut Velocity>, mut seen: ResMut<Seen>) {
    for velocity in &mut velocities {
        seen.push(("after export", velocity.linear.x));
        velocity.linear.x += 1.0;
    }
}

#[system(group = FixedStep)]
fn needs_tick_sync(_: Query<&Transform>) {}

#[test]
fn each_hook_point_sees_what_the_one_before_wrote() {
    for syncs in [None, Some(needs_tick_sync())] {
        let builder = Schedule::builder().add(Physics::new(settings("")));
        let builder =
            builder.add((after_export, before_export, mid_pass, after_import, before_import));
        let builder = syncs.into_iter().fold(builder, ScheduleBuilder::add);
        let mut game = Game::of(builder.insert_resource(Seen::new()));
        game.dynamic(at(0.0, 0.0), ball(0.5));
        game.frames(2, 30.0);
        let frame = [
            "before import",
            "after import",
            "mid-pass",
            "mid-pass",
            "before export",
            "after export",
        ];
        let expected: Seen = frame.repeat(2).into_iter().zip((0_u8..).map(f32::from)).collect();
        assert_eq!(*game.schedule.resource::<Seen>(), expected);
    }
}

#[system(group = PhysicsUserGroup)]
fn watch_the_landing(bodies: Bodies, mut seen: ResMut<Vec<(f32, f32)>>) {
    let ball = bodies.iter().find(|body| body.kind() == BodyKind::Dynamic).unwrap();
    seen.push((ball.position().y, ball.velocity().y));
}

#[test]
fn mid_pass_is_after_collisions_and_before_positions_move() {
    let mut game = recording::<Vec<(f32, f32)>>("", watch_the_landing);
    game.spawn(floor());
    let body = game.launch(at(0.0, 0.55), moving(0.0, -12.0), ball(0.5));
    game.ticks(1);
    let (height, speed) = game.schedule.resource::<Vec<(f32, f32)>>()[0];
    assert_eq!(height, 0.55);
    assert_near(speed, 0.0, 0.01);
    assert_near(game.position(body).y, 0.5, 0.01);
}

#[test]
fn a_change_of_velocity_mid_pass_moves_the_body_in_that_pass() {
    let mut game = recording::<Seen>(WEIGHTLESS, mid_pass);
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    assert_near(game.position(body).x, TICK as f32, 1e-7);
}

/// The members of the graph, less the handlers' own sync, which runs only when one is called.
fn names(game: &Game) -> Vec<String> {
    let members = game.schedule.graph().iter().filter(|it| !it.is_in::<ContactHandlerGroup>());
    members.map(|member| member.name().to_owned()).collect()
}

#[test]
fn the_graph_holds_the_documented_frame_in_order() {
    let expected = "Initialization Bootstrap LateSimulation PhysicsImportGroup InternalImportGroup \
        LodCameras ImportBodies FixedStep PhysicsStepGroup InternalStepGroup Gravity Friction \
        CollisionMapUpdate CollisionDetection CollisionVelocity SurfaceCollision PhysicsUserGroup \
        LateStepGroup IntegrateVelocity Simulation PhysicsExportGroup InternalExportGroup \
        ExportBodies Presentation";
    let expected: Vec<&str> = expected.split(' ').collect();
    let mut found = names(&Game::new(""));
    found.retain(|name| expected.contains(&name.as_str()));
    assert_eq!(found, expected);
}

#[system(group = FixedStep)]
fn takes_commands(_: Commands) {}

#[system(group = PhysicsUserGroup)]
fn takes_commands_mid_pass(_: Commands) {}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn takes_the_world(_: &mut World) {}

#[system(group = FixedStep)]
fn takes_no_physics_component(_: Query<&mut u32>, _: BodiesMut) {}

#[test]
fn the_graph_shows_a_sync_in_each_tick_only_where_one_is_needed() {
    for (system, syncs) in [
        (needs_tick_sync(), true),
        (takes_commands(), true),
        (takes_commands_mid_pass(), true),
        (takes_the_world(), true),
        (takes_no_physics_component(), false),
    ] {
        let game = Game::with("", system);
        let in_tick =
            game.schedule.graph().iter().filter(|member| {
                member.is_in::<FixedStep>() && !member.is_in::<ContactHandlerGroup>()
            });
        let watched = ["ImportBodies", "PhysicsStepGroup", "ExportBodies"];
        let found: Vec<_> =
            in_tick.map(|member| member.name()).filter(|name| watched.contains(name)).collect();
        assert_eq!(found, if syncs { &watched[..] } else { &watched[1..2] });
        assert_eq!(game.schedule.graph().report().ambiguities, []);
    }
    assert_eq!(Game::new("").schedule.graph().report().ambiguities, []);
}

#[test]
fn physics_waits_for_its_settings() {
    let mut game = Game::of(Schedule::builder().add(Physics::awaiting_settings()));
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.frames(10, 60.0);
    assert!(!game.schedule.resources().contains::<PhysicsReady>());
    assert_eq!(game.position(body), Vector::ZERO);

    game.schedule.resources_mut().insert(settings("world.gravity = [0, -2]"));
    game.frames(60, 60.0);
    assert!(game.schedule.resources().contains::<PhysicsReady>());
    assert_near(game.velocity(body).y, -2.0, 0.05);
}

#[system]
fn intruder() {}

#[test]
fn the_internal_groups_take_no_members() {
    for (system, group) in [
        (intruder().group(InternalImportGroup), "InternalImportGroup"),
        (intruder().group(PhysicsStepGroup), "PhysicsStepGroup"),
        (intruder().group(InternalStepGroup), "InternalStepGroup"),
        (intruder().group(LateStepGroup), "LateStepGroup"),
        (intruder().group(InternalExportGroup), "InternalExportGroup"),
    ] {
        let error = refusal(system);
        assert!(["intruder", group, "sealed"].iter().all(|word| error.contains(word)), "{error}");
    }
}

#[system(group = PhysicsUserGroup)]
fn reads_stale(_: Query<&Velocity>) {}

#[test]
fn a_mid_pass_system_that_asks_for_a_physics_component_is_refused() {
    let error = refusal(reads_stale);
    let words = ["reads_stale", "hooks.rs", "Velocity", "use Bodies"];
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

#[test]
fn every_physics_component_is_refused_mid_pass() {
    for (system, component) in [
        (SystemDef::new("stale", |_: Query<&mut Transform>| {}), "Transform"),
        (SystemDef::new("stale", |_: Query<&RigidBody>| {}), "RigidBody"),
        (SystemDef::new("stale", |_: Query<Option<&Collider>>| {}), "Collider"),
        (SystemDef::new("stale", |_: Query<&mut Surface>| {}), "Surface"),
        (SystemDef::new("stale", |_: Query<&GravitySource>| {}), "GravitySource"),
        (SystemDef::new("stale", |_: &mut World| {}), "World"),
    ] {
        let error = refusal(system.group(PhysicsUserGroup));
        assert!(error.contains(component) && error.contains("use Bodies"), "{error}");
    }
}

#[system]
fn late_contacts(_: PassContacts) {}

#[system(group = FixedStep)]
fn early_hits(_: SurfaceHits) {}

#[test]
fn what_belongs_to_a_pass_is_refused_outside_one() {
    let error = refusal((late_contacts, early_hits));
    let words = ["late_contacts", "early_hits", "move it to PhysicsUserGroup"];
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

#[test]
fn a_clock_set_on_the_builder_is_refused_rather_than_lost() {
    let physics = || Physics::new(Settings::default());
    let before = Schedule::builder().fixed_delta(0.5).add(physics());
    let after = Schedule::builder().add(physics()).max_frame_delta(0.5);
    for builder in [before, after] {
        assert!(builder.build().err().unwrap().to_string().contains("time.fixed_delta"));
    }
    let mut game = Game::of(Schedule::builder().threads(5).add(physics()));
    game.ticks(1);
    assert_eq!(game.schedule.run(&mut game.world, |pool: Pool| pool.threads()).unwrap(), 5);
}

#[test]
fn the_statistics_count_the_last_frame() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.dynamic(at(-5.0, 0.5), cube(1.0));
    for y in [0.5, 1.5] {
        game.spawn((at(5.0, y), RigidBody::dynamic().with_can_sleep(false), cube(1.0)));
    }
    game.spawn((at(0.0, 50.0), RigidBody::kinematic(), cube(1.0)));
    game.ticks(90);
    let stats = game.stats();
    assert_eq!((stats.bodies, stats.awake, stats.asleep, stats.waiting), (5, 3, 1, 0));
    assert_eq!((stats.contacts, stats.capped_bodies), (2, 0));
    assert!(stats.pairs >= 2);
    let counts = |bodies: &Bodies| (bodies.awake(), bodies.asleep(), bodies.contacts());
    assert_eq!(game.bodies(counts), (3, 1, 2));

    let solver = |stats: PhysicsStats| stats.stages().find(|stage| stage.0 == "solver").unwrap().1;
    assert!(!solver(stats).is_zero());
    game.frame(0.0);
    assert!(solver(game.stats()).is_zero());
}
