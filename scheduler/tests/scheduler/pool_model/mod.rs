//! Model-checks the pool's synchronisation with `loom`.
//!
//! `JobSlots` and `EventCount` are the library's own source files, compiled against loom's primitives.
//! Loom tries the interleavings, up to a bound on preemptions, and the stale reads that the memory
//! orderings allow. It fails on a data race or a deadlock. `LOOM_MAX_PREEMPTIONS` sets a deeper bound.
#![allow(unsafe_code)]

#[path = "../../../src/pool/event_count.rs"]
mod event_count;
#[path = "../../../src/pool/job_slots.rs"]
mod job_slots;
mod sync;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use event_count::EventCount;
use job_slots::{Caller, JobSlots};
use loom::cell::UnsafeCell;
use loom::thread;
use sync::AtomicBool;

fn check(preemptions: usize, model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.check(model);
}

/// Plain memory, on which loom reports any two accesses that are not ordered.
struct Counter(UnsafeCell<u32>);

// SAFETY: loom runs one thread at a time, and panics before an access that would be a race.
unsafe impl Sync for Counter {}

impl Counter {
    fn increment(&self) -> u32 {
        // SAFETY: as above.
        self.0.with_mut(|count| unsafe {
            *count += 1;
            *count
        })
    }
}

struct Yielding;

impl Caller for Yielding {
    fn posted(&mut self) {}

    fn wait(&mut self, _: bool) {
        thread::yield_now();
    }
}

/// Runs a job, and checks that each item ran once, after the call began and before it returned.
fn checked_job(slots: &JobSlots, count: u32, inside: impl Fn(usize) + Sync) {
    let counters: Vec<_> = (0..count).map(|_| Counter(UnsafeCell::new(0))).collect();
    counters.iter().for_each(|counter| _ = counter.increment());
    let item = |index: usize| {
        counters[index].increment();
        inside(index);
    };
    assert!(matches!(slots.run(count, &item, &mut Yielding), Ok(None)));
    counters.iter().for_each(|counter| assert_eq!(counter.increment(), 3));
}

fn helper(slots: &Arc<JobSlots>, thread: usize) -> thread::JoinHandle<bool> {
    let slots = slots.clone();
    thread::spawn(move || slots.help(thread))
}

#[test]
fn a_worker_that_stalls_across_two_jobs_runs_no_item_twice_or_late() {
    check(3, || {
        let slots = Arc::new(JobSlots::new(1, 2));
        let worker = helper(&slots, 1);
        checked_job(&slots, 2, |_| {});
        checked_job(&slots, 2, |_| {});
        worker.join().unwrap();
    });
}

#[test]
fn two_thieves_and_the_owner_never_claim_the_same_item() {
    check(1, || {
        let slots = Arc::new(JobSlots::new(1, 3));
        let workers = [helper(&slots, 1), helper(&slots, 2)];
        checked_job(&slots, 4, |_| {});
        workers.into_iter().for_each(|worker| _ = worker.join().unwrap());
    });
}

#[test]
fn a_nested_job_ends_whichever_thread_posts_it() {
    check(3, || {
        let slots = Arc::new(JobSlots::new(2, 2));
        let worker = helper(&slots, 1);
        checked_job(&slots, 2, |item| {
            if item == 1 {
                checked_job(&slots, 2, |_| {});
            }
        });
        worker.join().unwrap();
    });
}

#[test]
fn two_callers_never_share_a_slot() {
    check(2, || {
        let slots = Arc::new(JobSlots::new(2, 2));
        let shared = slots.clone();
        let other = thread::spawn(move || checked_job(&shared, 2, |_| {}));
        checked_job(&slots, 2, |_| {});
        other.join().unwrap();
    });
}

#[test]
fn no_worker_sleeps_through_a_notification() {
    for sleepers in [1, 2] {
        check(3, move || {
            let shared = Arc::new((EventCount::default(), AtomicBool::new(false)));
            let worker = |_| {
                let shared = shared.clone();
                thread::spawn(move || {
                    let (count, posted) = &*shared;
                    let seen = count.epoch();
                    if !posted.load(Relaxed) {
                        count.wait(seen);
                        assert!(posted.load(Relaxed));
                    }
                })
            };
            let workers: Vec<_> = (0..sleepers).map(worker).collect();
            shared.1.store(true, Relaxed);
            shared.0.notify(sleepers);
            workers.into_iter().for_each(|worker| worker.join().unwrap());
        });
    }
}
