//! Seeded random numbers.

use serde::{Deserialize, Serialize};

/// 2⁶⁴ over the golden ratio: stepping by it visits every state.
const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Folds `value` into `hash`, so that each bit of either changes half of the result.
///
/// The finaliser is that of SplitMix64 (Steele, Lea and Flood, 2014).
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let mut bits = hash.rotate_left(23).wrapping_add(GOLDEN_STEP) ^ value;
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A stream of random numbers that is the same on every platform. Not for secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Random {
    state: u64,
}

impl Random {
    /// The stream that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self { state: mix(0, seed) }
    }

    /// The next 64 bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(GOLDEN_STEP);
        mix(0, self.state)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn next_f32(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.next_f32()
    }
}
