//! Taking a run of pairs through the stages.

use std::ops::Range;

use smallvec::SmallVec;

use super::advance::{Impacts, advance};
use super::contact::add_contacts;
use super::found::{Found, WINDOW};
use super::pair::{Batch, Pending};
use super::recycle::recycle;
use crate::bodies::{Flags, Geometry, Motion};
use crate::contacts::previous::PreviousContacts;
use crate::contacts::speculative::MOST_STEPS;
use crate::contacts::{CollisionContext, ContactManifold};
use crate::math::{LANES, Lanes, outlined, set_bits};
use crate::shapes::{Dim, PackedShape};

type Queue<'a> = SmallVec<[Pending<'a>; WINDOW]>;

/// The verdicts on some pairs, in a walk along a list.
pub struct Window {
    range: Range<usize>,
    found: Found,
}

impl Window {
    #[inline(always)]
    pub fn new() -> Self {
        Self { range: 0..0, found: Found::new() }
    }

    /// Whether the `nth` pair is of two plain convex bodies, whose contact depends on no other's.
    #[inline(always)]
    pub fn takes<D: Dim>(geometry: &Geometry<D>, pairs: &[[u32; 2]], nth: usize) -> bool {
        let ([owner, other], flags) = (pairs[nth], |body: u32| geometry.flags[body as usize]);
        let (needed, both) = (Flags::PLAIN | Flags::CONVEX, flags(owner) & flags(other));
        if both & (needed | Flags::ROUND) != needed {
            return false;
        }
        // Two static neighbours may share a seam, and a ball has a shorter way.
        let is_ground = |at: usize| {
            pairs.get(at).is_some_and(|pair| pair[0] == owner && flags(pair[1]).has(Flags::STATIC))
        };
        !flags(other).has(Flags::STATIC)
            || !(flags(owner).has(Flags::ROUND)
                || is_ground(nth + 1)
                || is_ground(nth.wrapping_sub(1)))
    }

    /// Whether the `nth` pair has been looked at.
    #[inline(always)]
    pub fn covers(&self, nth: usize) -> bool {
        nth < self.range.end
    }

    /// The first pair from the `nth` on that is not known to be apart.
    #[inline(always)]
    pub fn next(&self, nth: usize) -> usize {
        match self.covers(nth) {
            true => {
                (self.range.start + self.found.next(nth - self.range.start)).min(self.range.end)
            }
            false => nth,
        }
    }

    /// The contact of the `nth` pair, if it has been given one.
    #[inline(always)]
    pub fn contact(&self, nth: usize) -> Option<&ContactManifold> {
        self.found.contact(nth - self.range.start).filter(|_| self.covers(nth))
    }

