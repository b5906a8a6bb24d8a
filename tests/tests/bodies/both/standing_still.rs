//! A kinematic body that has stood still for long costs nothing, and behaves as ever.

use super::*;

/// A platform with its top at y = 0, and a crate asleep on it.
fn laden_platform(systems: impl SystemBundle) -> (Game, [Entity; 2]) {
    let mut game = Game::with("", systems);
    let platform = game.spawn((at(0.0, -0.5), RigidBody::kinematic(), slab(8.0, 1.0, 8.0)));
    let cargo = game.dynamic(at(0.0, 0.6), cube(1.0));
    game.ticks(90);
    assert!(game.is_asleep(cargo) && !game.is_asleep(platform));
    assert_near(game.position(cargo).y, 0.5, 0.01);
    (game, [platform, cargo])
}

#[test]
fn it_sets_off_at_once_however_it_is_told_to() {
    let starts: [fn(&mut Game, Entity); 3] = [
        |game, platform| game.edit::<Velocity>(platform).linear = xy(0.0, 6.0),
        |game, platform| game.edit::<Transform>(platform).position.y += 0.1,
        |game, platform| game.push(platform, |body| body.set_velocity(xy(0.0, 6.0))),
    ];
    for start in starts {
        let (mut game, [platform, cargo]) = laden_platform(());
        start(&mut game, platform);
        game.ticks(1);
        assert_near(game.position(platform).y, -0.4, 1e-5);
        assert_near(game.position(cargo).y, 0.6, 0.02);
    }
}

#[system(group = PhysicsUserGroup)]
fn lift_late(mut bodies: BodiesMut, time: Res<Time>) {
    if time.tick() == 100 {
        bodies.par_for_each(|mut body| body.set_velocity(xy(6.0, 0.0)));
    }
}

#[test]
fn a_job_visits_it_and_moves_it_in_that_same_pass() {
    let (mut game, [platform, _]) = laden_platform(lift_late);
    while game.velocity(platform) == Vector::ZERO {
        assert_eq!(
            (game.stats().awake, game.stats().asleep, game.position(platform).x),
            (1, 1, 0.0)
        );
        game.ticks(1);
    }
    assert_near(game.position(platform).x, 0.1, 1e-5);
}

#[test]
fn sensors_queries_and_bullets_find_it() {
    let (mut game, [platform, _]) = laden_platform(());
    game.spawn((at(3.0, -1.0), cube(1.0).with_sensor(true)));
    let bullet = game.launch(at(-3.0, 9.0), moving(0.0, -400.0), ball(0.05));
    game.ticks(1);
    assert_eq!(game.events::<TriggerEnter>().len(), 1);
    game.ticks(30);
    assert_near(game.position(bullet).y, 0.05, 0.01);
    let up = |queries: Queries| queries.raycast(xy(1.0, -5.0), Vector::Y, 9.0, QueryFilter::SOLID);
    assert_eq!(game.schedule.run(&mut game.world, up).unwrap().unwrap().entity, platform);
}

#[test]
fn it_can_become_a_character_or_a_body_of_another_kind() {
    type Change = fn(&mut Game, Entity);
    let changes: [(Change, bool); 3] = [
        (|game, body| game.world.insert_one(body, Character::default()).unwrap(), true),
        (|game, body| game.edit::<RigidBody>(body).set_kind(BodyKind::Dynamic), true),
        (|game, body| game.edit::<RigidBody>(body).set_kind(BodyKind::Static), false),
    ];
    for (change, falls) in changes {
        let mut game = Game::new("");
        let body = game.spawn((RigidBody::kinematic(), cube(1.0)));
        game.ticks(60);
        change(&mut game, body);
        game.ticks(60);
        assert_near(game.position(body).y, if falls { -0.5 * GRAVITY } else { 0.0 }, 0.15);
        assert_eq!((game.stats().awake, game.stats().asleep), (falls.into(), 0));
    }
}

#[test]
fn a_rollback_across_its_stops_and_starts_goes_on_alike() {
    let (mut game, [platform, _]) = laden_platform(());
    let (mut rollback, mut snapshot) = (Rollback::new(), Snapshot::default());
    let stop_and_go = |game: &mut Game| {
        for speed in [1.0, 0.0, -1.0, 0.0] {
            game.edit::<Velocity>(platform).linear = xy(speed, speed);
            game.ticks(23);
        }
        game.hash()
    };
    for ticks in [0, 5] {
        game.edit::<Velocity>(platform).linear = xy(0.0, ticks as f32);
        game.ticks(ticks);
        rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
        let first = stop_and_go(&mut game);
        rollback.restore(&mut game.schedule, &mut game.world, &snapshot).unwrap();
        assert_eq!(stop_and_go(&mut game), first);
    }
}
