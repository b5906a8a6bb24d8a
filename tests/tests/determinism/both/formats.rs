//! What carries a snapshot, and what one version makes of another's.

use serde_json::json;

use super::fixture::assert_at;
use super::museum::{exhibit, museum};
use super::workshop::workshop;
use super::*;

#[test]
fn a_snapshot_goes_through_yaml() {
    let (mut game, mut other) = (museum(), Game::new(""));
    let text = serde_yaml::to_string(&game.save()).unwrap();
    other.restore(&serde_yaml::from_str(&text).unwrap());
    assert!(record(&mut other, 5) == record(&mut game, 5));
}

#[test]
fn a_version_1_snapshot_goes_on_alike_once_saved_in_the_current_version() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/determinism/fixtures");
    for name in ["snapshot", "workshop"] {
        let bytes = std::fs::read(format!("{folder}/{name}-{AXES}d-v1.bin")).unwrap();
        let mut rollback = if name == "snapshot" { rollback() } else { Rollback::new() };
        let mut snapshot: Snapshot = postcard::from_bytes(&bytes).unwrap();
        assert!(postcard::to_stdvec(&snapshot).unwrap() == bytes);

        let [mut game, mut other] = [Game::new(""), Game::new("")];
        game.try_restore(&mut rollback, &snapshot).unwrap();
        rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
        assert_eq!(postcard::to_stdvec(&snapshot).unwrap()[0], 2, "the version comes first");
        other.try_restore(&mut rollback, &stored(&snapshot)).unwrap();
        assert!(record(&mut other, 10) == record(&mut game, 10));
    }
}

/// A game restored from `game`, as if another solver had written the cache `section`.
fn without_cache(game: &mut Game, section: &str) -> Game {
    let mut stored = serde_json::to_value(game.save()).unwrap();
    let mut data: Vec<u8> = serde_json::from_value(stored["data"].take()).unwrap();
    let name = data.windows(section.len()).position(|it| it == section.as_bytes()).unwrap();
    let (len, rest) = postcard::take_from_bytes::<usize>(&data[name + section.len()..]).unwrap();
    let start = data.len() - rest.len();
    data[start..start + len].fill(0x7f);
    (stored["checksum"], stored["data"]) = (json!(crc32fast::hash(&data)), json!(data));

    let mut other = Game::new("");
    other.restore(&serde_json::from_value(stored).unwrap());
    assert_ne!(other.hash(), game.hash());
    other
}

#[test]
fn contacts_of_another_revision_are_dropped_and_the_stacks_stand() {
    let mut game = without_cache(&mut museum(), "scree.contacts");
    game.ticks(60);
    assert_at(&game, "upper crate", -15.0, 1.5);
    game.push(exhibit(&game, "upper sleeper"), |body| body.apply_impulse(xy(0.0, -0.1)));
    game.ticks(60);
    assert_at(&game, "upper sleeper", -10.0, 1.5);
}

#[test]
fn dropped_contacts_raise_no_event_for_sleepers_or_riders_of_platforms() {
    let mut game = Game::new("");
    game.spawn((at(0.0, -0.1), slab(4.0, 0.2, 4.0).with_one_way(true)));
    let stack = [0.5, 1.5].map(|y| game.dynamic(at(0.0, y), cube(1.0).with_report_contacts(true)));
    game.ticks(90);
    assert!(game.is_asleep(stack[1]));
    // An awake rider, too.
    game.dynamic(at(1.4, 0.5), ball(0.5).with_report_contacts(true));
    game.ticks(5);

    let mut game = without_cache(&mut game, "scree.contacts");
    for tick in 0..30 {
        if tick == 5 {
            game.push(stack[1], |body| body.apply_impulse(xy(0.0, -0.1)));
        }
        game.ticks(1);
        assert_eq!(game.events::<CollisionEnter>().len() + game.events::<CollisionExit>().len(), 0);
    }
    assert_near(game.position(stack[1]).y, 1.5, 0.01);
}

#[test]
fn joint_impulses_of_another_revision_are_dropped_and_the_joints_hold() {
    let mut game = without_cache(&mut workshop(), "scree.joint_impulses");
    game.ticks(30);
    assert_at(&game, "weld", 1.0, 10.0);
    assert_at(&game, "rope", 10.0, 7.0);
}
