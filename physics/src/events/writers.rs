//! Sending events.

use scree_scheduler::{EventWriter, Res, SystemParam, Time};

use super::active_pairs::{AnyPair, PairEvent};
use super::pair_set::Transition;
use super::{CollisionEnter, CollisionExit, ContactPair, Impact, TriggerEnter, TriggerExit};
use crate::shapes::Dim;

/// The queues of the events.
#[derive(SystemParam)]
pub struct PairEventWriters<'a, D: Dim> {
    collision_enters: EventWriter<'a, CollisionEnter<D>>,
    collision_exits: EventWriter<'a, CollisionExit<D>>,
    impacts: EventWriter<'a, Impact<D>>,
    trigger_enters: EventWriter<'a, TriggerEnter>,
    trigger_exits: EventWriter<'a, TriggerExit>,
    time: Res<'a, Time>,
}

impl<D: Dim> PairEventWriters<'_, D> {
    pub(super) fn send_impact(&mut self, contact: ContactPair<D>) {
        self.impacts.send(Impact { contact, tick: self.time.tick() });
    }

    /// Sends a change as an event, and adds it to `handler_events` if any entity has a handler.
    pub(super) fn send(
        &mut self,
        transition: Transition,
        pair: AnyPair<D>,
        handler_events: Option<&mut Vec<PairEvent<D>>>,
    ) {
        let tick = self.time.tick();
        match (pair, transition) {
            (AnyPair::Contact(contact), Transition::Enter) => {
                self.collision_enters.send(CollisionEnter { contact, tick });
            }
            (AnyPair::Contact(contact), Transition::Exit) => {
                self.collision_exits.send(CollisionExit { contact, tick });
            }
            (AnyPair::Overlap(overlap), Transition::Enter) => {
                self.trigger_enters.send(TriggerEnter { overlap, tick });
            }
            (AnyPair::Overlap(overlap), Transition::Exit) => {
                self.trigger_exits.send(TriggerExit { overlap, tick });
            }
        }
        if let Some(handler_events) = handler_events {
            handler_events.push(PairEvent { pair, transition, only: None });
        }
    }
}
