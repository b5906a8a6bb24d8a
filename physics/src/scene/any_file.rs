//! A file that may be settings, or a scene of either dimension.

use std::path::Path;

use super::contents::Scene;
use super::file::{Dimension, is_scene, read_scene};
use crate::config::{ConfigError, Document};
use crate::math::{D2, D3};
use crate::settings::Settings;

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
        Document::load(path.as_ref(), |document| Self::read(document, base))
    }

    /// Reads the text of a file. If it is a scene, its `[settings]` are laid over `base`.
    pub fn from_toml(text: &str, base: &Settings) -> Result<Self, ConfigError> {
        Document::parse(text, None, |document| Self::read(document, base))
    }

    fn read(document: &Document<'_>, base: &Settings) -> Option<Self> {
        match document.read_key("dimension")? {
            Some(Dimension(2)) => read_scene(document, base).map(Self::Scene2d),
            // A scene that lacks its dimension is told so, and not that settings have no bodies.
            _ if is_scene(document) => read_scene(document, base).map(Self::Scene3d),
            _ => Settings::read(document).map(Self::Settings),
        }
    }
}
