//! The same rays among the same bodies, in Scree and in Rapier.

use protocol::rays::{self, Hit, Ray};
use protocol::{Body, Result, Shape};

use super::{Bench, cell};
use crate::scene_path;
use crate::table::{Cells, significant};

/// Batches in a run, of which the first is not timed.
const BATCHES: u32 = 11;
/// Hits this near each other along a ray are the same, in world units.
const SAME_DISTANCE: f32 = 0.01;
/// A ray this near the rim of a ball may meet or miss it by rounding: squares of distances up to
/// the ray's length are known to about 0.0002.
const RIM: f64 = 0.001;

pub fn run(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let scene = scene_path("swarm-100k");
    let mut layout = bench.runners.describe(&scene)?;
    // Scree stirs the gas, to the same bits in every run. Rapier is given where that leaves it.
    let stirred = bench.runners.run("scree-rays", &scene, 1, 0, 0)?.ends;
    layout.bodies.iter_mut().zip(stirred).for_each(|(body, state)| body.start = state);
    bench.runners.replace_layout(&layout)?;
    let moving = layout.bodies.iter().filter(|body| body.dynamic);
    let rays = rays::among(moving.map(|body| body.start.position));

    bench.by_threads(|threads| {
        let trials = ["scree-rays", "rapier-rays"].map(|task| (task, scene.as_path(), threads));
        let [scree, rapier] = bench.measure_for(bench.options.ticks.or(Some(BATCHES)), trials)?;
        let (ours, theirs) = (&scree.outcome.hits, &rapier.outcome.hits);
        let count = |wanted| {
            let verdict = |at: usize| judge(&layout.bodies, rays[at], [ours[at], theirs[at]]);
            (0..rays.len()).filter(|&at| verdict(at) == wanted).count()
        };
        Ok(vec![
            cell("Scree ms", significant(scree.ms)),
            cell("Rapier ms", significant(rapier.ms)),
            cell("times as fast", format!("{:.2}", rapier.ms / scree.ms)),
            cell("hits", ours.iter().flatten().count()),
            cell("same", count(Verdict::Same)),
            cell("on an edge", count(Verdict::OnAnEdge)),
            cell("different", count(Verdict::Different)),
        ])
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Same,
    /// The answers differ, but rounding decides between them.
    OnAnEdge,
    Different,
}

fn judge(bodies: &[Body], ray: Ray, hits: [Option<Hit>; 2]) -> Verdict {
    let [ours, theirs] = hits.map(|hit| hit.map_or(rays::LENGTH, |hit| hit.distance));
    let same_body = hits[0].map(|hit| hit.body) == hits[1].map(|hit| hit.body);
    let nearer = hits[usize::from(theirs < ours)];
    match (ours - theirs).abs() <= SAME_DISTANCE {
        true if same_body => Verdict::Same,
        true => Verdict::OnAnEdge,
        false if nearer.is_some_and(|hit| grazes(ray, &bodies[hit.body])) => Verdict::OnAnEdge,
        false => Verdict::Different,
    }
}

fn grazes(ray: Ray, body: &Body) -> bool {
    let Shape::Ball { radius } = body.shape else { return false };
    let offset = body.start.position.as_dvec3() - ray.origin.as_dvec3();
    (offset.reject_from(ray.direction.as_dvec3()).length() - f64::from(radius)).abs() <= RIM
}
