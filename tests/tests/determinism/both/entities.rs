//! What a restore does to the world's entities.

use scree_physics::Extra;

use super::*;

#[test]
fn simulated_entities_are_despawned_and_respawned_under_their_old_ids() {
    let mut game = Game::new("");
    let body = RigidBody::dynamic().with_mass(7.0);
    let old =
        game.spawn((at(1.0, 2.0), moving(3.0, 0.0), body.clone(), ball(0.4), Name::new("old")));
    let wall = game.spawn((at(0.0, -9.0), Surface::plane(xy(0.0, 1.0))));
    let snapshot = game.save();
    game.world.despawn(old).unwrap();
    game.world.despawn(wall).unwrap();
    let new = [0.0, 2.0, 4.0].map(|x| game.dynamic(at(x, 0.0), cube(1.0)));
    game.ticks(3);

    assert_eq!(game.restore(&snapshot), []);
    assert!(new.iter().all(|&entity| !game.world.contains(entity)));
    assert_eq!(game.world.len(), 2);
    assert_eq!(
        (game.get::<Transform>(old), game.get::<Velocity>(old)),
        (at(1.0, 2.0), moving(3.0, 0.0))
    );
    assert_eq!((game.get::<RigidBody>(old), game.get::<Collider>(old)), (body, ball(0.4)));
    assert_eq!(game.get::<Name>(old).as_str(), "old");
    assert_eq!(game.get::<Surface>(wall), Surface::plane(xy(0.0, 1.0)));
    assert_eq!(game.bodies(|bodies| bodies.get(old).unwrap().mass()), 7.0);
}

#[test]
fn physics_components_that_were_edited_added_or_removed_are_rewound() {
    let mut game = Game::new("");
    let [edited, stripped] = [0.0, 3.0]
        .map(|x| game.spawn((at(x, 0.0), RigidBody::dynamic(), ball(0.5), Sprite("kept"))));
    let fixed = game.spawn((at(6.0, 0.0), cube(1.0)));
    let (snapshot, hash) = (game.save(), game.hash());
    game.edit::<Collider>(edited).set_friction(0.9);
    game.edit::<RigidBody>(edited).set_enabled(false);
    game.world.remove::<(RigidBody, Collider)>(stripped).unwrap();
    game.world.insert_one(fixed, RigidBody::dynamic()).unwrap();
    game.ticks(2);
    // Nor may a change that import has yet to see outlive the restore.
    *game.edit::<Transform>(edited) = at(50.0, 0.0);

    assert_eq!(game.restore(&snapshot), []);
    game.frame(0.0);
    assert_eq!(game.hash(), hash);
    for body in [edited, stripped] {
        assert_eq!(
            (game.get::<RigidBody>(body), game.get::<Collider>(body)),
            (RigidBody::dynamic(), ball(0.5))
        );
        assert_eq!(game.get::<Sprite>(body), Sprite("kept"));
    }
    assert!(
        !game.world.satisfies::<&RigidBody>(fixed) && !game.world.satisfies::<&Velocity>(fixed)
    );
}

#[test]
fn unrelated_entities_are_left_alone() {
    let mut game = Game::new("");
    let [early, gone] =
        ["early", "gone"].map(|name| game.spawn((at(0.0, 0.0), Sprite(name), Name::new(name))));
    game.dynamic(at(0.0, 0.0), ball(0.5));
    let snapshot = game.save();
    let late = game.spawn((Sprite("late"),));
    *game.edit::<Transform>(early) = at(5.0, 0.0);
    *game.edit::<Name>(early) = Name::new("renamed");
    game.world.despawn(gone).unwrap();

    assert_eq!(game.restore(&snapshot), []);
    assert_eq!((game.position(early).x, game.get::<Name>(early).as_str()), (5.0, "renamed"));
    assert_eq!(game.get::<Sprite>(late), Sprite("late"));
    let newcomers = [(); 3].map(|()| game.spawn(()));
    assert!(!game.world.contains(gone) && !newcomers.contains(&gone));
}

#[test]
fn an_unrelated_entity_that_took_an_id_is_moved_and_reported() {
    let mut game = Game::new("");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    let snapshot = game.save();
    game.world.despawn(body).unwrap();
    let spark = game.spawn((Sprite("spark"), at(7.0, 0.0)));
    assert_eq!(spark.id(), body.id());

    let [moved] = game.restore(&snapshot)[..] else { panic!("one entity was in the way") };
    assert_eq!(moved.from, spark);
    assert_eq!((game.get::<Sprite>(moved.to), game.position(moved.to).x), (Sprite("spark"), 7.0));
    assert!(game.world.satisfies::<&RigidBody>(body) && !game.world.satisfies::<&Sprite>(body));
    assert_eq!(game.restore(&snapshot), []);
}

#[test]
fn a_stranger_with_the_very_same_id_is_not_taken_for_the_body() {
    let mut game = Game::new("");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    let snapshot = game.save();
    game.world.clear();
    for mut game in [game, Game::new("")] {
        assert_eq!(game.spawn((Sprite("menu"),)), body);
        let [moved] = game.restore(&snapshot)[..] else { panic!("one entity was in the way") };
        assert_eq!((moved.from, game.get::<Sprite>(moved.to)), (body, Sprite("menu")));
        assert!(!game.world.satisfies::<&Sprite>(body));
    }
}

