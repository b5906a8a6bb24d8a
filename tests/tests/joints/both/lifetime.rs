use super::*;

/// What to despawn, at the next chance.
struct Doomed(Entity);

macro_rules! reapers {
    ($($name:ident: $($place:ident = $target:path),*;)*) => {
        $(
            #[system($($place = $target,)* requires = Doomed)]
            fn $name(doomed: Res<Doomed>, mut commands: Commands) {
                commands.despawn(doomed.0);
            }
        )*
        const REAPERS: &[fn() -> Game] = &[$(|| Game::with("", $name)),*];
    };
}

reapers! {
    at_first: group = Initialization;
    before_import: group = PhysicsImportGroup;
    after_import: group = PhysicsImportGroup, after = InternalImportGroup;
    before_the_step: group = FixedStep;
    mid_pass: group = PhysicsUserGroup;
    after_the_step: group = FixedStep, after = PhysicsStepGroup;
    before_export: group = PhysicsExportGroup, before = InternalExportGroup;
    in_simulation: group = Simulation;
    at_last: group = Presentation;
}

#[test]
fn despawning_an_end_or_the_joint_in_any_phase_ends_it() {
    for game in REAPERS {
        for (victim, wait) in
            [0, 1, 2].into_iter().flat_map(|victim| [(victim, 0), (victim, 3), (victim, 50)])
        {
            let mut game = game();
            let [top, upper] = hung(&mut game, BEARERS[1]);
            let lower = game.dynamic(at(0.0, -2.0), ball(0.1));
            let rod = game.spawn((Joint::rod(upper, lower),));
            game.ticks(wait);
            game.schedule.resources_mut().insert(Doomed([top, upper, rod][victim]));
            game.frames(2, 20.0);
            // A newcomer that takes the vacant place inherits nothing.
            let stranger = game.dynamic(at(9.0, 0.0), ball(0.1));
            game.ticks(30);
            assert!(game.position(lower).y < -3.0);
            assert_near(game.velocity(stranger).distance(xy(0.0, -0.5 * GRAVITY)), 0.0, 0.01);
            assert_eq!(
                game.world.query_mut::<&Joint>().into_iter().count(),
                usize::from(victim != 1)
            );
        }
    }
}

#[test]
fn a_joint_rests_while_it_or_an_end_is_disabled() {
    let switches: [fn(&Game, [Entity; 2], bool); 2] = [
        |game, [top, _], on| game.edit::<RigidBody>(top).set_enabled(on),
        |game, [_, body], on| game.edit::<Joint>(body).set_enabled(on),
    ];
    for switch in switches {
        let mut game = Game::new("");
        let ends @ [_, body] = hung(&mut game, Joint::rod);
        game.ticks(60);
        switch(&game, ends, false);
        game.ticks(30);
        assert_near(game.velocity(body).y, -0.5 * GRAVITY, 0.01);
        assert_eq!(game.get::<Joint>(body).force(), Vector::ZERO);
        switch(&game, ends, true);
        game.ticks(30);
        assert_near(game.position(body).y, -1.0, 1e-3);
    }
}

#[test]
fn local_anchors_draw_the_bodies_together_and_follow_an_edit() {
    let mut game = Game::new("");
    let [_, body] =
        hung(&mut game, |a, b| Joint::fixed(a, b).with_local_anchors(xy(3.0, 0.0), xy(0.0, 0.5)));
    game.ticks(60);
    assert_near(game.position(body).distance(xy(3.0, -0.5)), 0.0, 1e-3);
    game.edit::<Joint>(body).set_local_anchors(xy(-1.0, 2.0), Vector::ZERO);
    game.ticks(30);
    assert_near(game.position(body).distance(xy(-1.0, 2.0)), 0.0, 1e-3);
}

#[test]
fn a_chain_follows_an_end_that_is_teleported_without_being_flung() {
    let mut game = Game::new("");
    let links = chain(&mut game, 8, 0.5, -Vector::Y);
    game.ticks(60);
    let top = game.get::<Joint>(links[0]).ends()[0];
    game.edit::<Transform>(top).position = xy(30.0, 0.0);
    for tick in 0..240 {
        game.ticks(1);
        // A jump of 30 m within a tick would be 1,800 m/s.
        let fastest = links.iter().map(|&link| game.velocity(link).length()).fold(0.0, f32::max);
        assert!(fastest < 30.0, "{fastest} at tick {tick}");
    }
    for link in links {
        assert!(gap(&game, link) < 0.02, "{}", gap(&game, link));
    }
}

#[test]
fn a_bad_value_is_reported_once_and_the_joint_rejoins_when_mended() {
    type Join = fn(Entity, Entity) -> Joint;
    let mistakes: [(&str, Join); 10] = [
        ("Joint.ends", |_, b| Joint::rod(b, b)),
        ("Joint.anchors", |a, b| Joint::rod(a, b).at(Vector::NAN)),
        ("Joint.axis", |a, b| Joint::slider(a, b, Vector::ZERO)),
        ("Joint.limits", |a, b| Joint::hinge(a, b).with_limits(1.0, -1.0)),
        ("Joint.limits", |a, b| Joint::rope(a, b, f32::NAN)),
        ("Joint.rest", |a, b| Joint::rod(a, b).with_rest(-1.0)),
        ("Joint.kind", |a, b| Joint::fixed(a, b).with_motor(Motor::friction(1.0))),
        ("Joint.motor.speed", |a, b| Joint::hinge(a, b).with_motor(Motor::new(f32::INFINITY, 1.0))),
        ("Joint.spring.damping", |a, b| Joint::sprung(a, b, Spring::linear(1.0, -1.0))),
        ("Joint.break_force", |a, b| Joint::rod(a, b).with_break_force(f32::NAN)),
    ];
    for (field, mistake) in mistakes {
        let mut game = Game::new("");
        let [top, body] = hung(&mut game, mistake);
        game.frame(0.1);
        let reports: Vec<_> =
            game.events::<SetAside>().iter().map(|it| (it.entity(), it.field())).collect();
        assert_eq!(reports, [(body, field)]);
        assert_near(game.velocity(body).y, -0.1 * GRAVITY, 0.01);
        *game.edit::<Joint>(body) = Joint::rod(top, body);
        game.ticks(5);
        assert_near(game.velocity(body).y, 0.0, 0.01);
    }
}

#[test]
fn an_end_that_is_no_body_is_reported() {
    let mut game = Game::new("");
    let (mark, body) = (game.spawn((at(0.0, 1.0),)), game.dynamic(at(0.0, 0.0), ball(0.1)));
    game.spawn((Joint::rod(mark, body),));
    game.ticks(1);
    assert!(game.events::<SetAside>()[0].to_string().contains("has no RigidBody"));
}

#[test]
fn a_level_spawned_again_under_the_same_ids_inherits_nothing() {
    let level = |game: &mut Game| {
        let links = chain(game, 5, 0.5, Vector::X);
        game.ticks(40);
        game.get::<Transform>(links[4])
    };
    let mut game = Game::new("");
    let first = level(&mut game);
    game.world.clear();
    assert_near(level(&mut game).position.distance(first.position), 0.0, 1e-4);
}

#[test]
fn a_mid_pass_system_that_asks_for_joints_is_refused() {
    #[system(group = PhysicsUserGroup)]
    fn meddle(_joints: Query<&generic::Joint<D>>) {}

    let built = Schedule::builder().add(Physics::new(settings(""))).add(meddle).build();
    assert!(built.err().unwrap().to_string().contains("asks for Joint"));
}
