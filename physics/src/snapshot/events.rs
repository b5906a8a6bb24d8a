//! The pairs that have had an enter, and wait for their exit.

use hecs::Entity;

use super::encoding::{Encode, record};
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::{BodySet, Flags, Geometry};
use crate::events::{ActivePairs, BodyRef, Contact, ContactHandler, EventDetector, Overlap, Pair};
use crate::shapes::Dim;

#[derive(Clone, Debug, Default)]
pub struct SavedEvents<D: Dim> {
    pub contacts: Vec<Contact<D>>,
    pub overlaps: Vec<Overlap>,
    pub blocks: Vec<Contact<D>>,
    /// Each entity with a handler, and the serial of the body whose events that has been hearing.
    pub handled: Vec<(Entity, u64)>,
    /// What the next pass is to look at again: who watches, sleepers' contacts, static sensors.
    pub watchers_changed: bool,
    pub recalls_sleepers: bool,
    pub sensors_stale: bool,
    /// Whether this was stored, and so comes without the handlers themselves.
    pub stored: bool,
}

impl<D: Dim> Section for SavedEvents<D> {
    fn save(&mut self, from: &Saving) {
        let (active_pairs, watch) = (from.get::<ActivePairs<D>>(), from.get::<EventDetector<D>>());
        let body_set = from.get::<BodySet<D>>();
        active_pairs.contacts.pairs().clone_into(&mut self.contacts);
        active_pairs.overlaps.pairs().clone_into(&mut self.overlaps);
        self.blocks.clone_from(&active_pairs.blocks);
        self.handled.clear();
        let mut handlers = from.world.query::<(Entity, &ContactHandler<D>)>();
        self.handled.extend(handlers.iter().map(|(entity, handler)| (entity, handler.serial())));
        self.handled.extend(&watch.resumed);
        self.watchers_changed = body_set.changes.event_sources;
        (self.recalls_sleepers, self.sensors_stale) = (watch.recalls_sleepers, watch.sensors.stale);
        self.stored = !watch.resumed.is_empty();
    }

    fn restore(&self, to: &mut Restoring) {
        let (mut active_pairs, mut watch) =
            (to.get::<ActivePairs<D>>(), to.get::<EventDetector<D>>());
        let mut body_set = to.get::<BodySet<D>>();
        active_pairs.contacts.reinstate(&self.contacts);
        active_pairs.overlaps.reinstate(&self.overlaps);
        active_pairs.blocks.clone_from(&self.blocks);
        active_pairs.handled.clear();
        active_pairs.notices.clear();

        let geometry = to.get::<Geometry<D>>();
        watch.survey(&geometry);
        (watch.recalls_sleepers, watch.sensors.stale) = (self.recalls_sleepers, self.sensors_stale);
        // A new body changes its index in its first tick, whatever a damaged snapshot says.
        let new = &geometry.flags[body_set.committed..];
        body_set.changes.event_sources =
            self.watchers_changed || new.iter().any(|it| it.has(Flags::RAISES_EVENTS));
        watch.resumed.clear();
        if self.stored {
            watch.resumed.extend(&self.handled);
        }
    }
}

impl<D: Dim> Stored for SavedEvents<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        self.stored = true;
        let contacts = self.contacts.iter().chain(&self.blocks).map(Pair::parties);
        for party in contacts.chain(self.overlaps.iter().map(Pair::parties)).flatten() {
            context.check_settled(party.index)?;
            require(party.serial > 0, "a pair has a body that has been through no tick")?;
        }
        require(rises(&self.contacts) && rises(&self.overlaps), "the pairs are out of order")
    }
}

fn rises(pairs: &[impl Pair]) -> bool {
    pairs.is_sorted_by(|a, b| a.key() < b.key())
}

record!(SavedEvents<D: Dim> {
    contacts, overlaps, blocks, handled, watchers_changed, recalls_sleepers, sensors_stale,
} skip { stored });
record!(Contact<D: Dim> { parties, normal, point, impulse, blocking });
record!(Overlap { sensor, part, other, other_part });
record!(BodyRef { serial, index, entity });
