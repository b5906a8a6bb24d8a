//! Damaged snapshots are restored or refused: never a panic, and never memory out of proportion.

use std::panic::{AssertUnwindSafe, catch_unwind};

use scree_physics::Random;

use super::museum::museum;
use super::*;

/// The most memory for each byte of a snapshot. A vacant body is one byte, and fills every column.
const MOST_BYTES_FOR_EACH: u64 = 400;

const ODD_NUMBERS: [f32; 12] =
    [0.0, -0.0, -1.0, 1e-45, 1e-20, 9e4, 1e12, -1e20, 9e35, f32::MAX, f32::INFINITY, f32::NAN];

/// The stored form, opened so that the damage can be given a checksum that matches.
#[derive(Clone, Serialize, Deserialize)]
struct Envelope {
    version: u32,
    checksum: u32,
    data: Vec<u8>,
}

/// Mostly keeps the length and the kind of a value, so that the damage gets past the reader.
fn mutate(random: &mut Random, data: &mut Vec<u8>) {
    let mut below = |limit: usize| (random.next_u64() % limit as u64) as usize;
    let (at, other) = (below(data.len() - 8), below(data.len() - 8));
    match below(10) {
        0 => data[at] = below(256) as u8,
        1 => data[at] ^= 1 << below(8),
        2 => data.copy_within(other..other + 8, at),
        3 => data[at..at + 5].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0x0f]),
        4 => data[at] = u8::from(data[at] == 0),
        5 | 6 => {
            // An index, a count or a tag.
            let small = (at..data.len()).find(|&at| (1..32).contains(&data[at]));
            data[small.unwrap_or(at)] = below(32) as u8;
        }
        7 | 8 => {
            let is_plausible = |bytes: &[u8]| {
                (1e-3..1e3).contains(&f32::from_le_bytes(bytes.try_into().unwrap()).abs())
            };
            let at = at + data[at..].windows(4).position(is_plausible).unwrap_or(0);
            data[at..at + 4].copy_from_slice(&ODD_NUMBERS[below(ODD_NUMBERS.len())].to_le_bytes());
        }
        _ => drop(data.splice(at..at + below(2), vec![1; below(3)])),
    }
}

/// Offers `bytes` to a running game, and lets it go on. Tells whether they were taken.
fn offer(bytes: &[u8], game: &mut Game, untouched: &[(u64, String, String)]) -> bool {
    let snapshot = postcard::from_bytes(bytes).ok();
    let taken = snapshot.is_some_and(|it| game.try_restore(&mut rollback(), &it).is_ok());
    if taken {
        game.ticks(4);
    } else {
        assert!(record(game, 1) == untouched, "a refused snapshot has changed the game");
    }
    taken
}

/// Set `MUTATIONS` for a longer search.
#[test]
fn mutated_snapshots_are_restored_or_refused_and_the_game_stays_whole() {
    let rounds = std::env::var("MUTATIONS").map_or(1500, |count| count.parse().unwrap());
    let mut game = museum();
    let original = postcard::to_stdvec(&game.save_with(&mut rollback())).unwrap();
    let original: Envelope = postcard::from_bytes(&original).unwrap();
    // So that a restore that got only part of the way would show.
    game.ticks(3);
    let running = game.save_with(&mut rollback());
    let untouched = record(&mut game, 1);

    let (mut taken, mut failed) = (0, Vec::new());
    for round in 0..rounds {
        let (mut random, mut envelope) = (Random::new(round), original.clone());
        (0..=round % 2).for_each(|_| mutate(&mut random, &mut envelope.data));
        envelope.checksum = crc32fast::hash(&envelope.data);
        let bytes = postcard::to_stdvec(&envelope).unwrap();

        let outcome = catch_unwind(AssertUnwindSafe(|| {
            game.try_restore(&mut rollback(), &running).unwrap();
            let memory = allocation_counter::measure(|| {
                taken += u64::from(offer(&bytes, &mut game, &untouched));
            });
            assert!(memory.bytes_max < MOST_BYTES_FOR_EACH * bytes.len() as u64, "{memory:?}");
        }));
        if outcome.is_err() {
            failed.push(round);
            game = museum();
        }
    }
    assert_eq!(failed, [0; 0], "these rounds failed");
    assert!((rounds / 5..rounds * 4 / 5).contains(&taken), "{taken} of {rounds} were taken");
}
