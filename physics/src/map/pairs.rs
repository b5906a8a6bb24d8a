//! Finding the pairs of bodies that may touch in this pass.

use std::ops::Range;

use super::Map;
use super::grid::within;
use super::level::Level;
use crate::bodies::{Flags, Geometry, Motion, Tuning};
use crate::math::{Aabb, Coordinates, LANES, Lanes, WideCoordinates, clamp, set_bits};
use crate::shapes::Dim;

/// The most pairs that a body finds among bodies of its own size or larger. Each pair is found by
/// one of its two bodies, and twelve equal spheres can touch one, so only a heap on one point gets
/// here.
pub const MOST_PAIRS: usize = 32;
/// The most pairs that it finds in one class of smaller bodies.
const MOST_PAIRS_WITH_SMALLER: f32 = 65_536.0;
/// How many neighbours a body may turn down, for each pair that it may keep, before it gives up.
const REFUSALS_PER_PAIR: usize = 64;

/// The pairs that one run of the grid's entries found.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    /// The body that found the pair, and the other. One body's pairs are together, those with
    /// static bodies last and in the order of their indices.
    pub list: Vec<[u32; 2]>,
    /// How many bodies had their search cut short.
    pub capped: usize,
}

/// What the search reads.
pub struct PairSearch<'a, D: Dim> {
    pub map: &'a Map<D>,
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub tuning: &'a Tuning,
}

/// The entry whose neighbours are sought.
struct Seeker<D: Dim, L: Lanes> {
    rank: usize,
    body: u32,
    centre: D::Vector,
    reach: f32,
    centres: D::WideVector<L>,
    reaches: L,
}

