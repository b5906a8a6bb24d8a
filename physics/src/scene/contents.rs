//! What a scene holds once it has been read.

use std::fmt;

use super::entry::{DeferredStep, Entry};
use crate::settings::Settings;
use crate::shapes::Dim;

/// A scene file, read and checked. Spawning it cannot fail.
///
/// To change scenes while the game runs, ask the [`SceneLoader`](super::SceneLoader).
///
/// ```
/// # use scree_physics::d2::prelude::*;
/// let text = r#"
///     dimension = 2
///     settings.time.tick_rate = 60
///
///     [[body]]
///     shape.circle.radius = 0.5
///     repeat = { count = [10, 10], spacing = 1.1 }
/// "#;
/// let scene = Scene::from_toml(text, &Settings::default())?;
/// let mut world = hecs::World::new();
/// assert_eq!(scene.spawn(&mut world).len(), 100);
/// let physics = Physics::new(scene.settings().clone());
/// # Ok::<(), scree_physics::ConfigError>(())
/// ```
#[derive(Clone)]
pub struct Scene<D: Dim> {
    pub(super) settings: Settings,
    /// In creation order: bodies, surfaces, gravity sources, cameras, joints.
    pub(super) entries: Vec<Entry<D>>,
    pub(super) deferred: Vec<DeferredStep>,
}

impl<D: Dim> Scene<D> {
    /// The settings that the scene is meant to run with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many bodies it spawns, static ones included. They are its first entities.
    pub fn body_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_body()).map(Entry::count).sum()
    }

    /// How many entities it spawns: bodies, surfaces, gravity sources, cameras and joints.
    pub fn entity_count(&self) -> usize {
        self.entries.iter().map(Entry::count).sum()
    }
}

impl<D: Dim> fmt::Debug for Scene<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scene = f.debug_struct("Scene");
        scene.field("settings", &self.settings).field("entities", &self.entity_count());
        scene.finish_non_exhaustive()
    }
}
