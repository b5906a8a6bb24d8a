//! The memory that loading one file may take.
//!
//! A length limit alone cannot bound it: two bytes of a height field become two triangles and their
//! tree. So whatever grows with the file is counted before it is allocated.

use std::cell::Cell;

use super::macros::bounded;
use super::mistake::{Mistake, Problem};

const DEFAULT_MEGABYTES: usize = 2000;

bounded! {
    Megabytes(whole usize) = 1, 1_000_000, "a whole number of MB from 1 to 1000000";
}

pub(crate) struct Budget {
    megabytes: Cell<usize>,
    kept: Cell<usize>,
    /// What is freed once the table that is being read has been built.
    scratch: Cell<usize>,
}

impl Budget {
    /// Starts with `bytes` in use.
    pub(super) fn new(bytes: usize) -> Self {
        Self { megabytes: DEFAULT_MEGABYTES.into(), kept: bytes.into(), scratch: 0.into() }
    }

    pub(crate) fn set_limit(&self, limit: Megabytes) {
        self.megabytes.set(limit.0);
    }

    /// Counts memory that outlives the table that is being read.
    pub(crate) fn keep(&self, bytes: usize) -> Result<(), Mistake> {
        self.add(&self.kept, bytes)
    }

    /// Counts memory that is freed with the table that is being read.
    pub(crate) fn borrow(&self, bytes: usize) -> Result<(), Mistake> {
        self.add(&self.scratch, bytes)
    }

    /// Runs `work`, and then takes back all that it borrowed.
    pub(crate) fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.scratch.get();
        let result = work();
        self.scratch.set(before);
        result
    }

    /// Takes back one earlier [`Self::borrow`].
    pub(super) fn give_back(&self, bytes: usize) {
        self.scratch.set(self.scratch.get().saturating_sub(bytes));
    }

    fn add(&self, account: &Cell<usize>, bytes: usize) -> Result<(), Mistake> {
        account.set(account.get().saturating_add(bytes));
        // A tenth is left for the allocator's own use, and for the slack of growing lists.
        let limit = self.megabytes.get().saturating_mul(900_000);
        if self.kept.get().saturating_add(self.scratch.get()) <= limit {
            return Ok(());
        }
        Err(Mistake::new(Problem::TooLarge(self.megabytes.get())))
    }
}

/// `push`, for a list that may take most of the budget and so must not double.
pub(crate) fn push_lean<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / 12 + 8);
    }
    list.push(item);
}
