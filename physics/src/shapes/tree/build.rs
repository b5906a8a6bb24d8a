//! Builds a tree by sorting along a Morton curve and cutting where the curve jumps furthest
//! (Lauterbach and others, "Fast BVH Construction on GPUs", 2009).

use super::{BoxTree, MAX_DEPTH, Node};
use crate::math::{Aabb, Coordinates, F32x8, LANES, Space, WideCoordinates, max};
use crate::shapes::fixed_vec::FixedVec;

/// Below this level every cut is a halving, so that any number of items ends within `MAX_DEPTH`.
const FREE_DEPTH: usize = MAX_DEPTH - 12;
/// The bits of a key that hold the place along the curve. One more marks an oversized item.
const CURVE_BITS: u32 = 30;
/// An item wider than this share of all its fellows is sorted apart, or it would swell the box of
/// every node above it.
const OVERSIZED: f32 = 0.25;
/// The bits sorted in one round of the radix sort, of which there are three.
const DIGIT_BITS: u32 = 11;
/// With fewer items, clearing the radix sort's counters costs more than comparing.
const RADIX_FROM: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Keyed {
    key: u32,
    item: u32,
}

struct Builder<'a, D: Space> {
    items: &'a [(Aabb<D>, u32)],
    order: &'a mut [Keyed],
    spare: &'a mut [Keyed],
    nodes: &'a mut Vec<Node<D>>,
    places: &'a mut [u32],
}

impl<D: Space> BoxTree<D> {
    /// Replaces the contents with these boxes and their numbers.
    pub fn rebuild(&mut self, items: &[(Aabb<D>, u32)]) {
        let Self { nodes, places, sorting: [order, spare] } = self;
        nodes.clear();
        places.resize(items.len(), 0);
        order.clear();
        order.extend((0..items.len() as u32).map(|item| Keyed { key: 0, item }));
        spare.resize(items.len(), Keyed::default());
        if !items.is_empty() {
            Builder { items, order, spare, nodes, places }.node(0, items.len(), 0);
        }
    }

    /// Frees the memory that makes the next [`Self::rebuild`] quick.
    pub fn shrink_to_fit(&mut self) {
        self.sorting = Default::default();
        self.nodes.shrink_to_fit();
    }
}

