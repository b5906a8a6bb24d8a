//! Four slabs, each with about a quarter of the far crowd.

use crate::bodies::{Geometry, WORD};
use crate::map::Allowances;
use crate::math::{Coordinates, Lanes, WideCoordinates, mix};
use crate::shapes::Dim;

const SAMPLES: usize = 256;
/// The slabs lie across an earlier axis only if the crowd is this many times as long that way, so
/// that they do not swap about in one that is round.
const MUCH_LONGER: f32 = 2.0;

pub struct Slabs {
    axis: usize,
    /// The quartiles along that axis.
    borders: [f32; 3],
}

impl Slabs {
    /// Judges the crowd by a sample, whose bodies stay the same while others come and go.
    pub fn of<D: Dim>(geometry: &Geometry<D>, allowances: &[Allowances]) -> Self {
        let step = geometry.len().next_power_of_two().div_ceil(SAMPLES);
        let picks =
            (0..SAMPLES).map(|nth| nth * step + (mix(0, nth as u64) % step as u64) as usize);
        let is_far = |&body: &usize| {
            allowances.get(body / WORD).is_some_and(|it| it.long_steps[0] >> (body % WORD) & 1 != 0)
                && !geometry.frozen.contains(body)
        };
        let (mut sample, mut len) = ([0; SAMPLES], 0);
        for body in picks.filter(is_far) {
            sample[len] = body;
            len += 1;
        }
        let (mut best, mut longest) = (Self { axis: 0, borders: [0.0; 3] }, -1.0);
        // The last axis first: bodies that join together get their indices along that.
        for axis in (0..D::AXES).rev() {
            let mut places = [0.0; SAMPLES];
            for (place, &body) in places.iter_mut().zip(&sample[..len]) {
                *place = geometry.centre(body).axis(axis);
            }
            places[..len].sort_unstable_by(f32::total_cmp);
            let borders = [1, 2, 3].map(|quarter| places[len * quarter / 4]);
            if borders[2] - borders[0] > MUCH_LONGER * longest {
                (best, longest) = (Self { axis, borders }, borders[2] - borders[0]);
            }
        }
        best
    }

    /// For each slab, a bit for each of eight points that is in it.
    #[inline(always)]
    pub fn sort<L: Lanes>(&self, points: impl WideCoordinates<L>) -> [u32; 4] {
        let along = points.axis(self.axis);
        let mut below = [0; 3];
        for (below, border) in below.iter_mut().zip(self.borders) {
            *below = L::bits(along.lt(L::splat(border)));
        }
        [below[0], below[1] & !below[0], below[2] & !below[1], !below[2]]
    }
}
