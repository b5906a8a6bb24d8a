//! Reloading the settings when their file is saved.

use std::fmt;
use std::path::Path;

use scree_scheduler::{
    EventWriter, Initialization, ResMut, Resource, ScheduleBuilder, SystemBundle, SystemDef,
};
use serde::de::DeserializeOwned;

use super::file_watch::FileWatch;
use crate::config::{ConfigError, Document, with_text};
use crate::settings::{GameTable, Settings};

/// Add this to a schedule, and saving the settings file changes the running game.
///
/// Only the keys that the save changed are applied, so what a scene or the game has set stays. A
/// save ends in a [`SettingsReloaded`] event; or in a [`SettingsReloadFailed`], and then the old
/// settings are kept.
///
/// ```no_run
/// # use scree_physics::{SettingsWatch, d3::prelude::*};
/// let watch = SettingsWatch::new("config/physics.toml")?;
/// let physics = Physics::new(watch.settings().clone());
/// let schedule = Schedule::builder().add((physics, watch)).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SettingsWatch<G = ()> {
    file: FileWatch,
    /// What the file held when it was last accepted.
    accepted: Settings,
    /// The `[game]` table as it was first read, if the game has named a type for it.
    game: Option<G>,
    read_game: Option<ReadGame<G>>,
}

type ReadGame<G> = fn(&GameTable) -> Result<G, ConfigError>;

/// The event that follows a reload of the settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SettingsReloaded;

/// The event that follows a save of the settings file that could not be applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SettingsReloadFailed {
    /// Why.
    pub error: ConfigError,
}

impl SettingsWatch {
    /// Reads a settings file, and starts to watch it.
    pub fn new(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        // In this order, so that no save falls between the two.
        let file = FileWatch::new(&path)?;
        Ok(Self { accepted: Settings::load(path)?, file, game: None, read_game: None })
    }

    /// Keeps the file's `[game]` table as a resource of type `G`.
    ///
    /// A save that changes the table replaces the resource. One whose table is no `G` fails as a
    /// whole, like any other wrong file.
    pub fn with_game<G>(self) -> Result<SettingsWatch<G>, ConfigError>
    where
        G: Resource + DeserializeOwned,
    {
        let Self { file, accepted, .. } = self;
        let game = accepted.game.read().map_err(|error| error.in_file(file.path()))?;
        Ok(SettingsWatch { file, accepted, game: Some(game), read_game: Some(GameTable::read) })
    }
}

impl<G: Resource> SettingsWatch<G> {
    /// What the file holds.
    pub fn settings(&self) -> &Settings {
        &self.accepted
    }

    fn poll(
        &mut self,
        mut settings: ResMut<Settings>,
        mut game: Option<ResMut<G>>,
        mut reloaded: EventWriter<SettingsReloaded>,
        mut failed: EventWriter<SettingsReloadFailed>,
    ) {
        if !self.file.was_saved() {
            return;
        }
        match self.reload(&mut settings, game.as_deref_mut()) {
            Ok(()) => {
                tracing::info!("reloaded {}", self.file.path().display());
                reloaded.send(SettingsReloaded);
            }
            Err(error) => {
                scree_scheduler::warn!("the old settings are kept: {error}");
                failed.send(SettingsReloadFailed { error });
            }
        }
    }

    /// Applies all that the save has changed, or nothing.
    fn reload(&mut self, running: &mut Settings, game: Option<&mut G>) -> Result<(), ConfigError> {
        let path = self.file.path();
        let (saved, merged) = with_text(path, |text| {
            if text.trim_start_matches('\u{feff}').trim().is_empty() {
                let message = "is empty, as if half saved; for the defaults, write version = 1";
                return Err(ConfigError::new(message));
            }
            Document::parse(text, Some(path), |document| {
                let saved = Settings::read(document)?;
                let merged = running.with_changes(&self.accepted, &saved);
                document.check(running.check_change(&merged));
                Some((saved, merged))
            })
        })?;
        if let (Some(read), Some(game)) = (self.read_game, game)
            && saved.game != self.accepted.game
        {
            *game = read(&saved.game).map_err(|error| error.in_file(path))?;
        }
        (self.accepted, *running) = (saved, merged);
        Ok(())
    }
}

impl<G: Resource> SystemBundle for SettingsWatch<G> {
    const INTERNAL: bool = true;

    fn add_to(mut self, mut builder: ScheduleBuilder) -> ScheduleBuilder {
        if let Some(game) = self.game.take() {
            builder = builder.insert_resource(game);
        }
        let system = SystemDef::with_state("ReloadSettings", self, Self::poll);
        builder.add(system.group(Initialization).requires::<Settings>().last().in_run_ticks())
    }
}

impl<G> fmt::Debug for SettingsWatch<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut watch = f.debug_struct("SettingsWatch");
        watch.field("file", &self.file).field("accepted", &self.accepted).finish_non_exhaustive()
    }
}
