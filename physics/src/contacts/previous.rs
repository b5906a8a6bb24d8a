//! Looking up the contacts of a finished pass.

use std::hint::select_unpredictable;

use super::list::{Bookmark, ContactList, SLEEPING};
use super::{ContactManifold, SphereContact};
use crate::math::{F32x8, LANES, Lanes, set_bits};

/// The contacts of a finished pass, by pair.
pub struct PreviousContacts<'a, P> {
    pub(super) lists: &'a [ContactList<P>],
    pub(super) sleeping: &'a ContactList<P>,
    pub(super) bookmarks: &'a [Bookmark],
}

/// The contacts of the last pass, of each kind.
pub struct Previous<'a> {
    pub round: PreviousContacts<'a, SphereContact>,
    pub sphere_static: PreviousContacts<'a, SphereContact>,
    pub general: PreviousContacts<'a, ContactManifold>,
}

/// Where one contact is.
struct Place<'a, P> {
    list: &'a ContactList<P>,
    at: usize,
    /// The list's block, or [`SLEEPING`].
    name: u32,
}

impl<'a, P> PreviousContacts<'a, P> {
    /// The first contact that `owner` had with `other` whose key is `wanted`.
    #[inline(always)]
    pub fn find<L: Lanes>(
        &self,
        owner: u32,
        other: u32,
        wanted: impl Fn(u32) -> bool,
    ) -> Option<&'a P> {
        let Place { list, at, .. } = self.locate::<L>(owner, other, wanted)?;
        list.data.get(at)
    }

    /// The other body, the key and the data of each contact that a body owned.
    #[inline(always)]
    pub fn of_owner(&self, owner: u32) -> impl Iterator<Item = (u32, u32, &'a P)> {
        self.start_of(owner).into_iter().flat_map(move |(_, list, first)| {
            let own = (first..list.data.len()).take_while(move |&at| list.owners[at] == owner);
            own.map(|at| (list.others[at], list.keys[at], &list.data[at]))
        })
    }

    /// The name of the list that a body's contacts are in, that list, and where they start.
    #[inline(always)]
    fn start_of(&self, owner: u32) -> Option<(u32, &'a ContactList<P>, usize)> {
        let (name, first) = self.bookmarks.get(owner as usize)?.get();
        let list = if name == SLEEPING { self.sleeping } else { self.lists.get(name as usize)? };
        Some((name, list, first))
    }

    /// The contact of a pair with a key, whichever body owned it. One owner's mostly come in the
    /// order that they had: `cursor` counts those up to the last that was found, and starts at 0.
    #[inline(always)]
    pub fn find_next<L: Lanes>(
        &self,
        pair: [u32; 2],
        key: u32,
        cursor: &mut usize,
    ) -> Option<&'a P> {
        let [owner, other] = pair;
        let wanted = |found| found == key;
        let mut found = self.locate_after::<L>(*cursor, owner, other, wanted);
        if found.is_none() && *cursor > 0 {
            found = self.locate::<L>(owner, other, wanted);
        }
        let Some(Place { list, at, .. }) = found else {
            return self.find::<L>(other, owner, wanted);
        };
        *cursor = at + 1 - self.bookmarks[owner as usize].get().1;
        list.data.get(at)
    }

    /// The list and the position of what [`Self::find`] gives.
    pub(super) fn position(
        &self,
        [owner, other]: [u32; 2],
        wanted: impl Fn(u32) -> bool,
    ) -> Option<(u32, usize)> {
        self.locate::<F32x8>(owner, other, wanted).map(|place| (place.name, place.at))
    }

    pub fn glancer(&self) -> Glancer<'_, 'a, P> {
        Glancer { previous: self, name: None, owners: &[], others: &[], data: &[] }
    }

    pub fn reader(&self) -> Reader<'_, 'a, P> {
        Reader { previous: self, owners: &[], others: &[], data: &[], next: 0 }
    }

    #[inline(always)]
    fn locate<L: Lanes>(
        &self,
        owner: u32,
        other: u32,
        wanted: impl Fn(u32) -> bool,
    ) -> Option<Place<'a, P>> {
        self.locate_after::<L>(0, owner, other, wanted)
    }

    /// Passes over the first `skipped` of the owner's contacts.
    #[inline(always)]
    fn locate_after<L: Lanes>(
        &self,
        skipped: usize,
        owner: u32,
        other: u32,
        wanted: impl Fn(u32) -> bool,
    ) -> Option<Place<'a, P>> {
        let (name, list, first) = self.start_of(owner)?;
        let mut first = first + skipped;
        loop {
            let owned = L::find(list.owners.get(first..)?.first_chunk()?, owner);
            for lane in set_bits(owned & L::find(list.others.get(first..)?.first_chunk()?, other)) {
                if wanted(list.keys[first + lane]) {
                    return Some(Place { list, at: first + lane, name });
                }
            }
            if owned >> (LANES - 1) == 0 {
                return None;
            }
            first += LANES;
        }
    }
}

