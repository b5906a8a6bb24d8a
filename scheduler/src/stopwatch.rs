//! A clock that also compiles where there is none.

use std::time::{Duration, Instant};

/// Reads zero on wasm, where `Instant::now` panics.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self(cfg!(not(target_family = "wasm")).then(Instant::now))
    }

    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}
