//! The search for pairs, under the caps of level of detail.
//!
//! Two bodies of one tier are found by whichever comes first, as ever. Otherwise the better one
//! finds the pair, so it also looks behind itself; and a body of the last tier can stop looking
//! early without anything that matters going unseen.

use std::ops::Range;

use super::PairSearch;
use super::entries::within;
use super::neighbourhood::{Neighbourhood, Seeker};
use super::pair_limit::{MOST_PAIRS, PairLimit};
use crate::math::{Coordinates, LANES, Lanes, set_bits};
use crate::shapes::Dim;

impl<D: Dim> PairSearch<'_, D> {
    /// Searches the seeker's own level, and tells whether no cap got in the way.
    #[inline(always)]
    pub(super) fn among_equals_within_caps<L: Lanes>(
        &self,
        seeker: &Seeker<D, L>,
        near: &Neighbourhood,
        list: &mut Vec<[u32; 2]>,
    ) -> bool {
        let (lod, entries) = (&self.map.lod, &self.map.grid.entries);
        let precedence = lod.precedence(seeker.body);
        let (caps, rows) = (lod.caps(precedence), near.rows::<D>());
        let sides = if lod.precedes_any(precedence) { 2 } else { 1 };
        let mut limit = PairLimit::new(list, sides * MOST_PAIRS);
        let (mut cells_left, mut whole) = (caps.cells, true);

        for row in 0..rows {
            for behind in [false, true].into_iter().take(sides) {
                let runs =
                    if behind { near.row_before(seeker, row) } else { near.row_after(seeker, row) };
                for mut run in runs {
                    while !run.is_empty() {
                        if cells_left == 0 {
                            return false;
                        }
                        // A row that no cap can bite into is taken whole, without a look at its cells.
                        let (taken, cells) = match run.len() <= caps.in_cell && cells_left >= 3 {
                            true => (std::mem::replace(&mut run, 0..0), 3),
                            false => (self.first_cell(&mut run, caps.in_cell, &mut whole), 1),
                        };
                        cells_left -= cells;
                        for first in taken.clone().step_by(LANES) {
                            for lane in
                                set_bits(near.reached(seeker, first) & within(first..taken.end))
                            {
                                let other = entries.bodies[first + lane];
                                let ours = lod.precedence(other) >= precedence + u8::from(behind);
                                if ours && !limit.offer(self, list, [seeker.body, other]) {
                                    return false;
                                }
                            }
                        }
                    }
                }
            }
        }
        whole && limit.finish(self, list)
    }

    /// Takes the first cell off `run`, and gives the first `most` of its entries.
    #[inline(always)]
    fn first_cell(&self, run: &mut Range<usize>, most: usize, whole: &mut bool) -> Range<usize> {
        let entries = &self.map.grid.entries;
        let end = run.end.min(entries.end_of_cell(run.start));
        let start = std::mem::replace(&mut run.start, end);
        *whole &= end - start <= most;
        start..start + most.min(end - start)
    }

    /// Orders the pairs that `body` has added from `first` on, nearest first, and drops those
    /// beyond its cap. Tells whether it dropped none.
    #[inline(always)]
    pub(super) fn keep_the_nearest(
        &self,
        body: u32,
        list: &mut Vec<[u32; 2]>,
        first: usize,
    ) -> bool {
        let lod = &self.map.lod;
        let caps = lod.caps(lod.precedence(body));
        list.len() - first <= caps.pairs.min(caps.contacts)
            || self.drop_the_furthest(body, list, first)
    }

    fn drop_the_furthest(&self, body: u32, list: &mut Vec<[u32; 2]>, first: usize) -> bool {
        let Self { map, geometry, params, .. } = *self;
        let (precedence, owner) = (map.lod.precedence(body), body as usize);
        // Each pair's first number, which is always `body`, holds its place in the order meanwhile.
        let mut protected = 0;
        for [order, other] in &mut list[first..] {
            let at = *other as usize;
            *order = if map.lod.precedence(*other) < precedence {
                protected += 1;
                0
            } else if geometry.may_collide(owner, at, params) {
                let radii = geometry.radius(owner) + geometry.radius(at);
                let squared = (geometry.centre(at) - geometry.centre(owner)).length_squared();
                (squared / (radii * radii)).to_bits().max(1)
            } else {
                u32::MAX
            };
        }
        list[first..].sort_unstable();
        let wanted = list[first..].partition_point(|pair| pair[0] != u32::MAX);
        let kept = wanted.min(map.lod.caps(precedence).pairs.saturating_add(protected));
        list.truncate(first + kept);
        list[first..].iter_mut().for_each(|pair| pair[0] = body);
        kept == wanted
    }
}
