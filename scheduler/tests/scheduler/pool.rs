//! The worker pool, under stress.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use scree_scheduler::{Pool, WorkerPool};

use crate::support::{Meeting, quiet_panic};

#[test]
fn every_item_runs_exactly_once() {
    for threads in [1, 2, 3, 7] {
        let workers = WorkerPool::new(threads);
        for count in [0, 1, 2, 5, 255, 256, 257, 512, 3000] {
            let visits: Vec<_> = (0..count).map(|_| AtomicUsize::new(0)).collect();
            workers.handle().for_each_index(count, |index| _ = visits[index].fetch_add(1, Relaxed));
            let mut visits: Vec<_> = visits.into_iter().map(AtomicUsize::into_inner).collect();
            workers.handle().for_each(&mut visits, |visits| *visits += 10);
            let large_items = visits.iter_mut().map(|visits| (visits, [100usize; 64]));
            workers.handle().for_each(large_items, |(visits, bulk)| *visits += bulk[63]);
            assert_eq!(visits, vec![111; count]);
        }
    }
}

#[test]
fn one_item_or_none_wakes_nobody() {
    let workers = WorkerPool::new(4);
    let (pool, caller) = (workers.handle(), thread::current().id());
    for count in [0, 1] {
        pool.for_each_index(count, |_| assert_eq!(thread::current().id(), caller));
        pool.for_each(0..count, |_| assert_eq!(thread::current().id(), caller));
    }
    Pool::serial().for_each(0..9, |_| assert_eq!(thread::current().id(), caller));
    assert_eq!((pool.jobs_shared(), pool.threads(), Pool::serial().threads()), (0, 4, 1));
}

#[test]
fn parked_workers_come_back() {
    let workers = WorkerPool::new(4);
    for _ in 0..3 {
        workers.handle().for_each(Meeting::parties::<4>(), |meeting| meeting.arrive());
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_waiting_caller_helps_with_a_job_nested_in_its_own() {
    let workers = WorkerPool::new(2);
    let pool = workers.handle();
    let outer = Meeting::parties::<2>();
    pool.for_each_index(2, |item| {
        outer[item].arrive();
        if item == 1 {
            pool.for_each(Meeting::parties::<2>(), |meeting| meeting.arrive());
        }
    });
}

#[test]
fn a_panic_reaches_the_caller_and_each_item_is_dropped_once() {
    let (workers, token) = (WorkerPool::new(3), Arc::new(()));
    let items = (0..600).map(|n| (n, token.clone()));
    let crash = |(n, _token): (usize, _)| {
        if n % 100 == 42 {
            quiet_panic(&n.to_string());
        }
    };
    let panic = catch_unwind(AssertUnwindSafe(|| workers.handle().for_each(items, crash)));
    assert_eq!(panic.unwrap_err().downcast_ref::<String>().unwrap(), "42");
    assert_eq!(Arc::strong_count(&token), 1);
}

/// Sums over a random tree of nested jobs, some of whose items panic. A job with a panic counts 1.
fn nested_sum(pool: Pool<'_>, seed: u64, depth: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed);
    let seeds: Vec<_> = (0..rng.usize(0..6)).map(|_| rng.u64(..)).collect();
    let sum = AtomicUsize::new(0);
    let item = |&seed: &u64| match seed % 64 {
        0 => quiet_panic("stress"),
        1 => thread::yield_now(),
        2..22 if depth > 0 => _ = sum.fetch_add(nested_sum(pool, seed, depth - 1), Relaxed),
        _ => _ = sum.fetch_add(seed as usize % 1000, Relaxed),
    };
    catch_unwind(AssertUnwindSafe(|| pool.for_each(&seeds, item))).map_or(1, |()| sum.into_inner())
}

/// Three callers at once, nested deeper than the pool has room for, on more threads than cores.
fn stress(rounds: u64) {
    let cores = thread::available_parallelism().unwrap().get();
    for threads in [2, 2 * cores + 1] {
        let workers = WorkerPool::new(threads);
        thread::scope(|scope| {
            for caller in 0..3 {
                let pool = workers.handle();
                scope.spawn(move || {
                    for seed in caller * rounds..(caller + 1) * rounds {
                        assert_eq!(
                            nested_sum(pool, seed, 10),
                            nested_sum(Pool::serial(), seed, 10)
                        );
                    }
                });
            }
        });
    }
}

#[test]
fn nested_and_panicking_jobs_on_too_many_threads_give_the_serial_result() {
    stress(1000);
}

#[test]
#[ignore = "too long for every run"]
fn the_pool_survives_a_long_stress_run() {
    stress(200_000);
}

#[test]
fn timed_jobs_run_in_order_on_their_caller_and_wake_nobody() {
    let workers = WorkerPool::new(4);
    let (pool, caller, next) = (workers.handle(), thread::current().id(), AtomicUsize::new(0));
    pool.start_timing();
    pool.for_each_index(3, |index| {
        assert_eq!((thread::current().id(), next.fetch_add(1, Relaxed)), (caller, 3 * index));
        pool.for_each_index(2, |_| _ = next.fetch_add(1, Relaxed));
    });
    // Large items are shared out as many at a time as small ones.
    pool.for_each([[0_u8; 500]; 200], |_| {});
    let jobs = pool.finish_timing();
    let described: Vec<_> = jobs.iter().map(|job| (job.caller.file(), job.items.len())).collect();
    assert_eq!(described, [(file!(), 3), (file!(), 200)]);
    assert_eq!(pool.jobs_shared(), 0);

    pool.for_each_index(2, |_| {});
    assert_eq!((pool.jobs_shared(), pool.finish_timing().len()), (1, 0));
}