impl<D: Space> Builder<'_, D> {
    /// Adds the node for a run of `order`, and all below it. Returns its box.
    fn node(&mut self, start: usize, end: usize, depth: usize) -> Aabb<D> {
        let index = self.nodes.len();
        let zero = D::WideVector::<F32x8>::zero();
        self.nodes.push(Node { low: zero, high: zero, children: [0; LANES], used: 0, leaves: 0 });
        let mut all = Aabb::empty();
        if end - start <= LANES {
            (start..end).for_each(|at| all = self.leaf(index, at).union(&all));
            return all;
        }
        let runs = self.runs(start, end, depth);
        let mut free_lanes = LANES - runs.len();
        for &(start, end) in runs.iter() {
            if end - start <= free_lanes + 1 {
                free_lanes -= end - start - 1;
                (start..end).for_each(|at| all = self.leaf(index, at).union(&all));
            } else {
                let child = self.nodes.len() as u32;
                let aabb = self.node(start, end, depth + 1);
                self.nodes[index].add(&aabb, child);
                all = aabb.union(&all);
            }
        }
        all
    }

    #[inline(always)]
    fn leaf(&mut self, node: usize, at: usize) -> Aabb<D> {
        let item = self.order[at].item as usize;
        let (aabb, number) = self.items[item];
        let lane = self.nodes[node].add(&aabb, number);
        self.nodes[node].leaves |= 1 << lane;
        self.places[item] = (node * LANES + lane) as u32;
        aabb
    }

    /// Cuts a run into at most eight, the longest first, until each fits in one node.
    fn runs(&mut self, start: usize, end: usize, depth: usize) -> FixedVec<(usize, usize), LANES> {
        // A run that the keys no longer tell apart gets keys of its own. That serves the root, and
        // keeps one far-off item from blurring all the rest.
        if depth < FREE_DEPTH && self.order[start].key == self.order[end - 1].key {
            self.sort(start, end);
        }
        let mut runs = FixedVec::<_, LANES>::default();
        runs.push((start, end));
        while !runs.is_full() {
            let Some(longest) = runs.iter_mut().max_by_key(|(start, end)| end - start) else {
                break;
            };
            let (start, end) = *longest;
            if end - start <= LANES {
                break;
            }
            let differing = self.order[start].key ^ self.order[end - 1].key;
            let cut = if depth >= FREE_DEPTH {
                start.midpoint(end)
            } else if differing != 0 {
                let bit = 1 << differing.ilog2();
                start + self.order[start..end].partition_point(|keyed| keyed.key & bit == 0)
            } else if runs.len() > 1 && self.sort(start, end) {
                continue;
            } else {
                start.midpoint(end)
            };
            runs.iter_mut().filter(|run| run.0 == start).for_each(|run| run.1 = cut);
            runs.push((cut, end));
        }
        runs
    }

    /// Gives a run keys that span it, and sorts it. Returns whether the keys differ.
    fn sort(&mut self, start: usize, end: usize) -> bool {
        let (items, order) = (self.items, &mut self.order[start..end]);
        let centres = order.iter().fold(Aabb::<D>::empty(), |all, keyed| {
            let centre = items[keyed.item as usize].0.centre();
            Aabb { low: centre, high: centre }.union(&all)
        });
        let widest = |aabb: &Aabb<D>| aabb.half_size().numbers().fold(0.0, |a, b| max(b, a));
        let half_width = widest(&centres);
        let last_cell = (1 << (CURVE_BITS / D::AXES as u32)) - 1;
        let scale = 0.5 * last_cell as f32 / half_width;
        for keyed in order.iter_mut() {
            let aabb = &items[keyed.item as usize].0;
            let cell = (aabb.centre() - centres.low) * scale;
            keyed.key = u32::from(widest(aabb) > half_width * OVERSIZED) << CURVE_BITS;
            for axis in 0..D::AXES {
                keyed.key |= spread::<D>((cell.axis(axis) as u32).min(last_cell)) << axis;
            }
        }
        if order.len() < RADIX_FROM {
            order.sort_unstable_by_key(|keyed| (keyed.key, keyed.item));
        } else {
            radix_sort(order, &mut self.spare[start..end]);
        }
        order[0].key != order[order.len() - 1].key
    }
}

impl<D: Space> Node<D> {
    /// Fills the next lane, and returns it.
    #[inline(always)]
    fn add(&mut self, aabb: &Aabb<D>, child: u32) -> usize {
        let lane = self.used.trailing_ones() as usize % LANES;
        for axis in 0..D::AXES {
            self.low.axis_mut(axis).0[lane] = aabb.low.axis(axis);
            self.high.axis_mut(axis).0[lane] = aabb.high.axis(axis);
        }
        self.children[lane] = child;
        self.used |= 1 << lane;
        lane
    }
}

/// Moves the bits of a cell's number apart, leaving room between them for the other axes.
#[inline(always)]
fn spread<D: Space>(cell: u32) -> u32 {
    let steps = match D::AXES {
        2 => [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)],
        _ => [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)],
    };
    steps.into_iter().fold(cell, |bits, (shift, mask)| (bits | bits << shift) & mask)
}

fn radix_sort(order: &mut [Keyed], spare: &mut [Keyed]) {
    let digit =
        |keyed: &Keyed, round| (keyed.key >> (round * DIGIT_BITS)) as usize % (1 << DIGIT_BITS);
    let mut counts = [[0_u32; 1 << DIGIT_BITS]; 3];
    for keyed in order.iter() {
        for (round, counts) in (0..).zip(&mut counts) {
            counts[digit(keyed, round)] += 1;
        }
    }
    spare.copy_from_slice(order);
    let (mut from, mut to) = (spare, order);
    for (round, next) in (0..).zip(&mut counts) {
        let mut total = 0;
        for count in next.iter_mut() {
            total += std::mem::replace(count, total);
        }
        for keyed in from.iter() {
            let slot = &mut next[digit(keyed, round)];
            to[*slot as usize] = *keyed;
            *slot += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
}
