//! What all the values of one document share while it is read.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::budget::Budget;

pub(super) struct ReadState {
    pub budget: Budget,
    /// The offsets of the keys and items that have been reported, and now read as if left out.
    pub hidden: RefCell<BTreeSet<usize>>,
    /// Whether to take all that the `toml` crate does: NaN, infinity, and a list for a struct.
    pub is_lenient: Cell<bool>,
}

impl ReadState {
    pub fn new(budget: Budget) -> Self {
        Self { budget, hidden: RefCell::default(), is_lenient: Cell::new(false) }
    }
}
