//! A file that may be settings, or a scene of either dimension.

use std::path::Path;

use super::Scene;
use super::file::{Dimension, SCENE_KEYS};
use crate::math::{D2, D3};
use crate::settings::reading::{Document, with_text};
use crate::settings::{ConfigError, Settings};

/// Whatever a file turned out to hold, for tools that open any. Its `dimension` key tells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ConfigFile {
    /// Settings, with the defaults for the keys that they leave out.
    Settings(Settings),
    /// A scene with `dimension = 2`.
    Scene2d(Scene<D2>),
    /// A scene with `dimension = 3`.
    Scene3d(Scene<D3>),
}

impl ConfigFile {
    /// Reads a file. If it is a scene, its `[settings]` are laid over `base`.
    pub fn load(path: impl AsRef<Path>, base: &Settings) -> Result<Self, ConfigError> {
        with_text(path.as_ref(), |text| Self::from_toml(text, base))
    }

    /// Reads the text of a file. If it is a scene, its `[settings]` are laid over `base`.
    pub fn from_toml(text: &str, base: &Settings) -> Result<Self, ConfigError> {
        let document = Document::parse(text)?;
        match document.peek("dimension")? {
            Some(Dimension(2)) => Scene::read(&document, base).map(Self::Scene2d),
            // A scene that lacks its dimension is told so, and not that settings have no bodies.
            _ if SCENE_KEYS.iter().any(|key| document.has(key)) => {
                Scene::read(&document, base).map(Self::Scene3d)
            }
            _ => Settings::read(&document).map(Self::Settings),
        }
    }
}
