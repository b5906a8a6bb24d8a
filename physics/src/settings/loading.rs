//! Settings from a file.

use std::path::Path;
use std::str::FromStr;

use super::file::SettingsFile;
use super::game::GameTable;
use super::tables::Settings;
use crate::config::{ConfigError, Document};

impl Settings {
    /// Reads a settings file. Keys that it leaves out keep their defaults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        Document::load(path.as_ref(), Self::read)
    }

    /// Reads the text of a settings file.
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
        Document::parse(text, None, Self::read)
    }

    pub(crate) fn read(document: &Document<'_>) -> Option<Self> {
        document.root().read(|mut file: SettingsFile| {
            let game = file.game.take();
            let mut settings = file.laid_over(&Self::default())?;
            if let Some(table) = game {
                settings.game = GameTable::new(table, document)?;
            }
            Ok(settings)
        })
    }

    /// Replaces the settings of a running simulation with those of a file.
    ///
    /// If the file is wrong, or changes a key that cannot change while running, they stay as they
    /// were.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> Result<(), ConfigError> {
        *self = Document::load(path.as_ref(), |document| {
            Self::read(document).inspect(|next| document.check(self.check_change(next)))
        })?;
        Ok(())
    }
}

impl FromStr for Settings {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        Self::from_toml(text)
    }
}
