use scree_physics::{Moved, SnapshotError};
use serde::{Deserialize, Serialize};

use super::*;

mod components;
mod detail;
mod entities;
mod fixture;
mod fixture_scenes;
mod fixture_workshop;
mod formats;
mod hashes;
mod museum;
mod mutation;
mod refusals;
mod registered;
mod replay;
mod reuse;
mod saved_games;
mod states;
mod unread;
mod workshop;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Score(u32);

/// For physics, and a game's own component and resource.
fn rollback() -> Rollback {
    Rollback::new().with_component::<Health>("health").with_resource::<Score>("score")
}

/// A component that is never registered.
#[derive(Clone, Debug, PartialEq)]
struct Sprite(&'static str);

/// A game that can go back.
trait Rewind {
    fn save_with(&mut self, rollback: &mut Rollback) -> Snapshot;

    fn try_restore(
        &mut self,
        rollback: &mut Rollback,
        snapshot: &Snapshot,
    ) -> Result<Vec<Moved>, SnapshotError>;

    fn save(&mut self) -> Snapshot {
        self.save_with(&mut Rollback::new())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Vec<Moved> {
        self.try_restore(&mut Rollback::new(), snapshot).unwrap()
    }
}

impl Rewind for Game {
    fn save_with(&mut self, rollback: &mut Rollback) -> Snapshot {
        let mut snapshot = Snapshot::default();
        rollback.save(&mut self.schedule, &mut self.world, &mut snapshot).unwrap();
        snapshot
    }

    fn try_restore(
        &mut self,
        rollback: &mut Rollback,
        snapshot: &Snapshot,
    ) -> Result<Vec<Moved>, SnapshotError> {
        rollback.restore(&mut self.schedule, &mut self.world, snapshot).map(<[_]>::to_vec)
    }
}

/// The snapshot as another process would get it.
fn stored(snapshot: &Snapshot) -> Snapshot {
    postcard::from_bytes(&postcard::to_stdvec(snapshot).unwrap()).unwrap()
}

/// Balls and boxes that fall on each other, in rows of five from `height` up.
fn heap(game: &mut Game, count: usize, height: f32) -> Vec<Entity> {
    let spawn = |nth: usize| {
        let (column, row) = ((nth % 5) as f32, (nth / 5) as f32);
        let place = xyz(1.1 * column + 0.13 * row, height + 1.1 * row, 0.05 * (nth % 3) as f32);
        let collider = if nth.is_multiple_of(3) { cube(0.9) } else { ball(0.5) };
        game.dynamic(Transform::from_position(place), collider.with_report_contacts(true))
    };
    (0..count).map(spawn).collect()
}

/// Every physics event of the last frame, in full.
fn events(game: &Game) -> String {
    let collisions = (game.events::<CollisionEnter>(), game.events::<CollisionExit>());
    let triggers = (game.events::<TriggerEnter>(), game.events::<TriggerExit>());
    format!("{collisions:?} {triggers:?} {:?}", game.events::<SetAside>())
}

/// The hash, the events and the poses in the components after each of `ticks` ticks.
fn record(game: &mut Game, ticks: u32) -> Vec<(u64, String, String)> {
    let tick = |_| {
        game.ticks(1);
        let query = game.world.query_mut::<(Entity, &Transform, &Velocity)>();
        let mut poses: Vec<_> = query.into_iter().collect();
        poses.sort_by_key(|pose| pose.0);
        let poses = format!("{poses:?}");
        (game.hash(), events(game), poses)
    };
    (0..ticks).map(tick).collect()
}

/// Saves, and checks that the next `ticks` ticks are the same after going back, and in a new game
/// that knows only the stored snapshot. Leaves `game` after those ticks.
#[track_caller]
fn assert_replays(game: &mut Game, ticks: u32) {
    assert_replays_in(game, &mut Game::new(""), ticks);
}

#[track_caller]
fn assert_replays_in(game: &mut Game, other: &mut Game, ticks: u32) {
    let snapshot = game.save();
    let (saved, first) = (game.hash(), record(game, ticks));
    for (game, snapshot) in [(other, stored(&snapshot)), (game, snapshot)] {
        game.restore(&snapshot);
        assert_eq!(game.hash(), saved);
        for (tick, (again, first)) in record(game, ticks).iter().zip(&first).enumerate() {
            assert_eq!(again, first, "{tick} ticks after the restore");
        }
    }
}
