//! The snapshot itself.

use std::fmt;
use std::ops::Range;

use super::Entities;
use super::codec::Content;
use super::envelope::Envelope;

/// The whole simulation at one moment, which a `Rollback` saves and restores.
///
/// Saving into one that has been used before reuses its memory. It serialises with any `serde`
/// format, under a version and a checksum; deserialising fails if it is damaged or too new.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// 0 until something is saved.
    pub(super) dimension: u8,
    pub(super) tick: u64,
    pub(super) entities: Entities,
    pub(super) sections: Vec<(Box<str>, Content)>,
    /// What it was deserialised from, if it was. Serialising writes that again, in its own version.
    pub(super) envelope: Option<Envelope>,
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

    pub(super) fn bytes(&self, range: Range<usize>) -> &[u8] {
        self.envelope.as_ref().map_or(&[], |envelope| &envelope.data.0[range])
    }

    pub(super) fn section(&self, name: &str) -> Option<&Content> {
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
