//! The limit that keeps a heap of bodies on one point from costing the square of their number.
//!
//! A long beam may lie on a hundred others, so no count of neighbours tells a heap. What does is
//! that many of them are deep inside the body.

use super::{PairSearch, sides_of};
use crate::bodies::Flags;
use crate::math::{LANES, clamp, with_lanes};
use crate::shapes::Dim;

/// The most pairs that a body in a heap finds among bodies of its own size or larger. Each pair is
/// found by one of its two bodies, and twelve equal spheres can touch one.
pub const MOST_PAIRS: usize = 32;
/// The most pairs that it finds in one class of smaller bodies.
const MOST_PAIRS_WITH_SMALLER: f32 = 65_536.0;
/// A body is in a heap if this share of its limit are deep inside it.
const DEEP_IN_A_HEAP: usize = 4;
/// How many bodies inside it may be passed over as of no concern, for each pair that it may keep.
const REFUSALS_PER_PAIR: usize = 64;

/// The limit on one body's search in one level.
pub struct PairLimit {
    /// Where its pairs start in the list, and where those start that have yet to be judged.
    first: usize,
    unjudged: usize,
    most: usize,
    deep: usize,
    refused: usize,
}

impl PairLimit {
    #[inline(always)]
    pub fn new(list: &[[u32; 2]], most: usize) -> Self {
        Self { first: list.len(), unjudged: list.len(), most, deep: 0, refused: 0 }
    }

    /// For a body whose search radius is `ratio` times that of those that it searches.
    #[inline(always)]
    pub fn for_size(list: &[[u32; 2]], ratio: f32) -> Self {
        let most = MOST_PAIRS as f32;
        Self::new(list, clamp(4.0 * most * ratio * ratio, most, MOST_PAIRS_WITH_SMALLER) as usize)
    }

    /// Adds a pair, and tells whether the search may go on.
    #[inline(always)]
    pub fn offer<D: Dim>(
        &mut self,
        search: &PairSearch<D>,
        list: &mut Vec<[u32; 2]>,
        pair: [u32; 2],
    ) -> bool {
        list.push(pair);
        list.len() - self.unjudged < self.most + LANES || self.judge(search, list)
    }

    /// The same for the pairs of a `body` with some `others`.
    #[inline(always)]
    pub fn offer_all<D: Dim>(
        &mut self,
        search: &PairSearch<D>,
        list: &mut Vec<[u32; 2]>,
        (body, others): (u32, &[u32]),
    ) -> bool {
        list.extend(others.iter().map(|&other| [body, other]));
        list.len() - self.unjudged < self.most + LANES || self.judge(search, list)
    }

    /// Ends a search that was not stopped, and tells whether it kept every pair.
    #[inline(always)]
    pub fn finish<D: Dim>(&mut self, search: &PairSearch<D>, list: &mut Vec<[u32; 2]>) -> bool {
        list.len() - self.first <= self.most || self.judge(search, list)
    }

    /// Drops the new pairs that cannot touch, and tells whether the body is in no heap so far.
    #[inline(never)]
    fn judge<D: Dim>(&mut self, search: &PairSearch<D>, list: &mut Vec<[u32; 2]>) -> bool {
        // A heap of kinematic bodies, such as characters, needs no test of shapes to be passed over.
        let (flags, before) = (&search.geometry.flags, list.len());
        let is_inert = |&mut [a, b]: &mut [u32; 2]| {
            !(flags[a as usize] | flags[b as usize]).has(Flags::DYNAMIC)
        };
        list.extract_if(self.unjudged.., is_inert).for_each(drop);
        self.refused += before - list.len();

        let (mut kept, mut whole) = (self.unjudged, self.refused < self.most * REFUSALS_PER_PAIR);
        'pairs: for first in (self.unjudged..list.len()).step_by(LANES) {
            let overlap = with_lanes!(search.params.isa, |lanes| search
                .overlaps::<_, true>(lanes, &sides_of(&list[first..])));
            for (lane, at) in (first..list.len()).take(LANES).enumerate() {
                let (pair @ [a, b], is_deep) = (list[at], overlap.deep >> lane & 1 != 0);
                if !search.geometry.may_collide(a as usize, b as usize, search.params) {
                    self.refused += usize::from(is_deep);
                    whole = self.refused < self.most * REFUSALS_PER_PAIR;
                } else if overlap.apart >> lane & 1 == 0 {
                    let is_heap = self.deep * DEEP_IN_A_HEAP >= self.most;
                    self.deep += usize::from(is_deep && !is_heap && search.is_deep(pair));
                    whole = kept - self.first < self.most || self.deep * DEEP_IN_A_HEAP < self.most;
                    list[kept] = pair;
                    kept += usize::from(whole);
                }
                if !whole {
                    break 'pairs;
                }
            }
        }
        list.truncate(kept);
        self.unjudged = kept;
        whole
    }
}
