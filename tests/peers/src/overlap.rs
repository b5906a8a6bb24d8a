//! How deep round bodies lie in others, from their poses alone. No engine is asked.

use std::collections::HashMap;

use protocol::{Body, Shape, State, Terrain, Vec3};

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
    /// Measures every pair with a dynamic body and a ball or a capsule in it.
    pub fn of(bodies: &[Body], states: &[State]) -> Self {
        Self::among(bodies, states, |_| true)
    }

    /// The same, for the pairs of which at least one body is `chosen`.
    pub fn among(bodies: &[Body], states: &[State], chosen: impl Fn(usize) -> bool) -> Self {
        let mut overlap = Self::default();
        let mut measure = |a: usize, b: usize| {
            if (bodies[a].dynamic || bodies[b].dynamic) && (chosen(a) || chosen(b)) {
                overlap.add(depth((bodies[a].shape, &states[a]), (bodies[b].shape, &states[b])));
            }
        };
        let reaches = bodies.iter().filter(|body| body.dynamic).map(|body| reach(body.shape));
        let most = GIANT * reaches.fold(f32::INFINITY, f32::min);
        let (moving, outside_cells): (Vec<_>, Vec<_>) =
            (0..bodies.len()).partition(|&i| bodies[i].dynamic && reach(bodies[i].shape) <= most);
        for (nth, &a) in outside_cells.iter().enumerate() {
            outside_cells[..nth].iter().for_each(|&b| measure(a, b));
        }
        let width = 2.0 * moving.iter().map(|&i| reach(bodies[i].shape)).fold(0.0, f32::max);

        let mut cells: HashMap<[i32; 3], Vec<usize>> = HashMap::new();
        for &a in &moving {
            let cell = (states[a].position / width).floor().as_ivec3().to_array();
            let near = around(cell).filter_map(|cell| cells.get(&cell)).flatten();
            near.chain(&outside_cells).for_each(|&b| measure(a, b));
            cells.entry(cell).or_default().push(a);
        }
        overlap
    }

    /// Also measures each dynamic ball, and the lower end of each capsule, in the ground.
    pub fn on(mut self, terrains: &[Terrain], bodies: &[Body], states: &[State]) -> Self {
        for (body, state) in bodies.iter().zip(states).filter(|(body, _)| body.dynamic) {
            let Some((radius, half)) = core((body.shape, state)) else { continue };
            for terrain in terrains {
                let ends = [half, -half].map(|end| terrain.clearance(state.position + end));
                let nearest = ends.into_iter().flatten().fold(f32::INFINITY, f32::min);
                self.add((radius - nearest) / radius);
            }
        }
        self
    }

    /// `None` if nothing round overlaps.
    pub fn mean(&self) -> Option<f64> {
        (self.pairs > 0).then(|| self.total / self.pairs as f64)
    }

    fn add(&mut self, depth: f32) {
        if depth > 0.0 {
            self.pairs += 1;
            self.total += f64::from(depth);
            self.worst = self.worst.max(depth.into());
        }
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
    }
}

type Placed<'a> = (Shape, &'a State);

/// The depth over the radius; negative when apart, and zero unless one is a ball or a capsule.
fn depth(a: Placed<'_>, b: Placed<'_>) -> f32 {
    match (core(a), core(b)) {
        (Some((radius, half)), other) => {
            let along = |t: f32| distance(b, a.1.position + half * t);
            let nearest = if half == Vec3::ZERO { along(0.0) } else { least(along) };
            (radius - nearest) / other.map_or(radius, |(other, _)| radius.min(other))
        }
        (None, Some(_)) => depth(b, a),
        (None, None) => 0.0,
    }
}

/// The radius of a round shape, and half of the segment that it surrounds.
fn core((shape, state): Placed<'_>) -> Option<(f32, Vec3)> {
    match shape {
        Shape::Ball { radius } => Some((radius, Vec3::ZERO)),
        Shape::Capsule { radius, half_segment } => {
            Some((radius, state.rotation * Vec3::Y * half_segment))
        }
        Shape::Box { .. } | Shape::Cylinder { .. } => None,
    }
}

/// From a shape's surface to a point; negative inside.
fn distance((shape, state): Placed<'_>, point: Vec3) -> f32 {
    let local = state.rotation.inverse() * (point - state.position);
    match shape {
        Shape::Ball { radius } => local.length() - radius,
        Shape::Capsule { radius, half_segment: half } => {
            local.distance(Vec3::Y * local.y.clamp(-half, half)) - radius
        }
        Shape::Cylinder { radius, half_height } => {
            let beyond = [local.x.hypot(local.z) - radius, local.y.abs() - half_height];
            beyond[0].max(0.0).hypot(beyond[1].max(0.0)) + beyond[0].max(beyond[1]).min(0.0)
        }
        Shape::Box { half_size } => {
            let mut beyond = local.abs() - half_size;
            if half_size.z == 0.0 {
                // A 2D box has no face to leave by along z.
                beyond.z = f32::NEG_INFINITY;
            }
            beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
        }
    }
}

/// The least value of a convex function from −1 to 1, by ternary search.
fn least(function: impl Fn(f32) -> f32) -> f32 {
    let (mut low, mut high) = (-1.0, 1.0);
    while high - low > 1e-4 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    function(low)
}

#[test]
fn depths_are_those_of_geometry() {
    let body = |shape, dynamic, x, y| {
        let start = State { position: Vec3::new(x, y, 0.0), ..State::default() };
        Body {
            shape,
            dynamic,
            upright: false,
            density: 1.0,
            friction: 0.0,
            restitution: 0.0,
            start,
        }
    };
    let ball = Shape::Ball { radius: 0.5 };
    let bodies = [
        body(Shape::Box { half_size: Vec3::new(50.0, 1.0, 50.0) }, false, 0.0, -1.0),
        // 0.05 into the floor.
        body(ball, true, -10.0, 0.45),
        // 0.1 into each other, across the edge of a cell.
        body(ball, true, -0.45, 5.0),
        body(ball, true, 0.45, 5.0),
        // 0.15 into each other, side by side.
        body(Shape::Capsule { radius: 0.5, half_segment: 1.0 }, true, 10.0, 5.0),
        body(Shape::Capsule { radius: 0.5, half_segment: 1.0 }, true, 10.85, 6.5),
        // A giant 0.1 into a ball.
        body(Shape::Ball { radius: 500.0 }, true, 0.0, 1000.0),
        body(ball, true, 500.4, 1000.0),
    ];
    let chosen = Overlap::among(&bodies, &bodies.map(|body| body.start), |at| at == 2);
    assert!(chosen.pairs == 1 && (chosen.worst - 0.2).abs() < 1e-4);
    let overlap = Overlap::of(&bodies, &bodies.map(|body| body.start));
    assert_eq!(overlap.pairs, 4);
    assert!((overlap.mean().unwrap() - 0.2).abs() < 1e-4 && (overlap.worst - 0.3).abs() < 1e-4);
}
