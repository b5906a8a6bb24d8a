//! The shape of a crowd, judged from a sample of it.

use crate::bodies::{BitSet, Geometry};
use crate::math::{Aabb, Coordinates, max, min, mix};
use crate::shapes::Dim;

const SAMPLES: usize = 64;

/// Where a sample of the awake bodies lies along each axis, lowest first.
pub struct Spread {
    places: [[f32; SAMPLES]; 3],
    len: usize,
}

impl Spread {
    pub fn of<D: Dim>(geometry: &Geometry<D>) -> Self {
        Self::among(&geometry.awake, geometry.awake_count, geometry)
    }

    /// The same for another set, of `count` bodies.
    pub fn among<D: Dim>(bodies: &BitSet, count: usize, geometry: &Geometry<D>) -> Self {
        let mut spread = Self { places: [[0.0; SAMPLES]; 3], len: 0 };
        let step = count.div_ceil(SAMPLES).max(1);
        // Uneven steps, lest they fall in with the rows of a lattice.
        let picks =
            (0..SAMPLES).map(|nth| nth * step + (mix(0, nth as u64) % step as u64) as usize);
        for body in bodies.select(picks) {
            for axis in 0..D::AXES {
                spread.places[axis][spread.len] = geometry.centre(body).axis(axis);
            }
            spread.len += 1;
        }
        for places in &mut spread.places[..D::AXES] {
            places[..spread.len].sort_unstable_by(f32::total_cmp);
        }
        spread
    }

    /// A box round all but the outliers, with some room to spare.
    pub fn bulk<D: Dim>(&self) -> Aabb<D> {
        let outliers = self.len / 32;
        let corner = |nth: usize| D::Vector::from_fn(|axis| self.places[axis][nth]);
        let bulk = Aabb::<D> {
            low: corner(outliers),
            high: corner(self.len.saturating_sub(1 + outliers)),
        };
        Aabb::around(bulk.centre(), bulk.half_size() * 1.125)
    }

    /// A coordinate just below the bulk of the crowd.
    pub fn start(&self, axis: usize) -> f32 {
        self.places[axis][self.len / 16] - 0.1 * self.extent(axis, 0.0)
    }

    /// How much of an axis the crowd covers. Wide empty stretches are left out, so that an outlier
    /// or a second crowd far away counts only for its own size.
    pub fn extent(&self, axis: usize, cell_width: f32) -> f32 {
        let mut gaps = [0.0; SAMPLES];
        let gaps = &mut gaps[..self.len.max(2) - 1];
        for (gap, pair) in gaps.iter_mut().zip(self.places[axis][..self.len].windows(2)) {
            *gap = pair[1] - pair[0];
        }
        gaps.sort_unstable_by(f32::total_cmp);
        let widest = max(6.0 * gaps[gaps.len() / 2], 4.0 * cell_width);
        gaps.iter().map(|&gap| min(gap, widest)).sum()
    }
}
