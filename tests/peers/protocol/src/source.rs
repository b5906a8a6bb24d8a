//! Radial gravity, for the engines that have none.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Pulls as a planet of even density does.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Source {
    pub position: Vec3,
    pub radius: f32,
    pub surface_gravity: f32,
}

impl Source {
    pub fn acceleration(&self, at: Vec3) -> Vec3 {
        let offset = self.position - at;
        let distance = offset.length().max(self.radius);
        offset * (self.surface_gravity * self.radius.powi(2) / distance.powi(3))
    }
}

#[test]
fn the_pull_is_linear_within_and_an_inverse_square_beyond() {
    let source = Source { position: Vec3::ZERO, radius: 2.0, surface_gravity: 8.0 };
    let pulls = [1.0, 2.0, 4.0].map(|height| source.acceleration(Vec3::Y * height).y);
    assert_eq!(pulls, [-4.0, -8.0, -2.0]);
}
