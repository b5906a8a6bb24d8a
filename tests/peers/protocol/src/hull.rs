//! A convex hull or polygon.

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Hull {
    pub vertices: Vec<Vec3>,
    /// Each as indices of vertices: a convex polygon in 3D, and a segment in 2D.
    pub faces: Vec<Vec<u32>>,
}

impl Hull {
    /// Area in 2D, volume in 3D: the sum of the simplices between a vertex and the faces.
    pub fn size(&self) -> f32 {
        let arm = |vertex: u32| self.vertices[vertex as usize] - self.vertices[0];
        let under = |face: &Vec<u32>| match face[..] {
            [a, b] => arm(a).cross(arm(b)).length() / 2.0,
            _ => (face.windows(2))
                .map(|edge| arm(face[0]).dot(arm(edge[0]).cross(arm(edge[1]))).abs() / 6.0)
                .sum(),
        };
        self.faces.iter().map(under).sum()
    }
}

#[test]
fn a_corner_of_a_square_is_half_of_it_and_of_a_cube_a_sixth() {
    let vertices = [Vec3::X, Vec3::Y, Vec3::ZERO, Vec3::Z];
    let faces = [[0, 1], [1, 2], [2, 0]].map(Vec::from).into();
    assert_eq!(Hull { vertices: vertices[..3].into(), faces }.size(), 0.5);
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(Vec::from).into();
    assert_eq!(Hull { vertices: vertices.into(), faces }.size(), 1.0 / 6.0);
}
