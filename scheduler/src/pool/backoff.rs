//! How a thread waits: spin, then yield, and in the end give up the core.

use std::time::Duration;

use crate::stopwatch::Stopwatch;

/// Spins before the first yield: some tens of microseconds, which covers the gap between two
/// stages of a solver.
const SPINS: u32 = 2048;
/// With more threads than cores, a spinning thread is in the way of the one it waits for.
const OVERSUBSCRIBED_SPINS: u32 = 16;

pub(super) struct Backoff {
    spins: u32,
    spun: u32,
    yielding: Option<Stopwatch>,
}

impl Backoff {
    pub fn new(oversubscribed: bool) -> Self {
        Self {
            spins: if oversubscribed { OVERSUBSCRIBED_SPINS } else { SPINS },
            spun: 0,
            yielding: None,
        }
    }

    pub fn reset(&mut self) {
        self.spun = 0;
        self.yielding = None;
    }

    /// Waits a moment. Returns false, without waiting, once it has yielded for `limit`.
    pub fn snooze(&mut self, limit: Duration) -> bool {
        if self.spun < self.spins {
            self.spun += 1;
            std::hint::spin_loop();
        } else if self.yielding.get_or_insert_with(Stopwatch::start).elapsed() < limit {
            std::thread::yield_now();
        } else {
            return false;
        }
        true
    }
}