    /// Judges the pairs from the `first` on.
    #[inline(always)]
    pub fn fill<D: Dim, L: Lanes>(
        &mut self,
        lanes: L,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        previous: &PreviousContacts<ContactManifold>,
        pairs: &[[u32; 2]],
        first: usize,
    ) {
        let geometry = context.geometry;
        self.range = first..pairs.len().min(first + WINDOW);
        // By whether they touched in the last pass.
        let mut known = [Queue::new(), Queue::new()];
        let (flags, params, mut left_out) = (&geometry.flags[..], context.params, 0);
        for (place, &pair @ [owner, other]) in (0..).zip(&pairs[self.range.clone()]) {
            let [a, b] = pair.map(|body| flags[body as usize]);
            // The commonest pair needs few of the tests.
            let usual = Flags::PLAIN | Flags::CONVEX | Flags::DYNAMIC;
            let (collides, bodies) =
                if a & b & (usual | Flags::ROUND | Flags::NO_COLLIDE_JOINT) == usual {
                    (params.collides(a.layer(), b.layer()), [owner.min(other), owner.max(other)])
                } else if Self::takes(geometry, pairs, first + usize::from(place)) {
                    (
                        geometry.can_collide(owner as usize, other as usize, params),
                        context.in_order(pair),
                    )
                } else {
                    left_out |= 1 << place;
                    continue;
                };
            if collides {
                let (before, is_known) = previous.glance::<L>(owner, other, &ContactManifold::NONE);
                before.prefetch();
                known[usize::from(is_known)].push(Pending {
                    bodies,
                    before,
                    time: 0.0,
                    place,
                    steps: 0,
                });
            }
        }
        self.found.begin(!left_out);

        let [strangers, resting] = &mut known;
        // By whether the lanes search for their closest points, so that each batch is of one kind.
        let mut queues = [Queue::new(), Queue::new()];
        let search = context.pair_search(motion);
        for eight in strangers.chunks(LANES) {
            // The tree of statics has culled its pairs already.
            let (mut sides, mut near) = ([[0; LANES]; 2], 0);
            for (lane, pair) in eight.iter().enumerate() {
                [sides[0][lane], sides[1][lane]] = pair.bodies;
                near |=
                    u32::from(geometry.flags[pair.bodies[1] as usize].has(Flags::STATIC)) << lane;
            }
            near |= !outlined!(L, search.overlaps::<L, false>(lanes, &sides).apart);
            for pair in set_bits(near & ((1 << eight.len()) - 1)).map(|lane| eight[lane]) {
                let [a, b] = pair.bodies;
                match previous.find::<L>(a, b, |_| true).or(previous.find::<L>(b, a, |_| true)) {
                    Some(before) => resting.push(Pending { before, ..pair }),
                    None => queues[kind(geometry, &pair)].push(pair),
                }
            }
        }

        for eight in resting.chunks_mut(LANES) {
            let (mut changed, mut rims) = (0, 0);
            for (lane, pair) in eight.iter_mut().enumerate() {
                let [a, b] = pair.bodies.map(|body| geometry.flags[body as usize]);
                rims |= u32::from((a | b).has(Flags::RIM)) << lane;
                let is_own = pair.before.bodies == pair.bodies && pair.before.is_solid();
                if (a | b).has(Flags::TRANSIENT) || !is_own {
                    changed |= 1 << lane;
                    if (a | b).has(Flags::FRESH) || !is_own {
                        pair.before = &ContactManifold::NONE;
                    }
                }
            }
            let kept = outlined!(L, {
                let mut batch = Batch::<D, L>::gather(eight, context, motion);
                batch.lanes &= !changed;
                recycle(&batch, rims, context.params.seconds, &mut self.found)
            });
            for pair in set_bits(!kept & ((1 << eight.len()) - 1)).map(|lane| eight[lane]) {
                queues[kind(geometry, &pair)].push(pair);
            }
        }

        for queue in &mut queues {
            while !queue.is_empty() {
                outlined!(L, self.step::<D, L>(queue, context, motion));
            }
        }
    }

    /// Takes the last eight pairs of a queue one step along their paths.
    #[inline(always)]
    fn step<D: Dim, L: Lanes>(
        &mut self,
        queue: &mut Queue,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
    ) {
        let first = queue.len().saturating_sub(LANES);
        let batch = Batch::<D, L>::gather(&queue[first..], context, motion);
        let mut times = [0.0; LANES];
        times.iter_mut().zip(&queue[first..]).for_each(|(time, pair)| *time = pair.time);
        let impacts: Impacts<D, L> = advance(&batch, L::read(&times), context, motion);
        if impacts.lanes != 0 {
            add_contacts(&batch, &impacts, &mut self.found);
        }

        let (mut len, times) = (first, impacts.clear_until.store());
        for lane in set_bits(impacts.unfinished) {
            let pair = queue[first + lane];
            queue[len] = Pending { time: times.0[lane], steps: pair.steps + 1, ..pair };
            len += usize::from(usize::from(pair.steps) + 1 < MOST_STEPS);
        }
        queue.truncate(len);
    }
}

#[inline(always)]
fn kind<D: Dim>(geometry: &Geometry<D>, pair: &Pending) -> usize {
    let shape = |side: usize| geometry.properties[pair.bodies[side] as usize].convex_shape();
    usize::from(D::AXES == 3 && PackedShape::needs_search([shape(0), shape(1)]))
}
