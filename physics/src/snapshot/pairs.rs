//! The pairs that have had an enter, and wait for their exit.

use hecs::Entity;

use super::encoding::{Encode, record};
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::TouchedPart;
use crate::bodies::{BodySet, Flags, Geometry};
use crate::events::{
    ActivePairs, BodyRef, ContactHandler, ContactPair, EventDetector, OverlapPair, Pair,
};
use crate::shapes::Dim;

#[derive(Clone, Debug, Default)]
pub struct SavedPairs<D: Dim> {
    pub contacts: Vec<ContactPair<D>>,
    pub overlaps: Vec<OverlapPair>,
    pub blocks: Vec<ContactPair<D>>,
    /// Each entity with a handler, and the serial of the body whose events that has been hearing.
    pub handled: Vec<(Entity, u64)>,
    /// What the next pass is to look at again: which bodies report, sleepers' contacts, static sensors.
    pub watchers_changed: bool,
    pub scans_sleepers: bool,
    pub sensors_stale: bool,
    /// Whether this was stored, and so comes without the handlers themselves.
    pub stored: bool,
}

impl<D: Dim> Section for SavedPairs<D> {
    fn save(&mut self, from: &Saving) {
        let (active_pairs, detector) =
            (from.get::<ActivePairs<D>>(), from.get::<EventDetector<D>>());
        let body_set = from.get::<BodySet<D>>();
        active_pairs.contacts.pairs().clone_into(&mut self.contacts);
        active_pairs.overlaps.pairs().clone_into(&mut self.overlaps);
        self.blocks.clone_from(&active_pairs.blocks);
        self.handled.clear();
        let mut handlers = from.world.query::<(Entity, &ContactHandler<D>)>();
        self.handled.extend(handlers.iter().map(|(entity, handler)| (entity, handler.serial())));
        self.handled.extend(&detector.resumed);
        self.watchers_changed = body_set.changes.event_sources;
        (self.scans_sleepers, self.sensors_stale) =
            (detector.scans_sleepers, detector.sensors.stale);
        self.stored = !detector.resumed.is_empty();
    }

    fn restore(&self, to: &mut Restoring) {
        let (mut active_pairs, mut detector) =
            (to.get::<ActivePairs<D>>(), to.get::<EventDetector<D>>());
        let mut body_set = to.get::<BodySet<D>>();
        active_pairs.contacts.restore(&self.contacts);
        active_pairs.overlaps.restore(&self.overlaps);
        active_pairs.blocks.clone_from(&self.blocks);
        active_pairs.handled.clear();
        active_pairs.handler_events.clear();

        let geometry = to.get::<Geometry<D>>();
        detector.find_reporters(&geometry);
        (detector.scans_sleepers, detector.sensors.stale) =
            (self.scans_sleepers, self.sensors_stale);
        // A new body changes its index in its first tick, whatever a damaged snapshot says.
        let new = &geometry.flags[body_set.committed..];
        body_set.changes.event_sources =
            self.watchers_changed || new.iter().any(|it| it.has(Flags::RAISES_EVENTS));
        detector.resumed.clear();
        if self.stored {
            detector.resumed.extend(&self.handled);
        }
    }
}

impl<D: Dim> Stored for SavedPairs<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        self.stored = true;
        let contacts = self.contacts.iter().chain(&self.blocks).map(Pair::bodies);
        for body_ref in contacts.chain(self.overlaps.iter().map(Pair::bodies)).flatten() {
            context.check_settled(body_ref.index)?;
            require(body_ref.serial > 0, "a pair has a body that has been through no tick")?;
        }
        require(rises(&self.contacts) && rises(&self.overlaps), "the pairs are out of order")
    }
}

fn rises(pairs: &[impl Pair]) -> bool {
    pairs.is_sorted_by(|a, b| a.key() < b.key())
}

record!(SavedPairs<D: Dim> {
    contacts, overlaps, blocks, handled, watchers_changed, scans_sleepers, sensors_stale,
} skip { stored });
record!(ContactPair<D: Dim> { bodies, normal, point, parts, impulse, speed, blocking });
record!(TouchedPart { index, element, material, layer });
record!(OverlapPair { sensor, part, other, other_part });
record!(BodyRef { serial, index, entity });
