//! The cells round an entry of the grid, in its own level.

use std::ops::Range;

use super::Map;
use super::entries::within;
use super::level::Level;
use super::pair_limit::MOST_PAIRS;
use crate::math::{LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;

/// How many eights of entries one word has bits for.
pub const GLANCES: usize = u64::BITS as usize / LANES;

/// One level of the grid, laid out for the search.
pub(super) struct Neighbourhood<'a> {
    pub level: &'a Level,
    /// The first rank of each of the level's cells, and the end of the last.
    pub starts: &'a [u32],
    /// What to add to a cell's number for the first cell of each neighbouring row that comes after
    /// it. Two dimensions use only the first.
    ahead: [u32; 4],
    /// The centres along each axis, then the search radii; all of one length, so that one check serves.
    pub columns: [&'a [f32]; 4],
}

/// The entry whose neighbours are sought.
pub(super) struct Seeker<D: Dim, L: Lanes> {
    pub rank: usize,
    pub body: u32,
    /// The number of its cell within its level.
    pub cell: u32,
    pub centres: D::WideVector<L>,
    pub search_radii: L,
}

impl<'a> Neighbourhood<'a> {
    #[inline(always)]
    pub fn new<D: Dim>(map: &'a Map<D>, level: &'a Level) -> Self {
        let entries = &map.grid.entries;
        let [_, row, layer] = level.axes.map(|axis| level.strides[axis]);
        let rows = [row, layer.wrapping_sub(row), layer, layer + row];
        let (search_radii, len) = (&entries.search_radii[..], entries.search_radii.len());
        let centres =
            |axis: usize| if axis < D::AXES { &entries.centres[axis][..len] } else { search_radii };
        Self {
            level,
            starts: &entries.starts[level.first_key as usize..][..level.mask as usize + 2],
            ahead: rows.map(|middle| middle.wrapping_sub(1) & level.mask),
            columns: [centres(0), centres(1), centres(2), search_radii],
        }
    }

    #[inline(always)]
    pub fn ahead<D: Dim>(&self) -> &[u32] {
        &self.ahead[..if D::AXES == 3 { 4 } else { 1 }]
    }

    /// The centres and the search radii of eight entries from `rank` on.
    #[inline(always)]
    pub fn read<D: Dim, L: Lanes>(&self, rank: usize) -> (D::WideVector<L>, L) {
        let ([x, y, z, search_radius], eight) = (self.columns, rank..rank + LANES);
        let fields = [
            L::read(&x[eight.clone()]),
            L::read(&y[eight.clone()]),
            L::read(&z[eight.clone()]),
            L::read(&search_radius[eight]),
        ];
        WideCoordinates::unpack(fields)
    }

    /// A bit for each of the eight entries from `rank` on that the seeker reaches.
    #[inline(always)]
    pub fn reached<D: Dim, L: Lanes>(&self, seeker: &Seeker<D, L>, rank: usize) -> u32 {
        let (centres, search_radii) = self.read::<D, L>(rank);
        let (apart, search_radius) = (centres - seeker.centres, search_radii + seeker.search_radii);
        L::bits(apart.dot(apart).lt(search_radius * search_radius))
    }

    /// Tests all that comes after the seeker with hardly a branch: a bit for each entry that it
    /// reaches, in eights whose first ranks go to `firsts`. `None` in the rare case that a row
    /// wraps round the table or is crowded.
    #[inline(always)]
    pub fn glance<D: Dim, L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        firsts: &mut [usize; GLANCES],
    ) -> Option<u64> {
        let (mut hits, mut spare) = (0, 1 + self.ahead::<D>().len());
        for row in 0..1 + self.ahead::<D>().len() {
            let (first, end) = match row {
                0 => (seeker.rank + 1, *self.starts.get(seeker.cell as usize + 2)? as usize),
                _ => {
                    let cell = ((seeker.cell + self.ahead[row - 1]) & self.level.mask) as usize;
                    let cells = self.starts.get(cell..cell + 4)?;
                    (cells[0] as usize, cells[3] as usize)
                }
            };
            let mut len = end - first;
            if len > LANES {
                (*firsts.get_mut(spare).filter(|_| len <= 2 * LANES)?) = first + LANES;
                let reached = self.reached(seeker, first + LANES) & within(first + LANES..end);
                hits |= u64::from(reached) << (LANES * spare);
                (spare, len) = (spare + 1, LANES);
            }
            firsts[row] = first;
            hits |= u64::from(self.reached(seeker, first) & ((1 << len) - 1)) << (LANES * row);
        }
        (hits.count_ones() as usize <= MOST_PAIRS).then_some(hits)
    }

    /// The rows on each side of a seeker, its own included.
    #[inline(always)]
    pub fn rows<D: Dim>(&self) -> usize {
        if self.level.is_flat() { 1 } else { 1 + self.ahead::<D>().len() }
    }

    /// The entries of one row that come after the seeker. Row 0 is its own.
    #[inline(always)]
    pub fn row_after<D: Dim, L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        row: usize,
    ) -> [Range<usize>; 2] {
        if row > 0 {
            return self.level.runs_from(self.starts, seeker.cell + self.ahead[row - 1], 3);
        }
        let [own, wrapped] =
            self.level.runs_from(self.starts, seeker.cell, 2.min(self.level.mask + 1));
        [seeker.rank + 1..own.end, wrapped]
    }

    /// The entries of one row that come before the seeker: the mirror image of [`Self::row_after`].
    #[inline(always)]
    pub fn row_before<D: Dim, L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        row: usize,
    ) -> [Range<usize>; 2] {
        if row > 0 {
            return self.level.runs_from(
                self.starts,
                seeker.cell.wrapping_sub(self.ahead[row - 1] + 2),
                3,
            );
        }
        let own = self.starts[seeker.cell as usize] as usize..seeker.rank;
        let cells = u32::from(!self.level.is_flat());
        [own, self.level.runs_from(self.starts, seeker.cell.wrapping_sub(1), cells)[0].clone()]
    }
}
