//! The scenes and games that are built into the command.

use crate::games::GAMES;

pub struct Sample {
    pub name: &'static str,
    pub text: &'static str,
}

/// Every file of `config/scenes`, by name.
const SCENES: &[Sample] = include!(concat!(env!("OUT_DIR"), "/samples.rs"));

impl Sample {
    /// The comment that it starts with.
    pub fn about(&self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default()
    }
}

/// The games, and then the scenes that are no game's.
pub fn all() -> impl Iterator<Item = Sample> {
    let games = GAMES.iter().map(|game| (game.name, game.scene));
    let scenes = SCENES.iter().map(|scene| (scene.name, scene.text));
    let plain = scenes.filter(|&(name, _)| GAMES.iter().all(|game| game.name != name));
    games.chain(plain).map(|(name, text)| Sample { name, text })
}

/// A line for each sample: its name, and what it is.
pub fn listing() -> String {
    let width = all().map(|sample| sample.name.len()).max().unwrap_or(0);
    let lines = all().map(|sample| format!("\n  {:width$}  {}", sample.name, sample.about()));
    lines.fold("Samples:".to_owned(), |listing, line| listing + &line)
}
