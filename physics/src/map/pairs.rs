//! Finding the pairs of bodies that may touch in this pass.

use std::ops::Range;

use super::Map;
use super::grid::{FAST, within};
use super::level::Level;
use super::quota::{MOST_PAIRS, Quota};
use crate::bodies::{Geometry, Motion, Tuning};
use crate::math::{Aabb, Coordinates, LANES, Lanes, WideCoordinates, set_bits};
use crate::shapes::Dim;

/// How many eights of entries one word has bits for.
const GLANCES: usize = u64::BITS as usize / LANES;

/// The pairs that one run of the grid's entries found.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    /// The body that found the pair, and the other. One body's pairs are together, those with
    /// static bodies last and in the order of their indices.
    pub list: Vec<[u32; 2]>,
    /// The bodies whose search was cut short.
    pub capped: Vec<u32>,
}

/// The first and the second bodies of the first eight `pairs`. A lane with no pair has body 0.
#[inline(always)]
pub fn sides_of(pairs: &[[u32; 2]]) -> [[u32; LANES]; 2] {
    let mut sides = [[0; LANES]; 2];
    for (lane, pair) in pairs.iter().take(LANES).enumerate() {
        (sides[0][lane], sides[1][lane]) = (pair[0], pair[1]);
    }
    sides
}

/// What the search reads.
#[derive(Clone, Copy)]
pub struct PairSearch<'a, D: Dim> {
    pub map: &'a Map<D>,
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub tuning: &'a Tuning,
}

/// One level of the grid, laid out for the search.
pub(super) struct Neighbourhood<'a> {
    pub level: &'a Level,
    /// The first rank of each of the level's cells, and the end of the last.
    pub starts: &'a [u32],
    /// What to add to a cell's number for the first cell of each neighbouring row that comes after
    /// it. Two dimensions use only the first.
    ahead: [u32; 4],
    /// The centres along each axis, then the reaches; all of one length, so that one check serves.
    columns: [&'a [f32]; 4],
}

/// The entry whose neighbours are sought.
pub(super) struct Seeker<D: Dim, L: Lanes> {
    pub rank: usize,
    pub body: u32,
    /// The number of its cell within its level.
    pub cell: u32,
    centres: D::WideVector<L>,
    reaches: L,
}

impl<'a> Neighbourhood<'a> {
    #[inline(always)]
    fn new<D: Dim>(map: &'a Map<D>, level: &'a Level) -> Self {
        let entries = &map.grid.entries;
        let [_, row, layer] = level.axes.map(|axis| level.strides[axis]);
        let rows = [row, layer.wrapping_sub(row), layer, layer + row];
        let (reaches, len) = (&entries.reaches[..], entries.reaches.len());
        let centres =
            |axis: usize| if axis < D::AXES { &entries.centres[axis][..len] } else { reaches };
        Self {
            level,
            starts: &entries.starts[level.first_key as usize..][..level.mask as usize + 2],
            ahead: rows.map(|middle| middle.wrapping_sub(1) & level.mask),
            columns: [centres(0), centres(1), centres(2), reaches],
        }
    }

    #[inline(always)]
    pub fn ahead<D: Dim>(&self) -> &[u32] {
        &self.ahead[..if D::AXES == 3 { 4 } else { 1 }]
    }

    /// The centres and the reaches of eight entries from `rank` on.
    #[inline(always)]
    fn read<D: Dim, L: Lanes>(&self, rank: usize) -> (D::WideVector<L>, L) {
        let ([x, y, z, reach], eight) = (self.columns, rank..rank + LANES);
        let fields = [
            L::read(&x[eight.clone()]),
            L::read(&y[eight.clone()]),
            L::read(&z[eight.clone()]),
            L::read(&reach[eight]),
        ];
        WideCoordinates::untag(fields)
    }

    /// A bit for each of the eight entries from `rank` on that the seeker reaches.
    #[inline(always)]
    pub fn reached<D: Dim, L: Lanes>(&self, seeker: &Seeker<D, L>, rank: usize) -> u32 {
        let (centres, reaches) = self.read::<D, L>(rank);
        let (apart, reach) = (centres - seeker.centres, reaches + seeker.reaches);
        L::bits(apart.dot(apart).lt(reach * reach))
    }

    /// Tests all that comes after the seeker with hardly a branch: a bit for each entry that it
    /// reaches, in eights whose first ranks go to `firsts`. `None` in the rare case that a row
    /// wraps round the table or is crowded.
    #[inline(always)]
    fn glance<D: Dim, L: Lanes>(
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
}

impl<D: Dim> PairSearch<'_, D> {
    /// Finds the pairs of the entries in `ranks`. Over all ranks, each pair turns up once.
    #[inline(always)]
    pub fn find<L: Lanes>(&self, lanes: L, ranks: Range<usize>, pairs: &mut Pairs) {
        let (grid, caps) = (&self.map.grid, self.map.lod.has_caps());
        let Pairs { list, capped } = pairs;
        list.clear();
        capped.clear();
        for level in &grid.levels {
            let near = Neighbourhood::new(self.map, level);
            let others = || grid.levels.iter().filter(|other| searches(level, other, D::AXES));
            let has_others = others().next().is_some();
            let ranks = ranks.start.max(level.ranks.start)..ranks.end.min(level.ranks.end);
            let mut near_statics = 0;
            for (nth, rank) in ranks.enumerate() {
                if nth % LANES == 0 {
                    near_statics = self.near_statics::<L>(&near, rank);
                }
                let (key, first) = (grid.entries.keys[rank], list.len());
                let seeker = Seeker::<D, L> {
                    rank,
                    body: grid.entries.bodies[rank],
                    cell: (key & !FAST) - level.first_key,
                    centres: WideCoordinates::splat(D::Vector::from_fn(|axis| {
                        near.columns[axis][rank]
                    })),
                    reaches: L::splat(near.columns[3][rank]),
                };
                let mut whole = match caps {
                    true => self.among_equals_within_caps(&seeker, &near, list),
                    false => self.among_equals(&seeker, &near, list),
                };
                if has_others {
                    for other in others() {
                        whole &= self.among_others(&seeker, &near, other, list);
                    }
                }
                if caps {
                    whole &= self.keep_the_nearest(seeker.body, list, first);
                }
                if !whole {
                    capped.push(seeker.body);
                }
                if key & FAST != 0 || near_statics >> (nth % LANES) & 1 != 0 {
                    self.among_statics(lanes, rank, key & FAST != 0, list);
                }
            }
        }
    }

