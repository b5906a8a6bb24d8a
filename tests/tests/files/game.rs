//! The `[game]` table of the settings.

use std::fs;

use scree_physics::d3::prelude::*;
use scree_physics::hecs::World;
use scree_physics::{ConfigFile, SettingsWatch};
use serde::Deserialize;

use crate::reloading::outcome;
use crate::scratch_file;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    jump: f32,
    #[serde(default)]
    waves: Vec<Wave>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Wave {
    count: Count,
    enemy: Enemy,
    from: Vec3,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Count(u8);

#[derive(Debug, PartialEq, Deserialize)]
enum Enemy {
    Slime,
    Bat,
}

const FILE: &str = "[game]
jump = 7
[time]
substeps = 2
[[game.waves]]
count = 3.0
enemy = 'bat'
from = [1, 2, 3]
";

#[test]
fn it_is_read_into_the_game_s_type_by_the_rules_of_the_file() {
    let settings = Settings::from_toml(FILE).unwrap();
    let wave = Wave { count: Count(3), enemy: Enemy::Bat, from: Vec3::new(1.0, 2.0, 3.0) };
    let expected = Ok(Tuning { jump: 7.0, waves: vec![wave] });
    assert_eq!(settings.game.read(), expected);

    let written = Settings::from_toml(&settings.to_toml()).unwrap();
    assert_eq!((&written, written.game.read()), (&settings, expected));
    let in_a_scene = Scene::from_toml("dimension = 3", &settings).unwrap();
    assert_eq!(in_a_scene.settings().game, settings.game);
}

#[test]
fn each_mistake_in_it_names_its_file_and_line() {
    let text = FILE.replace("7", "nan\njmup = 1").replace("3.0", "300").replace("'bat'", "'rat'");
    let path = scratch_file("game-mistakes.toml", text);
    let error = Settings::load(&path).unwrap().game.read::<Tuning>().unwrap_err();
    let found: Vec<_> = error.mistakes().map(ToString::to_string).collect();
    let expected = [
        "2:8: game.jump is nan; it must be a finite number",
        "3:1: game.jmup is not a known key; did you mean jump? It must be jump or waves",
        "7:9: game.waves[0].count is 300; it must be a whole number from 0 to 255",
        "8:9: game.waves[0].enemy is 'rat'; it must be \"Slime\" or \"Bat\"; did you mean \"Bat\"?",
    ];
    assert_eq!(found, expected.map(|message| format!("{}:{message}", path.display())));

    let error = Settings::default().game.read::<Tuning>().unwrap_err();
    assert_eq!(error.to_string(), "game.jump is missing; it is required");
    let error = ConfigFile::from_toml("dimension = 2\n[settings.game]", &Settings::default());
    assert!(error.unwrap_err().to_string().starts_with("2:11: settings.game is for the settings"));
}

#[test]
fn it_is_reloaded_with_the_rest_or_not_at_all() {
    let path = scratch_file("game-watched.toml", "game.jump = 1");
    let watch = SettingsWatch::new(&path).unwrap().with_game::<Tuning>().unwrap();
    let physics = Physics::new(watch.settings().clone());
    let mut schedule = Schedule::builder().strict(true).add((physics, watch)).build().unwrap();
    let mut save = |text: &str| {
        fs::write(&path, text).unwrap();
        let outcome = outcome(&mut schedule, &mut World::new());
        let settings = schedule.resource::<Settings>();
        assert_eq!(settings.game.read().as_ref(), Ok(&*schedule.resource::<Tuning>()));
        (outcome, schedule.resource::<Tuning>().jump, settings.solver.iterations)
    };
    let (wrong, jump, iterations) = save("solver.iterations = 8\ngame.jump = 'high'");
    assert!(wrong.unwrap_err().contains("game-watched.toml:2:13: game.jump is 'high'"));
    assert_eq!((jump, iterations), (1.0, 4));
    assert_eq!(save("solver.iterations = 8\ngame.jump = 2"), (Ok(()), 2.0, 8));
}

#[test]
fn it_reaches_neither_the_simulation_nor_a_snapshot() {
    let text = "dimension = 3
        surface = [{ shape.plane = {} }]
        body = [{ shape.box.size = [1, 1, 1], position = [0, 1, 0], repeat.count = [2, 3, 1] }]";
    let game = |jump: u32| Settings::from_toml(&format!("game.jump = {jump}")).unwrap().game;
    let [plain, tuned] = [false, true].map(|is_tuned| {
        let (scene, mut world) =
            (Scene::from_toml(text, &Settings::default()).unwrap(), World::new());
        scene.spawn(&mut world);
        let physics = Physics::new(scene.settings().clone());
        let mut schedule = Schedule::builder().add(physics).build().unwrap();
        let mut rollback = Rollback::new();
        let (mut snapshot, mut saves) = (Snapshot::default(), Vec::new());
        for round in 0..20 {
            if is_tuned {
                schedule.resource_mut::<Settings>().game = game(round);
            }
            schedule.run_ticks(&mut world, 7).unwrap();
            rollback.save(&mut schedule, &mut world, &mut snapshot).unwrap();
            saves.push(postcard::to_stdvec(&snapshot).unwrap());
        }
        let first = postcard::from_bytes(&saves[0]).unwrap();
        rollback.restore(&mut schedule, &mut world, &first).unwrap();
        schedule.run_ticks(&mut world, 1).unwrap();
        (saves, schedule.resource::<Settings>().game.clone())
    });
    assert!(plain.0 == tuned.0);
    assert_eq!(tuned.1, game(19));
}
