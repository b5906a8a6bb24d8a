use super::*;

/// Two towers of two boxes, asleep on floors of their own. Gives the first's floor and boxes, and a
/// box of the second.
fn towers() -> (Game, Entity, [Entity; 2], Entity) {
    let mut game = Game::new("");
    let [(ground, boxes), (_, others)] = [0.0, 20.0].map(|x| {
        let ground = game.spawn((at(x, -1.0), RigidBody::kinematic(), slab(10.0, 2.0, 10.0)));
        (ground, [0.5, 1.5].map(|y| game.dynamic(at(x, y), cube(1.0))))
    });
    game.ticks(60);
    assert_eq!(game.stats().asleep, 4);
    (game, ground, boxes, others[0])
}

#[test]
fn sleepers_have_no_pairs_and_do_not_move() {
    let (mut game, _, [_, top], _) = towers();
    let pose = game.get::<Transform>(top);
    game.ticks(60);
    assert_eq!((game.get(top), game.get(top)), (pose, Velocity::ZERO));
    assert_eq!((game.stats().pairs, game.stats().contacts), (0, 0));
}

#[test]
fn each_disturbance_wakes_the_whole_island_and_no_other() {
    type Way = fn(&mut Game, Entity, Entity);
    let ways: [(&str, Way); 18] = [
        ("a velocity", |game, _, top| game.edit::<Velocity>(top).linear.x = 0.01),
        ("a transform", |game, _, top| game.edit::<Transform>(top).position.x += 0.01),
        ("a mass", |game, _, top| game.edit::<RigidBody>(top).set_mass(Some(2.0))),
        ("a material", |game, _, top| game.edit::<Collider>(top).set_friction(0.1)),
        ("a kind", |game, _, top| game.edit::<RigidBody>(top).set_kind(BodyKind::Static)),
        ("an impulse", |game, _, top| game.push(top, |top| top.apply_impulse(xy(0.01, 0.0)))),
        ("a force", |game, _, top| game.push(top, |top| top.apply_force(xy(0.01, 0.0)))),
        ("a call", |game, _, top| game.push(top, |top| top.wake())),
        ("a despawn", |game, _, top| game.world.despawn(top).unwrap()),
        ("disabling", |game, _, top| game.edit::<RigidBody>(top).set_enabled(false)),
        ("a ball", |game, _, _| _ = game.launch(at(-1.05, 1.5), moving(6.0, 0.0), ball(0.5))),
        ("a new wall", |game, _, _| _ = game.spawn((at(0.9, 1.5), cube(1.0)))),
        ("a new surface", |game, _, _| {
            _ = game.spawn((at(0.9, 1.5), Surface::cuboid(Vector::ONE)))
        }),
        ("the floor sinking", |game, ground, _| game.edit::<Velocity>(ground).linear.y = -0.01),
        ("its target", |game, ground, _| game.edit::<Transform>(ground).position.x += 0.01),
        ("its material", |game, ground, _| game.edit::<Collider>(ground).set_friction(0.0)),
        ("its kind", |game, ground, _| game.edit::<RigidBody>(ground).set_kind(BodyKind::Dynamic)),
        ("its going", |game, ground, _| game.world.despawn(ground).unwrap()),
    ];
    for (name, way) in ways {
        let (mut game, ground, [bottom, top], other) = towers();
        way(&mut game, ground, top);
        game.ticks(1);
        assert_eq!([bottom, other].map(|body| game.is_asleep(body)), [false, true], "{name}");
    }
}

#[test]
fn a_change_of_gravity_wakes_everything() {
    let ways: [fn(&mut Game); 3] = [
        |game| game.schedule.resource_mut::<Settings>().world.gravity.y = 1.0,
        |game| _ = game.spawn((at(0.0, 50.0), GravitySource::new(50.0, 20.0))),
        |game| game.schedule.resource_mut::<Settings>().world.sleep = false,
    ];
    for way in ways {
        let (mut game, ..) = towers();
        way(&mut game);
        game.ticks(60);
        assert_eq!(game.stats().asleep, 0);
    }
}

#[test]
fn what_does_not_touch_wakes_nothing() {
    let (mut game, _, [_, top], _) = towers();
    game.push(top, |top| top.apply_force(Vector::ZERO));
    game.launch(at(1.1, 4.0), moving(0.0, -9.0), ball(0.5));
    game.spawn((at(0.0, 1.0), cube(3.0).with_sensor(true)));
    for _ in 0..30 {
        game.ticks(1);
        assert!(game.is_asleep(top));
    }
}

#[test]
fn a_woken_tower_stays_as_it_was_and_sleeps_again() {
    let (mut game, _, [bottom, top], _) = towers();
    let before = game.position(top);
    game.push(bottom, |body| body.wake());
    for _ in 0..45 {
        game.ticks(1);
        assert_near(game.position(top).distance(before), 0.0, 1e-4);
    }
    assert!(game.is_asleep(top));
}

#[test]
fn one_restless_body_keeps_its_island_awake() {
    let (mut game, _, [bottom, top], other) = towers();
    game.edit::<RigidBody>(top).set_can_sleep(false);
    game.ticks(120);
    assert_eq!([bottom, other].map(|body| game.is_asleep(body)), [false, true]);
}

#[test]
fn a_sleeper_takes_a_blow_as_a_waking_body_does() {
    let speeds = [true, false].map(|sleep| {
        let mut game = Game::new(&format!("world.gravity = [0, 0]\nworld.sleep = {sleep}"));
        let target = game.dynamic(at(0.0, 0.0), ball(0.5).with_restitution(1.0));
        game.launch(at(-10.0, 0.0), moving(7.0, 0.0), ball(0.5));
        game.ticks(60);
        assert_eq!(game.is_asleep(target), sleep);
        game.ticks(30);
        game.velocity(target).x
    });
    speeds.into_iter().for_each(|speed| assert_near(speed, 7.0, 0.01));
}
