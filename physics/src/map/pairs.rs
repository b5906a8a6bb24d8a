//! Finding the pairs of bodies that may touch in this pass.

use std::ops::Range;

use super::PairSearch;
use super::entries::{FAST, within};
use super::level::Level;
use super::neighbourhood::{GLANCES, Neighbourhood, Seeker};
use super::pair_limit::{MOST_PAIRS, PairLimit};

use crate::bodies::Flags;
use crate::math::{Aabb, Coordinates, LANES, Lanes, WideCoordinates, outlined, set_bits};
use crate::shapes::Dim;

/// The pairs that one run of the grid's entries found.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    /// The body that found the pair, and the other. One body's pairs are together, those with
    /// static bodies last and in the order of their indices.
    pub list: Vec<[u32; 2]>,
    /// The bodies whose search was cut short.
    pub capped: Vec<u32>,
}

impl<D: Dim> PairSearch<'_, D> {
    /// Finds the pairs of the entries in `ranks`. Over all ranks, each pair turns up once.
    #[inline(always)]
    pub fn find<L: Lanes>(&self, lanes: L, ranks: Range<usize>, pairs: &mut Pairs) {
        let (grid, caps) = (&self.map.grid, self.map.lod.has_caps());
        let has_levels = !self.map.levels.is_empty();
        let is_level = |body: u32| self.geometry.flags[body as usize].has(Flags::LEVEL);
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
                    search_radii: L::splat(near.columns[3][rank]),
                };
                if has_levels && is_level(seeker.body) {
                    continue;
                }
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
                // A heap on one point is no place to look further.
                if key & FAST != 0 && (whole || caps) {
                    whole &= outlined!(L, self.along_the_path(lanes, seeker.body, list));
                }
                if !whole {
                    capped.push(seeker.body);
                }
                if has_levels {
                    list.extract_if(first.., |pair| is_level(pair[1])).for_each(drop);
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

        let mut limit = PairLimit::new(list, MOST_PAIRS);
        for row in 0..near.rows::<D>() {
            for run in near.row_after(seeker, row) {
                for first in run.clone().step_by(LANES) {
                    for lane in set_bits(near.reached(seeker, first) & within(first..run.end)) {
                        if !limit.offer(self, list, [seeker.body, bodies[first + lane]]) {
                            return false;
                        }
                    }
                }
            }
        }
        limit.finish(self, list)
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
        let search_radius = grid.entries.search_radii[seeker.rank];
        let (mut limit, mut whole) =
            (PairLimit::for_size(list, search_radius / level.search_radius), true);
        grid.scan(
            level,
            &Aabb::of_ball(grid.centre(seeker.rank), search_radius + level.search_radius),
            #[inline(always)]
            |rank| near.reached(seeker, rank),
            #[inline(always)]
            |rank| {
                whole = limit.offer(self, list, [seeker.body, grid.entries.bodies[rank]]);
                whole && limit.finish(self, list)
            },
        );
        whole && limit.finish(self, list)
    }

    /// A bit for each of the eight entries from `rank` on that may reach something static. Most of
    /// a crowd does not, and is spared its walk down the trees.
    #[inline(always)]
    fn near_statics<L: Lanes>(&self, near: &Neighbourhood, rank: usize) -> u32 {
        if !(self.map.surfaces.is_empty() && self.map.levels.is_empty()) {
            return u32::MAX;
        }
        let (centres, search_radii) = near.read::<D, L>(rank);
        let half = D::WideVector::<L>::from_axes(&[search_radii + L::splat(self.params.fall()); 3]);
        let (low, high) = (centres - half, centres + half);
        let mut bits = 0;
        for top in &self.map.static_tops {
            let mut met = L::splat(0.0).le(search_radii);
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
        let mut search_radius = grid.entries.search_radii[rank] + self.params.fall();
        let mut region = Aabb::<D>::of_ball(centre, search_radius);
        if fast {
            let radius = self.geometry.radius(body as usize);
            region = Aabb::of_ball(centre, radius + 2.0 * self.params.margin(radius))
                .swept(self.motion.free_travel(body as usize, self.params.seconds));
            (centre, search_radius) = (region.centre(), region.half_size().length());
        }
        let first = list.len();
        if self.map.has_kinematic_trees() && self.geometry.flags[body as usize].has(Flags::DYNAMIC)
        {
            self.map.parked(lanes, &region, |other| list.push([body, other]));
            self.map.levels.overlapping(&region, |other| list.push([body, other]));
            list[first..].sort_unstable();
        }
        let first = list.len();
        self.map.statics(lanes, &region, |other| list.push([body, other]));
        for &surface in &self.map.surfaces {
            if self.geometry.nears_surface(
                surface as usize,
                centre,
                search_radius + self.params.margin(search_radius),
            ) {
                list.push([body, surface]);
            }
        }
        if list.len() > first + 1 {
            list[first..].sort_unstable();
        }
    }
}

/// Whether the bodies of `level` look for those of `other`, rather than the other way round: the
/// side that has fewer rows to visit does it.
#[inline]
fn searches(level: &Level, other: &Level, axes: usize) -> bool {
    let cost = |from: &Level, into: &Level| {
        let side = 2.0 * (from.search_radius + into.search_radius) * into.cells_per_unit + 1.0;
        let rows = if axes == 3 { side * side } else { side };
        let all = into.ranks.len().div_ceil(LANES) as f32;
        from.ranks.len() as f32 * if into.is_flat() || all < rows { all } else { rows }
    };
    let (outward, inward) = (cost(level, other), cost(other, level));
    outward < inward || (outward == inward && level.first_key < other.first_key)
}
