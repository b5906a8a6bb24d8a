//! The rows of cells that a part of a beam passes.

use std::ops::Range;

use super::level::Level;
use crate::math::{F32x8, LANES, Lanes, max, min};

/// Looking up one row costs as much as testing this many entries that lie side by side.
const ENTRIES_PER_ROW: f32 = 16.0;
/// Beyond this many cells from the origin, a float no longer tells one cell from the next.
const FURTHEST_CELL: f32 = 1e6;
/// A slice's rows are listed this many at a time, needed or not. A ray seldom has more.
const ROWS_AT_ONCE: usize = 4;
/// How many rows are listed before they are tested: one for each bit of a word.
pub const MOST_ROWS: usize = ROWS_AT_ONCE * LANES;

/// A part of a beam, in units of cells. Axes that the dimension lacks hold zeroes.
pub struct Leg {
    pub origin: [f32; 3],
    /// Cells for each unit of distance.
    pub slope: [f32; 3],
    /// How far from the line the centre of an entry that matters can be.
    pub radius: [f32; 3],
    /// An entry belongs to the leg in which the beam enters it.
    pub span: Range<f32>,
}

/// Eight slices of a leg.
pub struct Slices {
    /// How many of them the beam enters before its limit.
    pub len: usize,
    /// Where it enters each.
    pub from: F32x8,
    /// The first row of each that matters, and how many do.
    pub first_rows: [i32; LANES],
    pub rows: [u32; LANES],
    /// The number of the first cell of that row that matters, and how many of each row do.
    pub numbers: [u32; LANES],
    pub cells: [u32; LANES],
    /// The slice that is being listed, and how many of its rows have been.
    pub next: usize,
    listed: u32,
}

/// The cells of one row that a beam passes.
#[derive(Clone, Copy, Default)]
pub struct Row {
    /// That of the first cell.
    pub number: u32,
    /// Which of eight slices it is in, plus eight for each row before it there.
    pub place: u32,
}

impl Slices {
    /// Lists as many of the next rows as fit, and counts them.
    #[inline(always)]
    pub fn list_rows(&mut self, stride: u32, rows: &mut [Row; MOST_ROWS]) -> usize {
        let mut len = 0;
        while self.next < self.len && len + ROWS_AT_ONCE <= MOST_ROWS {
            let lane = self.next % LANES;
            for (nth, row) in rows[len..len + ROWS_AT_ONCE].iter_mut().enumerate() {
                let nth = self.listed + nth as u32;
                let number = self.numbers[lane].wrapping_add(stride.wrapping_mul(nth));
                *row = Row { number, place: nth * LANES as u32 + lane as u32 };
            }
            let left = (self.rows[lane] - self.listed) as usize;
            len += left.min(ROWS_AT_ONCE);
            self.next += usize::from(left <= ROWS_AT_ONCE);
            self.listed = if left <= ROWS_AT_ONCE { 0 } else { self.listed + ROWS_AT_ONCE as u32 };
        }
        len
    }
}

impl Leg {
    /// The first and last cell along an axis that matter between two distances.
    #[inline(always)]
    pub fn cells(&self, axis: usize, from: f32, to: f32) -> (i32, i32) {
        let (a, b) = (self.slope[axis] * from, self.slope[axis] * to);
        let (origin, radius) = (self.origin[axis], self.radius[axis]);
        (Level::round(origin - radius + min(a, b)), Level::round(origin + radius + max(a, b)))
    }

    /// Eight slices across the `outer` axis, from the `first` on, of which each is a `step` further.
    #[inline(always)]
    pub fn slices<L: Lanes>(
        &self,
        level: &Level,
        [along, inner, outer]: [usize; 3],
        (first, step): (i32, i32),
        limit: f32,
    ) -> Slices {
        let steps =
            L::load(F32x8([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])) * L::splat(step as f32);
        let rate = 1.0 / self.slope[outer];
        let half_stay = L::splat((self.radius[outer] + 0.5) * rate.abs());
        let across = L::splat(first as f32) + steps - L::splat(self.origin[outer]);
        let middle = across * L::splat(rate);
        // A beam that stays within one slice gives NaN, which this order ignores.
        let from = (middle - half_stay).max(L::splat(self.span.start));
        let to = (middle + half_stay).min(L::splat(min(self.span.end, limit))).max(from);
        let reached = L::bits(from.le(L::splat(limit)));
        let [low, high] = rounded(self.extent(along, from, to));
        // Seen along the rows the beam is a strip, which is narrower than the boxes round its parts.
        let slant = self.slope[inner] / self.slope[outer];
        let centre = L::splat(self.origin[inner]) + across * L::splat(slant);
        let half = L::splat(self.radius[inner] * (1.0 + slant * slant).sqrt() + 0.5 * slant.abs());
        let [least, most] = self.extent(inner, from, to);
        let least = (centre - half).max(least);
        let [first_rows, last_rows] = rounded([least, (centre + half).min(most).max(least)]);
        let (zero, strides) =
            (level.number([0; 3]), [along, inner, outer].map(|it| level.strides[it]));
        let (mut numbers, mut cells, mut rows) = ([0; LANES], [0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let part = |cell: i32, axis: usize| (cell as u32).wrapping_mul(strides[axis]);
            numbers[lane] = zero
                .wrapping_add(part(low[lane], 0))
                .wrapping_add(part(first_rows[lane], 1))
                .wrapping_add(part(first + step * lane as i32, 2));
            cells[lane] = (high[lane] - low[lane] + 1) as u32;
            rows[lane] = (last_rows[lane] - first_rows[lane] + 1) as u32;
        }
        let (len, from) = (reached.count_ones() as usize, from.store());
        Slices { len, from, first_rows, rows, numbers, cells, next: 0, listed: 0 }
    }

    /// The ends of [`Self::cells`] before they are rounded, eight at a time.
    #[inline(always)]
    fn extent<L: Lanes>(&self, axis: usize, from: L, to: L) -> [L; 2] {
        let (a, b) = (L::splat(self.slope[axis]) * from, L::splat(self.slope[axis]) * to);
        let (origin, radius) = (self.origin[axis], self.radius[axis]);
        [L::splat(origin - radius) + a.min(b), L::splat(origin + radius) + a.max(b)]
    }

    /// Whether looking up the leg's rows is exact, and quicker than testing the whole level.
    #[inline(always)]
    pub fn suits(&self, level: &Level) -> bool {
        let reach = |axis: usize| self.slope[axis].abs() * self.span.end + self.radius[axis];
        let width = |axis: usize| 2.0 * self.radius[axis] + 1.0;
        let run = |axis: usize| self.slope[axis].abs() * (self.span.end - self.span.start);
        let [along, across, up] = level.axes;
        let rows = (run(across) + width(across)) * width(up) + run(up) * width(across);
        (0..3).all(|axis| self.origin[axis].abs() + reach(axis) < FURTHEST_CELL)
            && run(along) + width(along) + 2.0 < level.mask as f32
            && rows * ENTRIES_PER_ROW < level.ranks.len() as f32
    }
}

/// The cells that hold coordinates given in cells.
#[inline(always)]
fn rounded<L: Lanes>(ends: [L; 2]) -> [[i32; LANES]; 2] {
    let mut cells = [[0; LANES]; 2];
    for (cells, end) in cells.iter_mut().zip(ends) {
        // A lane beyond the leg may hold anything.
        let end = end.max(L::splat(-2.0 * FURTHEST_CELL)).min(L::splat(2.0 * FURTHEST_CELL));
        for (cell, along) in cells.iter_mut().zip(end.store().0) {
            *cell = Level::round(along);
        }
    }
    cells
}
