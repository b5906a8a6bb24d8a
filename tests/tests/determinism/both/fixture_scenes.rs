//! A snapshot of format version 2 always opens.
//!
//! Each file has ten scenes of `tests/platforms`, saved half way through, and is never written again.

use std::fs;

use super::*;

/// What a scene held when it was saved.
#[derive(Deserialize)]
struct Saved {
    name: String,
    /// Of colliders, joints, characters and vehicles.
    counts: [usize; 4],
    /// The position and the velocity of each.
    bodies: Vec<(Vector, Vector)>,
    snapshot: Snapshot,
}

/// Each scene, restored.
fn opened() -> impl Iterator<Item = (Saved, Game)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/determinism/fixtures");
    let bytes = fs::read(format!("{folder}/scenes-{AXES}d-v2.bin")).unwrap();
    let scenes: Vec<Saved> = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(scenes.len(), 10);
    scenes.into_iter().map(|saved| {
        let mut game = Game::new("");
        game.restore(&saved.snapshot);
        (saved, game)
    })
}

fn count<T: hecs::Component>(game: &Game) -> usize {
    game.world.query::<&T>().iter().count()
}

#[test]
fn each_holds_what_was_saved() {
    for (Saved { name, counts, bodies, .. }, mut game) in opened() {
        let kinds = [count::<Collider>, count::<Joint>, count::<Character>, count::<Vehicle>];
        assert_eq!(kinds.map(|count| count(&game)), counts, "{name}");
        let query = game.world.query_mut::<(&Transform, &Velocity)>().into_iter();
        let found: Vec<_> = query.map(|(at, moving)| (at.position, moving.linear)).collect();
        assert!(
            found.len() == bodies.len() && bodies.iter().all(|it| found.contains(it)),
            "{name}"
        );
    }
}

#[test]
fn each_goes_on_and_replays() {
    for (Saved { name, .. }, mut game) in opened() {
        game.ticks(1);
        assert!(game.events::<SetAside>().is_empty(), "{name}");
        assert_replays(&mut game, 5);
    }
}
