//! Finding the settings and the scene that the command line names.

use std::path::Path;

use scree_physics::{ConfigFile, Settings, d2, d3};

use crate::error::Result;
use crate::games::{GAMES, Game};
use crate::samples;

const USUAL_SETTINGS: &str = "config/physics.toml";

/// A scene of either dimension.
pub enum Playable {
    D2(d2::Scene),
    D3(d3::Scene),
}

/// The file `named`, or else the usual one if it exists.
pub fn settings_file(named: Option<&Path>) -> Option<&Path> {
    named.or(Some(Path::new(USUAL_SETTINGS)).filter(|path| path.exists()))
}

/// The settings in the [`settings_file`], or else the defaults.
pub fn settings(named: Option<&Path>) -> Result<Settings> {
    Ok(settings_file(named).map(Settings::load).transpose()?.unwrap_or_default())
}

/// The file at `name`; or, if there is none, the sample of that name.
pub fn open(name: &Path, base: &Settings) -> Result<ConfigFile> {
    if is_file(name) {
        return Ok(ConfigFile::load(name, base)?);
    }
    match samples::all().find(|sample| name.as_os_str().eq_ignore_ascii_case(sample.name)) {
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

/// The scene that [`open`] finds, and the game that goes with it if it is such a sample.
pub fn playable(name: &Path, base: &Settings) -> Result<(Playable, Option<Game>)> {
    let is_named =
        |game: &&Game| !is_file(name) && name.as_os_str().eq_ignore_ascii_case(game.name);
    let game = GAMES.iter().find(is_named).copied();
    match open(name, base)? {
        ConfigFile::Scene2d(scene) => Ok((Playable::D2(scene), game)),
        ConfigFile::Scene3d(scene) => Ok((Playable::D3(scene), game)),
        _ => {
            let file = name.display();
            Err(format!("{file}:1:1: dimension is missing; a scene needs one, 2 or 3").into())
        }
    }
}

fn is_file(name: &Path) -> bool {
    let is_bare_word = name.components().count() == 1 && name.extension().is_none();
    !is_bare_word || name.exists() && !name.is_dir()
}
