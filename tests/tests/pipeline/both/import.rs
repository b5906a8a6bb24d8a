use super::*;

/// A box that has come to rest on the floor, and the floor.
fn resting_box() -> (Game, Entity, Entity) {
    let mut game = Game::new("");
    let (ground, body) = (game.spawn(floor()), game.dynamic(at(0.0, 0.5), cube(1.0)));
    game.ticks(60);
    (game, body, ground)
}

#[test]
fn import_adds_what_a_body_lacks() {
    let mut game = Game::new("");
    let body = game.spawn((RigidBody::dynamic(),));
    game.ticks(60);
    assert_near(game.velocity(body).y, -GRAVITY, 1e-3);
    assert_near(game.position(body).y, -0.5 * GRAVITY, 0.05);
}

#[test]
fn inserting_and_removing_a_rigid_body_starts_and_stops_a_fall() {
    let mut game = Game::new("");
    let body = game.spawn((at(0.0, 0.0), cube(1.0)));
    game.ticks(10);
    assert_eq!(game.position(body), Vector::ZERO);
    game.world.insert_one(body, RigidBody::dynamic()).unwrap();
    game.ticks(60);
    assert_near(game.velocity(body).y, -GRAVITY, 1e-3);
    game.world.remove_one::<RigidBody>(body).unwrap();
    let stopped = game.position(body);
    game.ticks(10);
    assert_eq!(game.position(body), stopped);
    assert_eq!(game.bodies(|bodies| bodies.get(body).unwrap().kind()), BodyKind::Static);
}

#[test]
fn each_way_of_losing_a_collider_is_noticed() {
    let ways: [fn(&mut Game, Entity, Entity); 6] = [
        |game, body, _| drop(game.world.remove_one::<Collider>(body)),
        |game, _, ground| drop(game.world.remove_one::<Collider>(ground)),
        |game, body, _| game.edit::<Collider>(body).set_enabled(false),
        |game, _, ground| game.edit::<Collider>(ground).set_enabled(false),
        |game, _, ground| game.edit::<Collider>(ground).set_sensor(true),
        |game, _, ground| game.edit::<Transform>(ground).position.y = -100.0,
    ];
    for (nth, way) in ways.into_iter().enumerate() {
        let (mut game, body, ground) = resting_box();
        way(&mut game, body, ground);
        game.ticks(60);
        assert!((game.velocity(body).y + GRAVITY).abs() < 0.01, "way {nth}");
    }
}

#[test]
fn a_collider_that_is_overwritten_or_swapped_is_noticed() {
    let (mut game, body, _) = resting_box();
    *game.edit::<Collider>(body) = cube(0.5);
    let other = game.dynamic(at(5.0, 1.0), cube(2.0));
    game.ticks(90);
    assert_near(game.position(body).y, 0.25, 0.01);

    let [first, second] = game.world.query_disjoint_mut::<&mut Collider, 2>([body, other]);
    std::mem::swap(first.unwrap(), second.unwrap());
    game.ticks(120);
    assert_near(game.position(body).y, 1.0, 0.01);
    assert_near(game.position(other).y, 0.25, 0.01);
}

#[test]
fn an_entity_that_loses_its_physics_keeps_nothing_of_it() {
    let (mut game, body, _) = resting_box();
    game.world.remove::<(RigidBody, Collider)>(body).unwrap();
    game.ticks(1);
    assert!(!has_body(&mut game, body) && !game.world.satisfies::<&RenderTransform>(body));
}

#[test]
fn a_level_spawned_again_after_clear_inherits_nothing() {
    let mut fresh = Game::new("");
    let bodies = heap_of(&mut fresh, 60);
    fresh.ticks(16);
    for wait in [5, 200] {
        let mut game = Game::new("");
        heap_of(&mut game, 60);
        game.ticks(wait);
        game.push(bodies[55], |body| body.apply_force(xy(500.0, 0.0)));
        game.world.clear();
        assert_eq!(heap_of(&mut game, 60), bodies, "hecs repeats its ids");
        game.ticks(16);
        for &body in &bodies {
            assert_eq!(game.get::<Transform>(body), fresh.get::<Transform>(body));
        }
    }
}