/// Looks up pairs of which many have no contact. It takes no branch on that, which would often be
/// foreseen wrongly.
pub struct Glancer<'m, 'a, P> {
    previous: &'m PreviousContacts<'a, P>,
    /// The list that it last looked in, and its columns.
    name: Option<u32>,
    owners: &'a [u32],
    others: &'a [u32],
    data: &'a [P],
}

impl<'a, P> Glancer<'_, 'a, P> {
    /// The first contact that `owner` had with `other`, or else `none`; and whether there is one.
    #[inline(always)]
    pub fn find<L: Lanes>(&mut self, owner: u32, other: u32, none: &'a P) -> (&'a P, bool) {
        let Some(bookmark) = self.previous.bookmarks.get(owner as usize) else {
            return (none, false);
        };
        let (name, mut first) = bookmark.get();
        if self.name != Some(name) {
            let Some((_, list, _)) = self.previous.start_of(owner) else { return (none, false) };
            (self.name, self.data) = (Some(name), &list.data);
            (self.owners, self.others) = (&list.owners, &list.others[..list.owners.len()]);
        }
        loop {
            let eight = |column: &'a [u32]| column.get(first..first + LANES)?.first_chunk();
            let (Some(owners), Some(others)) = (eight(self.owners), eight(self.others)) else {
                return (none, false);
            };
            let owned = L::find(owners, owner);
            let bits = owned & L::find(others, other);
            if (bits != 0) | (owned >> (LANES - 1) == 0) {
                let at = first + bits.trailing_zeros() as usize % LANES;
                let found = self.data.get(at).unwrap_or(none);
                return (select_unpredictable(bits != 0, found, none), bits != 0);
            }
            first += LANES;
        }
    }
}

/// Looks up pairs that have one contact each. A crowd that has hardly moved finds its pairs in the
/// same order as before, so this first tries the contact after the last that it gave.
pub struct Reader<'m, 'a, P> {
    previous: &'m PreviousContacts<'a, P>,
    /// The columns of the list that it is in, all of one length.
    owners: &'a [u32],
    others: &'a [u32],
    data: &'a [P],
    next: usize,
}

impl<'a, P> Reader<'_, 'a, P> {
    #[inline(always)]
    pub fn find<L: Lanes>(&mut self, owner: u32, other: u32) -> Option<&'a P> {
        let next = self.next;
        if self.others.get(next) == Some(&other) && self.owners[next] == owner {
            self.next += 1;
            return Some(&self.data[next]);
        }
        let Place { list, at, name } = self.previous.locate::<L>(owner, other, |_| true)?;
        if name != SLEEPING {
            let len = list.data.len();
            (self.owners, self.others) = (&list.owners[..len], &list.others[..len]);
            (self.data, self.next) = (&list.data, at + 1);
        }
        list.data.get(at)
    }
}
