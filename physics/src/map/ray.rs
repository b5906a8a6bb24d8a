//! What lies along a line.
//!
//! The grid has no bounds and a ray may have no end, so the line is taken a leg at a time, each
//! twice as long as the last. Within a leg the rows of cells are tested near to far. Once a leg has
//! more rows than are worth looking up, one pass over the whole level finishes the job.

use std::ops::Range;

use super::beam::{Beam, ROUNDING};
use super::entries::within;
use super::level::Level;
use super::proxies::ProxyLocation;
use super::{Grid, Map};
use crate::math::{Coordinates, LANES, Lanes, WideCoordinates, max, min, set_bits};
use crate::shapes::Dim;

/// The length of the first leg, in cells. Most rays end within it.
const FIRST_LEG: f32 = 48.0;
/// Looking up one row costs as much as testing this many entries that lie side by side.
const ENTRIES_PER_ROW: f32 = 16.0;
/// Beyond this many cells from the origin, a float no longer tells one cell from the next.
const FURTHEST_CELL: f32 = 1e6;
impl<D: Dim> Map<D> {
    /// Visits, once each, every body and surface that `beam` meets, and some near it. `visit`
    /// returns the distance beyond which nothing matters any more.
    #[inline(always)]
    pub fn along<L: Lanes>(&self, lanes: L, beam: &Beam<D>, mut visit: impl FnMut(u32) -> f32) {
        let mut limit = beam.length;
        for &surface in &self.surfaces {
            limit = min(visit(surface), limit);
        }
        for forest in &self.forests {
            for tree in forest.trees() {
                let length = limit;
                tree.along(lanes, beam.origin, beam.direction * length, beam.half_size, |body| {
                    limit = min(visit(body), limit);
                    limit / length
                });
            }
        }
        self.along_the_grid(lanes, beam, limit, visit);
    }

    /// The same for the bodies in the grid alone, up to `limit`.
    #[inline(always)]
    pub fn along_the_grid<L: Lanes>(
        &self,
        _: L,
        beam: &Beam<D>,
        mut limit: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        // Large bodies first: they are the likeliest to cut the beam short.
        for level in self.grid.levels.iter().rev() {
            let mut walk = Walk { grid: &self.grid, level, beam, stretch: 1.0 + self.drift, limit };
            walk.run::<L>(&mut |body| {
                if self.locations[body as usize] == ProxyLocation::Grid {
                    visit(body)
                } else {
                    f32::MAX
                }
            });
            limit = walk.limit;
        }
    }
}

/// One beam's way through one level.
struct Walk<'a, D: Dim> {
    grid: &'a Grid<D>,
    level: &'a Level,
    beam: &'a Beam<D>,
    /// What an entry's search radius is multiplied by to hold the body where it now is.
    stretch: f32,
    limit: f32,
}

/// A part of a beam, in units of cells. Axes that the dimension lacks hold zeroes.
struct Leg {
    origin: [f32; 3],
    /// Cells for each unit of distance.
    slope: [f32; 3],
    /// How far from the line the centre of an entry that matters can be.
    radius: [f32; 3],
    /// An entry belongs to the leg in which the beam enters it.
    span: Range<f32>,
}

impl Leg {
    /// The first and last cell along an axis that matter between two distances.
    #[inline(always)]
    fn cells(&self, axis: usize, from: f32, to: f32) -> (i32, i32) {
        let (a, b) = (self.slope[axis] * from, self.slope[axis] * to);
        let (origin, radius) = (self.origin[axis], self.radius[axis]);
        (Level::round(origin - radius + min(a, b)), Level::round(origin + radius + max(a, b)))
    }

