//! `serde` for [`RigidBody`], [`Collider`] and [`Surface`].
//!
//! Each goes into an [`Envelope`] just as a snapshot holds it, so it shares the snapshot's version,
//! and gaining a property does not break what a format without field names has stored.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::encoding::{Encode, whole};
use super::envelope::{Envelope, VERSION};
use super::shared::Shared;
use super::{Corrupt, require};
use crate::bodies::ColliderDef;
use crate::components::{Collider, RigidBody, Stamp, Surface};
use crate::shapes::Dim;

/// The first version in which a component could be stored by itself.
const FIRST_VERSION: u32 = 2;

/// What the data may be. It starts with its place in this list.
const KINDS: [&str; 5] = ["RigidBody", "2D Collider", "3D Collider", "2D Surface", "3D Surface"];
const RIGID_BODY: u8 = 0;

fn shape_kind<D: Dim>(is_surface: bool) -> u8 {
    1 + 2 * u8::from(is_surface) + u8::from(D::AXES == 3)
}

fn write<S: Serializer>(kind: u8, value: &impl Encode, serializer: S) -> Result<S::Ok, S::Error> {
    let mut data = vec![kind];
    value.encode(&mut data).map_err(ser::Error::custom)?;
    Envelope::of(data).serialize(serializer)
}

fn read<'de, R: Deserializer<'de>, T>(
    kind: u8,
    deserializer: R,
    decode: impl FnOnce(&mut &[u8]) -> Result<T, Corrupt>,
) -> Result<T, R::Error> {
    let envelope = Envelope::deserialize(deserializer)?;
    contents(&envelope, kind).and_then(|data| whole(data, decode)).map_err(|problem| {
        let name = KINDS[usize::from(kind)];
        de::Error::custom(format_args!("the stored {name} cannot be read: {problem}"))
    })
}

fn contents(envelope: &Envelope, kind: u8) -> Result<&[u8], Corrupt> {
    let version = envelope.version;
    if version > VERSION {
        return Err(Corrupt::new(format!(
            "it has format version {version}; this build reads up to version {VERSION}"
        )));
    }
    require(version >= FIRST_VERSION, "its format version holds only snapshots")?;
    let mut data = envelope.checked_data()?;
    let found = u8::decode(&mut data)?;
    match KINDS.get(usize::from(found)) {
        _ if found == kind => Ok(data),
        Some(other) => Err(Corrupt::new(format!("it is a {other}"))),
        None => Err(Corrupt::new("it is no component")),
    }
}

/// As a table of one, so that a mesh that several parts share is written once.
fn write_shape<D: Dim, S: Serializer>(it: &Collider<D>, serializer: S) -> Result<S::Ok, S::Error> {
    let table = Shared { values: vec![it.collider_def.clone()], ..Shared::default() };
    write(shape_kind::<D>(it.collider_def.boundary), &table, serializer)
}

fn read_shape<'de, D: Dim, R: Deserializer<'de>>(
    is_surface: bool,
    deserializer: R,
) -> Result<Collider<D>, R::Error> {
    read(shape_kind::<D>(is_surface), deserializer, |data| {
        let [collider_def] = Shared::<ColliderDef<D>>::decode(data)?
            .values
            .try_into()
            .map_err(|_| Corrupt::new("it does not hold one shape"))?;
        require(!collider_def.parts.is_empty(), "it has no part")?;
        require(collider_def.boundary == is_surface, "it is not of the kind that it says")?;
        Ok(Collider::from_def(collider_def))
    })
}

impl Serialize for RigidBody {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(RIGID_BODY, &self.body_def, serializer)
    }
}

impl<'de> Deserialize<'de> for RigidBody {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let body_def = read(RIGID_BODY, deserializer, Encode::decode)?;
        Ok(Self { stamp: Stamp::default(), body_def })
    }
}

impl<D: Dim> Serialize for Collider<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_shape(self, serializer)
    }
}

impl<'de, D: Dim> Deserialize<'de> for Collider<D> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        read_shape(false, deserializer)
    }
}

impl<D: Dim> Serialize for Surface<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_shape(&self.0, serializer)
    }
}

impl<'de, D: Dim> Deserialize<'de> for Surface<D> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        read_shape(true, deserializer).map(Self)
    }
}
