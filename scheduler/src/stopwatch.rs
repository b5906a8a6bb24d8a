//! A clock that also compiles where there is none.

use std::time::Duration;
#[cfg(not(all(target_family = "wasm", feature = "web")))]
use std::time::Instant;

#[cfg(all(target_family = "wasm", feature = "web"))]
use web_time::Instant;

/// Reads zero on wasm without the `web` feature, where `Instant::now` panics.
#[derive(Clone, Copy)]
pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    /// From now.
    #[inline]
    pub fn start() -> Self {
        Self(cfg!(any(not(target_family = "wasm"), feature = "web")).then(Instant::now))
    }

    /// The time since the start.
    #[inline]
    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}
