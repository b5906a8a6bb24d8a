//! The limit that keeps a heap of bodies on one point from costing the square of their number.

use super::PairSearch;
use crate::bodies::Flags;
use crate::math::{Coordinates, clamp, with_lanes};
use crate::shapes::Dim;

/// The most pairs that a body finds among bodies of its own size or larger. Each pair is found by
/// one of its two bodies, and twelve equal spheres can touch one, so only a heap on one point gets
/// here.
pub const MOST_PAIRS: usize = 32;
/// The most pairs that it finds in one class of smaller bodies.
const MOST_PAIRS_WITH_SMALLER: f32 = 65_536.0;
/// How many neighbours a body may turn down, for each pair that it may keep, before it gives up.
const REFUSALS_PER_PAIR: usize = 64;

/// The limit on one body's search in one level.
pub struct PairLimit {
    first: usize,
    most: usize,
    /// How many more neighbours may be offered; `None` until the limit is first reached.
    offers_left: Option<usize>,
}

impl PairLimit {
    #[inline(always)]
    pub fn new(list: &[[u32; 2]], most: usize) -> Self {
        Self { first: list.len(), most, offers_left: None }
    }

    /// For a body that reaches `ratio` times as far as those that it searches.
    #[inline(always)]
    pub fn for_size(list: &[[u32; 2]], ratio: f32) -> Self {
        let most = MOST_PAIRS as f32;
        Self::new(list, clamp(4.0 * most * ratio * ratio, most, MOST_PAIRS_WITH_SMALLER) as usize)
    }

    /// Adds a pair if there is room, and tells whether the search may go on.
    #[inline(always)]
    pub fn offer<D: Dim>(
        &mut self,
        search: &PairSearch<D>,
        list: &mut Vec<[u32; 2]>,
        pair: [u32; 2],
    ) -> bool {
        if self.offers_left.is_none() && list.len() - self.first < self.most {
            list.push(pair);
            return true;
        }
        self.offer_with_care(search, list, pair)
    }

    /// Once the list is full, pairs that cannot collide must not keep out those that can.
    #[cold]
    fn offer_with_care<D: Dim>(
        &mut self,
        search: &PairSearch<D>,
        list: &mut Vec<[u32; 2]>,
        pair: [u32; 2],
    ) -> bool {
        let left = self.offers_left.get_or_insert_with(|| {
            list.extract_if(self.first.., |pair| !may_touch(search, *pair)).for_each(drop);
            self.most * REFUSALS_PER_PAIR
        });
        *left -= 1;
        if may_touch(search, pair) {
            if list.len() - self.first == self.most {
                return false;
            }
            list.push(pair);
        }
        *left > 0
    }
}

fn may_touch<D: Dim>(search: &PairSearch<D>, pair: [u32; 2]) -> bool {
    let PairSearch { geometry, motion, params, .. } = *search;
    let [a, b] = pair.map(|body| body as usize);
    if !geometry.may_collide(a, b, params) {
        return false;
    }
    let flags = [a, b].map(|body| geometry.flags[body]);
    if PairSearch::<D>::judges(flags) {
        return (flags[0] & flags[1]).has(Flags::ROUND)
            || with_lanes!(params.isa, |lanes| search.out_of_reach(lanes, &[pair]) & 1 == 0);
    }
    // These reach as far as they move, in every direction; only their path counts.
    let apart = geometry.centre(b) - geometry.centre(a);
    let travel = (motion.velocity(b) - motion.velocity(a)) * params.seconds;
    let nearest = -apart.dot(travel) / (travel.length_squared() + f32::MIN_POSITIVE);
    let radii = geometry.radius(a) + geometry.radius(b);
    (apart + travel * clamp(nearest, 0.0, 1.0)).length() < radii + 2.0 * params.margin(radii)
}
