//! The cells round an entry of the grid, in its own level.

use std::ops::Range;

use super::Map;
use super::entries::{FAST, within};
use super::level::Level;
use crate::math::{Coordinates, LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;

/// How many eights of entries one word has bits for.
const EIGHTS: usize = u64::BITS as usize / LANES;
/// How many seekers glance round in one go.
pub const BATCH: usize = u64::BITS as usize;

/// What one seeker reaches among the entries that come after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Glance {
    /// A bit for each entry, by eights.
    hits: [u8; EIGHTS],
    /// The first rank of each eight.
    firsts: [u32; EIGHTS],
}

impl Glance {
    #[inline(always)]
    pub fn hits(&self) -> u64 {
        u64::from_le_bytes(self.hits)
    }

    /// Adds the pairs of `body`. They are written four at a time and cut back, since a branch on
    /// their number could not be foreseen.
    #[inline(always)]
    pub fn list_pairs(&self, body: u32, bodies: &[u32], list: &mut Vec<[u32; 2]>) {
        let (mut hits, end) = (self.hits(), list.len() + self.hits().count_ones() as usize);
        while hits != 0 {
            let mut four = [[body, 0]; 4];
            for [_, other] in &mut four {
                let bit = hits.trailing_zeros() as usize;
                let rank = self.firsts[bit / LANES % EIGHTS] as usize + bit % LANES;
                *other = bodies[rank.min(bodies.len() - 1)];
                hits &= hits.wrapping_sub(1);
            }
            list.extend_from_slice(&four);
        }
        list.truncate(end);
    }
}

/// One level of the grid, laid out for the search.
#[derive(Clone, Copy)]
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

    #[inline(always)]
    pub fn seeker<D: Dim, L: Lanes>(&self, rank: usize, key: u32, body: u32) -> Seeker<D, L> {
        Seeker {
            rank,
            body,
            cell: (key & !FAST) - self.level.first_key,
            centres: WideCoordinates::splat(D::Vector::from_fn(|axis| self.columns[axis][rank])),
            search_radii: L::splat(self.columns[3][rank]),
        }
    }

    /// Has the seekers from rank `first` on, which have these `keys`, glance round. Gives a bit for
    /// each that has reached something, and for each that needs a closer look.
    #[inline(always)]
    pub fn glance_all<D: Dim, L: Lanes>(
        mut self,
        first: usize,
        keys: &[u32],
        glances: &mut [Glance; BATCH],
    ) -> [u64; 2] {
        // Told again here, where the loop is compiled.
        let len = self.columns[3].len();
        for column in &mut self.columns {
            *column = &column[..len];
        }
        let (mut found, mut irregular) = (0, 0);
        for (nth, (&key, glance)) in keys.iter().zip(glances).enumerate() {
            match self.glance(&self.seeker::<D, L>(first + nth, key, 0), glance) {
                Some(any) => found |= u64::from(any) << nth,
                None => irregular |= 1 << nth,
            }
        }
        [found, irregular]
    }

    /// Tests all that comes after the seeker with hardly a branch, and tells whether it reaches any.
    /// `None` in the rare case that a
    /// row wraps round the table or is crowded.
    #[inline(always)]
    fn glance<D: Dim, L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        Glance { hits, firsts }: &mut Glance,
    ) -> Option<bool> {
        let rows = 1 + self.ahead::<D>().len();
        let (mut lens, mut any) = (0, 0);
        *hits = [0; EIGHTS];
        // Spelt out, since the compiler leaves it as a loop, and its sums on the stack. Each row is
        // written at once, or all their arithmetic would be put off and their loads spilt.
        macro_rules! glance_along {
            ($($row:literal),+) => {$(
                if $row < rows {
                    let [first, end] = self.row_bounds(seeker, $row)?;
                    (firsts[$row], lens) = (first, lens | (end - first));
                    let reached = self.reached(seeker, first as usize);
                    let inside = (1 << ((end - first) % u32::BITS)) - 1;
                    hits[$row] = (reached & inside) as u8;
                    any |= reached & inside;
                }
            )+};
        }
        glance_along!(0, 1, 2, 3, 4);
        if lens >= LANES as u32 {
            let mut spare = rows;
            for row in 0..rows {
                let [first, end] = self.row_bounds(seeker, row)?;
                let next = first + LANES as u32;
                if next < end {
                    *firsts.get_mut(spare).filter(|_| end - next <= LANES as u32)? = next;
                    let reached =
                        self.reached(seeker, next as usize) & within(next as usize..end as usize);
                    (hits[spare], any) = (reached as u8, any | reached);
                    spare += 1;
                }
            }
        }
        Some(any != 0)
    }

    /// [`Self::row_after`], unless the row wraps round the table.
    #[inline(always)]
    fn row_bounds<D: Dim, L: Lanes>(&self, seeker: &Seeker<D, L>, row: usize) -> Option<[u32; 2]> {
        if row == 0 {
            return Some([seeker.rank as u32 + 1, *self.starts.get(seeker.cell as usize + 2)?]);
        }
        let cell = ((seeker.cell + self.ahead[row - 1]) & self.level.mask) as usize;
        let end = *self.starts.get(cell + 3)?;
        Some([self.starts[cell], end])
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
