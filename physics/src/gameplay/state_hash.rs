//! Telling whether two simulations are the same, and where they are not.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Bodies, Body};
use crate::bodies::{BodyDigests, BodyView};
use crate::math::mix;
use crate::shapes::Dim;

/// One part of the simulated state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StatePart {
    /// The passes run, and the seconds that they add up to.
    Time,
    /// Which bodies there are, and what they are made of.
    Bodies,
    /// The radial sources of gravity.
    Gravity,
    /// Held forces, the targets of kinematic bodies, requests to drop through platforms, and what
    /// characters and vehicles want and stand on.
    Forces,
    /// How far each body's random stream has got.
    Random,
    /// Linear and angular velocities.
    Velocities,
    /// Positions and rotations.
    Poses,
    /// Which bodies touch, and the impulses that the next pass starts from.
    Contacts,
    /// Which joints are in force, and the loads that the next pass starts from.
    Joints,
    /// Who sleeps, with whom, and who is about to.
    Sleep,
}

/// Causes come before their effects, so that the first part that differs is the likeliest culprit.
const PARTS: [StatePart; 10] = {
    use StatePart::*;
    [Time, Bodies, Gravity, Forces, Random, Velocities, Poses, Contacts, Joints, Sleep]
};

/// A digest of each [`StatePart`], for one peer to send to another.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateHashes([u64; PARTS.len()]);

impl StateHashes {
    /// Each part with its digest, causes before their effects.
    pub fn parts(&self) -> impl Iterator<Item = (StatePart, u64)> + use<> {
        PARTS.into_iter().zip(self.0)
    }

    /// The first of the [`parts`](Self::parts) in which two simulations differ.
    pub fn first_difference(&self, other: &Self) -> Option<StatePart> {
        self.parts()
            .zip(other.parts())
            .find(|(ours, theirs)| ours != theirs)
            .map(|(ours, _)| ours.0)
    }

    /// All parts in one number: the `state_hash`.
    pub fn whole(&self) -> u64 {
        self.0.into_iter().fold(0, mix)
    }
}

impl fmt::Debug for StateHashes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.parts().map(|(part, hash)| (part, format!("{hash:016x}"))))
            .finish()
    }
}

impl<D: Dim> Bodies<'_, D> {
    /// A digest of the simulated state. Two runs with the same inputs give the same one, on any
    /// platform, at any thread count and frame rate, and whatever ids their entities got.
    pub fn state_hash(&self) -> u64 {
        self.state_hashes().whole()
    }

    /// The same by part, to find where two runs differ.
    pub fn state_hashes(&self) -> StateHashes {
        let bodies = BodyDigests::of_all(self.view());
        StateHashes(PARTS.map(|part| match part {
            StatePart::Time => mix(self.time.passes(), self.time.elapsed().to_bits()),
            StatePart::Bodies => mix(bodies.properties, self.body_set.last_serial),
            StatePart::Gravity => self.fields.digest(),
            StatePart::Forces => {
                self.characters.0.into_iter().chain(self.vehicles.0).fold(bodies.forces, mix)
            }
            StatePart::Random => bodies.random,
            StatePart::Velocities => bodies.velocity,
            StatePart::Poses => bodies.pose,
            StatePart::Contacts => self.contacts.digest(),
            StatePart::Joints => self.joints.digest(),
            StatePart::Sleep => mix(bodies.sleep, self.islands.digest()),
        }))
    }

    /// The first body whose [`Body::state_hash`] is not the one in `theirs`, which another peer has
    /// collected from [`iter`](Self::iter) after the same tick.
    pub fn first_differing_body(&self, theirs: &[u64]) -> Option<Body<'_, D>> {
        let differs = |(nth, body): &(usize, Body<D>)| theirs.get(*nth) != Some(&body.state_hash());
        self.iter().enumerate().find(differs).map(|(_, body)| body)
    }
}

impl<D: Dim> Body<'_, D> {
    /// A digest of this body's state, which does not depend on its entity's id.
    pub fn state_hash(&self) -> u64 {
        BodyView { geometry: self.geometry, motion: self.motion }.hash_body(self.index)
    }
}
