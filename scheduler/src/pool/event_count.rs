//! Tells workers that a job was posted. Notifying costs no system call unless one of them sleeps.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use crossbeam_utils::CachePadded;

use super::sync::{AtomicUsize, Condvar, Mutex, fence, lock, wait};

/// A worker notes `epoch()`, looks for work, and sleeps only if it is unchanged.
#[derive(Default)]
pub(super) struct EventCount {
    epoch: CachePadded<AtomicUsize>,
    sleepers: AtomicUsize,
    mutex: Mutex<()>,
    condvar: Condvar,
}

impl EventCount {
    pub fn epoch(&self) -> usize {
        self.epoch.load(Acquire)
    }

    /// Publishes the caller's earlier writes, and wakes up to `wanted` sleepers.
    pub fn notify(&self, wanted: usize) {
        self.epoch.fetch_add(1, Release);
        // Pairs with the fence in `wait`: we see the sleeper, or it sees the new epoch.
        fence(SeqCst);
        let sleepers = self.sleepers.load(Relaxed);
        if sleepers > 0 {
            // A sleeper holds the mutex from its last look until it waits.
            drop(lock(&self.mutex));
            for _ in 0..wanted.min(sleepers) {
                self.condvar.notify_one();
            }
        }
    }

    /// Blocks until there has been a `notify` since `epoch()` gave `seen`.
    pub fn wait(&self, seen: usize) {
        let mut guard = lock(&self.mutex);
        self.sleepers.fetch_add(1, Relaxed);
        fence(SeqCst);
        while self.epoch() == seen {
            guard = wait(&self.condvar, guard);
        }
        self.sleepers.fetch_sub(1, Relaxed);
    }
}
