//! Changes of state. They happen between phases and between ticks, and nowhere else, so they fall
//! on the same tick however the ticks fall into frames.

use super::Time;
use super::executor::Frame;
use super::state_machine::StateMachine;
use crate::Label;
use crate::error::Fault;
use crate::graph::{NodeId, StateValue, Transition};

/// `OnEnter` and `OnExit` may ask for further changes. So many in a row can only be a loop.
const MAX_CHANGES_IN_A_ROW: usize = 64;

impl Frame<'_> {
    #[inline]
    pub(super) fn change_states(&mut self) {
        if !self.machines.is_empty() {
            self.settle_states();
        }
    }

    fn settle_states(&mut self) {
        let machines = self.machines;
        let mut last_group = None;
        let has_settled = (0..MAX_CHANGES_IN_A_ROW)
            .any(|_| !machines.iter().any(|machine| self.change(&**machine, &mut last_group)));
        if let Some(group) = last_group.filter(|_| !has_settled) {
            let message = "its states keep changing into each other; the next change is put off";
            self.fail(group, Fault::Error(message.into()));
        }

        let is_paused = machines.iter().any(|machine| machine.pauses(self.resources));
        if let Some(time) = self.resources.exclusive::<Time>() {
            time.hold(is_paused);
        }
        // So that they see the events of the phase or tick that brings their change, and no older.
        let plan = self.plan;
        plan.transitions.iter().for_each(|&group| self.skip_readers(group));
    }

    /// Makes one change, if one is due.
    fn change(&mut self, machine: &dyn StateMachine, last_group: &mut Option<NodeId>) -> bool {
        let Some(change) = machine.take_change(self.resources) else { return false };
        let (state, to) = (machine.state(), &change.to);
        tracing::debug!(target: "scree_scheduler", "the state {state} becomes {to:?}");
        let exited =
            change.from.as_ref().and_then(|old| self.run_transition(Transition::Exit, old));
        machine.switch(&change, self.world, self.resources);
        *last_group = self.run_transition(Transition::Enter, to).or(exited).or(*last_group);
        true
    }

    fn run_transition(&mut self, transition: Transition, state: &StateValue) -> Option<NodeId> {
        let group = self.graph.tree.find(&Label::of_transition(transition, state.clone()))?;
        self.run_serially(&[group]);
        Some(group)
    }
}
