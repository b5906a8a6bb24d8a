//! The memory that a system's jobs keep between its runs.

use std::any::Any;

use parking_lot::Mutex;
use scree_scheduler::{ParamError, ParamSetup, ParamSource, SystemParam};

use super::streams::Newcomers;
use crate::bodies::BitSet;

/// What [`Scratch`] borrows.
#[derive(Default)]
pub struct Kept {
    pub(super) buffers: Buffers,
    /// The bodies whose entities match the query of a sparse join.
    pub(super) matching: BitSet,
    pub(crate) newcomers: Mutex<Newcomers>,
}

/// Like a `Local`, except that it forgets what held for the last run only.
pub struct Scratch<'a>(pub &'a mut Kept);

impl SystemParam for Scratch<'_> {
    type State = Kept;
    type Item<'a> = Scratch<'a>;

    fn init(_: &mut ParamSetup<'_>) -> Kept {
        Kept::default()
    }

    #[inline]
    fn fetch<'a>(kept: &'a mut Kept, _: &mut ParamSource<'a>) -> Result<Scratch<'a>, ParamError> {
        kept.newcomers.get_mut().clear();
        Ok(Scratch(kept))
    }
}

/// A list of empty buffers for each type that has been asked for.
#[derive(Default)]
pub struct Buffers(Vec<Box<dyn Any + Send + Sync>>);

impl Buffers {
    /// Takes out at least `count` buffers. If the job panics, what it wrote is dropped with them.
    pub fn take<B: Default + Send + Sync + 'static>(&mut self, count: usize) -> Vec<B> {
        let mut buffers = self.shelf().map(std::mem::take).unwrap_or_default();
        buffers.resize_with(count.max(buffers.len()), B::default);
        buffers
    }

    /// Has `empty` empty each of `buffers` in turn, and keeps them for the next job.
    pub fn give_back<B: Send + Sync + 'static>(
        &mut self,
        mut buffers: Vec<B>,
        empty: impl FnMut(&mut B),
    ) {
        buffers.iter_mut().for_each(empty);
        match self.shelf() {
            Some(shelf) => *shelf = buffers,
            None => self.0.push(Box::new(buffers)),
        }
    }

    fn shelf<B: 'static>(&mut self) -> Option<&mut Vec<B>> {
        self.0.iter_mut().find_map(|shelf| shelf.downcast_mut())
    }
}
