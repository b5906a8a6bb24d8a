//! Looking up the contacts of a finished pass.

use super::cache::{Bookmark, DORMANT, List};
use crate::math::{LANES, Lanes, set_bits};

/// The contacts of a finished pass, by pair.
pub struct Memory<'a, P> {
    pub(super) lists: &'a [List<P>],
    pub(super) dormant: &'a List<P>,
    pub(super) bookmarks: &'a [Bookmark],
}

/// Where one contact is.
struct Place<'a, P> {
    list: &'a List<P>,
    at: usize,
    is_dormant: bool,
}

impl<'a, P> Memory<'a, P> {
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

    pub fn reader(&self) -> Reader<'_, 'a, P> {
        Reader { memory: self, owners: &[], others: &[], data: &[], next: 0 }
    }

    #[inline(always)]
    fn locate<L: Lanes>(
        &self,
        owner: u32,
        other: u32,
        wanted: impl Fn(u32) -> bool,
    ) -> Option<Place<'a, P>> {
        let (name, mut first) = self.bookmarks.get(owner as usize)?.get();
        let is_dormant = name == DORMANT;
        let list = if is_dormant { self.dormant } else { self.lists.get(name as usize)? };
        loop {
            let owned = L::find(list.owners.get(first..)?.first_chunk()?, owner);
            for lane in set_bits(owned & L::find(list.others.get(first..)?.first_chunk()?, other)) {
                if wanted(list.keys[first + lane]) {
                    return Some(Place { list, at: first + lane, is_dormant });
                }
            }
            if owned >> (LANES - 1) == 0 {
                return None;
            }
            first += LANES;
        }
    }
}

/// Looks up pairs that have one contact each. A crowd that has hardly moved finds its pairs in the
/// same order as before, so this first tries the contact after the last that it gave.
pub struct Reader<'m, 'a, P> {
    memory: &'m Memory<'a, P>,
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
        let Place { list, at, is_dormant } = self.memory.locate::<L>(owner, other, |_| true)?;
        if !is_dormant {
            let len = list.data.len();
            (self.owners, self.others) = (&list.owners[..len], &list.others[..len]);
            (self.data, self.next) = (&list.data, at + 1);
        }
        list.data.get(at)
    }
}
