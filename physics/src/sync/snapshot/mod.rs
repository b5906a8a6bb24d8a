//! The simulated state, saved.
//!
//! A snapshot is a [`Cast`] of entities and a list of named [`Section`]s. Each section is plain
//! data that says what is so, not how the pipeline lays it out, and is the same in memory and
//! stored. What can be derived (the map, masses, accelerations) is left out and worked out again.
//!
//! To add state, write a `Section`, and list it in `rollback.rs`. The fields of a section
//! that has been released are its format: to change them, raise [`envelope::VERSION`] and go on
//! reading the old ones, or put what is new in a section of its own.

mod bodies;
mod cast;
mod clock;
mod components;
mod contacts;
mod envelope;
mod error;
mod events;
mod joints;
mod lineage;
mod pending;
mod registered;
mod registry;
mod section;
mod shared;
mod sleep;
mod slot;

use std::fmt;

pub use self::bodies::SavedBodies;
pub use self::cast::{Cast, Moved};
pub use self::clock::Clock;
pub use self::contacts::SavedContacts;
pub use self::error::{Damage, SnapshotError, require};
pub use self::joints::SavedJoints;
pub use self::lineage::Lineage;
pub use self::pending::Pending;
pub use self::registry::Registry;
use self::section::Content;
pub use self::section::{Outline, Restoring, Saving, Section, Stored};
pub use self::sleep::Sleep;

/// The whole simulation at one moment, which a `Rollback` saves and restores.
///
/// Saving into one that has been used before reuses its memory. It serialises with any `serde`
/// format, under a version and a checksum; deserialising fails if it is damaged or too new.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// 0 until something is saved.
    dimension: u8,
    tick: u64,
    cast: Cast,
    sections: Vec<(Box<str>, Content)>,
}

impl Snapshot {
    /// How many ticks had been run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Whether nothing has been saved in it yet.
    pub fn is_empty(&self) -> bool {
        self.dimension == 0
    }

    fn section(&self, name: &str) -> Option<&Content> {
        self.sections.iter().find(|(known, _)| **known == *name).map(|(_, content)| content)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("dimension", &self.dimension)
            .field("tick", &self.tick)
            .field("entities", &self.cast.members().len())
            .finish_non_exhaustive()
    }
}
