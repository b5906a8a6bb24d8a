//! Running jobs on one thread, to time each of their items.

use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use crate::stopwatch::Stopwatch;

/// One job that would have been offered to the workers. See
/// [`Pool::start_timing`](crate::Pool::start_timing).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TimedJob {
    /// The call that made it.
    pub caller: &'static Location<'static>,
    /// The serial work between the job before and this one.
    pub gap: Duration,
    /// What only the calling thread could do, before it joined in.
    pub own: Duration,
    /// Each item, in order.
    pub items: Vec<Duration>,
}

#[derive(Default)]
pub(super) struct Timer {
    running: AtomicBool,
    /// Locked while a job runs.
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    jobs: Vec<TimedJob>,
    since_last: Option<Stopwatch>,
}

impl Timer {
    pub fn start(&self) {
        *self.log.lock() = Log { jobs: Vec::new(), since_last: Some(Stopwatch::start()) };
        self.running.store(true, Relaxed);
    }

    pub fn finish(&self) -> Vec<TimedJob> {
        self.running.store(false, Relaxed);
        std::mem::take(&mut self.log.lock().jobs)
    }

    pub fn is_running(&self) -> bool {
        self.running.load(Relaxed)
    }

    #[cold]
    #[track_caller]
    pub fn run(&self, count: u32, run: &dyn Fn(usize), own: Option<&mut dyn FnMut()>) {
        let Some(mut log) = self.log.try_lock() else {
            own.into_iter().for_each(|own| own());
            return (0..count as usize).for_each(run);
        };
        let gap = log.since_last.map_or(Duration::ZERO, Stopwatch::elapsed);
        let mut items = Vec::with_capacity(count as usize);
        let (clock, mut last) = (Stopwatch::start(), Duration::ZERO);
        let mut lap = || {
            let now = clock.elapsed();
            now - std::mem::replace(&mut last, now)
        };
        let own = own.map_or(Duration::ZERO, |own| {
            own();
            lap()
        });
        for item in 0..count as usize {
            run(item);
            items.push(lap());
        }
        log.jobs.push(TimedJob { caller: Location::caller(), gap, own, items });
        log.since_last = Some(Stopwatch::start());
    }
}
