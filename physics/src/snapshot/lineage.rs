//! Telling whether an id still means the entity that it meant at a snapshot.

use std::sync::Arc;

/// The restores that one simulation has been through. A resource.
///
/// A rollback offers the entities that it despawns again, so that a replay spawns the same ones.
/// After that, an `Entity` that a later snapshot knows may be given to another.
#[derive(Debug, Default)]
pub struct Lineage {
    now: Moment,
    /// By id: the number of the last restore that found it free.
    rewound: Vec<u64>,
}

/// Where in a [`Lineage`] a snapshot was saved.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// Its address tells one simulation from another.
    simulation: Arc<()>,
    restores: u64,
}

impl Lineage {
    pub fn now(&self) -> Moment {
        self.now.clone()
    }

    pub fn includes(&self, moment: &Moment) -> bool {
        Arc::ptr_eq(&self.now.simulation, &moment.simulation)
    }

    /// Whether an `Entity` with this id is the same entity now as at `moment`.
    pub fn has_kept(&self, id: u32, moment: &Moment) -> bool {
        self.rewound.get(id as usize).is_none_or(|&restore| restore <= moment.restores)
    }

    /// Notes a restore, and the ids that it found free.
    pub fn rewind(&mut self, free: impl Iterator<Item = usize>) {
        self.now.restores += 1;
        for id in free {
            self.rewound.resize(self.rewound.len().max(id + 1), 0);
            self.rewound[id] = self.now.restores;
        }
    }
}
