//! The stored form: a version, a checksum, and bytes.
//!
//! The bytes are in `postcard`'s wire format whichever `serde` format carries them, so that every
//! number keeps its bits (JSON has no NaN), and nothing is parsed before the version is known.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::error::{Corrupt, require};

/// The version that is written, and the newest that is read.
pub const VERSION: u32 = 2;

/// These three fields stay the same in every version.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Snapshot")]
pub(super) struct Envelope {
    pub version: u32,
    /// Of `data`. 32 bits, which every format holds exactly.
    pub checksum: u32,
    /// Of a snapshot: the dimension, the tick, the entities, and a list of sections, each a name and
    /// bytes. Of a component: its kind and its value.
    pub data: Bytes,
}

impl Envelope {
    /// Round data in the current format.
    pub fn of(data: Vec<u8>) -> Self {
        Self { version: VERSION, checksum: crc32fast::hash(&data), data: Bytes(data) }
    }

    pub fn checked_data(&self) -> Result<&[u8], Corrupt> {
        let data = &self.data.0[..];
        require(crc32fast::hash(data) == self.checksum, "the checksum does not match")
            .map(|()| data)
    }
}

/// Bytes that a binary format writes in one piece, and a text format as a list of numbers.
///
/// `serde_bytes` would ask every format for its byte strings, which YAML refuses.
#[derive(Clone)]
pub(super) struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_seq(&self.0)
        } else {
            serializer.serialize_bytes(&self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Self(Vec::new()))
        } else {
            deserializer.deserialize_byte_buf(Self(Vec::new()))
        }
    }
}

impl<'de> de::Visitor<'de> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a snapshot or component")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_vec()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut bytes: A) -> Result<Self, A::Error> {
        while let Some(byte) = bytes.next_element()? {
            self.0.push(byte);
        }
        Ok(self)
    }
}
