//! How far from its centre each awake body can touch something in this pass.

use scree_scheduler::Pool;

use super::groups::group_len;
use super::sizes::{BINS, Histogram, bin};
use crate::bodies::{Geometry, Motion, StepParams};
use crate::math::{F32x8, LANES, Lanes, WideCoordinates, set_bits, with_lanes};
use crate::shapes::Dim;

/// How far ahead a body looks in the grid, in its own radii. One that moves further is *fast*, and
/// searches along its path.
const LOOK_AHEAD_RADII: f32 = 1.0;
/// Neighbours are counted in different histograms, so that no count waits for the one before.
const TALLIES: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct SearchRadii {
    /// By eight bodies. Negative where a body moves more than [`LOOK_AHEAD_RADII`].
    eights: Vec<F32x8>,
    /// By piece of parallel work.
    histograms: Vec<Histogram>,
    /// Likewise, the fast bodies.
    fast: Vec<Vec<u32>>,
}

impl SearchRadii {
    /// The signed search radii of the eight bodies from `first`, a multiple of eight.
    #[inline(always)]
    pub fn eight(&self, first: usize) -> &[f32; LANES] {
        &self.eights[first / LANES].0
    }

    /// Negative for a fast body.
    #[inline(always)]
    pub fn of(&self, body: u32) -> f32 {
        self.eights[body as usize / LANES].0[body as usize % LANES]
    }

    pub fn fast(&self) -> impl Iterator<Item = u32> {
        self.fast.iter().flatten().copied()
    }

    /// Works out each awake body's search radius, and counts the bodies of each size.
    pub fn measure<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
        pool: Pool,
    ) -> Histogram {
        let len = group_len(geometry.len());
        self.eights.resize(geometry.len().div_ceil(LANES), F32x8::ZERO);
        self.histograms.resize(geometry.len().div_ceil(len), [0; BINS]);
        self.fast.resize_with(self.histograms.len(), Vec::new);
        let groups = self
            .eights
            .chunks_mut(len / LANES)
            .zip(&mut self.histograms)
            .zip(&mut self.fast)
            .enumerate();
        pool.for_each(groups, |(nth, ((eights, histogram), fast))| {
            *histogram = with_lanes!(params.isa, |lanes| {
                measure(lanes, nth * len, eights, fast, geometry, motion, params)
            });
        });
        sum(&self.histograms)
    }
}

#[inline(always)]
fn measure<D: Dim, L: Lanes>(
    _: L,
    start: usize,
    eights: &mut [F32x8],
    fast: &mut Vec<u32>,
    geometry: &Geometry<D>,
    motion: &Motion<D>,
    params: &StepParams,
) -> Histogram {
    fast.clear();
    let mut tallies = [[0; BINS]; TALLIES];
    for (first, awake) in geometry.awake.eights(start..start + eights.len() * LANES) {
        let radius = L::read_records(&geometry.bounding_spheres, first)[3];
        let velocity = D::WideVector::<L>::unpack(L::read_records(&motion.linear, first)).0;
        let mut travel = velocity.dot(velocity).sqrt() * L::splat(params.seconds);
        let still = radius + params.wide_margin(radius);
        let mut furthest = L::splat(LOOK_AHEAD_RADII) * radius;
        let long = geometry.long_steps.eight(first) & awake;
        if long != 0 {
            // A long step is looked up whole, with its fall.
            let pull =
                D::WideVector::<L>::unpack(L::read_records(&motion.linear_acceleration, first)).0;
            let spans = geometry.long_steps.spans::<L>(first);
            let seconds = spans * L::splat(params.seconds);
            let whole = travel * spans + pull.dot(pull).sqrt() * seconds * seconds;
            (travel, furthest) = (
                L::select(L::mask(long), whole, travel),
                L::select(L::mask(long), whole, furthest),
            );
        }
        let search_radii = &mut eights[(first - start) / LANES];
        *search_radii = (still + travel.min(furthest)).store();
        let mut bins = [0; LANES];
        for (slot, search_radius) in bins.iter_mut().zip(search_radii.0) {
            *slot = bin(search_radius) as u32;
        }
        for lane in set_bits(awake & L::bits(furthest.lt(travel))) {
            search_radii.0[lane] = -search_radii.0[lane];
            fast.push((first + lane) as u32);
        }
        for (lane, bin) in bins.into_iter().enumerate() {
            tallies[lane % TALLIES][bin as usize % BINS] += awake >> lane & 1;
        }
    }
    sum(&tallies)
}

#[inline(always)]
fn sum(histograms: &[Histogram]) -> Histogram {
    let mut total = [0; BINS];
    for histogram in histograms {
        total.iter_mut().zip(histogram).for_each(|(total, count)| *total += count);
    }
    total
}
