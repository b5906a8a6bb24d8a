//! The component that pulls bodies towards an entity.

use serde::{Deserialize, Serialize};

/// Pulls every dynamic body towards the entity's `Transform`, as a planet of even density does.
///
/// At a distance `d` beyond `radius` the pull is `surface_gravity × radius² / d²`; within, it
/// falls in a straight line to nothing at the centre. The source has no shape of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GravitySource {
    /// The distance at which the pull is strongest.
    pub radius: f32,
    /// The acceleration at `radius`.
    pub surface_gravity: f32,
}

impl GravitySource {
    /// A source that pulls with `surface_gravity` at `radius`.
    pub fn new(radius: f32, surface_gravity: f32) -> Self {
        Self { radius, surface_gravity }
    }
}
