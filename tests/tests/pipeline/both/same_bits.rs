use super::*;

fn poses(game: &Game, bodies: &[Entity]) -> Vec<Transform> {
    bodies.iter().map(|&body| game.get(body)).collect()
}

/// A hundred boxes fall. `spawn` is given their components, and gives back their entities.
fn rain(
    spawn: impl FnOnce(&mut Game, Vec<(Transform, RigidBody, Collider)>) -> Vec<Entity>,
) -> (u64, Vec<Transform>) {
    let mut game = Game::new("");
    game.spawn(floor());
    let place =
        |nth: usize| at((nth % 10) as f32 * 1.1 + nth as f32 * 0.03, (nth / 10) as f32 * 1.2 + 1.0);
    let bodies = spawn(
        &mut game,
        (0..100).map(|nth| (place(nth), RigidBody::dynamic(), cube(1.0))).collect(),
    );
    game.ticks(80);
    (game.hash(), poses(&game, &bodies))
}

#[test]
fn archetypes_and_ids_do_not_reach_the_bits() {
    let plain = rain(|game, boxes| boxes.into_iter().map(|parts| game.spawn(parts)).collect());
    let tagged = rain(|game, boxes| {
        let bodies: Vec<_> = boxes.into_iter().map(|parts| game.spawn(parts)).collect();
        bodies.iter().step_by(3).for_each(|&body| game.world.insert_one(body, 7_u8).unwrap());
        bodies
    });
    let backwards = rain(|game, boxes| {
        let spawn = |parts| {
            game.spawn(("cosmetic",));
            game.spawn(parts)
        };
        let bodies: Vec<_> = boxes.into_iter().rev().map(spawn).collect();
        bodies.into_iter().rev().collect()
    });
    assert!(plain == tagged && plain == backwards);
}

#[test]
fn bodies_that_arrive_over_several_frames_of_one_tick_give_the_same_bits() {
    let at_once = rain(|game, boxes| boxes.into_iter().map(|parts| game.spawn(parts)).collect());
    let in_turn = rain(|game, boxes| {
        let spawn = |parts| {
            let passing = game.dynamic(at(0.0, 1.0), ball(3.0));
            let body = game.spawn(parts);
            game.frame(0.0);
            game.world.despawn(passing).unwrap();
            body
        };
        boxes.into_iter().map(spawn).collect()
    });
    assert!(at_once == in_turn);
}
