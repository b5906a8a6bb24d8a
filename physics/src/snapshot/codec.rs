//! Writing and reading a section whose type is erased.

use std::any::Any;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::encoding::{Encode, put, take, whole};
use super::section::{AnySection, Decoded};
use super::{Corrupt, Stored, ValidationContext};

const PAIRED: &str = "a codec stays with its section";

/// How one type of section is stored in the current format.
#[derive(Clone, Copy)]
pub(super) struct Codec {
    encode: fn(&dyn Any, &mut Vec<u8>) -> postcard::Result<()>,
    decode: fn(&[u8]) -> Decoded,
    pub validate: fn(&mut dyn Any, &mut ValidationContext) -> Result<(), Corrupt>,
    /// Set for a cache, and stored before it. One of another revision is dropped.
    revision: Option<u32>,
}

impl Codec {
    pub fn of<S: Stored + Encode>() -> Self {
        Self {
            encode: |section, out| S::encode(section.downcast_ref().expect(PAIRED), out),
            decode: |bytes| Ok(Box::new(whole(bytes, S::decode)?)),
            validate: validate::<S>,
            revision: None,
        }
    }

    /// For a type whose own `serde` is its format.
    pub fn of_serde<S: Stored + Serialize + DeserializeOwned>() -> Self {
        Self {
            encode: |section, out| put(section.downcast_ref::<S>().expect(PAIRED), out),
            decode: |bytes| Ok(Box::new(whole(bytes, take::<S>)?)),
            validate: validate::<S>,
            revision: None,
        }
    }

    pub fn of_cache<S: Stored + Encode>(revision: u32) -> Self {
        Self { revision: Some(revision), ..Self::of::<S>() }
    }

    pub fn encode(&self, section: &dyn Any, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.revision.iter().try_for_each(|revision| revision.encode(out))?;
        (self.encode)(section, out)
    }

    /// `None` for a cache of another revision.
    pub fn decode(&self, mut bytes: &[u8]) -> Result<Option<Box<dyn AnySection>>, Corrupt> {
        if let Some(revision) = self.revision
            && u32::decode(&mut bytes)? != revision
        {
            return Ok(None);
        }
        (self.decode)(bytes).map(Some)
    }
}

fn validate<S: Stored>(
    section: &mut dyn Any,
    context: &mut ValidationContext,
) -> Result<(), Corrupt> {
    section.downcast_mut::<S>().expect(PAIRED).validate(context)
}

/// A section as a snapshot holds it.
pub(super) enum Content {
    /// As it was saved. With no codec, it is left out of the stored form.
    Live(Box<dyn AnySection>, Option<Codec>),
    /// Where it is in the stored bytes: only the `Rollback` that restores it knows its type.
    Bytes(Range<usize>),
}

impl Clone for Content {
    fn clone(&self) -> Self {
        match self {
            Self::Live(section, codec) => Self::Live(section.duplicate(), *codec),
            Self::Bytes(range) => Self::Bytes(range.clone()),
        }
    }
}
