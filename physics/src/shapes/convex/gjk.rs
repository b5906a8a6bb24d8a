//! The distance between two convex cores, by Gilbert, Johnson and Keerthi (1988).
//!
//! The simplex is solved in `f64`, with the signed volumes of Montanari and others (2017). That
//! keeps the normal true across a hair's gap, and over a face ten thousand times the other shape.
//! In 2D the third coordinate is zero.

use glam::{DVec3, Vec3};

use super::ConvexPair;
use crate::math::{Coordinates, max};
use crate::shapes::fixed_vec::Each;
use crate::shapes::{Dim, Separation};

/// Far more than any pair has been seen to need; it only ensures an end.
const MAX_STEPS: usize = 64;
/// A gap that is this share of the simplex's size has no direction that can be trusted.
const TOUCHING: f64 = 1e-8;
/// The search ends when the distance is known to this share of itself.
const CONVERGED: f64 = 1e-9;

/// A simplex that is thinner than this share of its distance is flat: parallel edges make such.
const SLIVER: f64 = 1e-11;

pub enum GjkResult<D: Dim> {
    /// Further apart than was asked about.
    Far,
    Apart(Separation<D>),
    /// Touching or overlapping.
    Overlapping,
}

/// A point on the boundary of the Minkowski difference `b − a`.
#[derive(Clone, Copy, Default)]
pub struct SupportPoint {
    pub point: DVec3,
    /// The point of `b` that it comes from.
    pub on_b: Vec3,
}

impl SupportPoint {
    /// The point that is furthest back along `towards_b`.
    #[inline(always)]
    pub fn of<D: Dim>(pair: &ConvexPair<D>, towards_b: D::Vector) -> Self {
        let ConvexPair { a, b, frame } = pair;
        let on_a = frame.vector(a.support_point(frame.local_vector(towards_b)));
        let on_b = widen(b.support_point(-towards_b));
        Self { point: on_b - (widen(on_a) + widen(frame.origin)), on_b: on_b.as_vec3() }
    }
}

/// The point of a simplex that is nearest the origin, and its weight on each corner.
#[derive(Clone, Copy)]
struct ClosestPoint {
    point: DVec3,
    weights: [f64; 4],
}

pub fn widen<V: Coordinates>(vector: V) -> DVec3 {
    let axis = |axis| if axis < V::LEN { f64::from(vector.axis(axis)) } else { 0.0 };
    DVec3::new(axis(0), axis(1), axis(2))
}

pub fn narrow<V: Coordinates>(vector: DVec3) -> V {
    V::from_fn(|axis| vector[axis] as f32)
}

/// The gap between the cores, radii left out, starting the search along `guess`. Polytopes give an
/// exact answer; a curve is followed until the distance is known to within `tolerance`.
pub fn gap<D: Dim>(
    pair: &ConvexPair<D>,
    guess: D::Vector,
    within: f32,
    tolerance: f32,
) -> GjkResult<D> {
    let corner = |towards_b| SupportPoint::of(pair, towards_b);
    let tolerance = f64::from(tolerance);
    let within = f64::from(max(within, 0.0));
    let (mut simplex, mut len) = ([corner(guess); 4], 1);
    let (mut point, mut weights) = (simplex[0].point, [1.0, 0.0, 0.0, 0.0]);
    let mut size = point.length_squared();
    for _ in 0..MAX_STEPS {
        let squared = point.length_squared();
        if len > D::AXES || squared <= TOUCHING * TOUCHING * size {
            return GjkResult::Overlapping;
        }
        let next = corner(narrow(point));
        let bound = point.dot(next.point);
        if bound > 0.0 && bound * bound > within * within * squared {
            return GjkResult::Far;
        }
        let known = simplex[..len].iter().any(|corner| corner.point == next.point);
        let error = squared - bound;
        if known || error <= CONVERGED * squared || error * error <= tolerance * tolerance * squared
        {
            break;
        }
        simplex[len] = next;
        let points = simplex.each(|corner| corner.point);
        let nearest = match len {
            1 => on_segment(&points, [0, 1]),
            2 => on_triangle(&points, [0, 1, 2]),
            _ => on_tetrahedron(&points),
        };
        if nearest.point.length_squared() >= squared {
            break;
        }
        point = nearest.point;
        size += next.point.length_squared();
        len = 0;
        for (index, weight) in nearest.weights.into_iter().enumerate() {
            if weight > 0.0 {
                (simplex[len], weights[len]) = (simplex[index], weight);
                len += 1;
            }
        }
    }
    let distance = point.length();
    let share = |index: usize| simplex[index].on_b.as_dvec3() * weights[index];
    let on_b = (0..len).fold(DVec3::ZERO, |sum, index| sum + share(index));
    let normal = narrow(point / distance);
    GjkResult::Apart(Separation { distance: distance as f32, normal, point: narrow(on_b) })
}

#[inline(always)]
fn on_segment(points: &[DVec3; 4], [i, j]: [usize; 2]) -> ClosestPoint {
    let edge = points[j] - points[i];
    let (along, length) = (-points[i].dot(edge), edge.length_squared());
    let share = match along {
        along if along >= length => 1.0,
        along if along > 0.0 => along / length,
        _ => 0.0,
    };
    let mut weights = [0.0; 4];
    (weights[i], weights[j]) = (1.0 - share, share);
    ClosestPoint { point: points[i] * (1.0 - share) + points[j] * share, weights }
}

/// The newest corner is the last. It is part of the answer, or there would be no progress.
fn on_triangle(points: &[DVec3; 4], [i, j, k]: [usize; 3]) -> ClosestPoint {
    let (a, b, c) = (points[i], points[j], points[k]);
    let normal = (b - a).cross(c - a);
    let areas = [b.cross(c), c.cross(a), a.cross(b)].each(|twice| twice.dot(normal));
    let size = (b - a).length_squared() * c.length_squared();
    if areas.iter().all(|&area| area > 0.0) && normal.length_squared() > SLIVER * SLIVER * size {
        let scale = 1.0 / (areas[0] + areas[1] + areas[2]);
        let mut weights = [0.0; 4];
        [weights[i], weights[j], weights[k]] = areas.each(|area| area * scale);
        return ClosestPoint { point: normal * (normal.dot(c) * scale), weights };
    }
    nearer(on_segment(points, [i, k]), on_segment(points, [j, k]))
}

fn on_tetrahedron(points: &[DVec3; 4]) -> ClosestPoint {
    let [a, b, c, d] = *points;
    let (ab, cd) = (a.cross(b), c.cross(d));
    let volumes = [b.dot(cd), -a.dot(cd), d.dot(ab), -c.dot(ab)];
    let whole = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    let inside = volumes.each(|volume| volume * whole > 0.0);
    if inside == [true; 4] {
        return ClosestPoint { point: DVec3::ZERO, weights: [0.25; 4] };
    }
    let faces = [[1, 2, 3], [0, 2, 3], [0, 1, 3]].into_iter().zip(inside);
    let facing = faces.filter(|&(_, inside)| !inside).map(|(face, _)| on_triangle(points, face));
    facing.reduce(nearer).unwrap_or_else(|| on_triangle(points, [0, 1, 2]))
}

#[inline(always)]
fn nearer(first: ClosestPoint, second: ClosestPoint) -> ClosestPoint {
    if second.point.length_squared() < first.point.length_squared() { second } else { first }
}
