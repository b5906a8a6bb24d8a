//! The stored form: a version, a checksum, and bytes.
//!
//! The bytes are in `postcard`'s wire format whichever `serde` format carries them, so that every
//! number keeps its bits (JSON has no NaN), and nothing is parsed before the version is known.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::section::{Content, read};
use super::{Cast, Damage, Snapshot, SnapshotError, require};

/// The version that is written, and the newest that is read.
pub const VERSION: u32 = 1;

/// These three fields stay the same in every version.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Snapshot")]
struct Envelope {
    version: u32,
    /// Of `data`. 32 bits, which every format holds exactly.
    checksum: u32,
    data: Bytes,
}

#[derive(Serialize, Deserialize)]
struct Data<'a> {
    dimension: u8,
    tick: u64,
    cast: Cow<'a, Cast>,
    sections: Vec<(Box<str>, Bytes)>,
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sections = Vec::new();
        for (name, content) in &self.sections {
            let bytes = match content {
                Content::Live(_, None) => continue,
                Content::Live(section, Some(codec)) => {
                    (codec.encode)(&**section).map_err(|error| {
                        ser::Error::custom(format_args!("{name:?} cannot be stored: {error}"))
                    })?
                }
                Content::Bytes(bytes) => bytes.clone(),
            };
            sections.push((name.clone(), Bytes(bytes)));
        }
        let Self { dimension, tick, .. } = *self;
        let data = Data { dimension, tick, cast: Cow::Borrowed(&self.cast), sections };
        let data = postcard::to_allocvec(&data).map_err(ser::Error::custom)?;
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
        let Data { dimension, tick, cast, sections } =
            self.data().map_err(|damage| damage.within("its header"))?;
        let mut cast = cast.into_owned();
        cast.open().map_err(|damage| damage.within("its entities"))?;
        let sections = sections.into_iter().map(|(name, bytes)| (name, Content::Bytes(bytes.0)));
        Ok(Snapshot { dimension, tick, cast, sections: sections.collect() })
    }

    fn data(&self) -> Result<Data<'static>, Damage> {
        require(self.version > 0, "the version is 0")?;
        require(crc32fast::hash(&self.data.0) == self.checksum, "the checksum does not match")?;
        let data: Data = read(&self.data.0)?;
        let mut names: Vec<&str> = data.sections.iter().map(|(name, _)| &**name).collect();
        names.sort_unstable();
        require(names.windows(2).all(|pair| pair[0] != pair[1]), "two parts have one name")?;
        Ok(data)
    }
}

/// Bytes that a binary format writes in one piece, and a text format as a list of numbers.
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        deserializer.deserialize_byte_buf(Self(Vec::new()))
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
