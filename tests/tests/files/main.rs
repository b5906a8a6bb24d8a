//! Settings and scenes: reading them, spawning them, and changing them while the game runs.

mod game;
mod joints;
mod loading;
mod manual;
mod many_mistakes;
mod memory;
mod mistakes;
mod mutation;
mod reloading;
mod scenes;
mod settings;
mod syntax;
mod variations;
mod watching;

use std::fs;
use std::path::{Path, PathBuf};

use scree_physics::Name;
use scree_physics::hecs::{Entity, World};

const SETTINGS: &str = include_str!("fixtures/settings-v1.toml");
const SCENE_3D: &str = include_str!("fixtures/scene-3d-v1.toml");
const SCENE_2D: &str = include_str!("fixtures/scene-2d-v1.toml");

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Writes a file. Tests run side by side, so each uses a name of its own.
fn scratch_file(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, content).unwrap();
    path
}

fn named(world: &World, name: &str) -> Entity {
    let mut all = world.query::<(Entity, &Name)>();
    all.iter().find(|(_, its)| its.as_str() == name).unwrap_or_else(|| panic!("no {name}")).0
}

/// A copy of a component of the entity with this name.
fn component<T: Clone + Send + Sync + 'static>(world: &World, name: &str) -> T {
    T::clone(&world.get::<&T>(named(world, name)).unwrap())
}
