//! Taking a run of pairs through the stages.

use std::ops::Range;

use super::advance::{Impacts, advance};
use super::contact::add_contacts;
use super::found::{Found, WINDOW};
use super::pair::Batch;
use super::queue::{Eight, Pending, Queue};
use super::recycle::recycle;
use crate::bodies::{Flags, Geometry, Motion};
use crate::contacts::previous::PreviousContacts;
use crate::contacts::speculative::MOST_STEPS;
use crate::contacts::{CollisionContext, ContactList, ContactManifold};
use crate::math::{F32x8, LANES, Lanes, outlined, prefetch_whole, set_bits};
use crate::shapes::{Dim, Kernel, PackedShape};

/// How many contacts ahead their places in the list are asked for.
const AHEAD: usize = 12;

/// The verdicts on some pairs, in a walk along a list.
pub struct Window {
    range: Range<usize>,
    /// A bit for each pair that is left to the general way, and for each that has a contact.
    left_out: u128,
    touching: u128,
    /// Whether any pair that it has taken has a static body.
    has_statics: bool,
    found: Found,
}

impl Window {
    #[inline(always)]
    pub fn new() -> Self {
        Self { range: 0..0, left_out: 0, touching: 0, has_statics: false, found: Found::new() }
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
        if !self.covers(nth) {
            return nth;
        }
        let onward = (self.left_out | self.touching) >> (nth - self.range.start);
        (nth + onward.trailing_zeros() as usize).min(self.range.end)
    }

    /// Whether the `nth` pair has been given a contact.
    #[inline(always)]
    pub fn has_contact(&self, nth: usize) -> bool {
        self.covers(nth) && self.touching >> (nth - self.range.start) & 1 != 0
    }

    /// Lists the contacts of the `wanted` pairs, up to one that was left out. Gives where it stopped.
    #[inline(always)]
    pub fn hand_over<D: Dim>(
        &self,
        context: &CollisionContext<D>,
        pairs: &[[u32; 2]],
        wanted: Range<usize>,
        list: &mut ContactList<ContactManifold>,
        pressed: &mut Vec<u32>,
    ) -> usize {
        let (pairs, first) = (&pairs[self.range.clone()], wanted.start - self.range.start);
        let taken = (self.left_out >> first).trailing_zeros() as usize;
        let len = taken.min(wanted.end.min(self.range.end) - wanted.start);
        let touching = self.touching >> first & u128::MAX >> (WINDOW - len);
        let mut queue = Queue::new();
        for (first, bits) in [(first, touching as u64), (first + 64, (touching >> 64) as u64)] {
            set_bits(bits).for_each(|bit| queue.push_if(true, first + bit));
        }
        let (places, contact) = (queue.places(), self.found.contacts());
        list.owners.extend(places.iter().map(|&place| pairs[usize::from(place)][0]));
        list.others.extend(places.iter().map(|&place| pairs[usize::from(place)][1]));
        list.keys.resize(list.owners.len(), 0);
        let end = list.data.as_ptr_range().end;
        list.data.extend(places.iter().enumerate().map(|(nth, &place)| {
            prefetch_whole(end.wrapping_add(nth + AHEAD));
            *contact(place)
        }));
        for &place in places.iter().filter(|_| self.has_statics) {
            let pair = pairs[usize::from(place)];
            if context.is_pressed(pair.map(|body| body as usize), contact(place).deepest()) {
                pressed.push(pair[0]);
            }
        }
        wanted.start + len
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
        self.range = first..pairs.len().min(first + WINDOW);
        self.found.clear();
        let mut stages = Stages { context, motion, pending: Pending::new() };
        let colliding = outlined!(L, self.admit(context, pairs, &mut stages.pending));
        let pairs = &pairs[self.range.clone()];

        // By whether they touched in the last pass.
        let (mut known, mut strangers) = (Queue::new(), Queue::new());
        outlined!(
            L,
            stages.recall::<L, false>(previous, pairs, &colliding, [&mut known, &mut strangers])
        );
        let (near, mut fresh) = (outlined!(L, stages.cull(lanes, &strangers)), Queue::new());
        outlined!(L, stages.recall::<L, true>(previous, pairs, &near, [&mut known, &mut fresh]));

        outlined!(L, stages.recycle::<L>(&known, &mut fresh, &mut self.found));
        for (kernel, queue) in &mut stages.by_kernel(fresh) {
            while let Some(eight) = queue.pop() {
                outlined!(L, stages.step::<L>((eight, *kernel), queue, &mut self.found));
            }
        }
        self.touching = self.found.places();
    }

    /// Gives the pairs that it takes, and that can collide.
    #[inline(always)]
    fn admit<D: Dim>(
        &mut self,
        context: &CollisionContext<D>,
        pairs: &[[u32; 2]],
        pending: &mut Pending,
    ) -> Queue {
        let CollisionContext { geometry, params, .. } = *context;
        let (flags, mut colliding) = (&geometry.flags[..], Queue::new());
        (self.left_out, self.has_statics) = (0, false);
        for (place, &pair @ [owner, other]) in (0..WINDOW).zip(&pairs[self.range.clone()]) {
            let [a, b] = pair.map(|body| flags[body as usize]);
            // The commonest pair needs few of the tests.
            let usual = Flags::PLAIN | Flags::CONVEX | Flags::DYNAMIC;
            if a & b & (usual | Flags::ROUND | Flags::NO_COLLIDE_JOINT) == usual {
                pending.bodies[place] = [owner.min(other), owner.max(other)];
                colliding.push_if(params.collides(a.layer(), b.layer()), place);
            } else if Self::takes(geometry, pairs, self.range.start + place) {
                pending.bodies[place] = context.in_order(pair);
                colliding
                    .push_if(geometry.can_collide(owner as usize, other as usize, params), place);
                self.has_statics |= b.has(Flags::STATIC);
            } else {
                self.left_out |= 1 << place;
            }
        }
        colliding
    }
}

