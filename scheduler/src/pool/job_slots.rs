//! Where jobs are posted, and their items claimed.
//!
//! A job lives on its caller's stack. Everything needed to claim an item lives in its slot, so a
//! thread touches the job only while it holds claimed items that it has not yet reported. The
//! caller therefore waits for those items alone, never for a worker that merely looked.
#![allow(unsafe_code)]

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crossbeam_utils::CachePadded;

use super::sync::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};

/// A claim takes this fraction of what is left in a share: few atomic operations on a long run of
/// items, and single items near the end, where balance matters.
const CLAIM_DIVISOR: u32 = 16;

pub(super) type Panic = Box<dyn Any + Send>;

struct Job<'a> {
    run: &'a (dyn Fn(usize) + Sync),
    /// The panic of the lowest item, which is the one a serial loop would have raised.
    panic: parking_lot::Mutex<Option<(usize, Panic)>>,
}

impl Job<'_> {
    fn run(&self, items: Range<u32>) {
        for item in items.map(|item| item as usize) {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (self.run)(item))) {
                let mut kept = self.panic.lock();
                if kept.as_ref().is_none_or(|(lowest, _)| item < *lowest) {
                    *kept = Some((item, panic));
                }
            }
        }
    }
}

/// One thread's unclaimed items: a range packed into a word. Its owner eats from the front and
/// thieves from the back.
#[derive(Default)]
struct Share(CachePadded<AtomicU64>);

impl Share {
    fn pack(items: Range<u32>) -> u64 {
        u64::from(items.start) << 32 | u64::from(items.end)
    }

    /// A thread that stalls here may find the same range again, now of a later job. Its claim is
    /// then a true claim on that job, which is why the job is read only afterwards.
    fn claim(&self, from_front: bool) -> Option<Range<u32>> {
        let mut packed = self.0.load(Relaxed);
        loop {
            let (start, end) = ((packed >> 32) as u32, packed as u32);
            if start == end {
                return None;
            }
            let count = ((end - start) / CLAIM_DIVISOR).max(1);
            let (taken, left) = if from_front {
                (start..start + count, start + count..end)
            } else {
                (end - count..end, start..end - count)
            };
            match self.0.compare_exchange(packed, Self::pack(left), Acquire, Relaxed) {
                Ok(_) => return Some(taken),
                Err(now) => packed = now,
            }
        }
    }
}

#[derive(Default)]
struct Header {
    taken: AtomicBool,
    job: AtomicPtr<()>,
    unfinished: AtomicUsize,
}

/// Room for one job.
struct Slot {
    header: CachePadded<Header>,
    shares: Box<[Share]>,
}

impl Slot {
    /// Runs items, those of `thread`'s own share first, until none is left to claim.
    fn work(&self, thread: usize) -> bool {
        let mut done = 0;
        for index in (thread..self.shares.len()).chain(0..thread) {
            while let Some(items) = self.shares[index].claim(index == thread) {
                done += items.len();
                // SAFETY: `JobSlots::run` stored the pointer before it filled the share, which the
                // claim acquired. It keeps the job alive until `unfinished` is zero, and that
                // cannot be before we report these items below. A `Job` is `Sync`.
                let job = unsafe { &*self.header.job.load(Relaxed).cast::<Job<'_>>() };
                job.run(items);
            }
        }
        if done > 0 {
            self.header.unfinished.fetch_sub(done, Release);
        }
        done > 0
    }
}

/// Aborts if dropped: unwinding out of `JobSlots::run` would free a job that others still use.
struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        std::process::abort();
    }
}

/// What a job's caller does around its own part of the work.
pub(super) trait Caller {
    /// The job can now be claimed. Must not panic.
    fn posted(&mut self);
    /// Others still run the last items; `helped` says whether we just found other work.
    fn wait(&mut self, helped: bool);
}

/// No slot was free, and nothing was run.
pub(super) struct Full;

pub(super) struct JobSlots {
    slots: Box<[Slot]>,
}

impl JobSlots {
    pub fn new(slots: usize, threads: usize) -> Self {
        let slot = |_| Slot {
            header: CachePadded::default(),
            shares: (0..threads).map(|_| Share::default()).collect(),
        };
        Self { slots: (0..slots).map(slot).collect() }
    }

    /// Runs `run(0..count)`, each item once, with whichever threads come to `help`.
    pub fn run(
        &self,
        count: u32,
        run: &(dyn Fn(usize) + Sync),
        caller: &mut impl Caller,
    ) -> Result<Option<Panic>, Full> {
        let take = |slot: &Slot| slot.header.taken.compare_exchange(false, true, Acquire, Relaxed);
        let index = self.slots.iter().position(|slot| take(slot).is_ok()).ok_or(Full)?;
        let slot = &self.slots[index];
        let job = Job { run, panic: parking_lot::Mutex::new(None) };

        let guard = AbortOnUnwind;
        slot.header.job.store(std::ptr::from_ref(&job).cast_mut().cast(), Relaxed);
        slot.header.unfinished.store(count as usize, Relaxed);
        let sharers = (slot.shares.len() as u64).min(count.into());
        let boundary = |share: u64| (u64::from(count) * share).div_ceil(sharers) as u32;
        for (share, number) in slot.shares.iter().zip(0..sharers) {
            share.0.store(Share::pack(boundary(number)..boundary(number + 1)), Release);
        }
        caller.posted();
        slot.work(0);
        while slot.header.unfinished.load(Acquire) != 0 {
            // Only the outermost caller helps with other jobs. An inner one could be handed an
            // item that wants a lock which it holds further up its own stack.
            caller.wait(index == 0 && self.help_from(1, 0));
        }
        slot.header.taken.store(false, Release);
        std::mem::forget(guard);

        Ok(job.panic.into_inner().map(|(_, panic)| panic))
    }

    /// Works on every posted job as `thread`. Returns whether there was anything to do.
    pub fn help(&self, thread: usize) -> bool {
        self.help_from(0, thread)
    }

    fn help_from(&self, first_slot: usize, thread: usize) -> bool {
        let mut helped = false;
        for slot in &self.slots[first_slot..] {
            helped |= slot.header.taken.load(Relaxed) && slot.work(thread);
        }
        helped
    }
}
