//! What has become of each pair of a window.

use smallvec::SmallVec;

use crate::contacts::ContactManifold;

/// The pairs of a window: enough to fill the lanes, and few enough to stay in the nearest cache.
pub const WINDOW: usize = u128::BITS as usize;

/// The contacts of a window, which are found in no order.
pub struct Found {
    /// By place in the window: a position in `manifolds`, or [`NO_SLOT`].
    slots: [u8; WINDOW],
    /// Those from `len` on are only room. A copy into room takes half the moves of a push.
    manifolds: SmallVec<[ContactManifold; WINDOW]>,
    len: usize,
}

const NO_SLOT: u8 = u8::MAX;

impl Found {
    #[inline(always)]
    pub fn new() -> Self {
        Self { slots: [NO_SLOT; WINDOW], manifolds: SmallVec::new(), len: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.slots, self.len) = ([NO_SLOT; WINDOW], 0);
    }

    /// Lends room for the contacts of `count` more pairs.
    #[inline(always)]
    pub fn room(&mut self, count: u32) -> Room<'_> {
        let first = self.len;
        self.len += count as usize;
        while self.manifolds.len() < self.len {
            self.manifolds.push(ContactManifold::NONE);
        }
        Room { slots: &mut self.slots, manifolds: &mut self.manifolds, next: first }
    }

    /// A bit for each place that has a contact.
    #[inline(always)]
    pub fn places(&self) -> u128 {
        // Eight at a time: the multiplication gathers the top bit of each byte.
        let eights = self.slots.as_chunks().0.iter().map(|&eight| {
            let filled = !u64::from_le_bytes(eight) & 0x8080_8080_8080_8080;
            (filled.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
        });
        eights.rfold(0, |bits, eight| bits << 8 | u128::from(eight))
    }

    /// Gives the contact at a place that has one.
    #[inline(always)]
    pub fn contacts<'a>(&'a self) -> impl Fn(u8) -> &'a ContactManifold {
        let manifolds = &self.manifolds[..];
        move |place| &manifolds[usize::from(self.slots[usize::from(place) % WINDOW])]
    }
}

pub struct Room<'a> {
    slots: &'a mut [u8; WINDOW],
    manifolds: &'a mut [ContactManifold],
    next: usize,
}

impl Room<'_> {
    /// Gives a pair a copy of a contact, to be changed in place.
    #[inline(always)]
    pub fn add(&mut self, place: u8, manifold: &ContactManifold) -> &mut ContactManifold {
        self.slots[usize::from(place) % WINDOW] = self.next as u8;
        let room = &mut self.manifolds[self.next];
        (*room, self.next) = (*manifold, self.next + 1);
        room
    }
}
