//! The pairs that stand, as part of a snapshot.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::pairs::{Contact, Overlap, Pair};
use super::{ContactHandler, Register, Watch};
use crate::bodies::{Geometry, Roster};
use crate::shapes::Dim;
use crate::sync::{Damage, Outline, Restoring, Saving, Section, Stored, require};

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

impl<D: Dim> Section for SavedEvents<D> {
    fn save(&mut self, from: &Saving) {
        let (register, watch) = (from.get::<Register<D>>(), from.get::<Watch<D>>());
        register.contacts.pairs().clone_into(&mut self.contacts);
        register.overlaps.pairs().clone_into(&mut self.overlaps);
        self.blocks.clone_from(&register.blocks);
        self.handled.clear();
        let mut handlers = from.world.query::<(Entity, &ContactHandler<D>)>();
        self.handled.extend(handlers.iter().map(|(entity, handler)| (entity, handler.serial())));
        self.handled.extend(&watch.resumed);
        self.watchers_changed = from.get::<Roster<D>>().watchers_changed;
        (self.recalls_sleepers, self.sensors_stale) = (watch.recalls_sleepers, watch.sensors.stale);
        self.stored = !watch.resumed.is_empty();
    }

    fn restore(&self, to: &mut Restoring) {
        let (mut register, mut watch) = (to.get::<Register<D>>(), to.get::<Watch<D>>());
        register.contacts.reinstate(&self.contacts);
        register.overlaps.reinstate(&self.overlaps);
        register.blocks.clone_from(&self.blocks);
        register.handled.clear();
        register.notices.clear();

        watch.survey(&to.get::<Geometry<D>>());
        (watch.recalls_sleepers, watch.sensors.stale) = (self.recalls_sleepers, self.sensors_stale);
        to.get::<Roster<D>>().watchers_changed = self.watchers_changed;
        watch.resumed.clear();
        if self.stored {
            watch.resumed.extend(&self.handled);
        }
    }
}

impl<D: Dim> Stored for SavedEvents<D> {
    fn open(&mut self, outline: &mut Outline) -> Result<(), Damage> {
        self.stored = true;
        let contacts = self.contacts.iter().chain(&self.blocks);
        let parties = contacts.map(Pair::parties).chain(self.overlaps.iter().map(Pair::parties));
        for party in parties.flatten() {
            outline.check_settled(party.index)?;
            require(party.serial > 0, "a pair has a body that has been through no tick")?;
        }
        require(rises(&self.contacts) && rises(&self.overlaps), "the pairs are out of order")
    }
}

fn rises(pairs: &[impl Pair]) -> bool {
    pairs.is_sorted_by(|a, b| a.key() < b.key())
}
