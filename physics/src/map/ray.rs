//! What lies along a line.
//!
//! The grid has no bounds and a ray may have no end, so the line is taken a leg at a time, each
//! twice as long as the last. Within a leg the rows of cells are tested near to far. Once a leg has
//! more rows than are worth looking up, one pass over the whole level finishes the job.

use std::ops::Range;

use super::beam::{Beam, ROUNDING};
use super::entries::within;
use super::leg::{Leg, MOST_ROWS, Row};
use super::level::Level;
use super::{Grid, Map};
use crate::math::{Coordinates, LANES, Lanes, WideCoordinates, min, prefetch, set_bits};
use crate::shapes::Dim;

/// The length of the first leg, in cells. Most rays end within it.
const FIRST_LEG: f32 = 48.0;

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
        for (grid, drift, members) in self.grids() {
            // Large bodies first: they are the likeliest to cut the beam short.
            for level in grid.levels.iter().rev() {
                let mut walk = Walk { grid, level, beam, stretch: 1.0 + drift, limit };
                walk.run::<L>(&mut |body| {
                    if self.is_current(body, members) { visit(body) } else { f32::MAX }
                });
                limit = walk.limit;
            }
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

    /// Takes the leg's slices of rows in the order that the beam crosses them, eight at a time.
    ///
    /// It lists their rows, finds the occupied ones, and sifts those. These loops give sets of bits:
    /// with no branch or store that hangs on a load, the processor waits for many rows at once.
    #[inline(always)]
    fn rows<L: Lanes>(&mut self, leg: &Leg, visit: &mut impl FnMut(u32) -> f32) {
        let level = self.level;
        let [along, mut outer, mut inner] = level.axes;
        if leg.slope[inner].abs() > leg.slope[outer].abs() {
            (outer, inner) = (inner, outer);
        }
        let (first, last) = leg.cells(outer, leg.span.start, leg.span.end);
        let count = (last - first + 1) as usize;
        let (first, step) = if 1.0 / leg.slope[outer] < 0.0 { (last, -1) } else { (first, 1) };
        let starts = &self.grid.entries.starts[level.first_key as usize..];
        let mut rows = [Row::default(); MOST_ROWS];
        for passed in (0..count).step_by(LANES) {
            let first = first + step * passed as i32;
            let mut slices =
                leg.slices::<L>(level, [along, inner, outer], (first, step), self.limit);
            slices.len = slices.len.min(count - passed);
            while slices.next < slices.len {
                let len = slices.list_rows(level.strides[inner], &mut rows);
                let runs = |nth: usize| {
                    let Row { number, place } = rows[nth % MOST_ROWS];
                    level.runs_from(starts, number, slices.cells[place as usize % LANES])
                };
                // A row's slice, and where it is in that.
                let home = |nth: usize| {
                    let place = rows[nth % MOST_ROWS].place as usize;
                    let lane = place % LANES;
                    [first + step * lane as i32, slices.first_rows[lane] + (place / LANES) as i32]
                };
                let slowest = usize::from(level.axes[D::AXES - 1] != outer);
                let occupied = self.occupied::<L>(len, runs, |nth| home(nth)[slowest]);
                for nth in set_bits(self.sift::<L>(occupied, runs)) {
                    if slices.from.0[rows[nth % MOST_ROWS].place as usize % LANES] > self.limit {
                        return;
                    }
                    // Another row may share these cells' numbers.
                    let here = |centre| {
                        let cell = level.cell(centre);
                        [cell[outer], cell[inner]] == home(nth)
                    };
                    let [run, wrapped] = runs(nth);
                    self.test::<L>(run, &leg.span, here, visit);
                    if !wrapped.is_empty() {
                        self.test::<L>(wrapped, &leg.span, here, visit);
                    }
                }
            }
            if slices.len < LANES {
                return;
            }
        }
    }

    /// A bit for each of `len` rows that may have an entry of its own, given the `runs` of each and
    /// its `cell` along the slowest axis.
    ///
    /// In a sparse crowd most entries are of far cells that share the numbers. They lie elsewhere
    /// along that axis, so one column of the three tells.
    #[inline(always)]
    fn occupied<L: Lanes>(
        &self,
        len: usize,
        runs: impl Fn(usize) -> [Range<usize>; 2],
        cell: impl Fn(usize) -> i32,
    ) -> u32 {
        let column = &self.grid.entries.centres[self.level.axes[D::AXES - 1]][..];
        let (scale, mut kept) = (L::splat(self.level.cells_per_unit), 0);
        let mut found = [[0; 2]; MOST_ROWS];
        // By itself first, so that the look-ups do not wait for the entries.
        for (nth, found) in found[..len].iter_mut().enumerate() {
            let [run, wrapped] = runs(nth);
            prefetch(column.get(run.start));
            *found = [run.start as u32, run.end as u32];
            kept |= u32::from((run.end - run.start > LANES) | !wrapped.is_empty()) << nth;
        }
        for (nth, &[start, end]) in found[..len].iter().enumerate() {
            let (start, end) = (start as usize, end as usize);
            let off = L::read(&column[start..start + LANES]) * scale - L::splat(cell(nth) as f32);
            let own = L::bits((off * off).le(L::splat(0.25))) & within(start..end);
            kept |= u32::from(own != 0) << nth;
        }
        kept
    }

    /// Those of `rows` that may have an entry near the beam's line.
    #[inline(always)]
    fn sift<L: Lanes>(&self, rows: u32, runs: impl Fn(usize) -> [Range<usize>; 2]) -> u32 {
        let (beam, entries) = (self.beam, &self.grid.entries);
        let origin = D::WideVector::<L>::splat(beam.origin);
        let direction = D::WideVector::<L>::splat(beam.direction);
        let mut kept = 0;
        for nth in set_bits(rows) {
            let [run, wrapped] = runs(nth);
            let near = self.near::<L>(run.start, origin, direction) & within(run.clone());
            prefetch(entries.bodies.get(run.start));
            kept |=
                u32::from((near != 0) | (run.end - run.start > LANES) | !wrapped.is_empty()) << nth;
        }
        kept
    }

    /// A bit for each of the eight entries from `first` on that is near the beam.
    #[inline(always)]
    fn near<L: Lanes>(
        &self,
        first: usize,
        origin: D::WideVector<L>,
        direction: D::WideVector<L>,
    ) -> u32 {
        let offset = self.grid.centres::<L>(first) - origin;
        let middle = offset.dot(direction);
        let aside = offset - direction * middle;
        let radius = L::read(&self.grid.entries.search_radii[first..]) * L::splat(self.stretch)
            + (L::splat(self.beam.radius) + middle.max(L::splat(0.0)) * L::splat(ROUNDING));
        let is_abreast = (-radius).le(middle) & (middle - radius).le(L::splat(self.limit));
        L::bits(aside.dot(aside).le(radius * radius) & is_abreast)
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
        loop {
            let near = self.near::<L>(first, origin, direction);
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
