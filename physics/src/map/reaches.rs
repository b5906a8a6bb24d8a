//! How far from its centre each awake body can touch something in this pass.

use scree_scheduler::Pool;

use super::sizes::{BINS, Histogram, bin};
use super::sort::group_len;
use crate::bodies::{Flags, Geometry, Motion, Tuning};
use crate::math::{Eight, LANES, Lanes, WideCoordinates, eight_of, set_bits, with_lanes};
use crate::shapes::Dim;

/// How far ahead a body looks for other moving bodies, in its own radii. Only bullets and
/// kinematic bodies look further.
const LOOK_AHEAD_RADII: f32 = 1.0;
/// Neighbours are counted in different histograms, so that no count waits for the one before.
const TALLIES: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Reaches {
    /// By eight bodies. Negative where a body moves more than [`LOOK_AHEAD_RADII`].
    eights: Vec<Eight>,
    /// By piece of parallel work.
    histograms: Vec<Histogram>,
}

impl Reaches {
    /// The signed reaches of the eight bodies from `first`, a multiple of eight.
    #[inline(always)]
    pub fn eight(&self, first: usize) -> &[f32; LANES] {
        &self.eights[first / LANES].0
    }

    /// Works out each awake body's reach, and counts the bodies of each size.
    pub fn measure<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        tuning: &Tuning,
        pool: Pool,
    ) -> Histogram {
        let len = group_len(geometry.len());
        self.eights.resize(geometry.len().div_ceil(LANES), Eight::ZERO);
        self.histograms.resize(geometry.len().div_ceil(len), [0; BINS]);
        let groups = self.eights.chunks_mut(len / LANES).zip(&mut self.histograms).enumerate();
        pool.for_each(groups, |(nth, (eights, histogram))| {
            *histogram = with_lanes!(tuning.isa, |lanes| {
                measure(lanes, nth * len, eights, geometry, motion, tuning)
            });
        });
        sum(&self.histograms)
    }
}

#[inline(always)]
fn measure<D: Dim, L: Lanes>(
    _: L,
    start: usize,
    eights: &mut [Eight],
    geometry: &Geometry<D>,
    motion: &Motion<D>,
    tuning: &Tuning,
) -> Histogram {
    let mut tallies = [[0; BINS]; TALLIES];
    for (first, awake) in geometry.awake.eights(start..start + eights.len() * LANES) {
        let radius = L::from_quads(eight_of(&geometry.balls, first))[3];
        let velocity = D::WideVector::<L>::untag(L::from_quads(eight_of(&motion.linear, first))).0;
        let travel = velocity.dot(velocity).sqrt() * L::splat(tuning.seconds);
        let still = radius + tuning.wide_margin(radius);
        let furthest = L::splat(LOOK_AHEAD_RADII) * radius;
        let reaches = &mut eights[(first - start) / LANES];
        *reaches = (still + travel.min(furthest)).store();
        for lane in set_bits(awake & L::bits(furthest.lt(travel))) {
            let unlimited = geometry.flags[first + lane].has(Flags::BULLET | Flags::KINEMATIC);
            let reach = if unlimited { (still + travel).store().0[lane] } else { reaches.0[lane] };
            reaches.0[lane] = -reach;
        }
        for (lane, reach) in reaches.0.into_iter().enumerate() {
            tallies[lane % TALLIES][bin(reach.abs())] += awake >> lane & 1;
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
