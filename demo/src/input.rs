//! Finding the settings and the scene that the command line names.

use std::path::Path;

use scree_physics::{ConfigFile, Settings};

use crate::Result;
use crate::samples::{self, SAMPLES};

const USUAL_SETTINGS: &str = "config/physics.toml";

/// The settings in `named`, or else in the usual file, or else the defaults.
pub fn settings(named: Option<&Path>) -> Result<Settings> {
    let usual = Some(Path::new(USUAL_SETTINGS)).filter(|path| path.exists());
    Ok(named.or(usual).map(Settings::load).transpose()?.unwrap_or_default())
}

/// The file at `name`; or, if there is none, the sample of that name.
pub fn open(name: &Path, base: &Settings) -> Result<ConfigFile> {
    let is_bare_word = name.components().count() == 1 && name.extension().is_none();
    if !is_bare_word || name.exists() && !name.is_dir() {
        return Ok(ConfigFile::load(name, base)?);
    }
    match SAMPLES.iter().find(|sample| name.as_os_str().eq_ignore_ascii_case(sample.name)) {
        Some(sample) => ConfigFile::from_toml(sample.text, base)
            .map_err(|error| format!("{}:{error}", sample.name).into()),
        None => {
            let (name, samples) = (name.display(), samples::listing());
            Err(format!("{name}: there is no such file or sample\n{samples}").into())
        }
    }
}
