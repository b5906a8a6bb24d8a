//! How good the end of a run is, by one measure for every engine.

use std::f32::consts::PI;

use protocol::{Body, Layout, Shape, State, Vec3};

use crate::overlap::Overlap;
use crate::solid::Solid;

pub struct Quality {
    pub overlap: Overlap,
    /// The mean and the worst over the joints, if there are any.
    pub stretch: Option<[f64; 2]>,
    /// Where there is a gravity source, the distance from the first.
    pub mean_height: f64,
    pub mean_speed: f64,
    /// The kinetic energy of travel at the end over that at the start, if there was any.
    pub energy_ratio: Option<f64>,
    /// Dynamic bodies that have left the bounds of the static ones, or are not over the terrain. A
    /// planet has no bounds, nor has what hangs from joints.
    pub escaped: Option<usize>,
    /// How far the body named "top" has moved.
    pub top_drift: Option<f64>,
    /// The mean and the worst over the dynamic bodies, in a scene that has a "top".
    pub drift: Option<[f64; 2]>,
}

impl Quality {
    pub fn of(layout: &Layout, ends: &[State]) -> Self {
        assert_eq!(ends.len(), layout.bodies.len(), "the engine lost or gained bodies");
        let moving = || layout.bodies.iter().zip(ends).filter(|(body, _)| body.dynamic);
        let sum = |of: &dyn Fn(&Body, &State) -> f32| -> f64 {
            moving().map(|(body, end)| f64::from(of(body, end))).sum()
        };
        let count = moving().count() as f64;
        let energy = |body: &Body, state: &State| {
            body.density * size(body.shape, layout) * state.velocity.length_squared()
        };
        let first_energy = sum(&|body, _| energy(body, &body.start));
        let (low, high) = enclosure(layout);
        let is_over_terrain = |at: Vec3| {
            layout.terrains.iter().filter_map(|it| it.clearance(at)).any(|above| above > 0.0)
        };
        let inside = |at: Vec3| at.cmpge(low).all() && at.cmple(high).all() || is_over_terrain(at);
        let drift = |body: &Body, end: &State| end.position.distance(body.start.position);
        let height =
            |at: Vec3| layout.sources.first().map_or(at.y, |source| source.position.distance(at));
        let bounded =
            layout.joints.is_empty() && (layout.sources.is_empty() || layout.gravity != Vec3::ZERO);
        let left = |body: &Body, end: &State| inside(body.start.position) && !inside(end.position);
        Self {
            overlap: Overlap::of(layout, ends),
            stretch: mean_and_worst(layout.joints.iter().map(|joint| joint.stretch(ends))),
            mean_height: sum(&|_, end| height(end.position)) / count,
            mean_speed: sum(&|_, end| end.velocity.length()) / count,
            energy_ratio: (first_energy > 0.0).then(|| sum(&energy) / first_energy),
            escaped: bounded.then(|| moving().filter(|(body, end)| left(body, end)).count()),
            top_drift: layout.top.map(|top| drift(&layout.bodies[top], &ends[top]).into()),
            drift: layout
                .top
                .and_then(|_| mean_and_worst(moving().map(|(body, end)| drift(body, end)))),
        }
    }
}

fn mean_and_worst(values: impl Iterator<Item = f32>) -> Option<[f64; 2]> {
    let values: Vec<f64> = values.map(f64::from).collect();
    let worst = values.iter().copied().max_by(f64::total_cmp)?;
    Some([values.iter().sum::<f64>() / values.len() as f64, worst])
}

/// Area in 2D, volume in 3D.
fn size(shape: Shape, layout: &Layout) -> f32 {
    let dimension = layout.dimension;
    let (radius, half_segment) = match shape {
        Shape::Box { half_size } => {
            return (half_size * 2.0).to_array()[..dimension].iter().product();
        }
        Shape::Cylinder { radius, half_height } => return 2.0 * PI * radius * radius * half_height,
        Shape::Hull { index, .. } => return layout.hulls[index as usize].size(),
        Shape::Ball { radius } => (radius, 0.0),
        Shape::Capsule { radius, half_segment } => (radius, half_segment),
    };
    match dimension {
        2 => radius * (PI * radius + 4.0 * half_segment),
        _ => PI * radius * radius * (4.0 / 3.0 * radius + 2.0 * half_segment),
    }
}

/// The box around the static bodies. It is open above where gravity brings bodies back.
fn enclosure(layout: &Layout) -> (Vec3, Vec3) {
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for body in layout.bodies.iter().filter(|body| !body.dynamic && !body.kinematic) {
        let [from, to] = Solid::new(body.shape, &body.start, layout).bounds();
        (low, high) = (low.min(from.as_vec3()), high.max(to.as_vec3()));
    }
    if layout.gravity.y < 0.0 {
        high.y = f32::INFINITY;
    }
    (low, high)
}
