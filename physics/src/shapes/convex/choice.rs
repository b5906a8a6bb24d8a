//! Choosing among candidates, the same way each tick.

use std::hint::select_unpredictable;

use crate::math::max;

/// In slops: by how much `a`'s face must beat `b`'s, or one point another, to be preferred.
pub const TIE: f32 = 0.1;
/// In slops: by how much an edge or corner must beat a face to be preferred. A face gives more
/// points, and a normal that does not wander.
pub const FACE_BIAS: f32 = 0.5;

/// −1 below zero, and otherwise 1.
#[inline(always)]
pub fn sign(value: f32) -> f32 {
    if value < 0.0 { -1.0 } else { 1.0 }
}

/// The position and value of the first of the largest values; position 0 if there are none.
#[inline(always)]
pub fn largest(values: impl IntoIterator<Item = f32>) -> (usize, f32) {
    let larger = |best: (usize, f32), next: (usize, f32)| {
        (select_unpredictable(next.1 > best.1, next.0, best.0), max(next.1, best.1))
    };
    values.into_iter().enumerate().fold((0, f32::MIN), larger)
}
