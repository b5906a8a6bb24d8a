//! The search among bodies of one size, where they are too many for a glance.

use std::ops::Range;

use super::PairSearch;
use super::entries::within;
use super::neighbourhood::{Neighbourhood, Seeker};
use super::pair_limit::{MOST_PAIRS, PairLimit};
use crate::bodies::Flags;
use crate::math::{LANES, Lanes, load_eight};
use crate::shapes::Dim;

/// What one seeker leaves for the next.
#[derive(Clone, Debug, Default)]
pub struct CrowdedRows {
    /// For each row, the last stretch of entries that was found to have nothing dynamic. A heap of
    /// kinematic bodies is then gone through once, and not by each of them.
    inert: [Range<usize>; 5],
    /// A cell's key, and the eights of entries in the rows after its own: each by its first rank, and
    /// a bit for each entry. All bodies of a cell go through the same.
    key: Option<u32>,
    ahead: Vec<[u32; 2]>,
}

impl CrowdedRows {
    pub fn forget(&mut self) {
        (self.inert, self.key) = Default::default();
    }

    /// A run of a row, from its first dynamic entry on.
    #[inline]
    fn skip(
        &mut self,
        row: usize,
        run: Range<usize>,
        is_dynamic: impl Fn(usize) -> bool,
    ) -> Range<usize> {
        let known = &mut self.inert[row];
        if run.is_empty() {
            return run;
        } else if !known.contains(&run.start) {
            *known = run.start..run.start;
        }
        while known.end < run.end && !is_dynamic(known.end) {
            known.end += 1;
        }
        known.end.min(run.end)..run.end
    }

    #[inline(always)]
    fn ahead<D: Dim, L: Lanes>(
        &mut self,
        seeker: &Seeker<D, L>,
        near: &Neighbourhood,
    ) -> &[[u32; 2]] {
        let key = near.level.first_key + seeker.cell;
        if self.key.replace(key) != Some(key) {
            self.ahead.clear();
            for run in (1..near.rows::<D>()).flat_map(|row| near.row_after(seeker, row)) {
                let firsts = run.clone().step_by(LANES);
                self.ahead.extend(firsts.map(|first| [first as u32, within(first..run.end)]));
            }
        }
        &self.ahead
    }
}

/// The bodies that a seeker has reached, and has yet to list.
struct Reached {
    bodies: [u32; MOST_PAIRS + 2 * LANES],
    len: usize,
}

impl Reached {
    /// Adds those of the eight `bodies` from `first` on that have one of `bits`. Gives all that it
    /// has, once there is no room for more.
    #[inline(always)]
    fn add<L: Lanes>(&mut self, bodies: &[u32], first: usize, bits: u32) -> Option<&[u32]> {
        self.bodies[self.len..][..LANES]
            .copy_from_slice(&L::compress(load_eight(bodies, first), bits));
        self.len += bits.count_ones() as usize;
        (self.len >= MOST_PAIRS + LANES).then(|| self.take())
    }

    #[inline(always)]
    fn take(&mut self) -> &[u32] {
        &self.bodies[..std::mem::take(&mut self.len)]
    }
}

impl<D: Dim> PairSearch<'_, D> {
    /// Searches the half of the seeker's neighbourhood that comes after it, in its own level. Tells
    /// whether it kept every pair.
    #[inline(always)]
    pub(super) fn among_equals<L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        near: &Neighbourhood,
        rows: &mut CrowdedRows,
        list: &mut Vec<[u32; 2]>,
    ) -> bool {
        let bodies = &self.map.grid.entries.bodies[..];
        let (mut limit, mut reached) =
            (PairLimit::new(list, MOST_PAIRS), Reached { bodies: [0; _], len: 0 });
        let is_dynamic = |body: u32| self.geometry.flags[body as usize].has(Flags::DYNAMIC);
        let is_inert = !is_dynamic(seeker.body);
        for row in 0..if is_inert { near.rows::<D>() } else { 1 } {
            for mut run in near.row_after(seeker, row) {
                if is_inert {
                    run = rows.skip(row, run, |rank| is_dynamic(bodies[rank]));
                }
                for first in run.clone().step_by(LANES) {
                    let bits = near.reached(seeker, first) & within(first..run.end);
                    if let Some(others) = reached.add::<L>(bodies, first, bits)
                        && !limit.offer_all(self, list, (seeker.body, others))
                    {
                        return false;
                    }
                }
            }
        }
        for &[first, wanted] in if is_inert { &[] } else { rows.ahead(seeker, near) } {
            let bits = near.reached(seeker, first as usize) & wanted;
            if let Some(others) = reached.add::<L>(bodies, first as usize, bits)
                && !limit.offer_all(self, list, (seeker.body, others))
            {
                return false;
            }
        }
        limit.offer_all(self, list, (seeker.body, reached.take())) && limit.finish(self, list)
    }
}
