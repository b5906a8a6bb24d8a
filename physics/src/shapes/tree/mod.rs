//! A bounding-volume tree whose nodes test eight boxes at once.

mod build;

use crate::math::{
    Aabb, Coordinates, F32x8, LANES, Lanes, Space, Visited, WideCoordinates, set_bits,
};

/// No path from the root is longer; the builder sees to it.
const MAX_DEPTH: usize = 24;
/// Covers the rounding of the slab test (Ize, "Robust BVH Ray Traversal", 2013).
const SLACK: f32 = 1.0 + 4.0 * f32::EPSILON;

/// Boxes, each with a number, arranged to be searched. Built whole; after that, only removed from.
#[derive(Clone, Default)]
pub struct BoxTree<D: Space> {
    /// The root comes first.
    nodes: Vec<Node<D>>,
    /// For each item, its node times eight plus its lane.
    places: Vec<u32>,
    /// The builder's buffers, kept for the next time.
    sorting: [Vec<build::Keyed>; 2],
}

#[derive(Clone, Copy)]
struct Node<D: Space> {
    low: D::WideVector<F32x8>,
    high: D::WideVector<F32x8>,
    /// An item's number in the lanes of `leaves`, and a node's index in the others.
    children: [u32; LANES],
    /// One bit for each lane that holds something.
    used: u32,
    leaves: u32,
}

impl<D: Space> Node<D> {
    #[inline(always)]
    fn aabb(&self, lane: usize) -> Aabb<D> {
        Aabb { low: self.low.lane(lane), high: self.high.lane(lane) }
    }

    /// A bit for each lane whose box meets `aabb`.
    #[inline(always)]
    fn meeting<L: Lanes>(&self, aabb: &Aabb<D>) -> u32 {
        let mut met = self.used;
        for axis in 0..D::AXES {
            let below = L::load(self.low.axis(axis)).le(L::splat(aabb.high.axis(axis)));
            met &= L::bits(below & L::splat(aabb.low.axis(axis)).le(L::load(self.high.axis(axis))));
        }
        met
    }

    /// A bit for each lane whose box a moving one meets within `limit`, and when. `rate` is the
    /// inverse of its travel.
    #[inline(always)]
    fn entered<L: Lanes>(&self, [origin, rate, half_size]: [D::Vector; 3], limit: f32) -> (u32, L) {
        let (mut enter, mut leave) = (L::splat(0.0), L::splat(limit));
        for axis in 0..D::AXES {
            let (from, half) = (L::splat(origin.axis(axis)), L::splat(half_size.axis(axis)));
            let scale = L::splat(rate.axis(axis));
            let low = (L::load(self.low.axis(axis)) - from - half) * scale;
            let high = (L::load(self.high.axis(axis)) - from + half) * scale;
            let (near, far) = if rate.axis(axis) < 0.0 { (high, low) } else { (low, high) };
            // Travel within the plane of a side gives NaN, which this order ignores.
            (enter, leave) = (near.max(enter), far.min(leave));
        }
        (L::bits(enter.le(leave * L::splat(SLACK))) & self.used, enter)
    }
}

impl<D: Space> std::fmt::Debug for BoxTree<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "BoxTree of {} items", self.places.len())
    }
}

impl<D: Space> BoxTree<D> {
    /// Leaves out the item that had this position in the slice given to [`Self::rebuild`].
    pub fn remove(&mut self, position_in_items: usize) {
        if let Some(&place) = self.places.get(position_in_items) {
            self.nodes[place as usize / LANES].used &= !(1 << (place as usize % LANES));
        }
    }