/// The pairs that a window has taken.
struct Stages<'a, D: Dim> {
    context: &'a CollisionContext<'a, D>,
    motion: &'a Motion<D>,
    pending: Pending<'a>,
}

impl<'a, D: Dim> Stages<'a, D> {
    /// Looks up the last contact of each of `queue`, under its owner or, if `REVERSED`, under its
    /// other body. Adds it to those that have one, or to the others.
    #[inline(always)]
    fn recall<L: Lanes, const REVERSED: bool>(
        &mut self,
        previous: &PreviousContacts<'a, ContactManifold>,
        pairs: &[[u32; 2]],
        queue: &Queue,
        [known, others]: [&mut Queue; 2],
    ) {
        let mut glancer = previous.glancer();
        for place in queue.places().iter().map(|&place| usize::from(place) % WINDOW) {
            let [owner, other] = [0, 1].map(|side| pairs[place][side ^ usize::from(REVERSED)]);
            let (before, is_known) = glancer.find::<L>(owner, other, &ContactManifold::NONE);
            before.prefetch();
            self.pending.before[place] = before;
            known.push_if(is_known, place);
            others.push_if(!is_known, place);
        }
    }

    /// Those of `queue` whose OBBs come near.
    #[inline(always)]
    fn cull<L: Lanes>(&self, lanes: L, queue: &Queue) -> Queue {
        let (search, mut near) = (self.context.pair_search(self.motion), Queue::new());
        for eight in queue.eights() {
            // The tree of statics has culled its pairs already.
            let (mut sides, mut kept) = ([[0; LANES]; 2], 0);
            let [firsts, seconds] = &mut sides;
            for (lane, (first, second)) in firsts.iter_mut().zip(seconds).enumerate() {
                let [a, b] = self.pending.bodies[eight.place(lane)];
                (*first, *second) = (a, b);
                kept |= u32::from(search.geometry.flags[b as usize].has(Flags::STATIC)) << lane;
            }
            kept = eight.lanes & (kept | !search.overlaps::<L, false>(lanes, &sides).apart);
            (0..LANES).for_each(|lane| near.push_if(kept >> lane & 1 != 0, eight.place(lane)));
        }
        near
    }

    /// Adds to `stale` those of `queue` whose last contacts will not do.
    #[inline(always)]
    fn recycle<L: Lanes>(&mut self, queue: &Queue, stale: &mut Queue, found: &mut Found) {
        let flags = &self.context.geometry.flags[..];
        for eight in queue.eights() {
            let (mut changed, mut rims) = (0, 0);
            for lane in 0..LANES {
                let place = eight.place(lane);
                let (bodies, before) =
                    (self.pending.bodies[place], &mut self.pending.before[place]);
                let either = flags[bodies[0] as usize] | flags[bodies[1] as usize];
                rims |= u32::from(either.has(Flags::RIM)) << lane;
                let is_own = before.bodies == bodies && before.is_solid();
                if either.has(Flags::TRANSIENT) || !is_own {
                    changed |= 1 << lane;
                    if either.has(Flags::FRESH) || !is_own {
                        *before = &ContactManifold::NONE;
                    }
                }
            }
            let mut batch = Batch::<D, L>::gather(eight, &self.pending, self.context, self.motion);
            batch.lanes &= !changed;
            let mut left = eight.lanes;
            if let Some(recycled) = &recycle(&batch, rims, self.context.params.seconds) {
                let mut room = found.room(recycled.lanes.count_ones());
                for lane in set_bits(recycled.lanes).map(|lane| lane % LANES) {
                    recycled.update::<D>(lane, room.add(batch.places[lane], batch.before[lane]));
                }
                left &= !recycled.lanes;
            }
            if left != 0 {
                (0..LANES).for_each(|lane| stale.push_if(left >> lane & 1 != 0, eight.place(lane)));
            }
        }
    }

    /// Sorts the pairs, so that each batch is for one kernel.
    #[inline(always)]
    fn by_kernel(&self, queue: Queue) -> [(Kernel, Queue); 3] {
        let mut queues =
            [Kernel::Search, Kernel::Round, Kernel::OneByOne].map(|it| (it, Queue::new()));
        if D::AXES == 2 {
            queues[0].1 = queue;
            return queues;
        }
        let shape = |body: u32| self.context.geometry.properties[body as usize].convex_shape();
        for place in queue.places().iter().map(|&place| usize::from(place) % WINDOW) {
            let own = PackedShape::kernel(self.pending.bodies[place].map(shape));
            queues.iter_mut().for_each(|(kernel, queue)| queue.push_if(own == *kernel, place));
        }
        queues
    }

    /// Takes eight pairs one step along their paths, and queues those that need another.
    #[inline(always)]
    fn step<L: Lanes>(
        &mut self,
        (eight, kernel): (Eight, Kernel),
        queue: &mut Queue,
        found: &mut Found,
    ) {
        let Self { context, motion, pending } = self;
        let batch = Batch::<D, L>::gather(eight, pending, context, motion);
        let times = F32x8(std::array::from_fn(|lane| pending.times[eight.place(lane)]));
        let impacts: Impacts<D, L> = advance(&batch, (kernel, L::load(times)), context, motion);
        if impacts.lanes != 0 {
            add_contacts(&batch, &impacts, found);
        }
        let times = impacts.clear_until.store();
        for lane in set_bits(impacts.unfinished) {
            let place = eight.place(lane);
            pending.times[place] = times.0[lane];
            pending.steps[place] += 1;
            queue.push_if(usize::from(pending.steps[place]) < MOST_STEPS, place);
        }
    }
}
