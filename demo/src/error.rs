//! How a command fails.

use std::error::Error;

use scree_physics::ConfigError;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// What to print: for a wrong file, a line for each of its mistakes.
pub fn lines(error: &(dyn Error + 'static)) -> Vec<String> {
    match error.downcast_ref::<ConfigError>() {
        Some(error) => error.mistakes().map(ToString::to_string).collect(),
        None => vec![error.to_string()],
    }
}
