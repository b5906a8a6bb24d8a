//! How good the end of a run is, by one measure for every engine.

use std::f32::consts::PI;

use protocol::{Body, Layout, Shape, State, Vec3};

use crate::overlap::Overlap;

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
            body.density * size(body.shape, layout.dimension) * state.velocity.length_squared()
        };
        let first_energy = sum(&|body, _| energy(body, &body.start));
        let (low, high) = enclosure(layout);
        let is_over_terrain = |at: Vec3| {
            layout.terrains.iter().filter_map(|it| it.clearance(at)).any(|above| above > 0.0)
        };
        let inside = |at: Vec3| at.cmpge(low).all() && at.cmple(high).all() || is_over_terrain(at);
        let drift = |top: usize| ends[top].position.distance(layout.bodies[top].start.position);
        let height =
            |at: Vec3| layout.sources.first().map_or(at.y, |source| source.position.distance(at));
        let bounded =
            layout.joints.is_empty() && (layout.sources.is_empty() || layout.gravity != Vec3::ZERO);
        let left = |body: &Body, end: &State| inside(body.start.position) && !inside(end.position);
        Self {
            overlap: Overlap::of(&layout.bodies, ends).on(&layout.terrains, &layout.bodies, ends),
            stretch: stretch(layout, ends),
            mean_height: sum(&|_, end| height(end.position)) / count,
            mean_speed: sum(&|_, end| end.velocity.length()) / count,
            energy_ratio: (first_energy > 0.0).then(|| sum(&energy) / first_energy),
            escaped: bounded.then(|| moving().filter(|(body, end)| left(body, end)).count()),
            top_drift: layout.top.map(|top| drift(top).into()),
        }
    }
}

fn stretch(layout: &Layout, ends: &[State]) -> Option<[f64; 2]> {
    let each = layout.joints.iter().map(|joint| f64::from(joint.stretch(ends)));
    let worst = each.clone().max_by(f64::total_cmp)?;
    Some([each.sum::<f64>() / layout.joints.len() as f64, worst])
}

/// Area in 2D, volume in 3D.
fn size(shape: Shape, dimension: usize) -> f32 {
    let (radius, half_segment) = match shape {
        Shape::Box { half_size } => {
            return (half_size * 2.0).to_array()[..dimension].iter().product();
        }
        Shape::Cylinder { radius, half_height } => return 2.0 * PI * radius * radius * half_height,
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
    for Body { shape, start, .. } in layout.bodies.iter().filter(|body| !body.dynamic) {
        let turned = |axis: Vec3| (start.rotation * axis).abs();
        let extent = match *shape {
            Shape::Ball { radius } => Vec3::splat(radius),
            Shape::Box { half_size } => {
                Vec3::AXES.map(|axis| turned(axis * half_size)).iter().sum()
            }
            Shape::Capsule { radius, half_segment: half }
            | Shape::Cylinder { radius, half_height: half } => turned(Vec3::Y * half) + radius,
        };
        (low, high) = (low.min(start.position - extent), high.max(start.position + extent));
    }
    if layout.gravity.y < 0.0 {
        high.y = f32::INFINITY;
    }
    (low, high)
}
