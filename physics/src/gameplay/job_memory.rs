//! The memory that a system's jobs keep between its runs.

use std::any::Any;

use parking_lot::Mutex;
use scree_scheduler::{ParamError, ParamSetup, ParamSource, SystemParam};

use super::streams::NewBodies;
use crate::bodies::BitSet;

/// What [`JobMemory`] borrows.
#[derive(Default)]
pub struct JobState {
    pub(crate) buffers: Buffers,
    /// The bodies whose entities match the query of a sparse join.
    pub(crate) matching: BitSet,
    pub(crate) new_bodies: Mutex<NewBodies>,
}

/// Like a `Local`, except that it forgets what held for the last run only.
pub struct JobMemory<'a>(pub &'a mut JobState);

impl SystemParam for JobMemory<'_> {
    type State = JobState;
    type Item<'a> = JobMemory<'a>;

    fn init(_: &mut ParamSetup<'_>) -> JobState {
        JobState::default()
    }

    #[inline]
    fn fetch<'a>(
        state: &'a mut JobState,
        _: &mut ParamSource<'a>,
    ) -> Result<JobMemory<'a>, ParamError> {
        state.new_bodies.get_mut().clear();
        Ok(JobMemory(state))
    }
}

/// A list of empty buffers for each type that has been asked for.
#[derive(Default)]
pub struct Buffers(Vec<Box<dyn Any + Send + Sync>>);

impl Buffers {
    /// Takes out at least `count` buffers. If the job panics, what it wrote is dropped with them.
    pub fn take<B: Default + Send + Sync + 'static>(&mut self, count: usize) -> Vec<B> {
        let mut buffers = self.list().map(std::mem::take).unwrap_or_default();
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
        match self.list() {
            Some(list) => *list = buffers,
            None => self.0.push(Box::new(buffers)),
        }
    }

    fn list<B: 'static>(&mut self) -> Option<&mut Vec<B>> {
        self.0.iter_mut().find_map(|list| list.downcast_mut())
    }
}
