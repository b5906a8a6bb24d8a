//! The pairs that stand, as part of a snapshot.

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

use super::pairs::{Contact, Overlap, Pair};
use super::{ContactHandler, Register, Watch};
use crate::bodies::{Geometry, Roster};
use crate::shapes::Dim;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct SavedEvents<D: Dim> {
    contacts: Vec<Contact<D>>,
    overlaps: Vec<Overlap>,
    blocks: Vec<Contact<D>>,
    /// Each entity with a handler, and the serial of the body whose events that has been hearing.
    handled: Vec<(Entity, u64)>,
    /// What the next pass is to look at again: who watches, sleepers' contacts, static sensors.
    watchers_changed: bool,
    recalls_sleepers: bool,
    sensors_stale: bool,
    /// Whether this was stored, and so comes without the handlers themselves.
    #[serde(skip)]
    stored: bool,
}

impl<D: Dim> SavedEvents<D> {
    pub fn take_from(
        &mut self,
        register: &Register<D>,
        watch: &Watch<D>,
        roster: &Roster<D>,
        world: &World,
    ) {
        register.contacts.pairs().clone_into(&mut self.contacts);
        register.overlaps.pairs().clone_into(&mut self.overlaps);
        self.blocks.clone_from(&register.blocks);
        self.handled.clear();
        let mut handlers = world.query::<(Entity, &ContactHandler<D>)>();
        self.handled.extend(handlers.iter().map(|(entity, handler)| (entity, handler.serial())));
        self.handled.extend(&watch.resumed);
        self.watchers_changed = roster.watchers_changed;
        (self.recalls_sleepers, self.sensors_stale) = (watch.recalls_sleepers, watch.sensors.stale);
        self.stored = !watch.resumed.is_empty();
    }

    pub fn put_into(
        &self,
        register: &mut Register<D>,
        watch: &mut Watch<D>,
        roster: &mut Roster<D>,
        geometry: &Geometry<D>,
    ) {
        register.contacts.reinstate(&self.contacts);
        register.overlaps.reinstate(&self.overlaps);
        register.blocks.clone_from(&self.blocks);
        register.handled.clear();
        register.notices.clear();

        watch.survey(geometry);
        (watch.recalls_sleepers, watch.sensors.stale) = (self.recalls_sleepers, self.sensors_stale);
        roster.watchers_changed = self.watchers_changed;
        watch.resumed.clear();
        if self.stored {
            watch.resumed.extend(&self.handled);
        }
    }

    pub fn mark_stored(&mut self) {
        self.stored = true;
    }

    /// The index and the serial of each body of each pair.
    pub fn bodies(&self) -> impl Iterator<Item = (u32, u64)> {
        let contacts = self.contacts.iter().chain(&self.blocks);
        let parties = contacts.map(Pair::parties).chain(self.overlaps.iter().map(Pair::parties));
        parties.flatten().map(|party| (party.index, party.serial))
    }

    pub fn is_in_order(&self) -> bool {
        rises(&self.contacts) && rises(&self.overlaps)
    }
}

fn rises(pairs: &[impl Pair]) -> bool {
    pairs.is_sorted_by(|a, b| a.key() < b.key())
}
