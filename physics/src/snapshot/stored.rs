//! Putting a snapshot into its [`Envelope`], and taking it out.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::codec::Content;
use super::encoding::{Encode, put, take, whole};
use super::envelope::{Bytes, Envelope, VERSION};
use super::{Corrupt, Entities, Snapshot, SnapshotError, require, v1};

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
        Envelope::of(data).serialize(serializer)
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
        require(self.version > 0, "the version is 0")?;
        let mut input = self.checked_data()?;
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
