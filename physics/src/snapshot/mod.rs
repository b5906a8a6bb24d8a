//! The simulated state, saved.
//!
//! A snapshot is its [`Entities`] and a list of named [`Section`]s. Each section is plain data that
//! says what is so, not how the pipeline lays it out. What can be derived (the map, masses,
//! accelerations) is left out and worked out again. Saving and restoring in memory encode nothing.
//!
//! # Adding to the format
//!
//! The current format is the `record!` and `variants!` lists beside each section. The compiler asks
//! for each step but the last two.
//!
//! - **A field or variant:** add it to its list. For a field, say under `new` in its conversion in
//!   [`v1`] what an old snapshot gets. Never edit `v1/types.rs`.
//! - **A section:** implement [`Section`] and [`Stored`], give it a `record!`, and list it in
//!   `rollback.rs`. A snapshot that lacks it restores its default.
//! - **Other warm starts:** raise the revision of that cache in `rollback.rs`. Those of another
//!   revision are dropped.
//! - **After a release:** freeze its format as [`v1`] does, and raise [`envelope::VERSION`], before
//!   changing any list but a cache's.

mod bodies;
mod characters;
mod clock;
mod codec;
mod colliders;
mod components;
mod contacts;
mod encoding;
mod entities;
mod envelope;
mod error;
mod joints;
mod lineage;
mod pairs;
mod pending;
mod registered;
mod registry;
mod section;
mod settings;
mod shared;
mod sleep;
mod slot;
mod stored_entity;
mod v1;

use std::fmt;
use std::ops::Range;

pub use self::bodies::SavedBodies;
pub use self::characters::FaultyCharacters;
pub use self::clock::Clock;
use self::codec::Content;
pub use self::contacts::SavedContacts;
#[cfg(test)]
pub use self::encoding::Encode;
pub use self::entities::{Entities, Moved};
use self::envelope::Envelope;
pub use self::error::{Corrupt, SnapshotError, require};
pub use self::joints::{JointImpulses, SavedJoints};
pub use self::lineage::Lineage;
pub use self::pairs::SavedPairs;
pub use self::pending::Pending;
pub use self::registry::Registry;
pub use self::section::{Restoring, Saving, Section, Stored, ValidationContext};
pub use self::settings::SavedSettings;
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
    entities: Entities,
    sections: Vec<(Box<str>, Content)>,
    /// What it was deserialised from, if it was. Serialising writes that again, in its own version.
    envelope: Option<Envelope>,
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

    fn bytes(&self, range: Range<usize>) -> &[u8] {
        self.envelope.as_ref().map_or(&[], |envelope| &envelope.data.0[range])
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
            .field("entities", &self.entities.members().len())
            .finish_non_exhaustive()
    }
}
