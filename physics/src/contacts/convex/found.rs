//! What has become of each pair of a window.

use smallvec::SmallVec;

use crate::contacts::ContactManifold;

/// The pairs of a window: enough to fill the lanes, and few enough to stay in the nearest cache.
pub const WINDOW: usize = u128::BITS as usize;

/// The contacts of a window, which are found in no order.
pub struct Found {
    /// A bit for each pair that the window has taken, and has given no contact.
    apart: [u64; 2],
    /// By place in the window: a position in `manifolds`, or one past the end.
    slots: [u8; WINDOW],
    /// Those from `len` on are only room. A copy into room takes half the moves of a push.
    manifolds: SmallVec<[ContactManifold; WINDOW]>,
    len: usize,
}

impl Found {
    #[inline(always)]
    pub fn new() -> Self {
        Self { apart: [0; 2], slots: [u8::MAX; WINDOW], manifolds: SmallVec::new(), len: 0 }
    }

    /// Starts anew, with a bit for each pair that is `taken`.
    #[inline(always)]
    pub fn begin(&mut self, taken: u128) {
        (self.apart, self.slots) = ([taken as u64, (taken >> 64) as u64], [u8::MAX; WINDOW]);
        self.len = 0;
    }

    /// Gives a pair a copy of a contact, to be changed in place.
    #[inline(always)]
    pub fn add(&mut self, place: u8, manifold: &ContactManifold) -> &mut ContactManifold {
        let slot = self.len;
        self.len += 1;
        self.apart[usize::from(place / 64) % 2] &= !(1 << (place % 64));
        self.slots[usize::from(place)] = slot as u8;
        if slot == self.manifolds.len() {
            self.manifolds.push(ContactManifold::NONE);
        }
        self.manifolds[slot] = *manifold;
        &mut self.manifolds[slot]
    }

    /// The first place from this one on whose pair is not apart.
    #[inline(always)]
    pub fn next(&self, place: usize) -> usize {
        let apart = u128::from(self.apart[1]) << 64 | u128::from(self.apart[0]);
        place + (apart >> place).trailing_ones() as usize
    }

    #[inline(always)]
    pub fn contact(&self, place: usize) -> Option<&ContactManifold> {
        self.manifolds.get(usize::from(*self.slots.get(place)?))
    }
}