#[test]
fn an_entity_that_became_a_body_later_only_loses_its_physics() {
    let mut game = Game::new("");
    let statue = game.spawn((at(0.0, 0.0), Sprite("statue")));
    let snapshot = game.save();
    game.world.insert(statue, (RigidBody::dynamic(), ball(0.5))).unwrap();
    game.ticks(1);

    game.restore(&snapshot);
    game.ticks(1);
    assert_eq!((game.get::<Sprite>(statue), game.stats().bodies), (Sprite("statue"), 0));
    assert!(!game.world.satisfies::<&RenderTransform>(statue));
}

#[test]
fn a_restore_undoes_the_load_of_a_scene() {
    let load = |game: &mut Game, name: &str| {
        let body = format!("name = '{name}', shape.sphere.radius = 1, extra.coin = 10");
        let scene = format!("dimension = {AXES} \n body = [{{ {body} }}]");
        game.schedule.resource_mut::<SceneLoader>().load_toml(scene);
        game.ticks(1);
        game.events::<SceneLoaded>()[0].entities[0]
    };
    let mut game = Game::new("");
    let first = load(&mut game, "first");
    let (snapshot, id) = (game.save(), game.get::<SceneId>(first));
    load(&mut game, "second");

    game.restore(&stored(&snapshot));
    assert!(game.events::<SceneLoaded>().is_empty());
    assert_eq!((game.get::<Name>(first).as_str(), game.get::<SceneId>(first)), ("first", id));
    assert_eq!(game.get::<Extra>(first).read("coin").unwrap(), Some(10));
    load(&mut game, "third");
    assert_eq!(game.world.len(), 1);
}

#[test]
fn any_snapshot_can_follow_any_other_whatever_the_world_went_through() {
    let mut random = scree_physics::Random::new(1);
    let mut below = |limit: usize| random.next_u64() as usize % limit;
    let mut game = Game::new("");
    game.spawn(floor());
    let (mut saved, mut sparks) = (Vec::new(), Vec::new());
    let bodies = |game: &mut Game| {
        let query = game.world.query_mut::<(Entity, &Transform)>().with::<&RigidBody>();
        let mut bodies: Vec<_> = query.into_iter().map(|(entity, at)| (entity, *at)).collect();
        bodies.sort_by_key(|body| body.0);
        bodies
    };
    for _ in 0..1500 {
        let alive = bodies(&mut game);
        match below(8) {
            0 | 1 => _ = game.dynamic(at(below(9) as f32, 0.5 + below(3) as f32), ball(0.5)),
            2 if !alive.is_empty() => game.world.despawn(alive[below(alive.len())].0).unwrap(),
            3 => sparks.push(game.spawn((Sprite("spark"),))),
            4 if !sparks.is_empty() => {
                game.world.despawn(sparks.swap_remove(below(sparks.len()))).unwrap()
            }
            5 => saved.push((game.save(), game.hash(), alive)),
            6 if !saved.is_empty() => {
                let (snapshot, hash, then) = &saved[saved.len() - 1 - below(saved.len().min(5))];
                let snapshot = if below(2) == 0 { snapshot.clone() } else { stored(snapshot) };
                let moved = game.restore(&snapshot);
                for spark in &mut sparks {
                    *spark = moved.iter().find(|it| it.from == *spark).map_or(*spark, |it| it.to);
                    assert!(game.world.satisfies::<hecs::Without<&Sprite, &RigidBody>>(*spark));
                }
                assert_eq!((game.hash(), &bodies(&mut game)), (*hash, then));
                assert_eq!(game.world.len() as usize, 1 + then.len() + sparks.len());
            }
            _ => game.ticks(1),
        }
    }
}

#[test]
fn an_entity_that_was_dead_at_a_restore_names_nothing_afterwards() {
    for (had_free_id, is_stored) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut game = Game::new("");
        if had_free_id {
            let gone = game.spawn(());
            game.world.despawn(gone).unwrap();
        }
        let snapshot = if is_stored { stored(&game.save()) } else { game.save() };
        let mut sparks = Vec::new();
        for _ in 0..3 {
            sparks.push(game.spawn((Sprite("spark"),)));
            game.world.despawn(sparks[sparks.len() - 1]).unwrap();
            game.restore(&snapshot);
            let player = game.dynamic(at(0.0, 0.0), ball(0.5));
            assert!(sparks.iter().all(|&spark| game.world.despawn(spark).is_err()));
            game.restore(&snapshot);
            game.restore(&snapshot);
            sparks.push(player);
        }
    }
}

#[test]
fn a_body_that_comes_back_and_dies_again_does_not_pass_its_id_to_a_stale_handle() {
    let mut game = Game::new("");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    let snapshot = game.save();
    game.world.despawn(body).unwrap();
    let spark = game.spawn((Sprite("spark"),));
    game.world.despawn(spark).unwrap();

    game.restore(&snapshot);
    game.world.despawn(body).unwrap();
    game.ticks(1);
    let player = game.spawn((Sprite("player"),));
    assert!(player.id() == spark.id() && !game.world.contains(spark));
}

#[test]
fn a_saved_handle_to_an_unrelated_entity_names_nothing_in_another_world() {
    let (mut game, mut other) = (Game::new(""), Game::new(""));
    let menu = game.spawn((Sprite("menu"),));
    other.restore(&stored(&game.save()));
    other.spawn((Sprite("player"),));
    assert!(!other.world.contains(menu));
}
