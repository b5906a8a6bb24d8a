//! Damaged files are read or refused: never a panic, and never memory out of proportion.

use scree_physics::hecs::World;
use scree_physics::{ConfigFile, Random, Settings};

use crate::{SCENE_2D, SCENE_3D, SETTINGS, scratch_file};

/// Parsing takes a few hundred bytes for each token, at worst.
const MOST_BYTES_FOR_EACH: u64 = 400;

const ODD_VALUES: [&str; 24] = [
    "0",
    "-1",
    "-0.0",
    "0.5",
    "2",
    "1e-45",
    "1e-18",
    "1e7",
    "3e38",
    "-3e38",
    "1e400",
    "nan",
    "inf",
    "4294967295",
    "9223372036854775807",
    "99999999999999999999999",
    "[]",
    "[[]]",
    "{}",
    "\"\"",
    "true",
    "1979-05-27",
    "[1, 2]",
    "[0, 0, 0]",
];

fn below(random: &mut Random, limit: usize) -> usize {
    (random.next_u64() % limit as u64) as usize
}

/// Mostly leaves valid TOML, so that the damage gets past the parser.
fn mutate_values(random: &mut Random, text: &str) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..=below(random, 2) {
        let (at, other) = (below(random, lines.len()), below(random, lines.len()));
        let mut words: Vec<&str> = lines[at].split_inclusive([' ', '[', ']', ',']).collect();
        let numbers: Vec<usize> = (0..words.len())
            .filter(|&word| words[word].starts_with(|c: char| c.is_ascii_digit()))
            .collect();
        match below(random, 6) {
            0 => lines[at].clear(),
            1 => lines.swap(at, other),
            _ if numbers.is_empty() => {}
            _ => {
                let word = numbers[below(random, numbers.len())];
                let end = words[word].trim_start_matches(|c| !" [],".contains(c));
                let odd = format!("{}{end}", ODD_VALUES[below(random, ODD_VALUES.len())]);
                words[word] = &odd;
                lines[at] = words.concat();
            }
        }
    }
    lines.join("\n").into_bytes()
}

fn mutate_bytes(random: &mut Random, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let at = below(random, bytes.len());
    match below(random, 4) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.next_u64() as u8,
        2 => bytes.insert(at, b"[]{}\".,=\n\\'#"[below(random, 12)]),
        _ => drop(bytes.splice(at..at, text.bytes().skip(below(random, text.len())).take(40))),
    }
    bytes
}

#[test]
fn mutated_files_are_read_or_refused_with_a_place() {
    let (mut random, base) = (Random::new(1), Settings::default());
    let (mut read, mut refused) = (0, 0);
    for round in 0..3000 {
        let original = [SETTINGS, SCENE_3D, SCENE_2D][round % 3];
        let bytes = [mutate_values, mutate_bytes][round % 2](&mut random, original);
        let path = scratch_file("mutated.toml", &bytes);
        let mut outcome = None;
        let memory = allocation_counter::measure(|| outcome = Some(ConfigFile::load(&path, &base)));
        assert!(memory.bytes_max < MOST_BYTES_FOR_EACH * original.len() as u64, "round {round}");
        match outcome.unwrap() {
            Err(error) => {
                assert!(error.line().is_some(), "round {round}: {error}");
                refused += 1;
                continue;
            }
            Ok(ConfigFile::Settings(settings)) => assert_eq!(settings.check(), Ok(())),
            Ok(ConfigFile::Scene2d(scene)) => {
                assert_eq!(scene.spawn(&mut World::new()).len(), scene.entity_count());
            }
            Ok(ConfigFile::Scene3d(scene)) => {
                assert_eq!(scene.spawn(&mut World::new()).len(), scene.entity_count());
            }
            Ok(other) => panic!("round {round}: {other:?}"),
        }
        read += 1;
    }
    assert!(read > 500 && refused > 500, "{read} read, {refused} refused");
}

#[test]
fn reading_a_lattice_allocates_nothing_for_its_bodies() {
    let text = "dimension = 2\nbody = [{ shape.circle.radius = 1, repeat.count = [2000, 2000] }]";
    let read = || drop(ConfigFile::from_toml(text, &Settings::default()).unwrap());
    assert!(allocation_counter::measure(read).bytes_max < 50_000);
}
