//! The section for one type of the game's states.

use scree_scheduler::{During, NextState, State, StateType};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::registered::SavedComponent;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext};

#[derive(Clone)]
pub struct SavedState<S> {
    /// With whether it has been entered. `None` if the schedule has no such states.
    current: Option<(S, bool)>,
    next: Option<S>,
    scoped: SavedComponent<During<S>>,
}

impl<S> Default for SavedState<S> {
    fn default() -> Self {
        Self { current: None, next: None, scoped: SavedComponent::default() }
    }
}

impl<S: StateType> Section for SavedState<S> {
    fn save(&mut self, from: &Saving) {
        let state = from.resources.get::<State<S>>();
        self.current = state.map(|state| (state.get().clone(), state.is_entered()));
        self.next = from.resources.get::<NextState<S>>().and_then(|next| next.get().cloned());
        self.scoped.save(from);
    }

    fn restore(&self, to: &mut Restoring) {
        if let Some((current, is_entered)) = self.current.clone()
            && to.resources.contains::<State<S>>()
        {
            to.resources.insert(State::restored(current, is_entered));
            let mut next = NextState::default();
            self.next.iter().for_each(|state| next.set(state.clone()));
            to.resources.insert(next);
        }
        self.scoped.restore(to);
    }
}

impl<S: StateType> Stored for SavedState<S> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        self.scoped.validate(context)
    }
}

// The scheduler knows nothing of serde, so a `During` is stored as its state.
impl<S: Serialize> Serialize for SavedState<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let scoped = self.scoped.0.iter().map(|(entity, during)| (*entity, &during.0));
        (&self.current, &self.next, SavedComponent(scoped.collect())).serialize(serializer)
    }
}

impl<'de, S: Deserialize<'de>> Deserialize<'de> for SavedState<S> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let (current, next, SavedComponent(scoped)) = Deserialize::deserialize(deserializer)?;
        let scoped = scoped.into_iter().map(|(entity, state)| (entity, During(state)));
        Ok(Self { current, next, scoped: SavedComponent(scoped.collect()) })
    }
}
