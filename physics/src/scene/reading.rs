//! A scene from a file.

use std::path::Path;

use super::contents::Scene;
use super::file::read_scene;
use crate::config::{ConfigError, Document};
use crate::settings::Settings;
use crate::shapes::Dim;

impl<D: Dim> Scene<D> {
    /// Reads a scene file, and lays its `[settings]` over `base`.
    pub fn load(path: impl AsRef<Path>, base: &Settings) -> Result<Self, ConfigError> {
        Document::load(path.as_ref(), |document| read_scene(document, base))
    }

    /// Reads the text of a scene file, and lays its `[settings]` over `base`.
    pub fn from_toml(text: &str, base: &Settings) -> Result<Self, ConfigError> {
        Document::parse(text, None, |document| read_scene(document, base))
    }
}