    /// Up to eight boxes that between them hold every item.
    pub fn tops(&self) -> impl Iterator<Item = Aabb<D>> + '_ {
        self.nodes.first().into_iter().flat_map(|root| set_bits(root.used).map(|it| root.aabb(it)))
    }

    /// Whether the [tops](Self::tops) are the items' own boxes.
    pub fn is_one_node(&self) -> bool {
        self.nodes.len() == 1
    }

    /// Visits the number of each item whose box meets `aabb`.
    #[inline(always)]
    pub fn overlapping<L: Lanes, V: Visited>(
        &self,
        _: L,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(u32) -> V,
    ) {
        self.search(
            #[inline(always)]
            |node| node.meeting::<L>(aabb),
            #[inline(always)]
            |node, lane| visit(node.children[lane]).goes_on(),
        );
    }

    /// The same, giving the boxes. `visit` returns whether to go on.
    #[inline(always)]
    pub fn overlapping_boxes<L: Lanes>(
        &self,
        _: L,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(Aabb<D>) -> bool,
    ) {
        self.search(
            #[inline(always)]
            |node| node.meeting::<L>(aabb),
            #[inline(always)]
            |node, lane| visit(node.aabb(lane)),
        );
    }

    /// [`Self::along`] for a visitor that wants them all, in any order. It returns whether to go on.
    #[inline(always)]
    pub fn crossed<L: Lanes>(
        &self,
        _: L,
        origin: D::Vector,
        travel: D::Vector,
        half_size: D::Vector,
        mut visit: impl FnMut(u32) -> bool,
    ) {
        let rate = travel.map(|x| 1.0 / x);
        self.search(
            #[inline(always)]
            |node| node.entered::<L>([origin, rate, half_size], 1.0).0,
            #[inline(always)]
            |node, lane| visit(node.children[lane]),
        );
    }

    /// Enters the lanes that `test` gives a bit for, and visits those that are leaves.
    #[inline(always)]
    fn search(
        &self,
        test: impl Fn(&Node<D>) -> u32,
        mut visit: impl FnMut(&Node<D>, usize) -> bool,
    ) {
        let Some(mut node) = self.nodes.first() else { return };
        // For each level, a node and those of its branches that are still to be entered.
        let mut stack = [(0, 0); MAX_DEPTH];
        let (mut depth, mut index) = (0, 0);
        loop {
            let met = test(node);
            for lane in set_bits(met & node.leaves) {
                if !visit(node, lane % LANES) {
                    return;
                }
            }
            let mut branches = met & !node.leaves;
            if branches == 0 {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                (index, branches) = stack[depth];
            }
            let others = branches & (branches - 1);
            if others != 0 {
                stack[depth] = (index, others);
                depth += 1;
            }
            index = self.nodes[index as usize].children[branches.trailing_zeros() as usize % LANES];
            node = &self.nodes[index as usize];
        }
    }

    /// Visits the number of each item whose box is met by a box of `half_size` that moves from
    /// `origin` by `travel`, roughly nearest first. `visit` returns the fraction of the travel
    /// beyond which nothing matters any more.
    #[inline(always)]
    pub fn along<L: Lanes>(
        &self,
        _: L,
        origin: D::Vector,
        travel: D::Vector,
        half_size: D::Vector,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        if self.nodes.is_empty() {
            return;
        }
        let rate = travel.map(|x| 1.0 / x);
        // For each level, a node, its lanes that are still to be visited, and when each is entered.
        let mut stack = [(0, 0, F32x8::ZERO); MAX_DEPTH];
        let (mut depth, mut limit, mut entering) = (0, 1.0, Some(0));
        loop {
            if let Some(index) = entering.take() {
                let node: &Node<D> = &self.nodes[index as usize];
                let (met, enter) = node.entered::<L>([origin, rate, half_size], limit);
                stack[depth] = (index, met, enter.store());
                depth += 1;
            }
            let Some((index, lanes, times)) = stack[..depth].last_mut() else { return };
            let sooner = |a: usize, b: usize| if times.0[b] < times.0[a] { b } else { a };
            match set_bits(*lanes).reduce(sooner) {
                Some(lane) if times.0[lane] <= limit * SLACK => {
                    *lanes &= !(1 << lane);
                    let node = &self.nodes[*index as usize];
                    if node.leaves & (1 << lane) == 0 {
                        entering = Some(node.children[lane]);
                    } else {
                        limit = crate::math::min(visit(node.children[lane]), limit);
                    }
                }
                _ => depth -= 1,
            }
        }
    }
}
