//! A coarse bitmap of where some points are.

use crate::math::{Aabb, Coordinates, clamp, max};
use crate::shapes::Dim;

/// The cells along each axis. One row of them is a word.
const SIDE: usize = u64::BITS as usize;

/// Its cells cover a box, and those at the edge go on for ever; so any box will do.
#[derive(Clone, Debug, Default)]
pub struct Occupancy<D: Dim> {
    low: D::Vector,
    cells_per_unit: D::Vector,
    rows: Vec<u64>,
}

impl<D: Dim> Occupancy<D> {
    /// Empties it, and lays its cells over `bulk`.
    pub fn reset(&mut self, bulk: &Aabb<D>) {
        self.low = bulk.low;
        self.cells_per_unit = (bulk.high - bulk.low).map(|size| SIDE as f32 / max(size, 1e-12));
        self.rows.clear();
        self.rows.resize(SIDE.pow(D::AXES as u32 - 1), 0);
    }

    #[inline(always)]
    fn cell(&self, point: D::Vector) -> [usize; 3] {
        let scaled = (point - self.low).times(self.cells_per_unit);
        let along = |axis: usize| match axis < D::AXES {
            true => usize::from(clamp(scaled.axis(axis), 0.0, (SIDE - 1) as f32) as u8),
            false => 0,
        };
        [along(0), along(1), along(2)]
    }

    #[inline(always)]
    pub fn mark(&mut self, point: D::Vector) {
        let [x, y, z] = self.cell(point);
        self.rows[z * SIDE + y] |= 1 << x;
    }

    /// Adds the marks of another over the same box.
    pub fn add_all(&mut self, other: &Self) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row |= other);
    }

    /// Whether a marked point may be in `region`.
    #[inline(always)]
    pub fn meets(&self, region: &Aabb<D>) -> bool {
        let (low, high) = (self.cell(region.low), self.cell(region.high));
        let mut any = 0;
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                any |= self.rows[z * SIDE + y];
            }
        }
        any & u64::MAX << low[0] & u64::MAX >> (SIDE - 1 - high[0]) != 0
    }
}
