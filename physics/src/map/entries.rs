//! The columns of the grid.

use std::ops::Range;

use crate::math::LANES;

/// Set in the key of a body that outruns its search radius in this pass.
pub const FAST: u32 = 1 << 31;

/// The columns of the grid. An entry's position in them is its rank.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// The centres along each axis, padded so that eight can be read from any rank.
    pub centres: [Vec<f32>; 3],
    /// The radius within which the body can touch something in this pass, padded likewise.
    pub search_radii: Vec<f32>,
    pub bodies: Vec<u32>,
    /// Each entry's place in `starts`, with the bit [`FAST`].
    pub keys: Vec<u32>,
    /// The first rank of each cell, and the number of entries at the end.
    pub starts: Vec<u32>,
}

impl Entries {
    /// The rank after the last one in the cell of `rank`.
    #[inline(always)]
    pub fn end_of_cell(&self, rank: usize) -> usize {
        self.starts[(self.keys[rank] & !FAST) as usize + 1] as usize
    }
}

/// A bit for each of the first eight ranks of `run`.
#[inline(always)]
pub fn within(run: Range<usize>) -> u32 {
    (1 << (run.end - run.start).min(LANES)) - 1
}
