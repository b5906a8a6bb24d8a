//! After `examples3d/stress_tests` of Rapier, by Dimforge.

use std::array;

use super::scene::{AWAKE, STATIC, Scene, capsule, cuboid, grid, hull, sphere};

/// `keva3.rs`: the top two of its five blocks, kept awake.
pub fn keva() -> Scene {
    let mut scene = Scene::new("A tower of planks, after Rapier's keva3.", 300, 3, AWAKE);
    scene.floor(100.0, "");
    let mut base = 0.0;
    for (along, layers) in [(4, 17), (2, 13)] {
        let (gaps, half) = (3 * along, f64::from(2 * along));
        for [y, i, j] in grid([layers, gaps + 1, along]) {
            let u = 0.1 + i * (2.0 * half - 0.2) / f64::from(gaps) - half;
            let (v, up) = (2.0 + 4.0 * j - half, base + y + 0.5);
            if y % 2.0 == 0.0 {
                scene.body("piece", &cuboid([0.2, 1.0, 4.0]), [u, up, v], "");
            } else {
                scene.body("piece", &cuboid([4.0, 1.0, 0.2]), [v, up, u], "");
            }
        }
        base += f64::from(layers);
        for [i, j] in grid([along, 4 * along]) {
            let at = [2.0 + 4.0 * i - half, base + 0.1, 0.5 + j - half];
            scene.body("piece", &cuboid([4.0, 0.2, 1.0]), at, "");
        }
        base += 0.2;
    }
    scene.should_stand()
}

/// `convex_polyhedron3.rs`: 24 of its 47 layers. The hulls are other random ones, and not rounded.
pub fn convex_hulls() -> Scene {
    let about = "A leaning pile of random hulls, after Rapier's convex_polyhedron3.";
    let mut scene = Scene::new(about, 400, 3, "");
    scene.floor(400.0, "");
    // Written out, so that no new version of a crate changes the scene: Knuth's MMIX generator.
    let mut state = 0_u64;
    let mut draw = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((state >> 32) % 20_001) as f64 - 1e4) / 1e4
    };
    let kinds: [_; 5] = array::from_fn(|_| hull([[(); 3]; 10].map(|point| point.map(|()| draw()))));
    for [j, i, k] in grid([24, 8, 8]) {
        let at = [2.2 * (i - 4.0) - 0.35 * j, 3.0 + 2.2 * (j + 0.5), 2.2 * (k - 4.0) - 0.35 * j];
        scene.body("piece", &kinds[(i + k) as usize % 5], at, "");
    }
    scene
}

/// `ragdolls3.rs`. The joints have no limits.
pub fn ragdolls() -> Scene {
    const LEVEL: &str = "rotation_degrees = [0, 0, 90]\n";
    let mut scene = Scene::new("Heaps of ragdolls, after Rapier's ragdolls3.", 400, 3, "");
    scene.floor(200.0, "");
    let (arm, leg) = (capsule(0.06, 0.28), capsule(0.07, 0.32));
    for (n, [layer, row, column]) in grid([5; 3]).enumerate() {
        let at = |x: f64, y: f64| [2.2 * column + x, 1.5 + 2.6 * layer + y, 2.2 * row];
        let (torso, head) = (format!("{n}torso"), format!("{n}head"));
        scene.body(&torso, &capsule(0.15, 0.6), at(0.0, 0.0), "");
        scene.body(&head, &sphere(0.15), at(0.0, 0.55), "");
        scene.joint("ball", [&torso, &head], at(0.0, 0.42));
        for s in [-1.0, 1.0] {
            let [upper, fore, thigh, shin] =
                ["arm", "forearm", "thigh", "shin"].map(|part| format!("{n}{part}{s}"));
            scene.body(&upper, &arm, at(s * 0.36, 0.25), LEVEL);
            scene.body(&fore, &arm, at(s * 0.7, 0.25), LEVEL);
            scene.body(&thigh, &leg, at(s * 0.09, -0.52), "");
            scene.body(&shin, &leg, at(s * 0.09, -0.92), "");
            scene.joint("ball", [&torso, &upper], at(s * 0.19, 0.25));
            scene.joint("hinge", [&upper, &fore], at(s * 0.53, 0.25));
            scene.joint("ball", [&torso, &thigh], at(s * 0.09, -0.33));
            scene.joint("hinge", [&thigh, &shin], at(s * 0.09, -0.72));
        }
    }
    scene
}

/// `ropes3.rs`. Each rope hangs from a small ball.
pub fn ropes() -> Scene {
    let mut scene = Scene::new("Ropes that swing, after Rapier's ropes3.", 300, 3, "");
    for [i, k] in grid([8, 8]) {
        let (name, at) = (|link: f64| format!("{i},{k},{link}"), |y: f64| [4.0 * i, y, 4.0 * k]);
        scene.body(&name(0.0), &sphere(0.01), at(0.0), STATIC);
        for [s] in grid([60]) {
            scene.body(&name(s + 1.0), &capsule(0.1, 0.7), at(-s - 0.5), "velocity = [2, 0, 0]\n");
            scene.joint("ball", [&name(s), &name(s + 1.0)], at(-s));
        }
    }
    scene
}

/// `joint_fixed3.rs`: 125 of its 500 sheets, kept awake.
pub fn welded_sheets() -> Scene {
    let about = "Sheets of welded balls, each held by two corners, after Rapier's joint_fixed3.";
    let mut scene = Scene::new(about, 300, 3, AWAKE);
    for [row, layer, column, x, z] in grid([5; 5]) {
        let at = |x: f64, z: f64| [10.0 * column + x, 3.0 * layer, 7.0 * row + z];
        // The last corner is named "top", so that the sag of the sheets is measured as drift.
        let name = |x, z| {
            if [row, layer, column, x, z] == [4.0; 5] {
                "top".into()
            } else {
                format!("{:?}", at(x, z))
            }
        };
        let kind = if z == 0.0 && x % 4.0 == 0.0 { STATIC } else { "" };
        scene.body(&name(x, z), &sphere(0.4), at(x, z), kind);
        for [a, b] in [[x, z - 1.0], [x - 1.0, z]].into_iter().filter(|[a, b]| a.min(*b) >= 0.0) {
            scene.joint("fixed", [&name(a, b), &name(x, z)], at(a, b));
        }
    }
    scene
}
