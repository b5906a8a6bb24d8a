//! The awake bodies, sorted by cell.

use std::marker::PhantomData;

use scree_scheduler::Pool;

use super::cell_keys::CellKeys;
use super::entries::{Entries, within};
use super::level::{Level, order_axes};
use super::search_radii::SearchRadii;
use super::sizes::{BINS, FEW, classify};
use super::sort::Sorter;
use super::spread::Spread;
use crate::bodies::{Geometry, Motion, StepParams};
use crate::math::{Aabb, Coordinates, LANES, Lanes, Visited, WideCoordinates, set_bits};
use crate::shapes::Dim;

/// A sorted grid with a level for each size class.
#[derive(Clone, Debug, Default)]
pub struct Grid<D: Dim> {
    pub entries: Entries,
    /// Smallest bodies first.
    pub levels: Vec<Level>,
    pub search_radii: SearchRadii,
    sorter: Sorter,
    dimension: PhantomData<D>,
}

impl<D: Dim> Grid<D> {
    pub fn len(&self) -> usize {
        self.entries.bodies.len()
    }

    pub fn rebuild(
        &mut self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        self.levels.clear();
        if geometry.awake_count == 0 {
            self.entries.bodies.clear();
            return;
        }
        let histogram = self.search_radii.measure(geometry, motion, params, pool);
        let mut level_of = [0; BINS];
        let spread = (geometry.awake_count > FEW as usize).then(|| Spread::of(geometry));
        let (mut ranks, mut keys, mut axes) = (0, 0, None);
        classify(&histogram, &mut level_of, |class| {
            let mut level = Level::flat(&class, ranks, keys);
            if let Some(spread) = &spread {
                let axes = axes
                    .get_or_insert_with(|| order_axes::<D::Vector>(spread, class.search_radius));
                level.divide::<D::Vector>(spread, *axes, params.cell_width);
            }
            (ranks, keys) = (level.ranks.end, keys + level.mask + 1);
            self.levels.push(level);
        });

        let cell_keys = CellKeys::new(&self.levels, &level_of, &self.search_radii);
        self.sorter.group(keys, geometry, &cell_keys, params.isa, pool);
        self.sorter.merge::<D>(&mut self.entries, keys, geometry.awake_count, pool);
    }

    #[inline(always)]
    pub fn centre(&self, rank: usize) -> D::Vector {
        D::Vector::from_fn(|axis| self.entries.centres[axis][rank])
    }

    /// The centres of eight entries from `rank` on.
    #[inline(always)]
    pub fn centres<L: Lanes>(&self, rank: usize) -> D::WideVector<L> {
        let mut centres = D::WideVector::<L>::zero();
        for axis in 0..D::AXES {
            *centres.axis_mut(axis) = L::read(&self.entries.centres[axis][rank..]);
        }
        centres
    }

    /// Visits the body of each entry that may meet `aabb`, once, after entries have moved by up to
    /// `drift` times their search radius.
    #[inline(always)]
    pub fn overlapping<L: Lanes, V: Visited>(
        &self,
        _: L,
        aabb: &Aabb<D>,
        drift: f32,
        mut visit: impl FnMut(u32) -> V,
    ) {
        let low = D::WideVector::<L>::splat(aabb.low);
        let high = D::WideVector::<L>::splat(aabb.high);
        let (stretch, zero) = (1.0 + drift, L::splat(0.0));
        for level in &self.levels {
            self.scan(
                level,
                &aabb.grown(level.search_radius * stretch),
                #[inline(always)]
                |rank| {
                    let centres = self.centres::<L>(rank);
                    let mut outside = low - centres;
                    for axis in 0..D::AXES {
                        let above = centres.axis(axis) - high.axis(axis);
                        *outside.axis_mut(axis) = outside.axis(axis).max(above).max(zero);
                    }
                    let search_radius =
                        L::read(&self.entries.search_radii[rank..]) * L::splat(stretch);
                    L::bits(outside.dot(outside).le(search_radius * search_radius))
                },
                #[inline(always)]
                |rank| visit(self.entries.bodies[rank]).goes_on(),
            );
        }
    }

    /// Finds the entries of one level whose centres may be in `region`, each once.
    ///
    /// `test` gives a bit for each of the eight entries from a rank on that is wanted; `visit` gets
    /// each such rank, and returns whether to go on.
    #[inline(always)]
    pub fn scan(
        &self,
        level: &Level,
        region: &Aabb<D>,
        test: impl Fn(usize) -> u32,
        mut visit: impl FnMut(usize) -> bool,
    ) {
        let (low, high) = (level.cell(region.low), level.cell(region.high));
        let [along, across, up] = level.axes;
        let cells = |axis: usize| (high[axis] - low[axis] + 1).max(0) as u64;
        // Where there are more rows than there are lanes of entries, testing all is quicker.
        let whole = cells(along) > u64::from(level.mask)
            || cells(across) * cells(up) > (level.ranks.len() / LANES) as u64;
        let (last_across, last_up) =
            if whole { (low[across], low[up]) } else { (high[across], high[up]) };
        let mut cell = low;
        for layer in low[up]..last_up + 1 {
            for row in low[across]..last_across + 1 {
                (cell[across], cell[up]) = (row, layer);
                let runs = if whole {
                    [level.ranks.clone(), 0..0]
                } else {
                    level.runs(&self.entries.starts, level.number(cell), cells(along) as u32)
                };
                for run in runs {
                    for first in run.clone().step_by(LANES) {
                        for lane in set_bits(test(first) & within(first..run.end)) {
                            // Another row of the region may share these cells' numbers.
                            let home = level.cell(self.centre(first + lane));
                            let here = whole || (home[across], home[up]) == (row, layer);
                            if here && !visit(first + lane) {
                                return;
                            }
                        }
                    }
                }
            }
        }
    }
}
