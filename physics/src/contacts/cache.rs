//! Contacts from one pass to the next.
//!
//! There is no table of pairs. One body's contacts are next to each other in a list, and the body
//! keeps where they start, so finding last pass's contact is one eight-wide comparison.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memory::Memory;
use crate::bodies::{NO_BODY, fold_quad};
use crate::math::{LANES, Quad, mix};

/// The contacts of one block, those of each owner together.
#[derive(Clone, Debug, PartialEq)]
pub struct List<P> {
    /// The body whose search found the pair. Once sealed, padded for eight-wide reads.
    pub owners: Vec<u32>,
    /// The other body, padded likewise.
    pub others: Vec<u32>,
    /// Tells apart the contacts of one pair: of its parts, and of the pieces of a mesh.
    pub keys: Vec<u32>,
    pub data: Vec<P>,
}

impl<P> Default for List<P> {
    fn default() -> Self {
        Self { owners: Vec::new(), others: Vec::new(), keys: Vec::new(), data: Vec::new() }
    }
}

impl<P: Copy> List<P> {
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

    /// Like [`Self::push`], for large data that is then changed in place.
    #[inline(always)]
    pub(super) fn push_copy(&mut self, owner: u32, other: u32, key: u32, data: &P) -> &mut P {
        let at = self.data.len();
        self.owners.push(owner);
        self.others.push(other);
        self.keys.push(key);
        self.data.extend_from_slice(std::slice::from_ref(data));
        &mut self.data[at]
    }

    pub(super) fn seal(&mut self) {
        self.owners.resize(self.data.len() + LANES, NO_BODY);
        self.others.resize(self.data.len() + LANES, NO_BODY);
    }

    fn truncate(&mut self, len: usize) {
        self.owners.truncate(len);
        self.others.truncate(len);
        self.keys.truncate(len);
        self.data.truncate(len);
    }
}

/// The list of the sleepers' contacts, among the blocks.
pub(super) const DORMANT: u32 = u32::MAX;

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
    fn set(&self, list: u32, position: usize) {
        self.0.store(u64::from(list) << 32 | position as u64, Relaxed);
    }
}

impl Clone for Bookmark {
    fn clone(&self) -> Self {
        Self(AtomicU64::new(self.0.load(Relaxed)))
    }
}

/// One kind of contact: this pass's, the last one's, and the sleepers'.
#[derive(Clone, Debug)]
pub struct Cache<P> {
    /// By block. Those past `blocks` are spare.
    current: Vec<List<P>>,
    blocks: usize,
    previous: Vec<List<P>>,
    dormant: List<P>,
    /// How many of the dormant contacts belong to bodies that have woken.
    forgotten: usize,
    /// By body. Empty until there is a contact of this kind.
    bookmarks: Vec<Bookmark>,
    /// The contacts that are falling asleep: the sleeper that keeps each, its block and position.
    falling: Vec<[u32; 3]>,
}

impl<P> Default for Cache<P> {
    fn default() -> Self {
        Self {
            current: Vec::new(),
            blocks: 0,
            previous: Vec::new(),
            dormant: List::default(),
            forgotten: 0,
            bookmarks: Vec::new(),
            falling: Vec::new(),
        }
    }
}

impl<P: Copy> Cache<P> {
    /// This pass's contacts, by block.
    pub fn lists(&self) -> &[List<P>] {
        &self.current[..self.blocks]
    }

    pub fn count(&self) -> usize {
        self.lists().iter().map(List::len).sum()
    }

    /// Starts a pass: gives an empty list for each block, and what the last pass left.
    pub(super) fn begin(&mut self, blocks: usize) -> (&mut [List<P>], Memory<'_, P>) {
        std::mem::swap(&mut self.current, &mut self.previous);
        let before = std::mem::replace(&mut self.blocks, blocks);
        self.current.resize_with(blocks.max(self.current.len()), List::default);
        self.current.iter_mut().for_each(|list| list.truncate(0));
        let lists = &self.previous[..before];
        (
            &mut self.current[..blocks],
            Memory { lists, dormant: &self.dormant, bookmarks: &self.bookmarks },
        )
    }

