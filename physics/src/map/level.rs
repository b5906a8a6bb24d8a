//! The cells of one size class.
//!
//! Cells are numbered row by row, and the number wraps round a table about as long as the crowd.
//! So the grid has no bounds, empty space costs nothing, and the three cells that neighbour a body
//! in one row are one run of memory. Far cells that share a number only add candidates.

use std::ops::Range;

use super::sizes::{Class, FEW};
use super::spread::Spread;
use crate::math::{Coordinates, LANES, Lanes, Space, WideCoordinates, clamp, max};

/// Adding this to a float rounds it to a whole number, which is then in its low bits.
const ROUNDER: f32 = 12_582_912.0;
/// How many cells there are each way from the origin; what is further shares the last.
const FURTHEST_CELL: f32 = 4e6;

/// The coordinates of a cell. Those beyond the dimension's axes are 0.
pub type Cell = [i32; 3];

#[derive(Clone, Debug)]
pub struct Level {
    /// The grid's entries that are in this level.
    pub ranks: Range<usize>,
    /// No entry's search radius is larger, and the cells are at least twice as wide.
    pub search_radius: f32,
    /// Where this level's cells start in the grid's table.
    pub first_key: u32,
    /// One less than the number of cells, which is a power of two. With 0, all share one cell.
    pub mask: u32,
    /// The world's axes, from the one along a row to the one that varies slowest.
    pub axes: [usize; 3],
    /// What a step along each of the world's axes adds to a cell's number.
    pub strides: [u32; 3],
    pub cells_per_unit: f32,
    /// What to take off a cell's number, so that the table starts near the start of the crowd.
    origin: u32,
}

impl Level {
    /// A level whose bodies are few enough to share one cell.
    pub fn flat(class: &Class, first_rank: usize, first_key: u32) -> Self {
        Self {
            ranks: first_rank..first_rank + class.count as usize,
            search_radius: class.search_radius,
            first_key,
            mask: 0,
            axes: [0, 1, 2],
            strides: [0; 3],
            cells_per_unit: 0.0,
            origin: 0,
        }
    }

    /// Gives the level cells that suit the crowd, unless its bodies are few.
    pub fn divide<V: Coordinates>(
        &mut self,
        spread: &Spread,
        axes: [usize; 3],
        width: Option<f32>,
    ) {
        let count = self.ranks.len() as u32;
        if count <= FEW {
            return;
        }
        let width = max(2.0 * self.search_radius, width.unwrap_or(0.0));
        let cells = (count + count / 4).next_power_of_two().max(64);
        // A body's neighbours lie within a row and a layer of its own number. Keeping that under
        // half the table is what makes each pair turn up once.
        let mut room = cells / 4;
        let mut stride = 1;
        for (nth, &axis) in axes[..V::LEN].iter().enumerate() {
            self.strides[axis] = stride;
            let most = if nth + 2 < V::LEN { room.isqrt() } else { room };
            let wanted = (1.15 * spread.extent(axis, width) / width + 2.0) as u32;
            let side = (wanted.min(most).max(4) - 1) | 1;
            (stride, room) = (stride.wrapping_mul(side), room / side);
        }
        (self.mask, self.axes, self.cells_per_unit) = (cells - 1, axes, 1.0 / width);
        self.origin = self.number(self.cell(V::from_fn(|axis| spread.start(axis))));
    }

    pub fn is_flat(&self) -> bool {
        self.mask == 0
    }

    #[inline(always)]
    pub fn cell<V: Coordinates>(&self, point: V) -> Cell {
        let mut cell = [0; 3];
        for (axis, cell) in cell[..V::LEN].iter_mut().enumerate() {
            let along =
                clamp(point.axis(axis) * self.cells_per_unit, -FURTHEST_CELL, FURTHEST_CELL);
            *cell = Self::round(along);
        }
        cell
    }

    /// The cell that holds a coordinate given in cells, which must not be beyond the furthest.
    #[inline(always)]
    pub fn round(along: f32) -> i32 {
        (along + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
    }

    /// The number of a cell within this level, before it is wrapped.
    #[inline(always)]
    pub fn number(&self, cell: Cell) -> u32 {
        let step = |axis: usize| (cell[axis] as u32).wrapping_mul(self.strides[axis]);
        step(0).wrapping_add(step(1)).wrapping_add(step(2)).wrapping_sub(self.origin)
    }

    /// Where the cell of `point` is in the grid's table.
    #[inline(always)]
    pub fn key<V: Coordinates>(&self, point: V) -> u32 {
        self.first_key + (self.number(self.cell(point)) & self.mask)
    }

    /// [`Self::key`], eight at a time.
    #[inline(always)]
    pub fn keys<D: Space, L: Lanes>(&self, points: D::WideVector<L>) -> [u32; LANES] {
        let mut numbers = [self.origin.wrapping_neg(); LANES];
        for axis in 0..D::AXES {
            let along = points.axis(axis) * L::splat(self.cells_per_unit);
            let along = along.max(L::splat(-FURTHEST_CELL)).min(L::splat(FURTHEST_CELL));
            for (number, along) in numbers.iter_mut().zip(along.store().0) {
                let step = (Self::round(along) as u32).wrapping_mul(self.strides[axis]);
                *number = number.wrapping_add(step);
            }
        }
        for number in &mut numbers {
            *number = self.first_key + (*number & self.mask);
        }
        numbers
    }

    /// The entries of `len` cells from the one numbered `first`: one run, or two where the table
    /// wraps. `len` must not exceed the number of cells.
    #[inline(always)]
    pub fn runs(&self, starts: &[u32], first: u32, len: u32) -> [Range<usize>; 2] {
        self.runs_from(&starts[self.first_key as usize..], first, len)
    }

    /// Like [`Self::runs`], given only the part of the table from this level on.
    #[inline(always)]
    pub fn runs_from(&self, starts: &[u32], first: u32, len: u32) -> [Range<usize>; 2] {
        let start = |cell: u32| starts[cell as usize] as usize;
        let first = first & self.mask;
        if first + len <= self.mask + 1 {
            [start(first)..start(first + len), 0..0]
        } else {
            [start(first)..self.ranks.end, self.ranks.start..start((first + len) & self.mask)]
        }
    }
}

/// The axes from the crowd's shortest to its longest. With the longest varying slowest, a run of
/// entries is a thin slab that touches only the next, which is what lets the solver share them out.
pub fn order_axes<V: Coordinates>(spread: &Spread, search_radius: f32) -> [usize; 3] {
    let mut axes = [0, 1, 2];
    // To the nearest half doubling, so that the order does not flip with every tremor.
    let length = |axis| spread.extent(axis, 2.0 * search_radius).to_bits() >> 22;
    let lengths = [0, 1, 2].map(|axis| if axis < V::LEN { length(axis) } else { u32::MAX });
    axes.sort_unstable_by_key(|&axis| (lengths[axis], axis));
    axes
}
