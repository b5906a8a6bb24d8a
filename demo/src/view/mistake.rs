//! Something that went wrong, as the window tells it.

use std::error::Error;

use scree_physics::ConfigError;

/// More would hide the scene.
const MOST_TOLD: usize = 4;

pub struct Mistake {
    pub message: String,
    /// The lines of the editor's text that are wrong, from 1.
    pub lines: Vec<usize>,
}

impl Mistake {
    pub fn of(error: &(dyn Error + 'static)) -> Self {
        let Some(error) = error.downcast_ref::<ConfigError>() else {
            return Self { message: error.to_string(), lines: Vec::new() };
        };
        let place = |it: &ConfigError| it.line().zip(it.column()).filter(|_| it.file().is_none());
        let tell = |it: &ConfigError| match place(it) {
            Some((line, column)) => format!("line {line}, column {column}: {}", it.message()),
            None => it.to_string(),
        };
        let mut told: Vec<_> = error.mistakes().take(MOST_TOLD).map(tell).collect();
        let untold = error.mistakes().count() - told.len();
        told.extend((untold > 0).then(|| format!("and {untold} more")));
        let lines = error.mistakes().filter_map(place).map(|(line, _)| line).collect();
        Self { message: told.join("\n"), lines }
    }
}