impl<D: Dim> PairSearch<'_, D> {
    /// Finds the pairs of the entries in `ranks`. Over all ranks, each pair turns up once.
    #[inline(always)]
    pub fn find<L: Lanes>(&self, lanes: L, ranks: Range<usize>, pairs: &mut Pairs) {
        let grid = &self.map.grid;
        pairs.list.clear();
        pairs.capped = 0;
        for level in &grid.levels {
            let ahead = rows_ahead::<D>(level);
            for rank in ranks.start.max(level.ranks.start)..ranks.end.min(level.ranks.end) {
                let (centre, reach) = (grid.centre(rank), grid.entries.reaches[rank]);
                let seeker = Seeker::<D, L> {
                    rank,
                    body: grid.entries.bodies[rank],
                    centre,
                    reach,
                    centres: WideCoordinates::splat(centre),
                    reaches: L::splat(reach),
                };
                let mut whole = self.among_equals(&seeker, level, &ahead, &mut pairs.list);
                if grid.levels.len() > 1 {
                    for other in grid.levels.iter().filter(|other| searches(level, other, D::AXES))
                    {
                        whole &= self.among_others(&seeker, other, &mut pairs.list);
                    }
                }
                pairs.capped += usize::from(!whole);
                self.among_statics(lanes, &seeker, &mut pairs.list);
            }
        }
    }

    /// A bit for each of the eight entries from `rank` on that the seeker reaches.
    #[inline(always)]
    fn reached<L: Lanes>(&self, seeker: &Seeker<D, L>, rank: usize) -> u32 {
        let apart = self.map.grid.centres::<L>(rank) - seeker.centres;
        let reach = L::read(&self.map.grid.entries.reaches[rank..]) + seeker.reaches;
        L::bits(apart.dot(apart).lt(reach * reach))
    }

    /// Searches the half of the seeker's neighbourhood that comes after it, in its own level.
    #[inline(always)]
    fn among_equals<L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        level: &Level,
        ahead: &[u32; 4],
        list: &mut Vec<[u32; 2]>,
    ) -> bool {
        let entries = &self.map.grid.entries;
        let ahead = &ahead[..if D::AXES == 3 { 4 } else { 1 }];
        let number = entries.keys[seeker.rank] - level.first_key;

        // Nearly always each row is one run of at most eight, and all are tested without a branch.
        if !level.is_flat() {
            let starts = &entries.starts[level.first_key as usize..];
            let own = seeker.rank + 1..starts[((number + 2).min(level.mask + 1)) as usize] as usize;
            let mut firsts = [own.start; 8];
            let mut awkward = number == level.mask || own.len() > LANES;
            let mut hits = u64::from(self.reached(seeker, own.start) & within(own));
            for (row, offset) in ahead.iter().enumerate() {
                let first = (number + offset) & level.mask;
                let last = (first + 3).min(level.mask + 1);
                let run = starts[first as usize] as usize..starts[last as usize] as usize;
                awkward |= (last != first + 3) | (run.end - run.start > LANES);
                firsts[row + 1] = run.start;
                hits |= u64::from(self.reached(seeker, run.start) & within(run)) << (8 * row + 8);
            }
            if !awkward && hits.count_ones() as usize <= MOST_PAIRS {
                for bit in set_bits(hits) {
                    list.push([seeker.body, entries.bodies[firsts[bit / 8] + bit % 8]]);
                }
                return true;
            }
        }

        let mut quota = Quota::new(list, MOST_PAIRS);
        for row in 0..=if level.is_flat() { 0 } else { ahead.len() } {
            let mut runs = match row {
                0 if level.is_flat() => [level.ranks.clone(), 0..0],
                0 => level.runs(&entries.starts, number, 2),
                _ => level.runs(&entries.starts, number + ahead[row - 1], 3),
            };
            if row == 0 {
                runs[0].start = seeker.rank + 1;
            }
            for run in runs {
                for first in run.clone().step_by(LANES) {
                    for lane in set_bits(self.reached(seeker, first) & within(first..run.end)) {
                        if !quota.offer(self, list, seeker.body, entries.bodies[first + lane]) {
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
        level: &Level,
        list: &mut Vec<[u32; 2]>,
    ) -> bool {
        let grid = &self.map.grid;
        let ratio = seeker.reach / level.reach;
        let most = MOST_PAIRS as f32;
        let most = clamp(4.0 * most * ratio * ratio, most, MOST_PAIRS_WITH_SMALLER);
        let (mut quota, mut whole) = (Quota::new(list, most as usize), true);
        grid.scan(
            level,
            &Aabb::of_ball(seeker.centre, seeker.reach + level.reach),
            #[inline(always)]
            |rank| self.reached(seeker, rank),
            #[inline(always)]
            |rank| {
                whole = quota.offer(self, list, seeker.body, grid.entries.bodies[rank]);
                whole
            },
        );
        whole
    }

    #[inline(always)]
    fn among_statics<L: Lanes>(&self, lanes: L, seeker: &Seeker<D, L>, list: &mut Vec<[u32; 2]>) {
        let body = seeker.body as usize;
        let mut region = Aabb::of_ball(seeker.centre, seeker.reach + self.tuning.fall());
        if self.map.grid.is_fast(body) {
            let radius = self.geometry.radius(body);
            region = Aabb::of_ball(seeker.centre, radius + 2.0 * self.tuning.margin(radius))
                .swept(self.motion.free_travel(body, self.tuning.seconds));
        }
        let first = list.len();
        self.map.statics(lanes, &region, |other| list.push([seeker.body, other]));
        for &surface in &self.map.surfaces {
            if self.geometry.nears_surface(
                surface as usize,
                region.centre(),
                region.half_size().length(),
            ) {
                list.push([seeker.body, surface]);
            }
        }
        if list.len() > first + 1 {
            list[first..].sort_unstable();
        }
    }

    /// A second look at a pair, for a body with too many neighbours to keep them all.
    fn may_touch(&self, a: usize, b: usize) -> bool {
        let (geometry, motion) = (self.geometry, self.motion);
        if !geometry.may_collide(a, b, self.tuning) {
            return false;
        }
        if !(geometry.flags[a] | geometry.flags[b]).has(Flags::BULLET | Flags::KINEMATIC) {
            return true;
        }
        // These reach as far as they move, in every direction; only their path counts.
        let apart = geometry.centre(b) - geometry.centre(a);
        let travel = (motion.velocity(b) - motion.velocity(a)) * self.tuning.seconds;
        let nearest =
            clamp(-apart.dot(travel) / (travel.length_squared() + f32::MIN_POSITIVE), 0.0, 1.0);
        let radii = geometry.radius(a) + geometry.radius(b);
        (apart + travel * nearest).length() < radii + 2.0 * self.tuning.margin(radii)
    }
}

/// The limit on one body's search in one level.
struct Quota {
    first: usize,
    most: usize,
    /// How many more neighbours may be offered; `None` until the limit is first reached.
    offers_left: Option<usize>,
}

impl Quota {
    #[inline(always)]
    fn new(list: &[[u32; 2]], most: usize) -> Self {
        Self { first: list.len(), most, offers_left: None }
    }

    /// Adds a pair if there is room, and tells whether the search may go on.
    #[inline(always)]
    fn offer<D: Dim>(
        &mut self,
        search: &PairSearch<D>,
        list: &mut Vec<[u32; 2]>,
        a: u32,
        b: u32,
    ) -> bool {
        if self.offers_left.is_none() && list.len() - self.first < self.most {
            list.push([a, b]);
            return true;
        }
        self.offer_with_care(search, list, a, b)
    }

    /// Once the list is full, pairs that cannot collide must not keep out those that can.
    #[cold]
    fn offer_with_care<D: Dim>(
        &mut self,
        search: &PairSearch<D>,
        list: &mut Vec<[u32; 2]>,
        a: u32,
        b: u32,
    ) -> bool {
        let may_touch = |[a, b]: [u32; 2]| search.may_touch(a as usize, b as usize);
        let left = self.offers_left.get_or_insert_with(|| {
            list.extract_if(self.first.., |pair| !may_touch(*pair)).for_each(drop);
            self.most * REFUSALS_PER_PAIR
        });
        *left -= 1;
        if may_touch([a, b]) {
            if list.len() - self.first == self.most {
                return false;
            }
            list.push([a, b]);
        }
        *left > 0
    }
}

/// What to add to a cell's number for the first cell of each neighbouring row that comes after it.
fn rows_ahead<D: Dim>(level: &Level) -> [u32; 4] {
    let [_, row, layer] = level.axes.map(|axis| level.strides[axis]);
    let rows = [row, layer.wrapping_sub(row), layer, layer + row];
    rows.map(|middle| middle.wrapping_sub(1) & level.mask)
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
