//! The modes of a game, such as a menu, play and a pause: the parts that systems use.

use std::fmt::Debug;
use std::ops::Deref;

use super::Condition;
use crate::graph::{StateValue, Transition};
use crate::{GroupTarget, Label, Res, Resource, Target};

/// A type whose values are a game's states: usually an enum. Add it with [`States`](crate::States).
pub trait StateType: Resource + Clone + PartialEq + Debug {}

impl<S: Resource + Clone + PartialEq + Debug> StateType for S {}

/// The current state. A resource, which changes only between phases and between ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State<S> {
    pub(super) current: S,
    /// False until the first frame, which runs the `OnEnter` of the first state.
    pub(super) entered: bool,
}

impl<S> State<S> {
    /// The state itself.
    pub fn get(&self) -> &S {
        &self.current
    }

    /// Whether its [`OnEnter`] has run, which for the first state is at the first frame.
    pub fn is_entered(&self) -> bool {
        self.entered
    }

    /// For rollback: inserting this goes back to a state, and runs no [`OnExit`] or [`OnEnter`].
    pub fn restored(current: S, is_entered: bool) -> Self {
        Self { current, entered: is_entered }
    }
}

impl<S> Deref for State<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.current
    }
}

/// Asks for a change of state. A resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NextState<S>(pub(super) Option<S>);

impl<S> Default for NextState<S> {
    fn default() -> Self {
        Self(None)
    }
}

impl<S> NextState<S> {
    /// Changes to `state` at the end of this phase or tick; between frames, as the next one starts.
    ///
    /// The last request counts. One for the current state does nothing.
    pub fn set(&mut self, state: S) {
        self.0 = Some(state);
    }

    /// The state that has been asked for, if any.
    pub fn get(&self) -> Option<&S> {
        self.0.as_ref()
    }
}

/// A component: its entity is despawned when this state is left, after [`OnExit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct During<S>(pub S);

/// The group that runs when this state is entered. It needs no adding.
#[derive(Clone, Copy, Debug)]
pub struct OnEnter<S>(pub S);

/// The group that runs when this state is left. It needs no adding.
#[derive(Clone, Copy, Debug)]
pub struct OnExit<S>(pub S);

impl<S: StateType> Target for OnEnter<S> {
    fn label(&self) -> Label {
        Label::of_transition(Transition::Enter, StateValue::new(self.0.clone()))
    }
}

impl<S: StateType> Target for OnExit<S> {
    fn label(&self) -> Label {
        Label::of_transition(Transition::Exit, StateValue::new(self.0.clone()))
    }
}

impl<S: StateType> GroupTarget for OnEnter<S> {}
impl<S: StateType> GroupTarget for OnExit<S> {}

/// Holds while `state` is the current one. Systems of different states need no order between them.
pub fn in_state<S: StateType>(state: S) -> Condition {
    let value = StateValue::new(state.clone());
    let name = format!("in_state({value:?})");
    let condition = Condition::new(name, move |now: Res<State<S>>| now.current == state);
    Condition { implies: vec![value], ..condition }
}
