//! A height field.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Static ground over an even grid. Each cell is cut from its corner at +x to that at +z.
#[derive(Serialize, Deserialize)]
pub struct Terrain {
    /// The middle of the grid, at height 0.
    pub position: Vec3,
    /// The full extents along x and z.
    pub size: [f32; 2],
    pub columns: usize,
    /// Row after row from −z to +z, each from −x to +x.
    pub heights: Vec<f32>,
    pub friction: f32,
    pub restitution: f32,
}

impl Terrain {
    pub fn rows(&self) -> usize {
        self.heights.len() / self.columns
    }

    pub fn vertex(&self, column: usize, row: usize) -> Vec3 {
        let place = |step: usize, count: usize| step as f32 / (count - 1) as f32 - 0.5;
        let (x, z) = (place(column, self.columns), place(row, self.rows()));
        let height = self.heights[row * self.columns + column];
        self.position + Vec3::new(x * self.size[0], height, z * self.size[1])
    }

    /// How far a point is above the plane of the triangle under it, if there is one.
    pub fn clearance(&self, point: Vec3) -> Option<f32> {
        let offset = point - self.position;
        let cell = |along: f32, size: f32, count: usize| {
            let steps = (along / size + 0.5) * (count - 1) as f32;
            (0.0..(count - 1) as f32).contains(&steps).then(|| (steps as usize, steps.fract()))
        };
        let (column, x) = cell(offset.x, self.size[0], self.columns)?;
        let (row, z) = cell(offset.z, self.size[1], self.rows())?;
        let far = usize::from(x + z > 1.0);
        let corner = self.vertex(column + far, row + far);
        let [a, b] = [self.vertex(column, row + 1), self.vertex(column + 1, row)];
        let normal = (a - corner).cross(b - corner).normalize();
        Some((point - corner).dot(normal * normal.y.signum()))
    }
}

#[test]
fn clearance_is_from_the_triangle_below() {
    // Flat by the corner at −x and −z; beyond the cut it rises along (1, 0, 1), at 45°.
    let heights = vec![0.0, 0.0, 0.0, 2_f32.sqrt()];
    let terrain = Terrain {
        position: Vec3::Y,
        size: [2.0; 2],
        columns: 2,
        heights,
        friction: 0.0,
        restitution: 0.0,
    };
    assert_eq!(terrain.clearance(Vec3::new(-0.5, 3.0, -0.5)), Some(2.0));
    assert!((terrain.clearance(Vec3::new(0.5, 1.0, 0.5)).unwrap() + 0.5).abs() < 1e-6);
    assert_eq!(terrain.clearance(Vec3::X * 1.5), None);
}
