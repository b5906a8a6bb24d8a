//! `freeze_resting`.

use super::*;

const FREEZING: &str = "freeze_resting = true";

fn far_from_the_camera(toml: &str) -> (Game, Entity) {
    let (mut game, camera) = seen_from(xy(-500.0, 0.0), toml, FREEZING);
    game.spawn(floor());
    (game, camera)
}

fn is_frozen(game: &mut Game, entity: Entity) -> bool {
    game.bodies(|bodies| bodies.get(entity).unwrap().is_frozen())
}

/// A bin of balls, and every fifth a box, that has had time to come to rest.
fn settled_pile(game: &mut Game) -> Vec<Entity> {
    let (across, deep) = if AXES == 3 { (8, 3) } else { (16, 1) };
    let size = xyz(across as f32 + 0.5, 60.0, deep as f32 + 0.5);
    game.spawn((at(0.0, 30.0), Surface::inside_cuboid(size)));
    let spawn = |nth: usize| {
        let (layer, off) =
            (nth / across / deep, |nth, of| (nth % of) as f32 - 0.5 * (of - 1) as f32);
        let aside = 0.4 * (layer % 2) as f32 - 0.2;
        let place =
            xyz(off(nth, across) + aside, 0.5 + layer as f32, off(nth / across, deep) + aside);
        let collider = if nth.is_multiple_of(5) { cube(0.8) } else { ball(0.49) };
        let body = RigidBody::dynamic().with_angular_damping(5.0);
        game.spawn((Transform::from_position(place), body, collider))
    };
    let bodies = (0..6 * across * deep).map(spawn).collect();
    game.ticks(400);
    bodies
}

fn mean_height(game: &Game, bodies: &[Entity]) -> f32 {
    bodies.iter().map(|&body| game.position(body).y).sum::<f32>() / bodies.len() as f32
}

/// A frozen stack of three boxes.
fn frozen_stack(game: &mut Game) -> [Entity; 3] {
    let stack = [0.5, 1.5, 2.5].map(|y| game.dynamic(at(0.0, y), cube(1.0)));
    game.ticks(90);
    assert!(stack.iter().all(|&body| is_frozen(game, body)));
    stack
}

#[test]
fn a_far_pile_freezes_where_it_stands_and_thaws_without_a_kick() {
    let (mut game, camera) = seen_from(xy(-500.0, 0.0), "world.sleep = false", FREEZING);
    let bodies = settled_pile(&mut game);
    let (stats, height) = (game.stats(), mean_height(&game, &bodies));
    assert_eq!((stats.frozen, stats.asleep, stats.contacts), (bodies.len(), bodies.len(), 0));

    game.world.despawn(camera).unwrap();
    for _ in 0..30 {
        game.ticks(1);
        let fastest = bodies.iter().map(|&body| game.velocity(body).length()).fold(0.0, f32::max);
        assert!(fastest < 0.05, "a body moves at {fastest}");
    }
    assert_eq!(game.stats().awake, bodies.len());
    assert_near(mean_height(&game, &bodies), height, 0.002);
}

#[test]
fn the_frozen_part_of_a_pile_bears_the_awake_part_as_a_camera_passes() {
    let (mut game, camera) = seen_from(xy(-4.0, 6.0), "world.sleep = false", FREEZING);
    let bodies = settled_pile(&mut game);
    let places: Vec<_> = bodies.iter().map(|&body| game.position(body)).collect();
    for step in 0..8 {
        let eye = xy(step as f32 - 4.0, 6.0 - 0.5 * step as f32);
        game.edit::<LodCamera>(camera).position = eye;
        game.ticks(50);
        assert!(game.stats().frozen > 0);
        for (&body, place) in bodies.iter().zip(&places) {
            assert!(game.position(body).distance(*place) < 0.03, "{place} in step {step}");
            assert!(place.distance(eye) > 3.0 || !game.is_asleep(body), "{place} in step {step}");
        }
    }
}

#[test]
fn a_body_freezes_though_its_island_is_awake() {
    let (mut game, _) = far_from_the_camera("");
    let row = [0.0, 1.0, 2.0, 3.0].map(|x| game.dynamic(at(x, 0.5), ball(0.5)));
    game.edit::<RigidBody>(row[0]).set_can_sleep(false);
    game.ticks(90);
    assert!(
        !game.is_asleep(row[0]) && is_frozen(&mut game, row[2]) && is_frozen(&mut game, row[3])
    );
}

