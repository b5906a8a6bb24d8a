//! Which cell of which level each body is in.

use super::grid::FAST;
use super::level::Level;
use super::reaches::Reaches;
use super::sizes::{BINS, bin};
use crate::bodies::Geometry;
use crate::math::{LANES, Lanes, WideCoordinates, eight_of, set_bits};
use crate::shapes::Dim;

pub struct Placing<'a> {
    levels: &'a [Level],
    /// By the [`bin`] of a reach.
    level_of: &'a [u8; BINS],
    /// The level with the most bodies.
    fullest: usize,
    pub reaches: &'a Reaches,
}

impl<'a> Placing<'a> {
    pub fn new(levels: &'a [Level], level_of: &'a [u8; BINS], reaches: &'a Reaches) -> Self {
        let fullest = (0..levels.len()).max_by_key(|&nth| levels[nth].ranks.len()).unwrap_or(0);
        Self { levels, level_of, fullest, reaches }
    }

    /// The keys of those of the eight bodies from `first` on that are `awake`.
    #[inline(always)]
    pub fn keys<D: Dim, L: Lanes>(
        &self,
        geometry: &Geometry<D>,
        first: usize,
        awake: u32,
    ) -> [u32; LANES] {
        let reaches = self.reaches.eight(first);
        let centres = D::WideVector::<L>::untag(L::from_quads(eight_of(&geometry.balls, first))).0;
        let mut keys = self.levels[self.fullest].keys::<D, L>(centres);
        for lane in set_bits(if self.levels.len() > 1 { awake } else { 0 }) {
            let level = usize::from(self.level_of[bin(reaches[lane].abs())]);
            if level != self.fullest {
                keys[lane] = self.levels[level].key(geometry.centre(first + lane));
            }
        }
        for (key, reach) in keys.iter_mut().zip(reaches) {
            *key |= reach.to_bits() & FAST;
        }
        keys
    }
}
