//! After `PerformanceTest` of Jolt Physics, by Jorrit Rouwe.

use super::scene::{AWAKE, STATIC, Scene, capsule, cuboid, grid, hull, sphere};

/// Jolt's default.
const DAMPING: &str = "linear_damping = 0.05\nangular_damping = 0.05\n";

/// `ConvexVsMeshScene.h`. The mesh is a height field of the same triangles.
pub fn convex_on_terrain() -> Scene {
    const MATERIAL: &str = "friction = 0.5\nrestitution = 0.6\n";
    let about = "Four shapes that bounce on hills, after Jolt's ConvexVsMesh.";
    let mut scene = Scene::new(about, 500, 3, "");
    let height = |x: f64, z: f64| (5e5 * (x / 2.0).sin() * (z / 2.0).cos()).round() / 1e5;
    let heights: Vec<_> = grid([101, 101]).map(|[z, x]| height(x, z)).collect();
    let rows: Vec<_> = heights.chunks(101).collect();
    let hills = format!("height_field = {{ heights = {rows:?}, size = [300, 300] }}");
    scene.body("terrain", &hills, [0.0, 5.0, 0.0], &[STATIC, MATERIAL].concat());
    let roof = hull([[0, 1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]]);
    let shapes = [cuboid([1.0, 1.5, 2.0]), sphere(0.5), capsule(0.5, 1.5), roof];
    for [x, y, z] in grid([21, 4, 21]) {
        let at = [7.5 * (x - 10.0), 15.0 + 2.0 * y, 7.5 * (z - 10.0)];
        scene.body("piece", &shapes[y as usize], at, &[MATERIAL, DAMPING].concat());
    }
    scene
}

/// `PyramidScene.h`.
pub fn dropped_pyramid() -> Scene {
    const FRICTION: &str = "friction = 0.2\n";
    let about = "A square pyramid whose layers fall onto each other, after Jolt's Pyramid.";
    let mut scene = Scene::new(about, 500, 3, AWAKE);
    scene.floor(100.0, FRICTION);
    for [layer, i, k] in grid([15; 3]).filter(|&[layer, i, k]| layer + i.max(k) < 15.0) {
        let at = [2.0 * i + layer - 15.0, 1.0 + 2.5 * layer, 2.0 * k + layer - 15.0];
        scene.body("piece", &cuboid([2.0; 3]), at, &[FRICTION, DAMPING].concat());
    }
    scene
}
