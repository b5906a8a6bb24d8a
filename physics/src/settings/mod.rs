//! The settings of a simulation, and `physics.toml`, which holds them.

mod changing;
mod check;
mod file;
mod layers;
pub(crate) mod reading;
mod tables;
mod writing;

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use file::SettingsFile;
pub use layers::{Layer, LayerMask, Layers};
pub use reading::ConfigError;
use reading::{Document, with_text};
pub use tables::{
    DebugSettings, LodTier, MapSettings, SolverSettings, TimeScale, TimeSettings, WorldSettings,
};

/// Everything that `physics.toml` holds; the fields are named as its keys.
///
/// ```
/// # use scree_physics::Settings;
/// let mut settings = Settings::from_toml("time.tick_rate = 60")?;
/// settings.world.sleep = false;
/// assert_eq!(settings.time.fixed_delta, 1.0 / 60.0);
/// # Ok::<(), scree_physics::ConfigError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// How time is cut into ticks and passes.
    pub time: TimeSettings,
    /// Gravity, air, and the size of things.
    pub world: WorldSettings,
    /// How hard contacts and joints are solved.
    pub solver: SolverSettings,
    /// The spatial map.
    pub map: MapSettings,
    /// The named layers, and which of them collide.
    pub layers: Layers,
    /// Up to four levels of detail, nearest first. With none, every body has full detail.
    pub lod: Vec<LodTier>,
    /// Aids to debugging.
    pub debug: DebugSettings,
}

impl Settings {
    /// Reads a settings file, in UTF-8 or UTF-16. Keys that it leaves out keep their defaults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        with_text(path.as_ref(), Self::from_toml)
    }

    /// Reads the text of a settings file.
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
        Self::read(&Document::parse(text)?)
    }

    pub(crate) fn read(document: &Document<'_>) -> Result<Self, ConfigError> {
        let file: SettingsFile = document.read()?;
        file.laid_over(&Self::default()).map_err(|fault| document.locate(fault))
    }

    /// Replaces the settings of a running simulation with those of a file.
    ///
    /// If the file is wrong, or changes a key that cannot change while running, they stay as they
    /// were.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> Result<(), ConfigError> {
        *self = with_text(path.as_ref(), |text| {
            let document = Document::parse(text)?;
            let next = Self::read(&document)?;
            self.check_change(&next).map(|()| next).map_err(|fault| document.locate(fault))
        })?;
        Ok(())
    }

    /// Holds values set from code to the ranges that a file must keep.
    pub fn check(&self) -> Result<(), ConfigError> {
        Ok(check::check(self)?)
    }

    /// Writes every key, as a file that reads back equal.
    pub fn to_toml(&self) -> String {
        writing::AsToml(self).to_string()
    }
}

impl FromStr for Settings {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        Self::from_toml(text)
    }
}