    /// Whether looking up the leg's rows is exact, and quicker than testing the whole level.
    #[inline(always)]
    fn suits(&self, level: &Level) -> bool {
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

impl<D: Dim> Walk<'_, D> {
    #[inline(always)]
    fn run<L: Lanes>(&mut self, visit: &mut impl FnMut(u32) -> f32) {
        let (level, beam) = (self.level, self.beam);
        let in_cells = |vector: D::Vector| {
            let axis = |axis| if axis < D::AXES { vector.axis(axis) } else { 0.0 };
            let scale = level.cells_per_unit;
            [axis(0) * scale, axis(1) * scale, axis(2) * scale]
        };
        let mut start = 0.0;
        while !level.is_flat() && start <= self.limit {
            let end = 2.0 * start + FIRST_LEG / level.cells_per_unit;
            let radius = level.search_radius * self.stretch + beam.radius + 2.0 * ROUNDING * end;
            let leg = Leg {
                origin: in_cells(beam.origin),
                slope: in_cells(beam.direction),
                radius: in_cells(D::Vector::splat(radius)),
                span: start..min(end, self.limit.next_up()),
            };
            if !leg.suits(level) {
                break;
            }
            self.rows::<L>(&leg, visit);
            start = end;
        }
        if start <= self.limit {
            self.test::<L>(level.ranks.clone(), &(start..f32::MAX), |_| true, visit);
        }
    }

    /// Takes the leg's slices of rows in the order that the beam crosses them.
    #[inline(always)]
    fn rows<L: Lanes>(&mut self, leg: &Leg, visit: &mut impl FnMut(u32) -> f32) {
        let (level, Range { start, end }) = (self.level, leg.span.clone());
        let [along, mut outer, mut inner] = level.axes;
        if leg.slope[inner].abs() > leg.slope[outer].abs() {
            (outer, inner) = (inner, outer);
        }
        let rate = 1.0 / leg.slope[outer];
        let half_stay = (leg.radius[outer] + 0.5) * rate.abs();
        let (first, last) = leg.cells(outer, start, end);
        for step in 0..last - first + 1 {
            let slice = if rate < 0.0 { last - step } else { first + step };
            let middle = (slice as f32 - leg.origin[outer]) * rate;
            // A beam that stays within one slice gives NaN, which this order ignores.
            let from = max(middle - half_stay, start);
            let to = min(middle + half_stay, min(end, self.limit));
            if from > self.limit {
                return;
            }
            let (low, high) = leg.cells(along, from, to);
            let (first_row, last_row) = leg.cells(inner, from, to);
            let mut cell = [0; 3];
            (cell[along], cell[outer], cell[inner]) = (low, slice, first_row);
            let mut number = level.number(cell);
            for row in first_row..last_row + 1 {
                // Another row may share these cells' numbers.
                let here = |centre| {
                    let home = level.cell(centre);
                    (home[outer], home[inner]) == (slice, row)
                };
                let [run, wrapped] =
                    level.runs(&self.grid.entries.starts, number, (high - low + 1) as u32);
                self.test::<L>(run, &leg.span, here, visit);
                if !wrapped.is_empty() {
                    self.test::<L>(wrapped, &leg.span, here, visit);
                }
                number = number.wrapping_add(level.strides[inner]);
            }
        }
    }

    /// Visits those of `ranks` that the beam enters within `span`, and whose centres are `here`.
    #[inline(always)]
    fn test<L: Lanes>(
        &mut self,
        ranks: Range<usize>,
        span: &Range<f32>,
        here: impl Fn(D::Vector) -> bool,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        let (beam, entries) = (self.beam, &self.grid.entries);
        let origin = D::WideVector::<L>::splat(beam.origin);
        let direction = D::WideVector::<L>::splat(beam.direction);
        let mut first = ranks.start;
        // An empty run is tested too: that is quicker than a branch that cannot be predicted.
        loop {
            let offset = self.grid.centres::<L>(first) - origin;
            let middle = offset.dot(direction);
            let aside = offset - direction * middle;
            let radius = L::read(&entries.search_radii[first..]) * L::splat(self.stretch)
                + (L::splat(beam.radius) + middle.max(L::splat(0.0)) * L::splat(ROUNDING));
            let near = L::bits(aside.dot(aside).le(radius * radius));
            for rank in set_bits(near & within(first..ranks.end)).map(|lane| first + lane) {
                let centre = self.grid.centre(rank);
                let entry = beam.enters(centre, entries.search_radii[rank] * self.stretch);
                if entry.is_some_and(|at| span.contains(&at) && at <= self.limit) && here(centre) {
                    self.limit = min(visit(entries.bodies[rank]), self.limit);
                }
            }
            first += LANES;
            if first >= ranks.end {
                return;
            }
        }
    }
}
