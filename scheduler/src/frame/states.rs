//! Adding a type of state to a schedule.

use super::state_machine::Machine;
use super::{NextState, ScheduleBuilder, State, StateType, SystemBundle};

/// Gives a schedule a type of state, with its resources [`State`] and [`NextState`].
///
/// ```
/// use scree_scheduler::prelude::*;
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Mode { Playing, Paused }
///
/// let states = States::new(Mode::Playing).pause_in(Mode::Paused);
/// let mut schedule = Schedule::builder().add(states).build()?;
/// schedule.resource_mut::<NextState<Mode>>().set(Mode::Paused);
/// schedule.update(&mut World::new(), 0.1)?;
/// assert_eq!(schedule.resource::<Time>().tick(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "states do nothing until they are added to a schedule"]
pub struct States<S> {
    first: S,
    pausing: Vec<S>,
}

impl<S: StateType> States<S> {
    /// The game starts in `first`, whose `OnEnter` runs as the first frame begins.
    pub fn new(first: S) -> Self {
        Self { first, pausing: Vec::new() }
    }

    /// No tick runs while `state` is current, even in `run_ticks`, and a frame's `delta` is 0.
    pub fn pause_in(mut self, state: S) -> Self {
        self.pausing.push(state);
        self
    }
}

impl<S: StateType> SystemBundle for States<S> {
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        builder
            .insert_resource(State::restored(self.first, false))
            .insert_resource(NextState::<S>::default())
            .add_machine(Box::new(Machine { pausing: self.pausing }))
    }
}
