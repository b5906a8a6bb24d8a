//! After `shared/benchmarks.c` of Box2D, by Erin Catto.

use std::f64::consts::{PI, TAU};

use super::scene::{AWAKE, STATIC, Scene, capsule, circle, cuboid, grid, hull};

const GRAVITY: &str = "gravity = [0, -10]\n";
/// Box2D's default.
const FRICTION: &str = "friction = 0.6\n";
const KINEMATIC: &str = "kind = \"kinematic\"\n";

/// The drum is four walls welded to a kinematic hub, not one motored compound.
pub fn tumbler() -> Scene {
    let about = "Boxes in a turning drum, after Box2D's Tumbler.";
    let mut scene = Scene::new(about, 750, 2, &[GRAVITY, AWAKE].concat());
    let turning = format!("{KINEMATIC}sensor = true\nangular_velocity = {}\n", 25_f64.to_radians());
    scene.body("hub", &circle(0.01), [0.0, 10.0], &turning);
    let walls = ["wall0", "wall1", "wall2", "wall3"];
    let middles = [[0.0, 0.0], [10.0, 10.0], [0.0, 20.0], [-10.0, 10.0]];
    for i in 0..4 {
        let size = [[21.0, 1.0], [1.0, 19.0]][i % 2];
        scene.body(walls[i], &cuboid(size), middles[i], &[FRICTION, "density = 50\n"].concat());
        scene.joint("fixed", ["hub", walls[i]], middles[i]);
    }
    for (i, corner) in
        [[10.0, 0.0], [10.0, 20.0], [-10.0, 20.0], [-10.0, 0.0]].into_iter().enumerate()
    {
        scene.joint("fixed", [walls[i], walls[(i + 1) % 4]], corner);
    }
    for [j, i] in grid([45, 45]) {
        scene.body("piece", &cuboid([0.25; 2]), [0.4 * i - 9.0, 10.0 + 0.4 * j - 9.0], FRICTION);
    }
    scene
}

/// 10 by 10 pyramids, where the source has 20 by 20. The shelves are thin boxes, not segments.
pub fn many_pyramids() -> Scene {
    let about = "Small pyramids on shelves, after Box2D's ManyPyramids.";
    let mut scene = Scene::new(about, 200, 2, &[GRAVITY, AWAKE].concat());
    for [shelf] in grid([10]) {
        let at = [49.5, 11.0 * shelf - 0.1];
        scene.body("shelf", &cuboid([110.0, 0.2]), at, &[STATIC, FRICTION].concat());
    }
    for [shelf, pyramid, row, i] in grid([10; 4]).filter(|[.., row, i]| row + i < 10.0) {
        let at = [11.0 * pyramid + i - (9.0 - row) / 2.0, 11.0 * shelf + 0.5 + row];
        scene.body("piece", &cuboid([1.0; 2]), at, FRICTION);
    }
    scene.should_stand()
}

/// 60 by 60 circles, where the source has 100 by 100. They collide.
pub fn joint_grid() -> Scene {
    let about = "A net of hinged circles that hangs from its middle, after Box2D's JointGrid.";
    let mut scene = Scene::new(about, 300, 2, &[GRAVITY, AWAKE].concat());
    let is_peg = |x: f64, y: f64| y == 0.0 && (x - 30.0).abs() <= 3.0;
    for [x, y] in grid([60, 60]) {
        let (name, kind) = (format!("{x},{y}"), if is_peg(x, y) { STATIC } else { "" });
        scene.body(&name, &circle(0.4), [x, -y], &[kind, FRICTION].concat());
        for [a, b] in [[x, y - 1.0], [x - 1.0, y]] {
            if a >= 0.0 && b >= 0.0 && !(is_peg(a, b) && is_peg(x, y)) {
                scene.joint("hinge", [&format!("{a},{b}"), &name], [(a + x) / 2.0, -(b + y) / 2.0]);
            }
        }
    }
    scene
}

/// 50 rows, where the source has 80. The wall starts awake, and falls asleep before it is hit.
pub fn smash() -> Scene {
    let about = "A ram through a weightless wall of boxes, after Box2D's Smash.";
    let mut scene = Scene::new(about, 300, 2, "gravity = [0, 0]\n");
    let ram = [FRICTION, "velocity = [40, 0]\ndensity = 8\n"].concat();
    scene.body("ram", &cuboid([8.0; 2]), [-20.0, 0.0], &ram);
    for [i, j] in grid([75, 50]) {
        scene.body("piece", &cuboid([0.4; 2]), [30.0 + 0.4 * i, 0.4 * (j - 25.0)], FRICTION);
    }
    scene
}

/// 20 rows, where the source has 40. The blade keeps one speed, and the yard is three boxes.
pub fn junkyard() -> Scene {
    let about = "Pentagons pushed by a blade, after Box2D's Junkyard.";
    let mut scene = Scene::new(about, 450, 2, GRAVITY);
    let fixed = [STATIC, FRICTION].concat();
    scene.body("floor", &cuboid([161.0, 1.0]), [0.0, 0.0], &fixed);
    for x in [-80.0, 80.0] {
        scene.body("wall", &cuboid([1.0, 50.0]), [x, 25.5], &fixed);
    }
    let corner = |i: f64| (i * PI * (5_f64.sqrt() - 1.0)).sin_cos();
    let pentagon = hull([0.0, 1.0, 2.0, 3.0, 4.0].map(corner).map(|(y, x)| [x / 4.0, y / 4.0]));
    for [i, j] in grid([200, 20]) {
        scene.body("piece", &pentagon, [0.75 * i - 75.1 + 0.2 * (j % 2.0), 15.0 + j], FRICTION);
    }
    let pushing = [KINEMATIC, FRICTION, "velocity = [8, 0]\n"].concat();
    scene.body("blade", &cuboid([4.0, 8.0]), [0.0, 4.0], &pushing);
    scene
}

/// Half the bodies of the source, and they start apart. The paddle is kinematic and not rounded,
/// and the bowl is a ring of boxes, not a chain.
pub fn spinner() -> Scene {
    let about = "Capsules, circles and squares stirred in a bowl, after Box2D's Spinner.";
    let mut scene = Scene::new(about, 500, 2, GRAVITY);
    for [i] in grid([90]) {
        let (y, x) = (TAU * i / 90.0).sin_cos();
        let keys = format!("{STATIC}friction = 0.1\nrotation_degrees = {}\n", 4.0 * i);
        scene.body("bowl", &cuboid([2.0, 3.0]), [41.0 * x, 32.0 + 41.0 * y], &keys);
    }
    let stirring = [KINEMATIC, "friction = 0\nangular_velocity = 5\n"].concat();
    scene.body("paddle", &cuboid([0.8, 40.0]), [0.0, 12.0], &stirring);
    let shapes = [capsule(0.25, 0.5) + "\nrotation_degrees = 90", circle(0.35), cuboid([0.7; 2])];
    let places = grid([62, 49]).map(|[j, i]| [i - 24.0, j + 2.0]);
    for (at, shape) in places.filter(|&[x, y]| x != 0.0 || y > 32.0).zip(shapes.iter().cycle()) {
        scene.body("piece", shape, at, "friction = 0.1\nrestitution = 0.1\ndensity = 0.25\n");
    }
    scene
}