#[test]
fn an_entity_that_takes_over_an_id_takes_over_nothing_else() {
    let mut game = Game::new(WEIGHTLESS);
    let old = game.launch(at(0.0, 0.0), moving(9.0, 0.0), ball(0.5));
    game.ticks(1);
    game.world.despawn(old).unwrap();
    let new = game.dynamic(at(3.0, 0.0), ball(0.5));
    game.ticks(5);
    assert_eq!(new.id(), old.id());
    assert_eq!((game.position(new), has_body(&mut game, old)), (xy(3.0, 0.0), false));
}

#[test]
fn writing_a_transform_teleports_and_keeps_the_velocity() {
    let mut game = Game::new(WEIGHTLESS);
    game.spawn((at(10.0, 0.0), cube(4.0)));
    let body = game.launch(at(0.0, 0.0), moving(0.0, 6.0), ball(0.5));
    game.ticks(5);
    *game.edit::<Transform>(body) = at(20.0, 0.0);
    game.ticks(10);
    assert_near(game.position(body).distance(xy(20.0, 1.0)), 0.0, 1e-4);
    assert_eq!(game.velocity(body), xy(0.0, 6.0));
}

#[test]
fn writing_the_same_values_wakes_nothing() {
    let (mut game, body, ground) = resting_box();
    let hash = game.hash();
    let all = (game.get::<Transform>(body), game.get::<Velocity>(body), game.get::<Collider>(body));
    game.world.insert(body, all).unwrap();
    game.edit::<RigidBody>(body).set_gravity_scale(1.0);
    game.edit::<Collider>(ground).set_friction(0.5);
    game.push(body, |body| body.set_velocity(Vector::ZERO));
    game.frame(0.0);
    assert_eq!(game.hash(), hash);
    game.ticks(1);
    assert!(game.is_asleep(body));
}

#[test]
fn between_frames_the_later_of_a_component_and_its_body_wins() {
    let mut game = Game::new(WEIGHTLESS);
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    game.edit::<Velocity>(body).linear.x = 1.0;
    game.edit::<Transform>(body).position.y = 1.0;
    game.push(body, |body| body.set_velocity(xy(2.0, 0.0)));
    teleport(&mut game, body, at(0.0, 2.0));
    game.ticks(1);
    assert_eq!((game.velocity(body).x, game.position(body).y), (2.0, 2.0));

    game.push(body, |body| body.set_velocity(xy(3.0, 0.0)));
    teleport(&mut game, body, at(0.0, 3.0));
    game.edit::<Velocity>(body).linear.x = 2.0;
    game.edit::<Transform>(body).position.y = 2.0;
    game.ticks(1);
    assert_eq!((game.velocity(body).x, game.position(body).y), (2.0, 2.0));
}

#[test]
fn a_write_to_one_component_leaves_a_write_to_the_body_alone() {
    let ways: [fn(&mut Game, Entity); 4] = [
        |game, body| game.edit::<Transform>(body).position.y = 9.0,
        |game, body| game.edit::<Collider>(body).set_friction(0.1),
        |game, body| game.world.insert_one(body, "unrelated").unwrap(),
        |game, body| {
            game.edit::<RigidBody>(body).set_enabled(false);
            game.ticks(1);
            game.edit::<RigidBody>(body).set_enabled(true);
        },
    ];
    for (nth, way) in ways.into_iter().enumerate() {
        let mut game = Game::new(WEIGHTLESS);
        let body = game.dynamic(at(0.0, 0.0), ball(0.5));
        game.ticks(1);
        game.push(body, |body| body.set_velocity(xy(2.0, 0.0)));
        way(&mut game, body);
        game.ticks(1);
        assert_eq!(game.velocity(body), xy(2.0, 0.0), "way {nth}");
    }
}

#[test]
fn one_moving_body_among_many_still_ones_is_exported() {
    let mut game = Game::new(WEIGHTLESS);
    for nth in 0..100 {
        game.spawn((in_wall(nth, 2.0), cube(1.0)));
    }
    let body = game.launch(at(0.0, -9.0), moving(6.0, 0.0), ball(0.5));
    game.ticks(10);
    assert_near(game.position(body).x, 1.0, 1e-5);
}
