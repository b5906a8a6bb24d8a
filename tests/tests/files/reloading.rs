//! Changing the settings file while the game runs.

use std::fs;
use std::time::{Duration, Instant};

use scree_physics::d3::prelude::*;
use scree_physics::hecs::World;
use scree_physics::{SettingsReloadFailed, SettingsReloaded, SettingsWatch};

use crate::scratch_file;

const START: &str = "layers.names = ['Default', 'Player']\n";

/// Runs frames until the watch has something to say.
pub fn outcome(schedule: &mut Schedule, world: &mut World) -> Result<(), String> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(30) {
        schedule.update(world, 0.0).unwrap();
        if let Some(failed) = schedule.events::<SettingsReloadFailed>().first() {
            return Err(failed.error.to_string());
        }
        if !schedule.events::<SettingsReloaded>().is_empty() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the save was never noticed");
}

#[test]
fn a_save_changes_the_running_game_and_a_wrong_one_does_not() {
    let path = scratch_file("watched.toml", START);
    let watch = SettingsWatch::new(&path).unwrap();
    let physics = Physics::new(watch.settings().clone());
    let mut schedule = Schedule::builder().strict(true).add((physics, watch)).build().unwrap();
    let mut world = World::new();
    let ball = world.spawn((Transform::IDENTITY, RigidBody::dynamic(), Collider::sphere(0.5)));
    schedule.resource_mut::<Settings>().solver.iterations = 9;
    let before = schedule.resource::<Settings>().clone();

    for (text, cause) in [
        (String::new(), "watched.toml: is empty"),
        (format!("{START}world.gravity = [5, "), "watched.toml:2:"),
        (
            format!("{START}world.threads = 7"),
            "watched.toml:2:17: world.threads is 7; it must be 0",
        ),
    ] {
        fs::write(&path, text).unwrap();
        let error = outcome(&mut schedule, &mut world).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(*schedule.resource::<Settings>(), before);
    }

    // As editors save: a new file, renamed over the old.
    let draft = scratch_file("watched.toml~", format!("{START}world.gravity = [5, 0]"));
    fs::rename(draft, &path).unwrap();
    assert_eq!(outcome(&mut schedule, &mut world), Ok(()));
    assert_eq!(schedule.resource::<Settings>().solver.iterations, 9);
    schedule.run_ticks(&mut world, 50).unwrap();
    let velocity = world.get::<&Velocity>(ball).unwrap().linear;
    assert!(velocity.abs_diff_eq(Vec3::X * 5.0, 0.01), "{velocity}");
}

#[test]
fn a_key_that_cannot_change_while_running_says_so() {
    let mut settings = Settings::from_toml(START).unwrap();
    for (text, key) in [
        ("world.threads = 2", "1:17: world.threads"),
        ("world.length_unit = 2", "1:21: world.length_unit"),
        ("layers.names = ['Default', 'Enemy', 'Player']", "1:37: layers.names[2]"),
    ] {
        let error = settings.reload(scratch_file("fixed.toml", text)).unwrap_err().to_string();
        assert!(error.contains(key) && error.contains("while running"), "{error}");
        assert_eq!(settings, Settings::from_toml(START).unwrap());
    }
    let longer = "layers.names = ['Default', 'Player', 'Enemy']";
    settings.reload(scratch_file("fixed.toml", longer)).unwrap();
    assert_eq!(settings.layers.layer("Enemy").unwrap().index(), 2);
}
