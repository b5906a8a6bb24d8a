//! How deep the bodies of a scene lie in each other, and in the ground.

use std::collections::{HashMap, HashSet};

use protocol::{DVec3, Layout, Shape, State};

use crate::solid::Solid;

/// A body that reaches this many times as far as the smallest would make the cells too crowded.
const GIANT: f32 = 16.0;

/// Depths as a fraction of the smaller radius, over the pairs that overlap at all.
#[derive(Default)]
pub struct Overlap {
    pairs: usize,
    total: f64,
    pub worst: f64,
}

impl Overlap {
    /// Measures every pair that has a dynamic body and should collide.
    pub fn of(layout: &Layout, states: &[State]) -> Self {
        Self::among(layout, states, |_| true)
    }

    /// The same, for the pairs of which at least one body is `chosen`.
    pub fn among(layout: &Layout, states: &[State], chosen: impl Fn(usize) -> bool) -> Self {
        let (mut overlap, bodies) = (Self::default(), &layout.bodies);
        let solid = |at: usize| Solid::new(bodies[at].shape, &states[at], layout);
        let bounds: Vec<[DVec3; 2]> = (0..bodies.len()).map(|at| solid(at).bounds()).collect();
        let jointed: HashSet<_> = layout.joints.iter().map(|joint| joint.bodies).collect();
        let solids = (0..bodies.len()).filter(|&at| !bodies[at].sensor);
        near_pairs(layout, states, solids.clone(), |a, b| {
            if bounds[a][0].cmple(bounds[b][1]).all()
                && bounds[b][0].cmple(bounds[a][1]).all()
                && (bodies[a].dynamic || bodies[b].dynamic)
                && (chosen(a) || chosen(b))
                && !(jointed.contains(&[a, b]) || jointed.contains(&[b, a]))
            {
                let (a, b) = (solid(a), solid(b));
                overlap.add(a.depth(&b).map(|depth| depth / a.radius().min(b.radius())));
            }
        });
        for terrain in &layout.terrains {
            let moving = solids.clone().filter(|&at| bodies[at].dynamic && chosen(at));
            for solid in moving.map(solid).filter(|solid| solid.disc.is_none()) {
                let heights = solid.corners.iter().filter_map(|at| terrain.clearance(at.as_vec3()));
                let lowest = heights.reduce(f32::min).map(f64::from);
                overlap.add(lowest.map(|lowest| (solid.rounding - lowest) / solid.radius()));
            }
        }
        overlap
    }

    /// `None` if nothing overlaps.
    pub fn mean(&self) -> Option<f64> {
        (self.pairs > 0).then(|| self.total / self.pairs as f64)
    }

    fn add(&mut self, depth: Option<f64>) {
        if let Some(depth) = depth.filter(|&depth| depth > 0.0) {
            self.pairs += 1;
            self.total += depth;
            self.worst = self.worst.max(depth);
        }
    }
}

/// Visits, once each, at least those pairs of `members` that are within reach of each other.
fn near_pairs(
    layout: &Layout,
    states: &[State],
    members: impl Iterator<Item = usize>,
    mut visit: impl FnMut(usize, usize),
) {
    let bodies = &layout.bodies;
    let reaches = bodies.iter().filter(|body| body.dynamic).map(|body| reach(body.shape));
    let most = GIANT * reaches.fold(f32::INFINITY, f32::min);
    let (moving, outside_cells): (Vec<_>, Vec<_>) =
        members.partition(|&i| bodies[i].dynamic && reach(bodies[i].shape) <= most);
    for (nth, &a) in outside_cells.iter().enumerate() {
        outside_cells[..nth].iter().for_each(|&b| visit(a, b));
    }
    let width = 2.0 * moving.iter().map(|&i| reach(bodies[i].shape)).fold(0.0, f32::max);

    let mut cells: HashMap<[i32; 3], Vec<usize>> = HashMap::new();
    for &a in &moving {
        let cell = (states[a].position / width).floor().as_ivec3().to_array();
        let near = around(cell).filter_map(|cell| cells.get(&cell)).flatten();
        near.chain(&outside_cells).for_each(|&b| visit(a, b));
        cells.entry(cell).or_default().push(a);
    }
}

fn around(cell: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    let steps = (0..27).map(|n| [n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1]);
    steps.map(move |step| [0, 1, 2].map(|axis| cell[axis].wrapping_add(step[axis])))
}

pub fn reach(shape: Shape) -> f32 {
    match shape {
        Shape::Ball { radius } => radius,
        Shape::Box { half_size } => half_size.length(),
        Shape::Capsule { radius, half_segment } => radius + half_segment,
        Shape::Cylinder { radius, half_height } => radius.hypot(half_height),
        Shape::Hull { reach, .. } => reach,
    }
}

#[test]
fn every_pair_that_should_collide_is_measured() {
    use protocol::{Body, Joint, JointKind, Quat, Vec3};

    let body = |shape, x, y| {
        let start = State { position: Vec3::new(x, y, 0.0), ..State::default() };
        Body { dynamic: true, ..Body::new(shape, start) }
    };
    let (ball, cube) = (Shape::Ball { radius: 0.5 }, Shape::Box { half_size: Vec3::splat(0.5) });
    let floor = Shape::Box { half_size: Vec3::new(50.0, 1.0, 50.0) };
    let bodies = [
        Body { dynamic: false, ..body(floor, 0.0, -1.0) },
        // 0.05 into the floor.
        body(ball, -10.0, 0.45),
        // 0.1 into each other, across the edge of a cell.
        body(ball, -0.45, 5.0),
        body(ball, 0.45, 5.0),
        // 0.15 into each other, side by side.
        body(Shape::Capsule { radius: 0.5, half_segment: 1.0 }, 10.0, 5.0),
        body(Shape::Capsule { radius: 0.5, half_segment: 1.0 }, 10.85, 6.5),
        // A giant 0.1 into a ball.
        body(Shape::Ball { radius: 500.0 }, 0.0, 1000.0),
        body(ball, 500.4, 1000.0),
        // 0.1 into the floor.
        body(cube, 20.0, 0.4),
        // A jointed one and a sensor, which do not count.
        body(cube, 20.0, 0.6),
        Body { sensor: true, ..body(cube, 20.0, 0.0) },
    ];
    let (anchors, rotations) = ([Vec3::ZERO; 2], [Quat::IDENTITY; 2]);
    let joints = vec![Joint { kind: JointKind::Fixed, bodies: [8, 9], anchors, rotations }];
    let layout = Layout { dimension: 3, bodies: bodies.into(), joints, ..Layout::default() };
    let states = bodies.map(|body| body.start);
    let chosen = Overlap::among(&layout, &states, |at| at == 2);
    assert!(chosen.pairs == 1 && (chosen.worst - 0.2).abs() < 1e-4);
    let overlap = Overlap::of(&layout, &states);
    assert_eq!(overlap.pairs, 5);
    assert!((overlap.mean().unwrap() - 0.2).abs() < 1e-4 && (overlap.worst - 0.3).abs() < 1e-4);
}
