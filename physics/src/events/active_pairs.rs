//! Active contact and overlap pairs, and the changes to them that handlers have yet to hear.

use super::pair_set::{PairSet, Transition};
use super::pairs::{BodyRef, ContactPair, OverlapPair, Pair};
use crate::shapes::Dim;

/// All that future events depend on. No body's motion does, so it is not in the state's hash.
#[derive(Clone, Debug, Default)]
pub struct ActivePairs<D: Dim> {
    pub contacts: PairSet<ContactPair<D>>,
    pub overlaps: PairSet<OverlapPair>,
    /// What character controllers say is in their way.
    pub blocks: Vec<ContactPair<D>>,
    /// What they are close to, and have yet to hit. It keeps a contact, and begins none.
    pub near_misses: Vec<ContactPair<D>>,
    /// The bodies that report because their entity has a handler, or is a character.
    pub handled: Vec<u32>,
    /// What handlers are to hear at the end of this tick, in order.
    pub handler_events: Vec<PairEvent<D>>,
}

#[derive(Clone, Copy, Debug)]
pub enum AnyPair<D: Dim> {
    Contact(ContactPair<D>),
    Overlap(OverlapPair),
}

#[derive(Clone, Copy, Debug)]
pub struct PairEvent<D: Dim> {
    pub pair: AnyPair<D>,
    pub transition: Transition,
    /// The one side that is to hear it, if the other has already.
    pub only: Option<usize>,
}

impl<D: Dim> PairEvent<D> {
    /// The sides that are to hear it.
    pub fn sides(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&side| self.only.is_none_or(|only| only == side))
    }

    pub fn bodies(&self) -> [BodyRef; 2] {
        match &self.pair {
            AnyPair::Contact(contact) => contact.bodies(),
            AnyPair::Overlap(overlap) => overlap.bodies(),
        }
    }
}

impl<D: Dim> ActivePairs<D> {
    /// Whether anything has happened in this tick that a handler might want to hear.
    pub fn has_handler_events(&self) -> bool {
        !self.handler_events.is_empty()
    }

    /// Takes a new origin from the point of each contact.
    pub fn shift(&mut self, origin: D::Vector) {
        let pending = self.handler_events.iter_mut().filter_map(|event| match &mut event.pair {
            AnyPair::Contact(contact) => Some(contact),
            AnyPair::Overlap(_) => None,
        });
        self.contacts
            .pairs_mut()
            .chain(&mut self.blocks)
            .chain(pending)
            .for_each(|contact| contact.point -= origin);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.contacts.pairs().is_empty()
            && self.overlaps.pairs().is_empty()
            && self.blocks.is_empty()
            && self.handled.is_empty()
    }
}

/// For character controllers, whose kinematic bodies have no contacts with what stops them.
impl<D: Dim> ActivePairs<D> {
    /// Forgets what was in their way. Call it before moving the characters.
    pub fn clear_blocks(&mut self) {
        self.blocks.clear();
        self.near_misses.clear();
    }
}
