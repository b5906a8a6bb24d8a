//! Decides, from how long a batch took, whether it is worth waking workers for.
//!
//! Either choice gives the same result, so the clock cannot leak into the simulation.

use std::time::Duration;

/// The saving that pays for waking a parked worker and moving data between caches.
const WORTH_WAKING: Duration = Duration::from_micros(40);
/// What it costs to time one system and hand it to another thread.
const HANDOVER: Duration = Duration::from_nanos(500);

#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// The time that overlap would have saved lately. It halves with each run, so one quick run
    /// among slow ones does not end the overlap.
    saving: Duration,
    /// The last run was long enough to hide a saving, so its systems are timed one by one.
    slow: bool,
}

impl Default for Pace {
    /// Nothing is known about a first run, so it is taken to be slow.
    fn default() -> Self {
        Self { saving: WORTH_WAKING, slow: true }
    }
}

impl Pace {
    pub fn is_parallel(self) -> bool {
        self.saving >= WORTH_WAKING
    }

    pub fn times_systems(self) -> bool {
        self.slow || self.is_parallel()
    }

    /// After a run that was timed as a whole.
    pub fn record_total(&mut self, total: Duration) {
        self.slow = total >= WORTH_WAKING;
    }

    /// After a run whose systems were timed.
    pub fn record(&mut self, work: Work) {
        self.saving = (work.total - work.longest_path).max(self.saving / 2);
        self.slow = work.total >= WORTH_WAKING;
    }
}

/// Adds up a run, wave by wave.
#[derive(Default)]
pub(super) struct Work {
    total: Duration,
    /// What it would take with threads to spare.
    longest_path: Duration,
}

impl Work {
    pub fn add_wave(&mut self, on_caller: Duration, free: impl Iterator<Item = Duration>) {
        let mut longest = Duration::ZERO;
        for run in free.chain([on_caller]).map(|run| run.saturating_sub(HANDOVER)) {
            self.total += run;
            longest = longest.max(run);
        }
        self.longest_path += longest;
    }
}
