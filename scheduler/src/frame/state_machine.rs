//! One type of state, as the executor drives it.

use hecs::{Entity, World};

use super::{During, NextState, State, StateType};
use crate::Resources;
use crate::graph::{StateValue, TypeKey};

pub(super) struct StateChange {
    /// `None` when the first state is entered.
    pub from: Option<StateValue>,
    pub to: StateValue,
}

pub(super) trait StateMachine: Send + Sync {
    fn state(&self) -> TypeKey;
    /// Takes the request, if there is one that changes anything.
    fn take_change(&self, resources: &mut Resources) -> Option<StateChange>;
    /// Despawns the old state's entities, and makes the new one current.
    fn switch(&self, change: &StateChange, world: &mut World, resources: &mut Resources);
    fn pauses(&self, resources: &mut Resources) -> bool;
}

pub(super) struct Machine<S> {
    pub pausing: Vec<S>,
}

impl<S: StateType> StateMachine for Machine<S> {
    fn state(&self) -> TypeKey {
        TypeKey::of::<S>()
    }

    fn take_change(&self, resources: &mut Resources) -> Option<StateChange> {
        let state = resources.exclusive::<State<S>>()?;
        if !state.entered {
            return Some(StateChange { from: None, to: StateValue::new(state.current.clone()) });
        }
        let next = resources.exclusive::<NextState<S>>()?.0.take()?;
        let current = &resources.exclusive::<State<S>>()?.current;
        (next != *current).then(|| StateChange {
            from: Some(StateValue::new(current.clone())),
            to: StateValue::new(next),
        })
    }

    fn switch(&self, change: &StateChange, world: &mut World, resources: &mut Resources) {
        if let Some(old) = change.from.as_ref().map(StateValue::get::<S>) {
            let scoped = world.query_mut::<(Entity, &During<S>)>().into_iter();
            let mut ended: Vec<_> = scoped.filter(|it| it.1.0 == *old).map(|it| it.0).collect();
            // A restore changes the order of rows, which must not decide the ids that come next.
            ended.sort_unstable();
            ended.into_iter().for_each(|entity| _ = world.despawn(entity));
        }
        resources.insert(State::restored(change.to.get::<S>().clone(), true));
    }

    fn pauses(&self, resources: &mut Resources) -> bool {
        resources.exclusive::<State<S>>().is_some_and(|state| self.pausing.contains(state))
    }
}
