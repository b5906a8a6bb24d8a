//! The stored form: a version, a checksum, and bytes.
//!
//! The bytes are in `postcard`'s wire format whichever `serde` format carries them, so that every
//! number keeps its bits (JSON has no NaN), and nothing is parsed before the version is known.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::codec::Content;
use super::encoding::{Encode, put, take, whole};
use super::{Corrupt, Entities, Snapshot, SnapshotError, require, v1};

/// The version that is written, and the newest that is read.
pub const VERSION: u32 = 2;

/// These three fields stay the same in every version.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Snapshot")]
pub(super) struct Envelope {
    pub version: u32,
    /// Of `data`. 32 bits, which every format holds exactly.
    checksum: u32,
    /// The dimension, the tick, the entities, and a list of sections, each a name and bytes.
    pub data: Bytes,
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(envelope) = &self.envelope {
            return envelope.serialize(serializer);
        }
        let mut sections = Vec::new();
        for (name, content) in &self.sections {
            let Content::Live(section, Some(codec)) = content else { continue };
            let mut bytes = Vec::new();
            codec.encode(&**section, &mut bytes).map_err(|error| {
                ser::Error::custom(format_args!("{name:?} cannot be stored: {error}"))
            })?;
            sections.push((name, Bytes(bytes)));
        }
        let mut data = Vec::new();
        put(&(self.dimension, self.tick), &mut data)
            .and_then(|()| self.entities.encode(&mut data))
            .and_then(|()| put(&sections, &mut data))
            .map_err(ser::Error::custom)?;
        Envelope { version: VERSION, checksum: crc32fast::hash(&data), data: Bytes(data) }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        Envelope::deserialize(deserializer)?.open().map_err(de::Error::custom)
    }
}

impl Envelope {
    fn open(self) -> Result<Snapshot, SnapshotError> {
        if self.version > VERSION {
            return Err(SnapshotError::Newer { found: self.version, newest: VERSION });
        }
        let snapshot = self.header().map_err(|corrupt| corrupt.within("its header"))?;
        snapshot.entities.validate().map_err(|corrupt| corrupt.within("its entities"))?;
        Ok(Snapshot { envelope: Some(self), ..snapshot })
    }

    fn header(&self) -> Result<Snapshot, Corrupt> {
        let mut input = &self.data.0[..];
        require(self.version > 0, "the version is 0")?;
        require(crc32fast::hash(input) == self.checksum, "the checksum does not match")?;
        let (dimension, tick) = take(&mut input)?;
        let entities = match self.version {
            1 => v1::entities(&mut input)?,
            _ => Entities::decode(&mut input)?,
        };
        let sections: Vec<(&str, &[u8])> = whole(input, take)?;
        let mut names: Vec<&str> = sections.iter().map(|(name, _)| *name).collect();
        names.sort_unstable();
        require(names.windows(2).all(|pair| pair[0] != pair[1]), "two parts have one name")?;

        let locate = |(name, bytes): (&str, &[u8])| {
            let start = bytes.as_ptr().addr() - self.data.0.as_ptr().addr();
            (name.into(), Content::Bytes(start..start + bytes.len()))
        };
        let sections = sections.into_iter().map(locate).collect();
        Ok(Snapshot { dimension, tick, entities, sections, envelope: None })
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
        f.write_str("the bytes of a snapshot")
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
