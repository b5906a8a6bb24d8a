//! What the search for pairs reads.

use super::Map;
use crate::bodies::{Geometry, Motion, StepParams};
use crate::math::LANES;
use crate::shapes::Dim;

/// The first and the second bodies of the first eight `pairs`. A lane with no pair has body 0.
#[inline(always)]
pub fn sides_of(pairs: &[[u32; 2]]) -> [[u32; LANES]; 2] {
    let mut sides = [[0; LANES]; 2];
    for (lane, pair) in pairs.iter().take(LANES).enumerate() {
        (sides[0][lane], sides[1][lane]) = (pair[0], pair[1]);
    }
    sides
}

/// What the search reads.
#[derive(Clone, Copy)]
pub struct PairSearch<'a, D: Dim> {
    pub map: &'a Map<D>,
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub params: &'a StepParams,
}
