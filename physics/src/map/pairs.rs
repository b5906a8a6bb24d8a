//! Finding the pairs of bodies that may touch in this pass.

use std::ops::Range;

use super::PairSearch;
use super::crowded::CrowdedRows;
use super::entries::FAST;
use super::level::Level;
use super::neighbourhood::{BATCH, Glance, Neighbourhood, Seeker};
use super::pair_limit::{MOST_PAIRS, PairLimit};

use crate::bodies::Flags;
use crate::math::{Aabb, LANES, Lanes, load_eight, outlined, prefetch, set_bits};
use crate::shapes::Dim;

/// What it costs a body to begin a search of another level, in rows.
const SETTING_OUT: f32 = 4.0;

/// The pairs that one run of the grid's entries found.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    /// The body that found the pair, and the other. One body's pairs are together, those with
    /// static bodies last and in the order of their indices.
    pub list: Vec<[u32; 2]>,
    /// The bodies whose search was cut short.
    pub capped: Vec<u32>,
    /// Those of `list` whose other body is frozen.
    pub frozen: Vec<[u32; 2]>,
    rows: CrowdedRows,
}

impl<D: Dim> PairSearch<'_, D> {
    /// Finds the pairs of the entries in `ranks`. Over all ranks, each pair turns up once.
    #[inline(always)]
    pub fn find<L: Lanes>(&self, lanes: L, ranks: Range<usize>, pairs: &mut Pairs) {
        let (grid, caps) = (&self.map.grid, self.map.lod.has_caps());
        pairs.list.clear();
        pairs.capped.clear();
        pairs.frozen.clear();
        pairs.rows.forget();
        let mut glances = [Glance::default(); BATCH];
        for level in &grid.levels {
            let near = Neighbourhood::new(self.map, level);
            let has_others = grid.levels.iter().any(|other| searches(level, other, D::AXES));
            let is_plain = !(caps || has_others) && self.map.levels.is_empty();
            let end = ranks.end.min(level.ranks.end);
            for first in (ranks.start.max(level.ranks.start)..end).step_by(BATCH) {
                let keys = &grid.entries.keys[first..end.min(first + BATCH)];
                let all = u64::MAX >> (BATCH - keys.len());
                let [found, irregular] = match caps {
                    true => [0, all],
                    false => outlined!(L, near.glance_all::<D, L>(first, keys, &mut glances)),
                };
                let near_statics = self.near_statics(lanes, &near, first..first + keys.len());
                let mut fast = 0;
                for at in (0..keys.len()).step_by(LANES) {
                    let marks = load_eight(keys, at).map(|key| key & FAST);
                    fast |= u64::from(L::find(&marks, FAST)) << at;
                }
                let listed = pairs.list.len();
                // Most of a crowd needs nothing but its glance.
                let special = if is_plain { (irregular | near_statics | fast) & all } else { all };
                for nth in set_bits(found | special).map(|nth| nth % BATCH) {
                    let (rank, glance) = (first + nth, &glances[nth]);
                    let is_enough = irregular >> nth & 1 == 0
                        && glance.hits().count_ones() as usize <= MOST_PAIRS;
                    if is_enough && special >> nth & 1 == 0 {
                        let bodies = &grid.entries.bodies;
                        glance.list_pairs(bodies[rank], bodies, &mut pairs.list);
                    } else {
                        let glance = is_enough.then_some(glance);
                        let wider = [has_others, near_statics >> nth & 1 != 0];
                        outlined!(L, self.find_for(lanes, &near, rank, glance, wider, pairs));
                    }
                }
                if pairs.list.len() - listed < BATCH / 2 {
                    self.prefetch(&pairs.list[listed..]);
                }
            }
        }
    }

    /// Asks for the columns of the bodies of `pairs`. In a sparse crowd, each is far from the last.
    fn prefetch(&self, pairs: &[[u32; 2]]) {
        let Self { geometry, motion, .. } = self;
        for body in pairs.as_flattened().iter().map(|&body| body as usize) {
            prefetch(geometry.flags.get(body));
            prefetch(geometry.bounding_spheres.get(body));
            prefetch(geometry.materials.get(body));
            prefetch(motion.linear.get(body));
            prefetch(motion.linear_acceleration.get(body));
        }
    }

    /// Finds all the pairs of one entry, given its `glance` if that was enough for its own level.
    #[inline(always)]
    fn find_for<L: Lanes>(
        &self,
        lanes: L,
        near: &Neighbourhood,
        rank: usize,
        glance: Option<&Glance>,
        [has_others, near_statics]: [bool; 2],
        pairs: &mut Pairs,
    ) {
        let (grid, caps) = (&self.map.grid, self.map.lod.has_caps());
        let has_levels = !self.map.levels.is_empty();
        let is_level = |body: u32| self.geometry.flags[body as usize].has(Flags::LEVEL);
        let (key, body, list) =
            (grid.entries.keys[rank], grid.entries.bodies[rank], &mut pairs.list);
        if has_levels && is_level(body) {
            return;
        }
        let (seeker, first) = (near.seeker::<D, L>(rank, key, body), list.len());
        let mut whole = true;
        match glance {
            Some(glance) => glance.list_pairs(body, &grid.entries.bodies, list),
            None if caps => whole = self.among_equals_within_caps(&seeker, near, list),
            None => whole = outlined!(L, self.among_equals(&seeker, near, &mut pairs.rows, list)),
        }
        if has_others {
            for other in grid.levels.iter().filter(|other| searches(near.level, other, D::AXES)) {
                whole &= self.among_others(&seeker, near, other, list);
            }
        }
        if caps {
            whole &= self.keep_the_nearest(body, list, first);
        }
        // A heap on one point is no place to look further.
        if key & FAST != 0 && (whole || caps) {
            whole &= outlined!(L, self.along_the_path(lanes, body, list));
        }
        if !whole {
            pairs.capped.push(body);
        }
        if has_levels {
            list.extract_if(first.., |pair| is_level(pair[1])).for_each(drop);
        }
        if key & FAST != 0 || near_statics {
            self.among_statics(lanes, rank, key & FAST != 0, (list, &mut pairs.frozen));
        }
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
}

/// Whether the bodies of `level` look for those of `other`, rather than the other way round: the
/// side that has less to do does it.
#[inline]
fn searches(level: &Level, other: &Level, axes: usize) -> bool {
    let cost = |from: &Level, into: &Level| {
        let side = 2.0 * (from.search_radius + into.search_radius) * into.cells_per_unit + 1.0;
        let rows = if axes == 3 { side * side } else { side };
        let all = into.ranks.len().div_ceil(LANES) as f32;
        let visits = if into.is_flat() || all < rows { all } else { rows };
        from.ranks.len() as f32 * (visits + SETTING_OUT)
    };
    let (outward, inward) = (cost(level, other), cost(other, level));
    outward < inward || (outward == inward && level.first_key < other.first_key)
}
