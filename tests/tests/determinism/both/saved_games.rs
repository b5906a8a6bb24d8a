//! A save outlives changes to the game's types and settings.

use super::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Vigour {
    now: f32,
    most: f32,
}

/// A hero with health and a score, saved in memory and stored.
fn old_saves() -> (Entity, [Snapshot; 2]) {
    let mut game = Game::new("");
    let hero = game.spawn((RigidBody::dynamic(), ball(0.5), Health(3)));
    game.schedule.resources_mut().insert(Score(7));
    let snapshot = game.save_with(&mut rollback());
    (hero, [stored(&snapshot), snapshot])
}

fn load(game: &mut Game, snapshot: &Snapshot) -> Result<(), SnapshotError> {
    Rollback::new().load(&mut game.schedule, &mut game.world, &stored(snapshot)).map(drop)
}

#[test]
fn a_save_opens_after_more_types_are_registered() {
    let (hero, saves) = old_saves();
    let mut newer = rollback().with_component::<Vigour>("vigour").with_resource::<u64>("coins");
    for save in saves {
        let mut game = Game::new("");
        game.schedule.resources_mut().insert(5_u64);
        game.try_restore(&mut newer, &save).unwrap();
        game.world.insert_one(hero, Vigour { now: 1.0, most: 1.0 }).unwrap();
        game.try_restore(&mut newer, &save).unwrap();
        assert!(game.get::<Health>(hero) == Health(3) && !game.world.satisfies::<&Vigour>(hero));
        assert_eq!(*game.schedule.resource::<u64>(), 5, "systems may need the new resource");
    }
}

#[test]
fn changed_types_are_migrated() {
    let (hero, saves) = old_saves();
    let mut newer = Rollback::new()
        .with_component::<Vigour>("vigour")
        .with_component_migration("health", |old: Health| Vigour { now: old.0 as f32, most: 9.0 })
        .with_resource::<u64>("points")
        .with_resource_migration("score", |old: Score| u64::from(old.0) * 100);
    for save in saves {
        let mut game = Game::new("");
        game.try_restore(&mut newer, &save).unwrap();
        let again = stored(&game.save_with(&mut newer));
        game.try_restore(&mut newer, &again).unwrap();
        assert_eq!(game.get::<Vigour>(hero), Vigour { now: 3.0, most: 9.0 });
        assert_eq!(*game.schedule.resource::<u64>(), 700);
    }
}

#[test]
fn a_type_is_dropped_by_name() {
    let (hero, saves) = old_saves();
    for save in saves {
        let mut game = Game::new("");
        let mut newer = Rollback::new().with_resource::<Score>("score").with_dropped("health");
        game.try_restore(&mut newer, &save).unwrap();
        assert!(game.world.satisfies::<hecs::Without<&RigidBody, &Health>>(hero));
        assert_eq!(*game.schedule.resource::<Score>(), Score(7));
    }
}

#[test]
#[should_panic(expected = "give a changed type a new name")]
fn a_migration_needs_a_new_name() {
    let _ = rollback().with_component_migration("health", |old: u8| Health(old.into()));
}

#[test]
fn a_load_keeps_the_running_settings_and_matches_layers_by_name() {
    let layer =
        |game: &Game, name| game.schedule.resource::<Settings>().layers.layer(name).unwrap();
    let mut old = Game::new("layers.names = ['Default', 'Ghost', 'Crate', 'Unused']");
    old.spawn(floor());
    let [ghost, wood] = [("Ghost", 0.0), ("Crate", 3.0)]
        .map(|(name, x)| old.dynamic(at(x, 0.5), cube(1.0).with_layer(layer(&old, name))));
    old.ticks(90);
    assert!(old.is_asleep(ghost));

    let patched =
        "world.gravity = [0, -2, 0] \n layers.names = ['Default', 'New', 'Crate', 'Ghost']
        layers.ignore = [['Ghost', 'Default']]";
    let mut game = Game::new(patched);
    load(&mut game, &old.save()).unwrap();
    game.ticks(60);
    assert_eq!(*game.schedule.resource::<Settings>(), settings(patched));
    assert_eq!(game.get::<Collider>(ghost).layer(), layer(&game, "Ghost"));
    assert_near(game.velocity(ghost).y, -2.0, 0.05);
    assert_near(game.position(wood).y, 0.5, 0.01);
}

#[test]
fn a_load_is_refused_if_a_layer_in_use_has_gone() {
    let mut old = Game::new("layers.names = ['Default', 'Ghost']");
    let ghost = old.schedule.resource::<Settings>().layers.layer("Ghost").unwrap();
    old.dynamic(at(0.0, 0.0), ball(0.5).with_layer(ghost));
    let mut game = Game::new("");
    heap(&mut game, 3, 0.0);
    game.ticks(2);
    let hash = game.hash();
    let error = load(&mut game, &old.save()).unwrap_err().to_string();
    assert!(error.contains(r#"layer "Ghost""#) && game.hash() == hash, "{error}");
}

#[test]
fn a_load_under_the_same_settings_goes_on_alike_and_leaves_no_handle_of_the_old_level() {
    let [mut game, mut other] = [Game::new(""), Game::new("")];
    game.spawn(floor());
    heap(&mut game, 10, 0.6);
    game.ticks(20);
    let old_level = heap(&mut other, 20, 0.0);
    load(&mut other, &game.save()).unwrap();
    assert!(record(&mut other, 20) == record(&mut game, 20));
    assert!(heap(&mut other, 20, 9.0).iter().all(|new| !old_level.contains(new)));
}
