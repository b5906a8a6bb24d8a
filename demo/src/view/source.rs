//! Where the scene in the window comes from.

use std::path::{Path, PathBuf};

use scree_physics::{ConfigFile, Settings};

use crate::error::Result;
use crate::games::Game;
use crate::input::{self, Playable};

#[derive(Clone)]
pub struct Source {
    /// The scene file or sample.
    pub name: PathBuf,
    /// What the editor edits. A file has none: it is read again whenever it is saved.
    pub text: Option<String>,
}

impl Source {
    pub fn named(name: &Path) -> Self {
        let text = input::sample(name).map(|sample| sample.text.trim_start().to_owned());
        Self { name: name.to_owned(), text }
    }

    pub fn read(&self, base: &Settings) -> Result<(Playable, Option<Game>)> {
        let Some(text) = &self.text else { return input::playable(&self.name, base) };
        let scene = Playable::of(ConfigFile::from_toml(text, base)?, &self.name)?;
        Ok((scene, input::game(&self.name)))
    }
}
