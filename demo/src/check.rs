//! `scree check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use scree_physics::generic::Scene;
use scree_physics::{ConfigFile, Dim, Settings};

use crate::error::{self, Result};
use crate::input;

#[derive(Args)]
pub struct Options {
    /// Settings, scenes, or the names of samples
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// Goes on past a wrong file, and fails with every mistake of them all.
pub fn check(options: &Options, base: &Settings) -> Result {
    let (mut values, mut mistakes) = (Vec::new(), Vec::new());
    for file in &options.files {
        match describe(file, base) {
            Ok(text) => values.push(text),
            Err(error) => mistakes.extend(error::lines(&*error)),
        }
    }
    let printed = io::stdout().write_all(values.join("\n").as_bytes());
    if mistakes.is_empty() { Ok(printed?) } else { Err(mistakes.join("\n").into()) }
}

/// What the file is, as a comment, and then the settings in force, as TOML.
fn describe(file: &Path, base: &Settings) -> Result<String> {
    let (what, settings) = match input::open(file, base)? {
        ConfigFile::Settings(settings) => ("valid settings".to_owned(), settings),
        ConfigFile::Scene2d(scene) => summarise(&scene),
        ConfigFile::Scene3d(scene) => summarise(&scene),
        _ => ("valid".to_owned(), base.clone()),
    };
    Ok(format!("# {}: {what}\n{}", file.display(), settings.to_toml()))
}

fn summarise<D: Dim>(scene: &Scene<D>) -> (String, Settings) {
    let (bodies, others) = (scene.body_count(), scene.entity_count() - scene.body_count());
    let what = format!("a valid {}D scene (bodies: {bodies}, other entities: {others})", D::AXES);
    (what, scene.settings().clone())
}
