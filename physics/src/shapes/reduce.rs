//! Chooses the few points that stand for a whole patch of contact.

use super::convex::{TIE, largest};
use super::{Dim, Manifold, ManifoldPoint};
use crate::math::{Coordinates, max, min};
use crate::shapes::fixed_vec::Each;

/// A later point must beat an earlier one by this factor, or rounding would choose between the
/// equal corners of a regular face afresh each tick.
const CLEARLY: f32 = 1.0025;
/// A direction that is square to no likely edge, for choosing among equally deep points.
const ASKEW: [f32; 3] = [0.83, 0.29, 0.47];
/// A point that is this share of the margin further off than the deepest counts for half as much.
const HALF_WEIGHT: f32 = 0.05;

/// Keeps the deepest point, and those that span the most with it. Points that all but coincide
/// count as one.
///
/// In 3D a near point counts for more than a far one, since it is the first to touch as the shape
/// tips. A box that lost it would sink until it was the deepest, be pushed out, and rock for ever.
#[inline]
pub(super) fn reduce<D: Dim>(
    normal: D::Vector,
    points: &[ManifoldPoint<D>],
    margin: f32,
    slop: f32,
) -> Manifold<D> {
    reduce_towards(normal, points, margin, slop, None)
}

/// The same, where of equally deep points the furthest along a `spoke` is sure to be kept.
#[inline]
pub(super) fn reduce_towards<D: Dim>(
    normal: D::Vector,
    points: &[ManifoldPoint<D>],
    margin: f32,
    slop: f32,
    spoke: Option<D::Vector>,
) -> Manifold<D> {
    let mut manifold = Manifold::along(normal);
    let tie = TIE * slop;
    let apart = |a: &ManifoldPoint<D>, b: &ManifoldPoint<D>| {
        (a.position - b.position).length_squared() > tie * tie
    };
    if points.len() <= Manifold::<D>::MAX_POINTS
        && (1..points.len()).all(|i| points[..i].iter().all(|earlier| apart(earlier, &points[i])))
    {
        points.iter().for_each(|&point| manifold.push(point));
    } else {
        let outward = spoke.unwrap_or(D::Vector::from_fn(|axis| ASKEW[axis]));
        choose(&mut manifold, points, tie, max(HALF_WEIGHT * margin, tie), outward);
    }
    manifold
}

fn choose<D: Dim>(
    manifold: &mut Manifold<D>,
    points: &[ManifoldPoint<D>],
    tie: f32,
    near: f32,
    outward: D::Vector,
) {
    let deepest = points.iter().fold(f32::MAX, |least, point| min(point.separation, least));
    let outermost = points.iter().map(|point| match point.separation <= deepest + tie {
        true => outward.dot(point.position - points[0].position),
        false => f32::MIN,
    });
    let first = points[largest(outermost).0];
    manifold.push(first);

    let normal = manifold.normal;
    // Adds the point with the best score above `least`, and returns its offset from the first.
    let mut add = |least: f32, score: &dyn Fn(D::Vector) -> f32| {
        let (mut best, mut bar) = (None, 0.0);
        for point in points {
            let score = score(point.position - first.position);
            // Points that tie weigh the same, or a tremor would choose among them.
            let remoteness =
                if D::AXES == 2 { 1.0 } else { max(point.separation - deepest - tie, 0.0) + near };
            if score > least && score > bar * remoteness {
                (best, bar) = (Some(*point), score * CLEARLY / remoteness);
            }
        }
        manifold.push(best?);
        Some(best?.position - first.position)
    };
    let Some(second) = add(tie, &|offset| offset.length()) else { return };
    if D::AXES == 2 {
        return keep_pivot(manifold, points, tie);
    }
    let (across, sliver) = (D::beside(second, normal), tie * second.length());
    let Some(third) = add(sliver, &|offset| across.dot(offset).abs()) else {
        add(sliver, &|offset| -second.dot(offset));
        return keep_pivot(manifold, points, tie);
    };
    let (second, third) = if across.dot(third) < 0.0 { (second, third) } else { (third, second) };
    let outward = [second, third - second, -third].each(|side| D::beside(side, normal));
    add(sliver, &|offset| {
        largest([outward[0].dot(offset), outward[1].dot(offset - second), outward[2].dot(offset)]).1
    });
}

/// Adds to the two ends of a line of contact the point that sags furthest between them, in place of
/// the shallower end if need be. Without it, a segment on a ridge would drop onto the ridge again and
/// again.
fn keep_pivot<D: Dim>(manifold: &mut Manifold<D>, points: &[ManifoldPoint<D>], tie: f32) {
    let [from, to, ..] = manifold.points;
    let line = to.position - from.position;
    let sags = points.iter().map(|point| {
        let along = (point.position - from.position).dot(line) / line.length_squared();
        from.separation + (to.separation - from.separation) * along - point.separation
    });
    let (pivot, sag) = largest(sags);
    if sag > 0.5 * tie {
        match D::AXES {
            2 => manifold.points[usize::from(to.separation >= from.separation)] = points[pivot],
            _ => manifold.push(points[pivot]),
        }
    }
}
