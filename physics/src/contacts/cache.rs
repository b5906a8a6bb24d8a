//! Contacts from one pass to the next.

use super::list::{Bookmark, ContactList, SLEEPING};
use super::previous::PreviousContacts;
use crate::bodies::{NO_BODY, fold_quad};
use crate::math::{Quad, mix};

/// One kind of contact: this pass's, the last one's, and the sleepers'.
#[derive(Clone, Debug)]
pub struct ContactCache<P> {
    /// By block. Those past `blocks` are spare.
    current: Vec<ContactList<P>>,
    blocks: usize,
    previous: Vec<ContactList<P>>,
    sleeping: ContactList<P>,
    /// How many of the sleeping contacts belong to bodies that have woken.
    forgotten: usize,
    /// By body. Empty until there is a contact of this kind.
    bookmarks: Vec<Bookmark>,
    /// The contacts that are falling asleep: the sleeper that keeps each, its block and position.
    falling: Vec<[u32; 3]>,
}

impl<P> Default for ContactCache<P> {
    fn default() -> Self {
        Self {
            current: Vec::new(),
            blocks: 0,
            previous: Vec::new(),
            sleeping: ContactList::default(),
            forgotten: 0,
            bookmarks: Vec::new(),
            falling: Vec::new(),
        }
    }
}

impl<P: Copy> ContactCache<P> {
    /// This pass's contacts, by block.
    pub fn lists(&self) -> &[ContactList<P>] {
        &self.current[..self.blocks]
    }

    pub(super) fn lists_mut(&mut self) -> &mut [ContactList<P>] {
        &mut self.current[..self.blocks]
    }

    /// In a pass that has been closed: the contact of a pair with this key, or else its first.
    pub(super) fn nearest_mut(&mut self, [a, b]: [u32; 2], key: u32) -> Option<&mut P> {
        let previous = self.previous();
        let tries = [([a, b], true), ([b, a], true), ([a, b], false), ([b, a], false)];
        let (list, at) = tries
            .into_iter()
            .find_map(|(pair, exact)| previous.position(pair, |found| found == key || !exact))?;
        self.current.get_mut(list as usize)?.data.get_mut(at)
    }

    pub fn count(&self) -> usize {
        self.lists().iter().map(ContactList::len).sum()
    }

    /// Starts a pass: gives a list for each block to write over, and what the last pass left.
    pub(super) fn begin(
        &mut self,
        blocks: usize,
    ) -> (&mut [ContactList<P>], PreviousContacts<'_, P>) {
        std::mem::swap(&mut self.current, &mut self.previous);
        let before = std::mem::replace(&mut self.blocks, blocks);
        self.current.resize_with(blocks.max(self.current.len()), ContactList::default);
        let lists = &self.previous[..before];
        (
            &mut self.current[..blocks],
            PreviousContacts { lists, sleeping: &self.sleeping, bookmarks: &self.bookmarks },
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
    pub fn previous(&self) -> PreviousContacts<'_, P> {
        PreviousContacts {
            lists: self.lists(),
            sleeping: &self.sleeping,
            bookmarks: &self.bookmarks,
        }
    }

    /// The contacts that are kept for sleepers.
    pub fn sleeping(&self) -> impl Iterator<Item = (u32, u32, &P)> {
        self.sleeping.iter().filter(|&(owner, ..)| owner != NO_BODY)
    }

    /// The same with the key of each.
    pub fn sleeping_keyed(&self) -> impl Iterator<Item = ([u32; 2], u32, &P)> {
        self.sleeping.keyed().filter(|&([owner, _], ..)| owner != NO_BODY)
    }

    /// Takes saved contacts among `bodies` bodies for those of a closed pass, in one list.
    pub fn reinstate<I: Iterator<Item = ([u32; 2], u32, P)>>(
        &mut self,
        active: I,
        sleeping: I,
        bodies: usize,
    ) {
        self.current.resize_with(self.current.len().max(1), ContactList::default);
        (self.blocks, self.forgotten) = (1, 0);
        self.bookmarks.clear();
        // The sleeping last: a body that has just fallen asleep is in both.
        for (list, name, saved) in
            [(&mut self.current[0], 0, active), (&mut self.sleeping, SLEEPING, sleeping)]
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
        let contacts = self.lists().iter().flat_map(ContactList::iter).chain(self.sleeping());
        contacts.fold(0, |hash, (owner, other, data)| {
            let hash = mix(hash, u64::from(owner) << 32 | u64::from(other));
            impulses(data).into_iter().fold(hash, fold_quad)
        })
    }

    pub(super) fn put_to_sleep(&mut self, keeper: impl Fn(u32, u32) -> Option<u32>) {
        let sleeping = &mut self.sleeping;
        sleeping.truncate(sleeping.len());
        let first = sleeping.len();
        let mut handed_over = false;
        for (list, block) in self.current[..self.blocks].iter().zip(0..) {
            for ((owner, other, _), at) in list.iter().zip(0..) {
                if let Some(keeper) = keeper(owner, other) {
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
            sleeping.push(keeper, other, list.keys[at], list.data[at]);
        }
        bookmark(sleeping, first, SLEEPING, &self.bookmarks);
        sleeping.seal();
    }

    pub(super) fn forget_sleepers(&mut self, woken: &[u32]) {
        for &body in woken {
            let Some(bookmark) = self.bookmarks.get(body as usize) else { continue };
            if let (SLEEPING, first) = bookmark.get() {
                let owners = self.sleeping.owners[first..].iter_mut();
                for owner in owners.take_while(|owner| **owner == body) {
                    *owner = NO_BODY;
                    self.forgotten += 1;
                }
                bookmark.set(0, 0);
            }
        }
        if 2 * self.forgotten > self.sleeping.len() {
            self.compact();
        }
    }

    fn compact(&mut self) {
        let ContactList { owners, others, keys, data } = &mut self.sleeping;
        let mut kept = 0;
        for at in 0..data.len() {
            (owners[kept], others[kept], keys[kept]) = (owners[at], others[at], keys[at]);
            data[kept] = data[at];
            kept += usize::from(owners[at] != NO_BODY);
        }
        self.sleeping.truncate(kept);
        bookmark(&self.sleeping, 0, SLEEPING, &self.bookmarks);
        self.sleeping.seal();
        self.forgotten = 0;
    }
}

/// Points each owner from position `first` on at its first contact in `list`.
fn bookmark<P: Copy>(list: &ContactList<P>, first: usize, name: u32, bookmarks: &[Bookmark]) {
    // Backwards, so that the last word on each owner is its first contact, without a branch.
    for at in (first..list.len()).rev() {
        bookmarks[list.owners[at] as usize].set(name, at);
    }
}

/// One block's list at the end of a pass.
pub struct Closing<'a, P> {
    pub list: &'a mut ContactList<P>,
    block: u32,
    bookmarks: &'a [Bookmark],
}

impl<P: Copy> Closing<'_, P> {
    /// Makes the list's contacts findable.
    pub fn close(self) {
        bookmark(self.list, 0, self.block, self.bookmarks);
    }
}