    /// Gives each list with what it needs to end the pass, among `bodies` bodies.
    pub fn closing(&mut self, bodies: usize) -> impl Iterator<Item = Closing<'_, P>> {
        if self.bookmarks.len() < bodies && self.count() > 0 {
            self.bookmarks.resize_with(bodies, Bookmark::default);
        }
        let bookmarks = &self.bookmarks[..];
        let lists = self.current[..self.blocks].iter_mut().zip(0..);
        lists.map(move |(list, block)| Closing { list, block, bookmarks })
    }

    /// Looks up the contacts of a pass that has been closed.
    pub fn memory(&self) -> Memory<'_, P> {
        Memory { lists: self.lists(), dormant: &self.dormant, bookmarks: &self.bookmarks }
    }

    /// The contacts that are kept for sleepers.
    pub fn dormant(&self) -> impl Iterator<Item = (u32, u32, &P)> {
        self.dormant.iter().filter(|&(owner, ..)| owner != NO_BODY)
    }

    /// The same with the key of each.
    pub fn dormant_keyed(&self) -> impl Iterator<Item = ([u32; 2], u32, &P)> {
        self.dormant.keyed().filter(|&([owner, _], ..)| owner != NO_BODY)
    }

    /// Takes saved contacts among `bodies` bodies for those of a closed pass, in one list.
    pub fn reinstate<I: Iterator<Item = ([u32; 2], u32, P)>>(
        &mut self,
        active: I,
        dormant: I,
        bodies: usize,
    ) {
        self.current.resize_with(self.current.len().max(1), List::default);
        (self.blocks, self.forgotten) = (1, 0);
        self.bookmarks.clear();
        // The dormant last: a body that has just fallen asleep is in both.
        for (list, name, saved) in
            [(&mut self.current[0], 0, active), (&mut self.dormant, DORMANT, dormant)]
        {
            list.truncate(0);
            saved.for_each(|([owner, other], key, data)| list.push(owner, other, key, data));
            if list.len() > 0 {
                self.bookmarks.resize_with(bodies, Bookmark::default);
            }
            bookmark(list, 0, name, &self.bookmarks);
            list.seal();
        }
    }

    pub(super) fn digest<const N: usize>(&self, impulses: impl Fn(&P) -> [Quad; N]) -> u64 {
        let contacts = self.lists().iter().flat_map(List::iter).chain(self.dormant());
        contacts.fold(0, |hash, (owner, other, data)| {
            let hash = mix(hash, u64::from(owner) << 32 | u64::from(other));
            impulses(data).into_iter().fold(hash, fold_quad)
        })
    }

    pub(super) fn put_to_sleep(&mut self, sleeps: impl Fn(u32) -> bool) {
        let dormant = &mut self.dormant;
        dormant.truncate(dormant.len());
        let first = dormant.len();
        let mut handed_over = false;
        for (list, block) in self.current[..self.blocks].iter().zip(0..) {
            for ((owner, other, _), at) in list.iter().zip(0..) {
                // A kinematic body stays awake, so what it found goes to the sleeper.
                if let Some(keeper) = [owner, other].into_iter().find(|&body| sleeps(body)) {
                    self.falling.push([keeper, block, at]);
                    handed_over |= keeper != owner;
                }
            }
        }
        if handed_over {
            self.falling.sort_unstable();
        }
        for [keeper, block, at] in self.falling.drain(..) {
            let (list, at) = (&self.current[block as usize], at as usize);
            let other = if list.owners[at] == keeper { list.others[at] } else { list.owners[at] };
            dormant.push(keeper, other, list.keys[at], list.data[at]);
        }
        bookmark(dormant, first, DORMANT, &self.bookmarks);
        dormant.seal();
    }

    pub(super) fn forget_sleepers(&mut self, woken: &[u32]) {
        for &body in woken {
            let Some(bookmark) = self.bookmarks.get(body as usize) else { continue };
            if let (DORMANT, first) = bookmark.get() {
                let owners = self.dormant.owners[first..].iter_mut();
                for owner in owners.take_while(|owner| **owner == body) {
                    *owner = NO_BODY;
                    self.forgotten += 1;
                }
                bookmark.set(0, 0);
            }
        }
        if 2 * self.forgotten > self.dormant.len() {
            self.compact();
        }
    }

    fn compact(&mut self) {
        let List { owners, others, keys, data } = &mut self.dormant;
        let mut kept = 0;
        for at in 0..data.len() {
            (owners[kept], others[kept], keys[kept]) = (owners[at], others[at], keys[at]);
            data[kept] = data[at];
            kept += usize::from(owners[at] != NO_BODY);
        }
        self.dormant.truncate(kept);
        bookmark(&self.dormant, 0, DORMANT, &self.bookmarks);
        self.dormant.seal();
        self.forgotten = 0;
    }
}

/// Points each owner from position `first` on at its first contact in `list`.
fn bookmark<P: Copy>(list: &List<P>, first: usize, name: u32, bookmarks: &[Bookmark]) {
    // Backwards, so that the last word on each owner is its first contact, without a branch.
    for at in (first..list.len()).rev() {
        bookmarks[list.owners[at] as usize].set(name, at);
    }
}

/// One block's list at the end of a pass.
pub struct Closing<'a, P> {
    pub list: &'a mut List<P>,
    block: u32,
    bookmarks: &'a [Bookmark],
}

impl<P: Copy> Closing<'_, P> {
    /// Makes the list's contacts findable.
    pub fn close(self) {
        bookmark(self.list, 0, self.block, self.bookmarks);
    }
}
