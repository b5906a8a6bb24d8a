use super::*;

const FAR: f32 = 4096.0;

fn shift(game: &mut Game, to: Vector) -> Result<(), scree_physics::OriginError> {
    let run = |world: &mut World, mut origin: Origin| origin.shift_origin(world, to);
    game.schedule.run(&mut game.world, run).unwrap()
}

/// Far from the origin: a sleeper in a sensor, a ball that rolls, a pendulum, a lift and a walker.
fn far_scene(systems: impl SystemBundle) -> (Game, [Entity; 5]) {
    let (mut game, at) = (Game::with("", systems), |x, y| at(FAR + x, y));
    game.spawn((at(0.0, 0.0), terrain(60.0, 30, |_, _| 0.0)));
    game.spawn((at(0.0, 0.5), cube(3.0).with_sensor(true)));
    let sleeper = game.dynamic(
        at(0.0, 0.0),
        cube(1.0).with_offset(super::at(0.0, 0.5)).with_report_contacts(true),
    );
    let rolling = game.launch(at(3.0, 0.5), moving(3.0, 0.0), ball(0.5).with_report_contacts(true));
    let post = game.spawn((at(-5.0, 5.0), RigidBody::new(BodyKind::Static)));
    let bob = game.dynamic(at(-7.0, 5.0), ball(0.2));
    game.spawn((Joint::rod(post, bob),));
    let lift = game.spawn((at(-12.0, 1.0), RigidBody::kinematic(), moving(0.0, 1.0), cube(1.0)));
    let walking = Character::default().with_desired_velocity(xy(-1.0, 0.0));
    let walker =
        game.spawn((at(-15.0, 0.92), RigidBody::kinematic(), walking, Collider::capsule(0.3, 1.8)));
    (game, [sleeper, rolling, bob, lift, walker])
}

#[test]
fn a_shift_moves_everything_wakes_nothing_raises_no_event_and_draws_no_streak() {
    let [(mut game, bodies), (mut unshifted, _)] = [far_scene(()), far_scene(())];
    [&mut game, &mut unshifted].into_iter().for_each(|game| game.frames(145, 144.0));
    let marker = game.spawn((at(FAR, 9.0), LodCamera::perspective(xy(FAR, 9.0), Vector::X)));
    shift(&mut game, xy(FAR, 0.0)).unwrap();
    assert_eq!(game.get::<LodCamera>(marker).position, xy(0.0, 9.0));
    assert_eq!(
        (game.position(marker), under(&mut game, 0.0).unwrap().entity),
        (xy(0.0, 9.0), bodies[0])
    );
    for _ in 0..60 {
        [&mut game, &mut unshifted].into_iter().for_each(|game| game.frames(1, 144.0));
        assert!(game.is_asleep(bodies[0]));
        assert!(
            game.events::<CollisionEnter>().is_empty() && game.events::<CollisionExit>().is_empty()
        );
        assert!(
            game.events::<TriggerEnter>().is_empty() && game.events::<TriggerExit>().is_empty()
        );
        for body in bodies {
            let [drawn, expected] =
                [&game, &unshifted].map(|game| game.get::<RenderTransform>(body).position);
            assert_near((drawn + xy(FAR, 0.0)).distance(expected), 0.0, 0.02);
        }
    }
}

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn recentre(world: &mut World, time: Res<Time>, mut origin: Origin) {
    if time.tick() == 50 {
        origin.shift_origin(world, xy(FAR + 0.3, 0.7)).unwrap();
    }
}

#[test]
fn a_shift_in_a_tick_is_the_same_at_any_frame_rate_and_after_a_reload() {
    let [(mut fast, bodies), (mut slow, _)] = [far_scene(recentre), far_scene(recentre)];
    fast.ticks(60);
    slow.frames(15, 15.0);
    assert_eq!(fast.hash(), slow.hash());
    assert_eq!(bodies.map(|body| fast.position(body)), bodies.map(|body| slow.position(body)));
    let (mut other, _) = reloaded(&mut fast);
    [&mut fast, &mut other].into_iter().for_each(|game| game.ticks(30));
    assert_eq!(fast.hash(), other.hash());
}

#[test]
fn a_joint_that_has_yet_to_join_keeps_its_anchor() {
    let mut game = Game::new("");
    let post = game.spawn((at(FAR, 0.0), RigidBody::new(BodyKind::Static)));
    let bob = game.dynamic(at(FAR + 2.0, 0.0), ball(0.2));
    let joint = game.spawn((Joint::hinge(post, bob).at(xy(FAR + 1.0, 0.0)),));
    game.frame(0.0);
    shift(&mut game, xy(FAR, 0.0)).unwrap();
    game.ticks(1);
    assert_eq!(game.get::<Joint>(joint).local_anchors(), Some([xy(1.0, 0.0), xy(-1.0, 0.0)]));
}

#[test]
fn a_shift_that_would_lose_a_body_is_refused() {
    let (mut game, _) = far_scene(());
    game.ticks(1);
    let before = game.hash();
    assert!([Vector::NAN, Vector::splat(1e20)].into_iter().all(|to| shift(&mut game, to).is_err()));
    assert_eq!(game.hash(), before);
}