    /// Searches the half of the seeker's neighbourhood that comes after it, in its own level.
    #[inline(always)]
    fn among_equals<L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        near: &Neighbourhood,
        list: &mut Vec<[u32; 2]>,
    ) -> bool {
        let bodies = &self.map.grid.entries.bodies;
        let mut firsts = [0; GLANCES];
        if let Some(hits) = near.glance(seeker, &mut firsts) {
            for bit in set_bits(hits) {
                list.push([seeker.body, bodies[firsts[bit / LANES % GLANCES] + bit % LANES]]);
            }
            return true;
        }

        let mut quota = Quota::new(list, MOST_PAIRS);
        for row in 0..near.rows::<D>() {
            for run in near.row_after(seeker, row) {
                for first in run.clone().step_by(LANES) {
                    for lane in set_bits(near.reached(seeker, first) & within(first..run.end)) {
                        if !quota.offer(self, list, [seeker.body, bodies[first + lane]]) {
                            return false;
                        }
                    }
                }
            }
        }
        true
    }

    /// Searches all of the seeker's neighbourhood in another level.
    #[inline(always)]
    fn among_others<L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        near: &Neighbourhood,
        level: &Level,
        list: &mut Vec<[u32; 2]>,
    ) -> bool {
        let grid = &self.map.grid;
        let reach = grid.entries.reaches[seeker.rank];
        let (mut quota, mut whole) = (Quota::for_size(list, reach / level.reach), true);
        grid.scan(
            level,
            &Aabb::of_ball(grid.centre(seeker.rank), reach + level.reach),
            #[inline(always)]
            |rank| near.reached(seeker, rank),
            #[inline(always)]
            |rank| {
                whole = quota.offer(self, list, [seeker.body, grid.entries.bodies[rank]]);
                whole
            },
        );
        whole
    }

    /// A bit for each of the eight entries from `rank` on that may reach something static. Most of
    /// a crowd does not, and is spared its walk down the trees.
    #[inline(always)]
    fn near_statics<L: Lanes>(&self, near: &Neighbourhood, rank: usize) -> u32 {
        if !self.map.surfaces.is_empty() {
            return u32::MAX;
        }
        let (centres, reaches) = near.read::<D, L>(rank);
        let half = D::WideVector::<L>::from_axes(&[reaches + L::splat(self.tuning.fall()); 3]);
        let (low, high) = (centres - half, centres + half);
        let mut bits = 0;
        for top in &self.map.static_tops {
            let mut met = L::splat(0.0).le(reaches);
            for axis in 0..D::AXES {
                met = met
                    & L::splat(top.low.axis(axis)).le(high.axis(axis))
                    & low.axis(axis).le(L::splat(top.high.axis(axis)));
            }
            bits |= L::bits(met);
        }
        bits
    }

    #[inline(always)]
    fn among_statics<L: Lanes>(&self, lanes: L, rank: usize, fast: bool, list: &mut Vec<[u32; 2]>) {
        let grid = &self.map.grid;
        let (body, mut centre) = (grid.entries.bodies[rank], grid.centre(rank));
        let mut reach = grid.entries.reaches[rank] + self.tuning.fall();
        let mut region = Aabb::<D>::of_ball(centre, reach);
        if fast {
            let radius = self.geometry.radius(body as usize);
            region = Aabb::of_ball(centre, radius + 2.0 * self.tuning.margin(radius))
                .swept(self.motion.free_travel(body as usize, self.tuning.seconds));
            (centre, reach) = (region.centre(), region.half_size().length());
        }
        let first = list.len();
        self.map.statics(lanes, &region, |other| list.push([body, other]));
        for &surface in &self.map.surfaces {
            if self.geometry.nears_surface(
                surface as usize,
                centre,
                reach + self.tuning.margin(reach),
            ) {
                list.push([body, surface]);
            }
        }
        if list.len() > first + 1 {
            list[first..].sort_unstable();
        }
    }
}

impl Neighbourhood<'_> {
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

/// Whether the bodies of `level` look for those of `other`, rather than the other way round: the
/// side that has fewer rows to visit does it.
#[inline]
fn searches(level: &Level, other: &Level, axes: usize) -> bool {
    let cost = |from: &Level, into: &Level| {
        let side = 2.0 * (from.reach + into.reach) * into.cells_per_unit + 1.0;
        let rows = if axes == 3 { side * side } else { side };
        let all = into.ranks.len().div_ceil(LANES) as f32;
        from.ranks.len() as f32 * if into.is_flat() || all < rows { all } else { rows }
    };
    let (outward, inward) = (cost(level, other), cost(other, level));
    outward < inward || (outward == inward && level.first_key < other.first_key)
}
