use super::*;

fn sleeper(game: &mut Game, x: f32, y: f32) -> Entity {
    game.spawn((at(x, y), RigidBody::dynamic().with_start_asleep(true), cube(1.0)))
}

/// A tower of five on the floor, and one box far off in mid-air.
fn tower() -> (Game, [Entity; 5], Entity) {
    let mut game = Game::new("");
    game.spawn(floor());
    let tower = [0.5, 1.5, 2.5, 3.5, 4.5].map(|y| sleeper(&mut game, 0.0, y));
    let aloft = sleeper(&mut game, 9.0, 5.0);
    (game, tower, aloft)
}

#[test]
fn it_does_not_move_until_it_is_disturbed() {
    let (mut game, tower, aloft) = tower();
    for _ in 0..20 {
        game.ticks(1);
        assert_eq!((game.stats().asleep, game.stats().contacts), (6, 0));
    }
    assert_eq!((game.get(tower[4]), game.get(aloft)), (at(0.0, 4.5), at(9.0, 5.0)));
    game.push(aloft, |aloft| aloft.wake());
    game.ticks(30);
    assert_near(game.velocity(aloft).y, -9.81 * 0.5, 0.01);
}

#[test]
fn it_wakes_in_the_same_tick_as_all_that_it_touches() {
    type Way = fn(&mut Game, Entity);
    let ways: [Way; 3] = [
        |game, bottom| game.world.despawn(bottom).unwrap(),
        |game, bottom| game.push(bottom, |bottom| bottom.apply_impulse(xy(0.1, 0.0))),
        |game, _| _ = game.launch(at(-1.05, 0.5), moving(6.0, 0.0), ball(0.5)),
    ];
    for way in ways {
        let (mut game, tower, aloft) = tower();
        game.ticks(2);
        // A later one joins the island that is there.
        let top = sleeper(&mut game, 0.0, 5.5);
        game.ticks(2);
        assert_eq!(game.stats().asleep, 7);
        way(&mut game, tower[0]);
        game.ticks(1);
        assert!(!game.is_asleep(top) && game.is_asleep(aloft) && game.stats().asleep == 1);
    }
}

#[test]
fn it_wakes_with_what_it_is_jointed_to() {
    let mut game = Game::new("");
    let [a, b, c] = [0.0, 3.0, 6.0].map(|x| sleeper(&mut game, x, 0.0));
    game.spawn((Joint::fixed(a, b),));
    game.spawn((Joint::fixed(b, c),));
    game.ticks(2);
    assert_eq!(game.stats().asleep, 3);
    game.push(a, |a| a.wake());
    game.ticks(1);
    assert_eq!(game.stats().asleep, 0);
}

#[test]
fn what_could_not_stay_asleep_starts_awake() {
    type Change = fn(&mut Game, Entity);
    let cases: [(&str, Change); 6] = [
        ("world.sleep = false", |_, _| {}),
        ("", |game, body| game.edit::<RigidBody>(body).set_can_sleep(false)),
        ("", |game, body| game.world.insert_one(body, moving(1.0, 0.0)).unwrap()),
        ("", |game, _| _ = game.dynamic(at(0.0, 1.0), cube(1.0))),
        ("", |game, body| {
            let awake = game.dynamic(at(5.0, 0.0), cube(1.0));
            game.spawn((Joint::fixed(body, awake),));
        }),
        ("", |game, body| {
            let post = game.spawn((at(5.0, 0.0), RigidBody::new(BodyKind::Static)));
            game.spawn((Joint::hinge(post, body).with_motor(Motor::new(1.0, 50.0)),));
        }),
    ];
    for (case, (settings, prepare)) in cases.into_iter().enumerate() {
        let mut game = Game::new(settings);
        let body = sleeper(&mut game, 0.0, 0.0);
        prepare(&mut game, body);
        game.ticks(1);
        assert!(!game.is_asleep(body), "case {case}");
    }
}

#[test]
fn a_scene_starts_it_asleep_though_its_floor_replaces_another() {
    let origin = ["0"; AXES].join(", ");
    let text = format!(
        "dimension = {AXES}
        surface = [{{ shape.plane = {{}} }}]
        body = [{{ shape.sphere.radius = 1, position = [{origin}], start_asleep = true }}]"
    );
    let mut game = Game::new("");
    // With a sleeper in the world, each static body that comes or goes wakes those round it.
    sleeper(&mut game, 0.0, 50.0);
    for _ in 0..2 {
        game.ticks(1);
        game.schedule.resource_mut::<SceneLoader>().load_toml(text.clone());
        game.ticks(3);
        let mut in_scene = game.world.query::<With<Entity, (&SceneId, &RigidBody)>>();
        let ball = in_scene.iter().next().unwrap();
        drop(in_scene);
        assert!(game.is_asleep(ball) && game.position(ball) == Vector::ZERO);
    }
}

#[test]
fn it_is_saved_before_its_first_tick_and_after() {
    for ticks in [0, 2] {
        let (mut game, tower, _) = tower();
        game.frame(0.0);
        game.ticks(ticks);
        let (mut rollback, mut snapshot) = (Rollback::new(), Snapshot::default());
        rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
        let snapshot = postcard::from_bytes(&postcard::to_stdvec(&snapshot).unwrap()).unwrap();
        let mut restored = Game::new("");
        rollback.restore(&mut restored.schedule, &mut restored.world, &snapshot).unwrap();
        let [expected, found] = [game, restored].map(|mut game| {
            game.ticks(2);
            assert_eq!(game.stats().asleep, 6);
            game.world.despawn(tower[0]).unwrap();
            game.ticks(10);
            game.hash()
        });
        assert_eq!(found, expected);
    }
}
