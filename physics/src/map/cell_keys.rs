//! Which cell of which level each body is in.

use super::entries::FAST;
use super::level::Level;
use super::search_radii::SearchRadii;
use super::sizes::{BINS, bin};
use crate::bodies::Geometry;
use crate::math::{LANES, Lanes, WideCoordinates, set_bits};
use crate::shapes::Dim;

pub struct CellKeys<'a> {
    levels: &'a [Level],
    /// By the [`bin`] of a search radius.
    level_of: &'a [u8; BINS],
    /// The level with the most bodies.
    fullest: usize,
    pub search_radii: &'a SearchRadii,
}

impl<'a> CellKeys<'a> {
    pub fn new(
        levels: &'a [Level],
        level_of: &'a [u8; BINS],
        search_radii: &'a SearchRadii,
    ) -> Self {
        let fullest = (0..levels.len()).max_by_key(|&nth| levels[nth].ranks.len()).unwrap_or(0);
        Self { levels, level_of, fullest, search_radii }
    }

    /// The keys of those of the eight bodies from `first` on that are `awake`.
    #[inline(always)]
    pub fn keys<D: Dim, L: Lanes>(
        &self,
        geometry: &Geometry<D>,
        first: usize,
        awake: u32,
    ) -> [u32; LANES] {
        let search_radii = self.search_radii.eight(first);
        let centres =
            D::WideVector::<L>::unpack(L::read_records(&geometry.bounding_spheres, first)).0;
        let mut keys = self.levels[self.fullest].keys::<D, L>(centres);
        for lane in set_bits(if self.levels.len() > 1 { awake } else { 0 }) {
            let level = usize::from(self.level_of[bin(search_radii[lane])]);
            if level != self.fullest {
                keys[lane] = self.levels[level].key(geometry.centre(first + lane));
            }
        }
        for (key, search_radius) in keys.iter_mut().zip(search_radii) {
            *key |= search_radius.to_bits() & FAST;
        }
        keys
    }
}
