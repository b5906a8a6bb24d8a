//! Scene files: reading them, spawning them, and swapping one for the next while the game runs.

mod any_file;
mod entry;
mod file;
mod hook;
mod lattice;
mod loader;
mod marks;
#[cfg(feature = "schema")]
mod schemas;
mod session;
mod spawning;
#[cfg(feature = "watch")]
mod watch;

use std::fmt;
use std::path::Path;

use hecs::{Entity, World};

pub use any_file::ConfigFile;
use entry::{Entry, Link};
use file::SceneFile;
pub use hook::SceneEntity;
pub(crate) use loader::install;
pub use loader::{SceneLoadFailed, SceneLoaded, SceneLoader};
pub use marks::{Extra, SceneId};
#[cfg(feature = "schema")]
pub use schemas::{scene_schema, settings_schema};
pub use session::{Session, SessionValue};
#[cfg(feature = "watch")]
pub use watch::{FileWatch, SettingsReloadFailed, SettingsReloaded, SettingsWatch};

use crate::settings::reading::{At, Document, with_text};
use crate::settings::{ConfigError, Settings};
use crate::shapes::Dim;

/// A scene file, read and checked. Spawning it cannot fail.
///
/// To change scenes while the game runs, ask the [`SceneLoader`].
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
    settings: Settings,
    /// In creation order: bodies, surfaces, gravity sources, cameras, joints.
    entries: Vec<Entry<D>>,
    links: Vec<Link>,
}

impl<D: Dim> Scene<D> {
    /// Reads a scene file, and lays its `[settings]` over `base`.
    pub fn load(path: impl AsRef<Path>, base: &Settings) -> Result<Self, ConfigError> {
        with_text(path.as_ref(), |text| Self::from_toml(text, base))
    }

    /// Reads the text of a scene file, and lays its `[settings]` over `base`.
    pub fn from_toml(text: &str, base: &Settings) -> Result<Self, ConfigError> {
        Self::read(&Document::parse(text)?, base)
    }

    fn read(document: &Document<'_>, base: &Settings) -> Result<Self, ConfigError> {
        document.read::<SceneFile>()?.build(base).map_err(|fault| document.locate(fault))
    }

    /// Also refuses settings that a simulation cannot change to from `running`.
    fn read_for_running(
        text: &str,
        base: &Settings,
        running: &Settings,
    ) -> Result<Self, ConfigError> {
        let document = Document::parse(text)?;
        let scene = Self::read(&document, base)?;
        let change = running.check_change(&scene.settings).at("settings");
        change.map(|()| scene).map_err(|fault| document.locate(fault))
    }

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

    /// Adds the scene's entities to `world`, and returns them in creation order. Each has a
    /// [`Name`](crate::Name) and a [`SceneId`], and an [`Extra`] if the file gives it one.
    pub fn spawn(&self, world: &mut World) -> Vec<Entity> {
        self.spawn_as_planned(world, std::iter::empty())
    }
}

impl<D: Dim> fmt::Debug for Scene<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scene = f.debug_struct("Scene");
        scene.field("settings", &self.settings).field("entities", &self.entity_count());
        scene.finish_non_exhaustive()
    }
}
