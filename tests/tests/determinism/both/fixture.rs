//! A snapshot of format version 1 always opens.
//!
//! Each file is a saved [`museum`](super::museum), and is never written again. The solver may
//! change, so this asks what the files hold and how they go on, and no hash.

use std::fs;
use std::sync::LazyLock;

use scree_physics::Extra;

use super::museum::{TICKS, exhibit};
use super::*;

static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/determinism/fixtures");
    fs::read(format!("{folder}/snapshot-{AXES}d-v1.bin")).unwrap()
});

fn opened() -> Game {
    assert_eq!(BYTES[0], 1, "the version comes first");
    let mut game = Game::new("");
    game.try_restore(&mut rollback(), &postcard::from_bytes(&BYTES).unwrap()).unwrap();
    game
}

#[track_caller]
pub fn assert_at(game: &Game, name: &str, x: f32, y: f32) {
    let position = game.position(exhibit(game, name));
    assert!(position.distance(xy(x, y)) < 0.05, "the {name} is at {position}");
}

#[test]
fn it_holds_what_was_saved() {
    let mut game = opened();
    assert_eq!(game.schedule.resource::<Time>().tick(), u64::from(TICKS));
    let settings = game.schedule.resource::<Settings>().clone();
    assert_eq!((settings.world.seed, settings.solver.iterations, settings.lod.len()), (42, 5, 2));
    assert_eq!(*game.schedule.resource::<Score>(), Score(7));

    let [guest, glider, coin, star, walker, sleeper] =
        ["guest", "glider", "coin", "star", "walker", "upper sleeper"].map(|it| exhibit(&game, it));
    assert_eq!(game.get::<Health>(guest), Health(3));
    let ghost = settings.layers.layer("Ghost").unwrap();
    assert_eq!(game.get::<Collider>(glider), ball(0.5).with_layer(ghost));
    assert_eq!(game.get::<RigidBody>(glider).mass(), Some(2.0));
    assert_eq!(game.get::<Extra>(coin).read("worth").unwrap(), Some(10));
    assert_eq!(game.get::<GravitySource>(star), GravitySource::new(1.0, 1.0));
    assert_eq!(game.get::<Character>(walker).ground().unwrap().entity, exhibit(&game, "floor"));
    assert!(game.is_asleep(sleeper));
    assert_at(&game, "glider", 1.0, 20.0);
    assert_at(&game, "walker", -26.0, 0.92);
}

#[test]
fn what_was_pending_happens_in_the_first_tick() {
    let mut game = opened();
    game.ticks(1);
    // 120 N on 2 kg for a tick add 1 m/s.
    assert_near(game.velocity(exhibit(&game, "glider")).x, 2.0, 1e-3);
    assert_at(&game, "lift", 15.0, 1.5);
    assert_near(game.velocity(exhibit(&game, "newcomer")).y, -GRAVITY * TICK as f32, 1e-3);
    // Without the impulses that held it up, a stack would sag and spring back.
    assert_near(game.velocity(exhibit(&game, "upper crate")).y, 0.0, 0.005);
}

#[test]
fn what_was_at_rest_stays_so_and_raises_no_event() {
    let mut game = opened();
    let quiet = events(&Game::new(""));
    for _ in 0..60 {
        game.ticks(1);
        assert_eq!(events(&game), quiet);
    }
    assert!(game.is_asleep(exhibit(&game, "upper sleeper")));
    assert_at(&game, "upper sleeper", -10.0, 1.5);
    assert_at(&game, "upper crate", -15.0, 1.5);
    assert_at(&game, "visitor", 10.0, 0.5);
    assert_at(&game, "rock", 30.0, 1.0);
    assert_at(&game, "dumbbell", 20.0, 0.3);
    assert_at(&game, "misshapen", 0.0, 30.0);
    assert_at(&game, "walker", -27.0, 0.92);
}

#[test]
fn the_pairs_and_islands_that_stood_end_as_they_should() {
    let mut game = opened();
    let [guest, zone, lower] = ["guest", "zone", "lower sleeper"].map(|it| exhibit(&game, it));
    [guest, lower].into_iter().for_each(|entity| game.world.despawn(entity).unwrap());
    game.ticks(1);
    let left: Vec<_> =
        game.events::<TriggerExit>().iter().map(|it| (it.sensor(), it.other())).collect();
    assert_eq!(left, [(zone, guest)]);
    // The guest and the floor; the lower sleeper with the floor, and with the upper.
    assert_eq!(game.events::<CollisionExit>().len(), 3);
    game.ticks(60);
    assert_at(&game, "upper sleeper", -10.0, 0.5);
}