#[test]
fn what_is_frozen_falls_when_its_support_goes_in_any_way() {
    let ways: [fn(&mut Game, Entity); 4] = [
        |game, body| game.world.despawn(body).unwrap(),
        |game, body| game.edit::<Transform>(body).position.x = 20.0,
        |game, body| game.edit::<Collider>(body).set_sensor(true),
        |game, body| game.edit::<Velocity>(body).linear = xy(20.0, 0.0),
    ];
    for (nth, way) in ways.into_iter().enumerate() {
        for support_is_awake in [false, true] {
            let (mut game, _) = far_from_the_camera("world.sleep = false");
            let stack = frozen_stack(&mut game);
            if support_is_awake {
                game.edit::<RigidBody>(stack[0]).set_pinned_tier(Some(0));
                game.ticks(90);
                assert!(!game.is_asleep(stack[0]) && is_frozen(&mut game, stack[1]));
            }
            way(&mut game, stack[0]);
            game.ticks(90);
            assert!(
                game.position(stack[1]).y < 0.6 && game.position(stack[2]).y < 1.6,
                "way {nth}"
            );
        }
    }
}

#[test]
fn what_is_frozen_follows_a_support_that_creeps() {
    let (mut game, _) = far_from_the_camera("world.sleep = false");
    let lift =
        game.spawn((at(0.0, 5.0), moving(0.0, -0.02), RigidBody::kinematic(), slab(4.0, 1.0, 4.0)));
    let stack = [6.0, 7.0, 8.0].map(|y| game.dynamic(at(0.0, y), cube(1.0)));
    game.ticks(600);
    assert_near(game.position(stack[2]).y - game.position(lift).y, 3.0, 0.04);
}

#[test]
fn a_blow_thaws_a_body_in_time_to_take_its_momentum() {
    for speed in [1.0, 200.0] {
        let (mut game, _) =
            seen_from(xy(-500.0, 0.0), "world.sleep = false\nworld.gravity = [0, 0]", FREEZING);
        let target = game.dynamic(at(0.0, 0.0), ball(0.5).with_restitution(1.0));
        game.ticks(60);
        assert!(is_frozen(&mut game, target));
        let shot = game.launch(at(-1.0 - 0.21 * speed, 0.0), moving(speed, 0.0), ball(0.5));
        game.ticks(30);
        assert_near(game.velocity(target).x, speed, 0.01 * speed);
        assert_near(game.velocity(shot).x, 0.0, 0.01 * speed);
    }
}

#[test]
fn a_kinematic_body_pushes_a_frozen_row_along() {
    let (mut game, _) = far_from_the_camera("world.sleep = false");
    let row = [0.0, 1.0, 2.0, 3.0].map(|x| game.dynamic(at(x, 0.5), cube(1.0)));
    game.ticks(90);
    assert_eq!(game.stats().frozen, 4);
    let blade = game.spawn((at(-1.5, 0.6), moving(1.0, 0.0), RigidBody::kinematic(), cube(1.0)));
    game.ticks(120);
    assert_near(game.position(row[3]).x - game.position(blade).x, 4.0, 0.05);
}

#[test]
fn nothing_that_gameplay_depends_on_freezes() {
    let (mut game, _) = far_from_the_camera("world.sleep = false");
    let stack = frozen_stack(&mut game);
    let reporter = game.dynamic(at(0.0, 3.5), cube(1.0).with_report_contacts(true));
    let bullet = game.spawn((at(5.0, 0.5), RigidBody::dynamic().with_bullet(true), ball(0.5)));
    let pinned = game.spawn((at(10.0, 0.5), RigidBody::dynamic().with_pinned_tier(0), ball(0.5)));
    let (mut enters, mut exits) = (0, 0);
    for _ in 0..150 {
        game.ticks(1);
        enters += game.events::<CollisionEnter>().len();
        exits += game.events::<CollisionExit>().len();
    }
    assert_eq!((enters, exits), (1, 0));
    assert!([reporter, bullet, pinned].iter().all(|&body| !game.is_asleep(body)));
    assert_near(game.position(reporter).y, 3.5, 0.02);

    assert!(is_frozen(&mut game, stack[1]));
    let ask = |queries: Queries| queries.raycast(xy(-3.0, 1.5), Vector::X, 9.0, QueryFilter::SOLID);
    assert_near(game.schedule.run(&mut game.world, ask).unwrap().unwrap().distance, 2.5, 0.01);
}
