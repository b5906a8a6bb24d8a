//! The batch of rays that every engine casts.

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub const COUNT: usize = 100_000;
/// In world units.
pub const LENGTH: f32 = 50.0;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Hit {
    /// In the layout's order.
    pub body: usize,
    pub distance: f32,
}

/// Rays that start anywhere in the box around `points`, and point any way. They are in no order,
/// so that no ray finds its cells in the cache because of the one before.
pub fn among(points: impl Iterator<Item = Vec3>) -> Vec<Ray> {
    let nowhere = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    let (low, high) = points.fold(nowhere, |(low, high), at| (low.min(at), high.max(at)));
    let mut random = fastrand::Rng::with_seed(0);
    let mut in_unit_cube = move || Vec3::new(random.f32(), random.f32(), random.f32());
    let mut rays = Vec::with_capacity(COUNT);
    while rays.len() < COUNT {
        let (origin, way) = (low + (high - low) * in_unit_cube(), in_unit_cube() * 2.0 - 1.0);
        // Only the ball within the cube favours no direction.
        if (0.1..1.0).contains(&way.length()) {
            rays.push(Ray { origin, direction: way.normalize() });
        }
    }
    rays
}
