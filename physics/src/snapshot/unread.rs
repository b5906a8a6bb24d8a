//! The events that tick readers have yet to read.

use std::sync::Arc;

use scree_scheduler::{Backlog, HeldEvent, Resource};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::encoding::{Encode, encode_slice, put, record, take};
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::ConfigError;
use crate::bodies::BadValue;
use crate::components::Name;
use crate::events::{CollisionEnter, CollisionExit, Impact, TriggerEnter, TriggerExit};
use crate::scene::{SceneLoadFailed, SceneLoaded};
use crate::shapes::Dim;
use crate::sync::{JointBroken, SetAside};

/// Copies of the unread events of one type.
#[derive(Clone)]
pub struct UnreadEvents<T>(Backlog<T>);

impl<T> Default for UnreadEvents<T> {
    fn default() -> Self {
        Self(Backlog::default())
    }
}

impl<T> UnreadEvents<T> {
    fn new(events: Vec<T>, readers: Vec<(String, usize)>) -> Self {
        let readers = readers.into_iter().map(|(name, unread)| (Arc::from(name), unread));
        Self(Backlog::new(events, readers.collect()))
    }

    fn readers(&self) -> Vec<(&str, usize)> {
        self.0.readers().iter().map(|(name, unread)| (&**name, *unread)).collect()
    }
}

impl<T: Resource + Clone> Section for UnreadEvents<T> {
    fn save(&mut self, from: &Saving) {
        self.0.save(from.resources);
    }

    fn restore(&self, to: &mut Restoring) {
        self.0.restore(to.resources);
    }
}

impl<T: Resource + Clone> Stored for UnreadEvents<T> {
    fn validate(&mut self, _: &mut ValidationContext) -> Result<(), Corrupt> {
        let listed = self.0.readers().iter().all(|reader| reader.1 <= self.0.events().len());
        require(listed, "a system has more events to read than there are")
    }
}

impl<T: Encode> Encode for UnreadEvents<T> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        encode_slice(self.0.events(), out)?;
        put(&self.readers(), out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        Ok(Self::new(Vec::decode(input)?, take(input)?))
    }
}

// A byte goes with each of the game's events, or a few bytes could list endless empty ones.
impl<T: Serialize> Serialize for UnreadEvents<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let events: Vec<_> = self.0.events().iter().map(|event| (0_u8, event)).collect();
        (events, self.readers()).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for UnreadEvents<T> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let (events, readers): (Vec<(u8, T)>, _) = Deserialize::deserialize(deserializer)?;
        Ok(Self::new(events.into_iter().map(|(_, event)| event).collect(), readers))
    }
}

impl<T: Resource> Section for Backlog<HeldEvent<T>> {
    fn save(&mut self, from: &Saving) {
        self.hold(from.resources);
    }

    fn restore(&self, to: &mut Restoring) {
        self.restore_held(to.resources);
    }
}

record!(CollisionEnter<D: Dim> { contact, tick });
record!(CollisionExit<D: Dim> { contact, tick });
record!(Impact<D: Dim> { contact, tick });
record!(TriggerEnter { overlap, tick });
record!(TriggerExit { overlap, tick });
record!(JointBroken<D: Dim> { entity, joint, tick });
record!(SetAside { entity, name, bad });
record!(SceneLoaded { entities });
record!(SceneLoadFailed { error });

impl Encode for Name {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        put(self, out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        take(input)
    }
}

/// As it prints, so its file and line come back as part of its message.
impl Encode for ConfigError {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.to_string().encode(out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        String::decode(input).map(Self::new)
    }
}

impl Encode for BadValue {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        put(&(self.field, &self.problem), out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        take::<(&str, &str)>(input).map(|(field, problem)| Self::new(intern(field), problem))
    }
}

/// The name of a field, for the life of the process. There are a few dozen; the limits are for
/// damaged snapshots.
fn intern(field: &str) -> &'static str {
    const MOST_FIELDS: usize = 1024;
    const LONGEST_FIELD: usize = 64;
    static FIELDS: parking_lot::Mutex<Vec<&str>> = parking_lot::Mutex::new(Vec::new());

    let mut fields = FIELDS.lock();
    if let Some(known) = fields.iter().find(|known| **known == field) {
        return known;
    }
    if fields.len() == MOST_FIELDS || field.len() > LONGEST_FIELD {
        return "a value";
    }
    let field = field.to_owned().leak();
    fields.push(field);
    field
}
