use std::ops::Range;

use serde_json::{Value, json};

use super::repeating::curtain;
use super::*;

fn save(game: &mut Game) -> Snapshot {
    let mut snapshot = Snapshot::default();
    Rollback::new().save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
    snapshot
}

fn restore(game: &mut Game, snapshot: &Snapshot) -> Result<(), String> {
    let mut rollback = Rollback::new();
    let moved = rollback.restore(&mut game.schedule, &mut game.world, snapshot);
    moved.map(|_| ()).map_err(|error| error.to_string())
}

/// After each tick: the hash, every joint with its entity, and the events about them.
fn record(game: &mut Game, ticks: u32) -> Vec<(u64, String)> {
    let tick = |_| {
        game.ticks(1);
        let events = (game.events::<JointBroken>(), game.events::<SetAside>());
        let mut joints: Vec<_> = game.world.query_mut::<(Entity, &Joint)>().into_iter().collect();
        joints.sort_by_key(|joint| joint.0);
        let text = format!("{joints:?} {events:?}");
        (game.hash(), text)
    };
    (0..ticks).map(tick).collect()
}

/// Checks that the next ticks are the same after going back, and in a game that knows only the
/// stored snapshot.
#[track_caller]
fn assert_replays(game: &mut Game) {
    let snapshot = save(game);
    let stored = postcard::from_bytes(&postcard::to_stdvec(&snapshot).unwrap()).unwrap();
    // What the save's own import has reported belongs before the snapshot.
    game.frame(0.0);
    let (hash, first) = (game.hash(), record(game, 15));
    let mut other = Game::new("");
    chain(&mut other, 40, 0.5, Vector::X);
    other.ticks(1);
    for (game, snapshot) in [(&mut other, stored), (game, snapshot)] {
        restore(game, &snapshot).unwrap();
        assert_eq!(game.hash(), hash);
        for (tick, (again, first)) in record(game, 15).iter().zip(&first).enumerate() {
            assert_eq!(again, first, "tick {tick}");
        }
    }
}

#[test]
fn joints_of_every_kind_go_on_alike_after_a_restore() {
    for ticks in [0, 1, 4, 30] {
        let mut game = Game::new("");
        curtain(&mut game, 5, false);
        game.ticks(ticks);
        assert_replays(&mut game);
    }
}

#[test]
fn a_change_that_no_tick_has_seen_yet_is_saved_too() {
    let changes: [fn(&mut Game, Entity); 6] = [
        |game, link| game.world.despawn(link).unwrap(),
        |game, link| drop(game.world.remove_one::<Joint>(link)),
        |game, link| game.edit::<Joint>(link).set_motor(Motor::new(1.0, 5.0)),
        |game, link| game.edit::<Joint>(link).set_break_force(-1.0),
        |game, link| game.edit::<Velocity>(link).linear = Vector::NAN,
        |game, _| game.world.clear(),
    ];
    for change in changes {
        // Swinging, and asleep.
        for way in [Vector::X, -Vector::Y] {
            let mut game = Game::new("");
            let links = chain(&mut game, 4, 0.5, way);
            game.ticks(60);
            change(&mut game, links[1]);
            assert_replays(&mut game);
            assert_replays(&mut game);
        }
    }
}

#[test]
fn a_restore_mends_a_broken_joint_and_takes_away_a_later_one() {
    let mut game = Game::new("");
    let (top, body) =
        (post(&mut game, at(0.0, 0.0)), weight(&mut game, at(0.0, -1.0), 2.0, cube(0.2)));
    let rod = game.spawn((Joint::rod(top, body).with_break_force(50.0),));
    game.ticks(5);
    let snapshot = save(&mut game);
    game.push(body, |body| body.apply_impulse(xy(0.0, -5.0)));
    game.ticks(1);
    assert_eq!(game.events::<JointBroken>().len(), 1);
    game.spawn((Joint::fixed(top, body),));
    [top, rod].into_iter().for_each(|entity| game.world.despawn(entity).unwrap());

    restore(&mut game, &snapshot).unwrap();
    assert_eq!(game.events::<JointBroken>(), []);
    game.ticks(30);
    let joints = game.world.query_mut::<(Entity, &Joint)>();
    assert!(joints.into_iter().map(|(it, joint)| (it, joint.ends())).eq([(rod, [top, body])]));
    assert_near(game.position(body).y, -1.0, 1e-3);
}

/// The bytes of a stored snapshot, and where the joints in force are among them.
fn stored_bytes(game: &mut Game) -> (Vec<u8>, Range<usize>) {
    let stored = serde_json::to_value(save(game)).unwrap();
    let bytes: Vec<u8> = serde_json::from_value(stored["data"].clone()).unwrap();
    let start = find(&bytes, b"scree.joints") + b"scree.joints".len();
    let (len, rest) = postcard::take_from_bytes::<usize>(&bytes[start..]).unwrap();
    let start = bytes.len() - rest.len();
    (bytes, start..start + len)
}

fn find(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

/// A snapshot of these bytes whose CRC-32 is right, so that the damage gets past it.
fn sealed(bytes: &[u8]) -> Snapshot {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320);
    let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    let stored: Value = json!({ "version": 2, "checksum": crc, "data": bytes });
    serde_json::from_value(stored).unwrap()
}

fn swinging() -> (Game, Entity) {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, |a, b| {
        pivot(a, b).at(Vector::X).with_limits(-1.0, 1.0).with_break_force(1234.5)
    });
    game.ticks(5);
    (game, body)
}

#[test]
fn a_snapshot_with_an_impossible_joint_is_refused() {
    let (mut game, body) = swinging();
    let (bytes, joints) = stored_bytes(&mut game);
    let load = game.get::<Joint>(body).force().y;
    for (value, expected) in [(1234.5, "Joint.break_force is NaN"), (load, "a joint's load")] {
        let mut bytes = bytes.clone();
        let at = joints.start + find(&bytes[joints.clone()], &f32::to_le_bytes(value));
        bytes[at..at + 4].copy_from_slice(&f32::NAN.to_le_bytes());
        let error = restore(&mut game, &sealed(&bytes)).unwrap_err();
        assert!(error.contains("scree.joints") && error.contains(expected), "{error}");
    }
    assert!(record(&mut game, 5) == record(&mut swinging().0, 5));
}

#[test]
fn any_damage_to_a_stored_joint_is_refused_or_can_be_simulated() {
    let (mut game, _) = swinging();
    let (bytes, joints) = stored_bytes(&mut game);
    let mut refused = 0;
    for (at, flip) in joints.flat_map(|at| [0x01, 0x40, 0xFF].map(|flip| (at, flip))) {
        let (mut bytes, before) = (bytes.clone(), game.hash());
        bytes[at] ^= flip;
        if restore(&mut game, &sealed(&bytes)).is_ok() {
            game.ticks(2);
        } else {
            assert_eq!(game.hash(), before);
            refused += 1;
        }
    }
    assert!(refused > 20);
}
