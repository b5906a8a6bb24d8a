//! The handle through which work is given to the pool.

use super::staging;
use super::timer::TimedJob;
use super::workers::WorkerPool;
use crate::floats::DefaultFloats;

/// The stack that `for_each` may take for the items that it stages at once, unless they are huge.
const STAGE_BYTES: usize = 1 << 17;

/// A handle to the workers; also a system parameter.
///
/// Calls may nest, and may come from several threads. The caller always works too, and a call
/// returns when all its items are done. No call allocates. If an item panics, the call panics,
/// after every item that was started has ended. Items run in the [default mode](DefaultFloats) of floating point.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a> {
    workers: Option<&'a WorkerPool>,
}

impl Pool<'_> {
    /// A handle that runs everything on the calling thread.
    pub const fn serial() -> Self {
        Self { workers: None }
    }

    /// How many threads can work at once, the caller included.
    pub fn threads(self) -> usize {
        self.workers.map_or(1, WorkerPool::threads)
    }

    /// How many calls so far were offered to workers. While it stands still, none is woken.
    pub fn jobs_shared(self) -> usize {
        self.workers.map_or(0, WorkerPool::jobs_shared)
    }

    /// Runs jobs on their calling thread from now on, and times each item, until
    /// [`finish_timing`](Self::finish_timing). That shows how well the work would spread over more
    /// cores than there are. Calls allocate meanwhile. A pool of one thread has no jobs to time.
    pub fn start_timing(self) {
        self.workers.into_iter().for_each(|workers| workers.timer.start());
    }

    /// The jobs since [`start_timing`](Self::start_timing), in order. One that is nested in another
    /// counts as part of the item that called it.
    pub fn finish_timing(self) -> Vec<TimedJob> {
        self.workers.map(|workers| workers.timer.finish()).unwrap_or_default()
    }

    /// Calls `f` once for each index below `count`, in parallel.
    ///
    /// Each thread starts on its own contiguous share, the same in every call with this `count`,
    /// so its data stays in its cache; then it steals. A single item runs inline.
    #[inline]
    #[track_caller]
    pub fn for_each_index(self, count: usize, f: impl Fn(usize) + Sync) {
        let _mode = DefaultFloats::enter();
        match (self.workers, u32::try_from(count)) {
            (Some(workers), Ok(count @ 2..)) => workers.share(count, &f, None),
            _ => (0..count).for_each(f),
        }
    }

    /// Calls `f` once for each item, in parallel. Items should be chunks of work, not elements.
    ///
    /// The calling thread draws up to 256 items at a time, which are then shared as in
    /// [`for_each_index`](Self::for_each_index).
    #[inline]
    #[track_caller]
    pub fn for_each<T: Send>(self, items: impl IntoIterator<Item = T>, f: impl Fn(T) + Sync) {
        let _mode = DefaultFloats::enter();
        let items = items.into_iter();
        let is_single = items.size_hint().1.is_some_and(|most| most < 2);
        let Some(workers) = self.workers.filter(|_| !is_single) else { return items.for_each(f) };
        if const { 256 * size_of::<T>() <= STAGE_BYTES } {
            staging::for_each::<256, T>(workers, items, &f);
        } else if const { 128 * size_of::<T>() <= STAGE_BYTES } {
            staging::for_each::<128, T>(workers, items, &f);
        } else {
            staging::for_each::<16, T>(workers, items, &f);
        }
    }

    /// Like `for_each_index`, while the calling thread does `own` before it joins in.
    #[track_caller]
    pub(crate) fn for_each_index_beside(
        self,
        count: usize,
        f: impl Fn(usize) + Sync,
        mut own: impl FnMut(),
    ) {
        match (self.workers, u32::try_from(count)) {
            (Some(workers), Ok(count @ 1..)) => workers.share(count, &f, Some(&mut own)),
            _ => {
                own();
                (0..count).for_each(f);
            }
        }
    }
}

impl WorkerPool {
    /// The handle through which work is given.
    pub fn handle(&self) -> Pool<'_> {
        Pool { workers: (self.threads() > 1).then_some(self) }
    }
}
