//! A save leaves alone what the snapshot holds already, and a restore what the game does.

use scree_physics::{QueryFilter, Random};

use super::*;

fn save_into(game: &mut Game, snapshot: &mut Snapshot) {
    Rollback::new().save(&mut game.schedule, &mut game.world, snapshot).unwrap();
}

fn bytes(snapshot: &Snapshot) -> Vec<u8> {
    postcard::to_stdvec(snapshot).unwrap()
}

/// Changes the definition, the name or the row of a few of `bodies`.
fn edit(game: &mut Game, bodies: &mut [Entity], random: &mut Random) {
    for _ in 0..6 {
        let body = &mut bodies[random.next_u64() as usize % bodies.len()];
        let value = random.between(0.1, 0.9);
        match random.next_u64() % 5 {
            0 => game.edit::<RigidBody>(*body).set_linear_damping(value),
            1 => game.edit::<Collider>(*body).set_friction(value),
            2 => game.world.insert_one(*body, Name::new(value.to_string())).unwrap(),
            3 => game.world.insert_one(*body, Sprite("moved")).unwrap(),
            _ => {
                game.world.despawn(*body).unwrap();
                *body = game.dynamic(at(-5.0 * value, 3.0), ball(0.3 * value));
            }
        }
    }
}

#[test]
fn a_snapshot_that_was_used_before_is_the_same_as_a_new_one() {
    let mut games = [30, 1100].map(|count| {
        let mut game = Game::new("world.threads = 3");
        game.spawn(floor());
        (heap(&mut game, count, 0.6), game)
    });
    let (mut random, mut used) = (Random::new(3), Snapshot::default());
    for round in 0..12 {
        let (bodies, game) = &mut games[round / 3 % 2];
        edit(game, bodies, &mut random);
        game.ticks(round as u32 % 2);
        save_into(game, &mut used);
        assert!(bytes(&used) == bytes(&game.save()), "round {round}");
    }
}

#[test]
fn a_restore_undoes_each_edit_among_bodies_that_have_only_moved() {
    let mut game = Game::new("world.threads = 3");
    game.spawn(floor());
    let (bodies, mut random) = (heap(&mut game, 1100, 0.6), Random::new(5));
    bodies.iter().for_each(|&body| game.world.insert_one(body, Name::new("crate")).unwrap());
    game.ticks(2);
    let describe = |game: &Game| -> Vec<(RigidBody, Collider, Name, Transform, Velocity)> {
        let all = |&it| (game.get(it), game.get(it), game.get(it), game.get(it), game.get(it));
        bodies.iter().map(all).collect()
    };
    let (snapshot, saved) = (game.save(), describe(&game));
    game.ticks(2);
    let later = game.hash();
    for ticks in 0..4 {
        edit(&mut game, &mut bodies.clone(), &mut random);
        game.ticks(ticks);
        game.restore(&snapshot);
        assert!(describe(&game) == saved, "after {ticks} ticks");
        game.ticks(2);
        assert_eq!(game.hash(), later);
    }
}

#[test]
fn queries_find_each_body_where_a_restore_has_put_it() {
    let mut game = Game::new("world.gravity = [0, 0]\nworld.sleep = false");
    let launch = |nth: usize| {
        // A few outrun the grid in one tick, and all of them in the end.
        let speed = if nth.is_multiple_of(40) { 90.0 } else { 3.0 };
        let velocity = moving(if nth.is_multiple_of(2) { speed } else { -speed }, 0.0);
        game.launch(at((nth % 7) as f32, 2.0 * nth as f32), velocity, ball(0.5))
    };
    let bodies: Vec<Entity> = (0..400).map(launch).collect();
    game.ticks(1);
    let early = game.save();
    for ticks in [1, 8, 15, 60] {
        game.ticks(ticks);
        let late = game.save();
        for snapshot in [&early, &late, &early, &late, &early] {
            game.restore(snapshot);
            let centres: Vec<_> = bodies.iter().map(|&body| game.position(body)).collect();
            let check = |queries: Queries| {
                for (&body, centre) in bodies.iter().zip(centres) {
                    for side in [-0.49, 0.49] {
                        let from = centre + xy(side, 0.9);
                        let hit = queries.raycast(from, -Vector::Y, 1.0, QueryFilter::SOLID);
                        assert_eq!(hit.map(|hit| hit.entity), Some(body), "after {ticks} ticks");
                    }
                }
            };
            game.schedule.run(&mut game.world, check).unwrap();
        }
    }
}
