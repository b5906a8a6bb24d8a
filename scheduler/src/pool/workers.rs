//! The threads.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::backoff::Backoff;
use super::event_count::EventCount;
use super::job_slots::{Caller, Full, JobSlots, Panic};
use super::timer::Timer;
use crate::floats::DefaultFloats;

/// Jobs that can be shared at once. One nested deeper, or posted beside as many, runs inline.
const SLOTS: usize = 8;
/// How long an idle worker yields before it parks: longer than the serial stretches of a pass,
/// far shorter than the gap between frames.
const WORKER_YIELD_LIMIT: Duration = Duration::from_micros(300);
/// How long a caller yields, waiting for another thread's item, before it sleeps instead.
const CALLER_YIELD_LIMIT: Duration = Duration::from_millis(4);
const CALLER_SLEEP: Duration = Duration::from_micros(50);

/// The most threads a pool will use; more can only be a mistake in a setting.
pub const MAX_THREADS: usize = 1024;

struct Shared {
    jobs: JobSlots,
    posted: EventCount,
    closing: AtomicBool,
    /// There are more threads than cores.
    oversubscribed: bool,
}

impl Shared {
    fn serve(&self, thread: usize) {
        let mut backoff = Backoff::new(self.oversubscribed);
        loop {
            let seen = self.posted.epoch();
            if self.closing.load(Ordering::Relaxed) {
                return;
            }
            let mode = DefaultFloats::enter();
            if self.jobs.help(thread) {
                backoff.reset();
            }
            drop(mode);
            while self.posted.epoch() == seen {
                if !backoff.snooze(WORKER_YIELD_LIMIT) {
                    self.posted.wait(seen);
                    backoff.reset();
                }
            }
        }
    }
}

/// Owns worker threads. They start with the first job that can use them, and end on drop.
///
/// A schedule has its own; make one to run parallel code without a schedule.
///
/// ```
/// let workers = scree_scheduler::WorkerPool::new(2);
/// let mut values = vec![1; 1000];
/// workers.handle().for_each(values.chunks_mut(100), |chunk| chunk.fill(2));
/// assert_eq!(values.iter().sum::<i32>(), 2000);
/// ```
pub struct WorkerPool {
    threads: usize,
    shared: Arc<Shared>,
    workers: OnceLock<Vec<JoinHandle<()>>>,
    pub(super) timer: Timer,
}

impl WorkerPool {
    /// A pool of `threads` threads, the calling one included. 0 means one for each core.
    ///
    /// It has at most [`MAX_THREADS`], and on wasm always one.
    pub fn new(threads: usize) -> Self {
        let cores = if threads == 1 { 1 } else { cores() };
        let threads = match threads {
            _ if cfg!(target_family = "wasm") => 1,
            0 => cores,
            threads => threads,
        }
        .min(MAX_THREADS);
        let shared = Shared {
            jobs: JobSlots::new(SLOTS, threads),
            posted: EventCount::default(),
            closing: AtomicBool::new(false),
            oversubscribed: threads > cores,
        };
        Self {
            threads,
            shared: Arc::new(shared),
            workers: OnceLock::new(),
            timer: Timer::default(),
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    pub(super) fn jobs_shared(&self) -> usize {
        self.shared.posted.epoch()
    }

    /// Runs `run(0..count)` on all threads. The calling thread first does `own`, if there is any.
    #[track_caller]
    pub(super) fn share(
        &self,
        count: u32,
        run: &(dyn Fn(usize) + Sync),
        own: Option<&mut dyn FnMut()>,
    ) {
        if self.timer.is_running() {
            return self.timer.run(count, run, own);
        }
        self.workers.get_or_init(|| self.spawn());
        let mut caller = Poster {
            posted: &self.shared.posted,
            wanted: count as usize - usize::from(own.is_none()),
            own,
            own_panic: None,
            backoff: Backoff::new(self.shared.oversubscribed),
        };
        match self.shared.jobs.run(count, run, &mut caller) {
            Ok(panic) => {
                if let Some(panic) = caller.own_panic.or(panic) {
                    resume_unwind(panic);
                }
            }
            Err(Full) => {
                if let Some(own) = caller.own {
                    own();
                }
                (0..count as usize).for_each(run);
            }
        }
    }

    #[cold]
    fn spawn(&self) -> Vec<JoinHandle<()>> {
        let spawn = |index: usize| {
            let shared = Arc::clone(&self.shared);
            let builder = thread::Builder::new().name(format!("scree-worker-{index}"));
            // The share of a missing worker is stolen by the others, so the work still gets done.
            builder
                .spawn(move || shared.serve(index))
                .inspect_err(|error| crate::warn!("worker {index} could not start: {error}"))
                .ok()
        };
        (1..self.threads).map_while(spawn).collect()
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.shared.closing.store(true, Ordering::Relaxed);
        self.shared.posted.notify(usize::MAX);
        for worker in self.workers.take().into_iter().flatten() {
            // A worker catches the panics of its items, so it has none to hand over.
            let _ = worker.join();
        }
    }
}

impl fmt::Debug for WorkerPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorkerPool").field("threads", &self.threads).finish_non_exhaustive()
    }
}

struct Poster<'a, 'own> {
    posted: &'a EventCount,
    wanted: usize,
    own: Option<&'own mut dyn FnMut()>,
    own_panic: Option<Panic>,
    backoff: Backoff,
}

impl Caller for Poster<'_, '_> {
    fn posted(&mut self) {
        self.posted.notify(self.wanted);
        if let Some(own) = self.own.take() {
            self.own_panic = catch_unwind(AssertUnwindSafe(own)).err();
        }
    }

    fn wait(&mut self, helped: bool) {
        if helped {
            self.backoff.reset();
        } else if !self.backoff.snooze(CALLER_YIELD_LIMIT) {
            thread::sleep(CALLER_SLEEP);
        }
    }
}
