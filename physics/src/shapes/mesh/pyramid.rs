//! A quadtree or octree over a regular grid, which needs no pointers: each level sums up two cells
//! of the one below along each axis. For heights that is a maximum mipmap (Tevs, Ihrke and Seidel,
//! 2008).

use std::array::from_fn;

use super::chunked::{Chunked, Value};
use crate::math::{Aabb, Coordinates};
use crate::shapes::Dim;

/// A place in a grid, or the number of cells along each axis. An axis not in use has one cell.
pub type Cell = [u32; 3];

/// The most cells that a grid can have, so that each of their facets has a 32-bit id.
pub const MAX_CELLS: usize = 1 << 28;

/// The position of a cell in a list that runs along x first, and along z last.
#[inline(always)]
pub fn index_of([x, y, z]: Cell, counts: Cell) -> usize {
    ((z * counts[1] + y) * counts[0] + x) as usize
}

#[inline(always)]
pub fn cell_at(index: u32, counts: Cell) -> Cell {
    [index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1]]
}

#[inline(always)]
fn counts_at(level: usize, counts: Cell) -> Cell {
    from_fn(|axis| ((counts[axis] - 1) >> level) + 1)
}

/// Each cell from `low` to `high`, both included, in the order of [`index_of`].
pub fn cells_between(low: Cell, high: Cell) -> impl Iterator<Item = Cell> {
    (low[2]..high[2] + 1).flat_map(move |z| {
        (low[1]..high[1] + 1).flat_map(move |y| (low[0]..high[0] + 1).map(move |x| [x, y, z]))
    })
}

/// The levels above the cells themselves, up to a single node.
#[derive(Clone, Debug, Default)]
pub struct Pyramid<T>(Vec<Chunked<T>>);

/// A grid with a [`Pyramid`].
pub trait CellTree<D: Dim> {
    /// What is known of a block of cells.
    type Summary: Value;

    fn counts(&self) -> Cell;
    fn pyramid(&self) -> &Pyramid<Self::Summary>;
    fn pyramid_mut(&mut self) -> &mut Pyramid<Self::Summary>;
    fn summary(&self, cell: Cell) -> Self::Summary;
    fn merge(a: Self::Summary, b: Self::Summary) -> Self::Summary;
    /// The box round what is in the cells from `low` up to `end`, unless there is nothing.
    fn aabb(&self, low: Cell, end: Cell, summary: Self::Summary) -> Option<Aabb<D>>;
    /// Where a point is, in cells from the lowest corner.
    fn locate(&self, point: D::Vector) -> [f32; 3];

    fn build_pyramid(&mut self) {
        for level in 1.. {
            if counts_at(level - 1, self.counts()) == [1; 3] {
                return;
            }
            let counts = counts_at(level, self.counts());
            let nodes = cells_between([0; 3], counts.map(|count| count - 1));
            let len = counts.iter().product::<u32>() as usize;
            let summaries = Chunked::new(len, nodes.map(|node| self.merged(level, node)));
            self.pyramid_mut().0.push(summaries);
        }
    }

    /// Brings the nodes above a cell up to date.
    fn refit(&mut self, cell: Cell) {
        for level in 1..=self.pyramid().0.len() {
            let node = cell.map(|at| at >> level);
            let (index, summary) =
                (index_of(node, counts_at(level, self.counts())), self.merged(level, node));
            if !self.pyramid_mut().0[level - 1].set(index, summary) {
                return;
            }
        }
    }

    fn root(&self) -> Self::Summary {
        self.node(self.pyramid().0.len(), [0; 3])
    }

    #[inline(always)]
    fn node(&self, level: usize, node: Cell) -> Self::Summary {
        match level {
            0 => self.summary(node),
            _ => self.pyramid().0[level - 1].get(index_of(node, counts_at(level, self.counts()))),
        }
    }

    #[inline]
    fn merged(&self, level: usize, node: Cell) -> Self::Summary {
        let (low, below) = (node.map(|at| 2 * at), counts_at(level - 1, self.counts()));
        let mut all = self.node(level - 1, low);
        for child in 1..8 {
            let child: Cell = from_fn(|axis| low[axis] + (child >> axis & 1));
            if (0..3).all(|axis| child[axis] < below[axis]) {
                all = Self::merge(all, self.node(level - 1, child));
            }
        }
        all
    }

    /// The first and the last of the cells that may be within `region`, if any may.
    #[inline(always)]
    fn cells_within(&self, region: &Aabb<D>) -> Option<[Cell; 2]> {
        let (counts, from, to) = (self.counts(), self.locate(region.low), self.locate(region.high));
        // Covers the rounding of `locate`; the boxes then decide.
        let padding = |axis: usize| 1e-3 + 1e-6 * counts[axis] as f32;
        let low: Cell = from_fn(|axis| (from[axis] - padding(axis)) as u32);
        let high: Cell = from_fn(|axis| ((to[axis] + padding(axis)) as u32).min(counts[axis] - 1));
        (0..3).all(|axis| low[axis] <= high[axis]).then_some([low, high])
    }

    /// Visits the cells within `region` whose boxes pass `test`, front to back along `travel`.
    #[inline]
    fn search(
        &self,
        region: &Aabb<D>,
        travel: D::Vector,
        test: impl Fn(&Aabb<D>) -> bool,
        visit: impl FnMut(Cell),
    ) {
        let Some([low, high]) = self.cells_within(region) else { return };
        // The search starts at the lowest level at which the region is a few nodes wide.
        let widest = (0..3).map(|axis| high[axis] - low[axis]).max().unwrap_or(0);
        let level = (widest / 2).checked_ilog2().unwrap_or(0) as usize;
        let backward = from_fn(|axis| axis < D::AXES && travel.axis(axis) < 0.0);
        Search { low, high, backward, test, visit }.descend(self, level, [0; 3], [u32::MAX; 3]);
    }
}

struct Search<T, V> {
    low: Cell,
    high: Cell,
    backward: [bool; 3],
    test: T,
    visit: V,
}

impl<T, V: FnMut(Cell)> Search<T, V> {
    fn descend<D: Dim>(
        &mut self,
        tree: &(impl CellTree<D> + ?Sized),
        level: usize,
        first: Cell,
        last: Cell,
    ) where
        T: Fn(&Aabb<D>) -> bool,
    {
        let first: Cell = from_fn(|axis| first[axis].max(self.low[axis] >> level));
        let last: Cell = from_fn(|axis| last[axis].min(self.high[axis] >> level));
        let (counts, backward) = (tree.counts(), self.backward);
        let steps = |axis: usize| {
            (first[axis]..last[axis] + 1)
                .map(move |at| if backward[axis] { first[axis] + last[axis] - at } else { at })
        };
        for z in steps(2) {
            for y in steps(1) {
                for x in steps(0) {
                    let node = [x, y, z];
                    let low = from_fn(|axis| node[axis] << level);
                    let end = from_fn(|axis| ((node[axis] + 1) << level).min(counts[axis]));
                    if !tree
                        .aabb(low, end, tree.node(level, node))
                        .is_some_and(|aabb| (self.test)(&aabb))
                    {
                        continue;
                    }
                    match level {
                        0 => (self.visit)(node),
                        _ => self.descend(
                            tree,
                            level - 1,
                            node.map(|at| 2 * at),
                            node.map(|at| 2 * at + 1),
                        ),
                    }
                }
            }
        }
    }
}
