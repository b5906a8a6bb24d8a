//! Every enter has its exit, however the pair ends.

use super::*;

/// A ball that has just landed, and the floor.
fn landed() -> (Game, Entity, Entity) {
    let mut game =
        Game::new("[layers]\nnames = ['Default', 'Ghost']\nignore = [['Default', 'Ghost']]");
    let ground = game.spawn(floor());
    let ball = game.dynamic(at(0.0, 1.0), reporting(ball(0.5)));
    let landing = (0..60).find(|_| game.hear(1).collisions() == [1, 0]);
    assert!(landing.is_some());
    (game, ball, ground)
}

#[test]
fn contact_ends_once_whatever_ends_it_and_whenever() {
    let endings: [fn(&mut Game, Entity); 8] = [
        |game, it| game.world.despawn(it).unwrap(),
        |game, it| drop(game.world.remove_one::<Collider>(it).unwrap()),
        |game, it| game.edit::<Collider>(it).set_enabled(false),
        |game, it| game.world.insert_one(it, RigidBody::dynamic().with_enabled(false)).unwrap(),
        |game, it| game.edit::<Collider>(it).set_layer(layer(game, "Ghost")),
        |game, it| game.edit::<Collider>(it).set_sensor(true),
        |game, it| game.edit::<Transform>(it).position.x = 500.0,
        |game, it| game.edit::<Transform>(it).position.x = f32::NAN,
    ];
    for (nth, end) in endings.into_iter().enumerate() {
        for (wait, ends_the_floor) in
            [0, 30, 90].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let (mut game, ball, ground) = landed();
            assert_eq!(game.hear(wait).collisions(), [0, 0]);
            assert!(wait < 90 || game.is_asleep(ball));
            assert_eq!(contacts_of(&mut game, ground), [ball]);

            end(&mut game, if ends_the_floor { ground } else { ball });
            let heard = game.hear(1);
            assert_eq!(heard.collisions(), [0, 1], "ending {nth} after {wait} ticks");
            assert_eq!(heard.exits[0].entities(), [ground, ball]);
            assert_eq!(game.hear(10).collisions(), [0, 0]);
            assert_eq!([ground, ball].map(|it| contacts_of(&mut game, it)), [[], []]);
        }
    }
}

#[test]
fn sensor_ends_just_the_pairs_that_went() {
    let mut game = Game::new(WEIGHTLESS);
    let zone = game.spawn((at(0.0, 0.0), sensor(cube(10.0))));
    let [a, b, c] = [-2.0, 0.0, 2.0].map(|x| game.dynamic(at(x, 0.0), ball(0.5)));
    assert_eq!(game.hear(3).entered(), [[zone, a], [zone, b], [zone, c]]);

    game.world.despawn(a).unwrap();
    assert_eq!(game.hear(3).left(), [[zone, a]]);
    assert_eq!(overlaps_of(&mut game, zone), [b, c]);
    game.world.despawn(zone).unwrap();
    assert_eq!(game.hear(3).left(), [[zone, b], [zone, c]]);
    assert_eq!(overlaps_of(&mut game, b), []);
}

#[test]
fn despawn_on_any_frame_of_a_tick_is_one_exit_and_the_successor_inherits_nothing() {
    for frame in 0..4 {
        for height in [0.5, 9.0] {
            let (mut game, old, ground) = landed();
            game.hear_frames(frame, 240.0);
            game.world.despawn(old).unwrap();
            let new = game.dynamic(at(0.0, height), reporting(ball(0.5)));
            assert_eq!(new.id(), old.id());

            let heard = game.hear_frames(16, 240.0);
            let touches = height == 0.5;
            assert_eq!(heard.collisions(), [usize::from(touches), 1]);
            assert_eq!(heard.exits[0].entities(), [ground, old]);
            assert!(heard.enters.iter().all(|enter| enter.entities() == [ground, new]));
            assert_eq!(contacts_of(&mut game, ground), Vec::from_iter(touches.then_some(new)));
        }
    }
}

#[test]
fn despawn_while_paused_is_heard_without_a_pass() {
    let (mut game, ball, ground) = landed();
    game.schedule.resource_mut::<PhysicsTime>().set_scale(TimeScale::Paused);
    assert_eq!(game.hear(5).collisions(), [0, 0]);
    game.world.despawn(ball).unwrap();
    game.frame(0.0);
    assert_eq!(contacts_of(&mut game, ground), []);
    assert_eq!(game.hear(5).collisions(), [0, 1]);
}

#[test]
fn restarted_level_gives_exits_then_fresh_enters_and_inherits_nothing() {
    #[derive(Default)]
    struct Calls(Vec<&'static str>);
    let level = |game: &mut Game| {
        let handler = ContactHandler::new()
            .on_collision_enter(|_: Collision, mut calls: ResMut<Calls>| calls.0.push("enter"))
            .on_collision_exit(|_: Collision, mut calls: ResMut<Calls>| calls.0.push("exit"));
        let resting = game.spawn((at(0.0, 0.5), RigidBody::dynamic(), cube(1.0), handler));
        let falling = game.dynamic(at(500.0, 0.0), ball(0.5));
        [game.spawn(floor()), game.spawn((at(0.0, 0.5), sensor(ball(2.0)))), resting, falling]
    };
    let mut game = Game::new("");
    game.schedule.resources_mut().insert(Calls::default());
    let first @ [.., resting, falling] = level(&mut game);
    game.ticks(90);
    assert!(game.is_asleep(resting));

    game.world.clear();
    assert_eq!(level(&mut game), first);
    let heard = game.hear(1);
    assert_eq!([heard.collisions(), heard.triggers()], [[1, 1], [1, 1]]);
    assert!(!game.is_asleep(resting));
    assert_near(game.velocity(falling).y, -GRAVITY / 60.0, 1e-4);
    // The new box has the old one's `Entity`, but the exit was not its own.
    assert_eq!(game.schedule.resource::<Calls>().0, ["enter", "enter"]);
    let later = game.hear(30);
    assert_eq!([later.collisions(), later.triggers()], [[0, 0], [0, 0]]);
}
