//! Finding the settings and the scene that the command line names.

use std::path::Path;

use scree_physics::{ConfigFile, Settings, d2, d3};

use crate::error::Result;
use crate::games::{GAMES, Game};
use crate::samples::{self, Sample};

const USUAL_SETTINGS: &str = "config/physics.toml";

/// A scene of either dimension.
pub enum Playable {
    D2(d2::Scene),
    D3(d3::Scene),
}

impl Playable {
    /// Fails if the file, which is called `name`, holds only settings.
    pub fn of(file: ConfigFile, name: &Path) -> Result<Self> {
        match file {
            ConfigFile::Scene2d(scene) => Ok(Self::D2(scene)),
            ConfigFile::Scene3d(scene) => Ok(Self::D3(scene)),
            _ => {
                let file = name.display();
                Err(format!("{file}:1:1: dimension is missing; a scene needs one, 2 or 3").into())
            }
        }
    }
}

/// The file `named`, or else the usual one if it exists.
pub fn settings_file(named: Option<&Path>) -> Option<&Path> {
    named.or(Some(Path::new(USUAL_SETTINGS)).filter(|path| path.exists()))
}

/// The settings in the [`settings_file`], or else the defaults.
pub fn settings(named: Option<&Path>) -> Result<Settings> {
    Ok(settings_file(named).map(Settings::load).transpose()?.unwrap_or_default())
}

/// The sample called `name`, unless that is a file.
pub fn sample(name: &Path) -> Option<Sample> {
    samples::all().find(|it| !is_file(name) && name.as_os_str().eq_ignore_ascii_case(it.name))
}

/// The game that goes with the [`sample`], if it has one.
pub fn game(name: &Path) -> Option<Game> {
    sample(name).and_then(|sample| GAMES.iter().find(|game| game.name == sample.name).copied())
}

/// The file at `name`; or, if there is none, the sample of that name.
pub fn open(name: &Path, base: &Settings) -> Result<ConfigFile> {
    if is_file(name) {
        return Ok(ConfigFile::load(name, base)?);
    }
    match sample(name) {
        Some(sample) => ConfigFile::from_toml(sample.text, base).map_err(|error| {
            let lines = error.mistakes().map(|mistake| format!("{}:{mistake}", sample.name));
            lines.collect::<Vec<_>>().join("\n").into()
        }),
        None => {
            let (name, samples) = (name.display(), samples::listing());
            Err(format!("{name}: there is no such file or sample\n{samples}").into())
        }
    }
}

/// The scene that [`open`] finds, and its [`game`].
pub fn playable(name: &Path, base: &Settings) -> Result<(Playable, Option<Game>)> {
    Ok((Playable::of(open(name, base)?, name)?, game(name)))
}

fn is_file(name: &Path) -> bool {
    let is_bare_word = name.components().count() == 1 && name.extension().is_none();
    !is_bare_word || name.exists() && !name.is_dir()
}
