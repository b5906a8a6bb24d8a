//! Lists of contacts.
//!
//! There is no table of pairs. One body's contacts are next to each other in a list, and the body
//! keeps where they start, so finding last pass's contact is one eight-wide comparison.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{ContactManifold, SphereContact};
use crate::bodies::NO_BODY;
use crate::math::LANES;

/// The contacts of one block, those of each owner together.
#[derive(Clone, Debug, PartialEq)]
pub struct ContactList<P> {
    /// The body whose search found the pair. Once sealed, padded for eight-wide reads.
    pub owners: Vec<u32>,
    /// The other body, padded likewise.
    pub others: Vec<u32>,
    /// Tells apart the contacts of one pair: of its parts, and of the pieces of a mesh.
    pub keys: Vec<u32>,
    pub data: Vec<P>,
}

impl<P> Default for ContactList<P> {
    fn default() -> Self {
        Self { owners: Vec::new(), others: Vec::new(), keys: Vec::new(), data: Vec::new() }
    }
}

impl<P: Copy> ContactList<P> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.data.len()
    }

    /// The owner, the other body and the data of each contact.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, &P)> {
        itertools::izip!(self.owners.iter().copied(), self.others.iter().copied(), &self.data)
    }

    /// The same with the key of each.
    pub fn keyed(&self) -> impl Iterator<Item = ([u32; 2], u32, &P)> {
        itertools::izip!(&self.owners, &self.others, &self.keys, &self.data)
            .map(|(&owner, &other, &key, data)| ([owner, other], key, data))
    }

    #[inline(always)]
    pub(super) fn push(&mut self, owner: u32, other: u32, key: u32, data: P) {
        self.owners.push(owner);
        self.others.push(other);
        self.keys.push(key);
        self.data.push(data);
    }

    pub(super) fn seal(&mut self) {
        self.owners.resize(self.data.len() + LANES, NO_BODY);
        self.others.resize(self.data.len() + LANES, NO_BODY);
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.owners.truncate(len);
        self.others.truncate(len);
        self.keys.truncate(len);
        self.data.truncate(len);
    }
}

/// The list of the sleepers' contacts, among the blocks.
pub(super) const SLEEPING: u32 = u32::MAX;

/// Where one body's contacts start: a list, and a position in it.
///
/// It is left behind when the body has no contacts any more. That does no harm: a look-up
/// compares both bodies of each contact, and no list then holds one that this body owns.
#[derive(Debug, Default)]
pub struct Bookmark(AtomicU64);

impl Bookmark {
    #[inline(always)]
    pub(super) fn get(&self) -> (u32, usize) {
        let bits = self.0.load(Relaxed);
        ((bits >> 32) as u32, bits as u32 as usize)
    }

    /// Each body is owned by one block, so no two tasks write the same bookmark.
    #[inline(always)]
    pub(super) fn set(&self, list: u32, position: usize) {
        self.0.store(u64::from(list) << 32 | position as u64, Relaxed);
    }
}

impl Clone for Bookmark {
    fn clone(&self) -> Self {
        Self(AtomicU64::new(self.0.load(Relaxed)))
    }
}

/// Where one block's contacts go.
pub struct Lists<'a> {
    pub round: &'a mut ContactList<SphereContact>,
    pub sphere_static: &'a mut ContactList<SphereContact>,
    pub general: &'a mut ContactList<ContactManifold>,
    /// How many of those are passing through a one-way platform.
    pub passing: usize,
}

impl<'a> Lists<'a> {
    /// Empties the lists, but for `round`, which is written over.
    pub(super) fn new(
        round: &'a mut ContactList<SphereContact>,
        sphere_static: &'a mut ContactList<SphereContact>,
        general: &'a mut ContactList<ContactManifold>,
    ) -> Self {
        sphere_static.truncate(0);
        general.truncate(0);
        Self { round, sphere_static, general, passing: 0 }
    }

    /// Ends the lists, and counts the contacts that push.
    pub(super) fn seal(&mut self) -> usize {
        self.round.seal();
        self.sphere_static.seal();
        self.general.seal();
        self.round.len() + self.sphere_static.len() + self.general.len() - self.passing
    }
}
