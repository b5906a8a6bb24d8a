//! Reading format 1.
//!
//! [`types`] is that format, and never changes. The other files convert it to today's types, and
//! follow those as they change.

mod bodies;
mod characters;
mod colliders;
mod contacts;
mod convert;

mod joints;
mod types;

use serde::de::DeserializeOwned;

use self::convert::FromV1;
use super::encoding::{take, whole};
use super::registered::SavedComponent;
use super::section::Decoded;
use super::{
    Clock, Corrupt, Entities, JointImpulses, Pending, SavedBodies, SavedContacts, SavedJoints,
    SavedPairs, SavedSettings, Section, Sleep,
};
use crate::characters::CharacterDigest;
use crate::components::{Character, GravitySource, Joint, LodCamera};
use crate::shapes::Dim;
use crate::snapshot::FaultyCharacters;

pub fn entities(input: &mut &[u8]) -> Result<Entities, Corrupt> {
    Entities::from_v1(take(input)?)
}

/// The section of format 1 that holds what is now in the section `name`.
pub fn source(name: &str) -> &str {
    if name == "scree.joint_impulses" { "scree.joints" } else { name }
}

/// Reads the section `name` from the bytes of its [`source`].
///
/// `None` for those that every format stores through their own `serde`: the game's, `Name` and
/// `Extra` (as text), and `SceneId` (as a `u32`).
pub fn section<D: Dim>(name: &str, bytes: &[u8]) -> Option<Decoded> {
    Some(match name {
        "scree.settings" => read::<SavedSettings<D>>(bytes),
        "scree.clock" => read::<Clock>(bytes),
        "scree.bodies" => read::<SavedBodies<D>>(bytes),
        "scree.pending" => read::<Pending<D>>(bytes),
        "scree.sleep" => read::<Sleep<D>>(bytes),
        "scree.contacts" => read::<SavedContacts<D>>(bytes),
        "scree.joints" => read::<SavedJoints<D>>(bytes),
        "scree.joint_impulses" => read::<JointImpulses<D>>(bytes),
        "scree.events" => read::<SavedPairs<D>>(bytes),
        "scree.joint" => read::<SavedComponent<Joint<D>>>(bytes),
        "scree.gravity_source" => read::<SavedComponent<GravitySource>>(bytes),
        "scree.lod_camera" => read::<SavedComponent<LodCamera<D>>>(bytes),
        "scree.character" => read::<SavedComponent<Character<D>>>(bytes),
        "scree.character_digest" => read::<CharacterDigest>(bytes),
        "scree.faulty_characters" => read::<FaultyCharacters>(bytes),
        _ => return None,
    })
}

fn read<S: Section + FromV1<V1: DeserializeOwned>>(bytes: &[u8]) -> Decoded {
    Ok(Box::new(S::from_v1(whole(bytes, take)?)?))
}
