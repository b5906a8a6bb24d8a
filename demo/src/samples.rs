//! The scenes and games that are built into the command.

use crate::games::GAMES;

#[derive(Clone, Copy)]
pub struct Sample {
    pub name: &'static str,
    pub text: &'static str,
}

/// Every file of `config/scenes`, by name.
const SCENES: &[Sample] = include!(concat!(env!("OUT_DIR"), "/samples.rs"));

/// The scenes that were made to be looked at. The rest were made to be timed.
pub const SHOWPIECES: [&str; 3] = ["planet", "planet-1m", "pour"];

impl Sample {
    /// The comment that it starts with.
    pub fn about(&self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default()
    }
}

/// The showpieces, the games, and then the other scenes.
pub fn all() -> impl Iterator<Item = Sample> {
    let games = GAMES.iter().map(|game| Sample { name: game.name, text: game.scene });
    let plain = SCENES.iter().filter(|scene| GAMES.iter().all(|game| game.name != scene.name));
    let (first, last): (Vec<_>, Vec<_>) = plain.partition(|scene| SHOWPIECES.contains(&scene.name));
    first.into_iter().chain(games).chain(last)
}

/// A line for each sample: its name, and what it is.
pub fn listing() -> String {
    let width = all().map(|sample| sample.name.len()).max().unwrap_or(0);
    let lines = all().map(|sample| format!("\n  {:width$}  {}", sample.name, sample.about()));
    lines.fold("Samples:".to_owned(), |listing, line| listing + &line)
}
