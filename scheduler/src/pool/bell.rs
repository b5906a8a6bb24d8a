//! Tells workers that a job was posted. Ringing costs no system call unless one of them sleeps.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use crossbeam_utils::CachePadded;

use super::sync::{AtomicUsize, Condvar, Mutex, fence, lock, wait};

/// An event count: a worker notes `rings()`, looks for work, and sleeps only if it is unchanged.
#[derive(Default)]
pub(super) struct Bell {
    rings: CachePadded<AtomicUsize>,
    sleepers: AtomicUsize,
    mutex: Mutex<()>,
    condvar: Condvar,
}

impl Bell {
    pub fn rings(&self) -> usize {
        self.rings.load(Acquire)
    }

    /// Publishes the caller's earlier writes, and wakes up to `wanted` sleepers.
    pub fn ring(&self, wanted: usize) {
        self.rings.fetch_add(1, Release);
        // Pairs with the fence in `sleep`: we see the sleeper, or it sees this ring.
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

    /// Blocks until the bell has rung since `rings()` gave `heard`.
    pub fn sleep(&self, heard: usize) {
        let mut guard = lock(&self.mutex);
        self.sleepers.fetch_add(1, Relaxed);
        fence(SeqCst);
        while self.rings() == heard {
            guard = wait(&self.condvar, guard);
        }
        self.sleepers.fetch_sub(1, Relaxed);
    }
}
