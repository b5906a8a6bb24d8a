//! The game's own components and resources.

use super::*;

#[test]
fn registered_components_are_rewound_and_others_are_not() {
    let mut game = Game::new("");
    let [hurt, cured, blessed] = [0.0, 2.0, 4.0].map(|x| game.dynamic(at(x, 0.0), ball(0.5)));
    game.world.insert(hurt, (Health(9), Sprite("well"))).unwrap();
    game.world.insert_one(cured, Health(1)).unwrap();
    let snapshot = game.save_with(&mut rollback());

    for snapshot in [stored(&snapshot), snapshot] {
        game.world.insert(hurt, (Health(2), Sprite("hurt"))).unwrap();
        game.world.remove_one::<Health>(cured).unwrap();
        game.world.insert_one(blessed, Health(5)).unwrap();
        game.try_restore(&mut rollback(), &snapshot).unwrap();
        assert_eq!([hurt, cured].map(|entity| game.get::<Health>(entity)), [Health(9), Health(1)]);
        assert!(!game.world.satisfies::<&Health>(blessed));
        assert_eq!(game.get::<Sprite>(hurt), Sprite("hurt"));
    }
}

#[test]
fn a_registered_component_alone_makes_an_entity_simulated() {
    let mut game = Game::new("");
    let old = game.spawn((Health(1), at(4.0, 0.0)));
    let snapshot = game.save_with(&mut rollback());
    game.world.despawn(old).unwrap();
    let new = game.spawn((Health(2),));
    game.try_restore(&mut rollback(), &snapshot).unwrap();
    assert_eq!((game.get::<Health>(old), game.position(old).x), (Health(1), 4.0));
    assert!(!game.world.contains(new));
}

#[test]
fn registered_resources_are_rewound_and_so_is_their_absence() {
    let mut game = Game::new("");
    let without = game.save_with(&mut rollback());
    game.schedule.resources_mut().insert(Score(1));
    let with = game.save_with(&mut rollback());
    game.schedule.resource_mut::<Score>().0 = 2;
    for (snapshot, score) in [(&with, Some(1)), (&without, None), (&stored(&with), Some(1))] {
        game.try_restore(&mut rollback(), snapshot).unwrap();
        assert_eq!(game.schedule.resources().get::<Score>().map(|score| score.0), score);
    }
}

#[test]
fn what_does_not_serialise_is_rewound_in_memory_and_left_alone_otherwise() {
    let mut rollback =
        Rollback::new().with_unstored_component::<Sprite>().with_unstored_resource::<Sprite>();
    let mut game = Game::new("");
    let hero = game.spawn((Sprite("before"),));
    game.schedule.resources_mut().insert(Sprite("before"));
    let snapshot = game.save_with(&mut rollback);
    for (snapshot, expected) in [(stored(&snapshot), "after"), (snapshot, "before")] {
        game.edit::<Sprite>(hero).0 = "after";
        game.schedule.resource_mut::<Sprite>().0 = "after";
        game.try_restore(&mut rollback, &snapshot).unwrap();
        assert_eq!(
            (game.get::<Sprite>(hero).0, game.schedule.resource::<Sprite>().0),
            (expected, expected)
        );
    }
}

#[test]
fn a_respawned_entity_has_its_contact_handler_again() {
    fn hurt(hit: Collision, mut health: Query<&mut Health>, mut commands: Commands) {
        health.get_mut(hit.other_id()).unwrap().0 -= 1;
        commands.despawn(hit.entity());
    }
    let mut game = Game::new("");
    let target = game.spawn((at(0.0, -1.0), cube(2.0), Health(3)));
    let handler = ContactHandler::new().on_collision_enter(hurt);
    let bullet = game.spawn((at(0.0, 1.0), RigidBody::dynamic(), ball(0.2), handler));
    game.ticks(2);
    let snapshot = game.save_with(&mut rollback());
    for _ in 0..2 {
        game.ticks(40);
        assert!(game.get::<Health>(target) == Health(2) && !game.world.contains(bullet));
        game.try_restore(&mut rollback(), &snapshot).unwrap();
    }
}

#[test]
#[should_panic(
    expected = r#""life" cannot be registered for rollback: "health" has its name or type"#
)]
fn a_type_cannot_be_registered_twice() {
    let _ = rollback().with_component::<Health>("life");
}

#[test]
fn a_handler_put_back_after_a_stored_snapshot_hears_no_second_enter() {
    let handler = || {
        ContactHandler::new()
            .on_collision_enter(|_: Collision, mut score: ResMut<Score>| score.0 += 1)
            .on_collision_exit(|_: Collision, mut score: ResMut<Score>| score.0 += 10)
    };
    let mut game = Game::new("");
    game.schedule.resources_mut().insert(Score(0));
    let ground = game.spawn(floor());
    let body = game.spawn((at(0.0, 0.5), RigidBody::dynamic(), cube(1.0), handler()));
    game.ticks(5);

    let mut other = Game::new("");
    other.try_restore(&mut rollback(), &stored(&game.save_with(&mut rollback()))).unwrap();
    other.world.insert_one(body, handler()).unwrap();
    other.ticks(5);
    assert_eq!(*other.schedule.resource::<Score>(), Score(1));
    other.world.despawn(ground).unwrap();
    other.ticks(1);
    assert_eq!(*other.schedule.resource::<Score>(), Score(11));
}
