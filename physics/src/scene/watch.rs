//! Reloading the settings when their file is saved.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use scree_scheduler::{
    EventWriter, Initialization, ResMut, ScheduleBuilder, SystemBundle, SystemDef,
};

use crate::settings::reading::{Document, with_text};
use crate::settings::{ConfigError, Settings};

/// How long a file must be left alone before it is taken to be whole. Editors save in steps.
const SETTLING: Duration = Duration::from_millis(150);

/// Tells when a file has been saved.
pub struct FileWatch {
    path: PathBuf,
    last_touched: Arc<Mutex<Option<Instant>>>,
    _watcher: RecommendedWatcher,
}

impl FileWatch {
    /// Starts to watch a file, which must exist.
    pub fn new(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let refused = |error| ConfigError::new(format!("cannot be watched: {error}")).in_file(path);
        Self::start(path).map_err(refused)
    }

    fn start(path: &Path) -> notify::Result<Self> {
        let file = path.canonicalize()?;
        // Many editors save by renaming a new file over the old, which ends a watch on the file.
        let folder = file.parent().unwrap_or(&file).to_owned();
        let last_touched = Arc::new(Mutex::new(None));
        let touched = Arc::clone(&last_touched);
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let concerns_us = |event: notify::Event| {
                    event.need_rescan() || !event.kind.is_access() && event.paths.contains(&file)
                };
                if event.is_ok_and(concerns_us) {
                    *touched.lock() = Some(Instant::now());
                }
            })?;
        watcher.watch(&folder, RecursiveMode::NonRecursive)?;
        Ok(Self { path: path.to_owned(), last_touched, _watcher: watcher })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// True once after each save, when the file has been left alone for a moment. Never waits.
    pub fn was_saved(&mut self) -> bool {
        self.last_touched.lock().take_if(|touched| touched.elapsed() >= SETTLING).is_some()
    }
}

impl fmt::Debug for FileWatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FileWatch").field(&self.path).finish()
    }
}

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
#[derive(Debug)]
pub struct SettingsWatch {
    file: FileWatch,
    /// What the file held when it was last accepted.
    accepted: Settings,
}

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
        let file = FileWatch::new(path)?;
        Ok(Self { accepted: Settings::load(file.path())?, file })
    }

    /// What the file holds.
    pub fn settings(&self) -> &Settings {
        &self.accepted
    }

    fn poll(
        &mut self,
        mut settings: ResMut<Settings>,
        mut reloaded: EventWriter<SettingsReloaded>,
        mut failed: EventWriter<SettingsReloadFailed>,
    ) {
        if !self.file.was_saved() {
            return;
        }
        match with_text(self.file.path(), |text| self.merge(text, &settings)) {
            Ok((saved, merged)) => {
                (self.accepted, *settings) = (saved, merged);
                tracing::info!("reloaded {}", self.file.path().display());
                reloaded.send(SettingsReloaded);
            }
            Err(error) => {
                tracing::warn!("the old settings are kept: {error}");
                failed.send(SettingsReloadFailed { error });
            }
        }
    }

    /// The settings in `text`, and the running ones with its changes.
    fn merge(&self, text: &str, running: &Settings) -> Result<(Settings, Settings), ConfigError> {
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            let message = "is empty, as if half saved; for the defaults, write version = 1";
            return Err(ConfigError::new(message));
        }
        let document = Document::parse(text)?;
        let saved = Settings::read(&document)?;
        let merged = running.with_changes(&self.accepted, &saved);
        running.check_change(&merged).map_err(|fault| document.locate(fault))?;
        Ok((saved, merged))
    }
}

impl SystemBundle for SettingsWatch {
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        let system = SystemDef::with_state("ReloadSettings", self, Self::poll);
        builder.add(system.group(Initialization).requires::<Settings>().last().in_run_ticks())
    }
}
