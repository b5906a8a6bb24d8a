//! Two boxes in space.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{Coordinates, D3, max, min};
use crate::shapes::convex::boxes::BoxFace;
use crate::shapes::convex::{largest, sign};
use crate::shapes::fixed_vec::{Each, FixedVec};
use crate::shapes::reduce::reduce;
use crate::shapes::{Manifold, ManifoldPoint};

/// Faces are square to each other if treating them so gives up no more than this share of the
/// width of their overlap.
const SQUARE: f32 = 0.02;

/// The corners of the other box's nearest face, as far as it lies over `face`.
#[inline(always)]
pub(super) fn clip(face: &BoxFace<D3>, margin: f32, slop: f32) -> Manifold<D3> {
    let BoxFace { half_size, other, other_half_size, .. } = *face;
    let [x, y, z] = other.axes;
    let size = other_half_size;
    let (up, depth, u, v) = match largest([x.z.abs(), y.z.abs(), z.z.abs()]).0 {
        0 => (x, size.x, y * size.y, z * size.z),
        1 => (y, size.y, z * size.z, x * size.x),
        _ => (z, size.z, x * size.x, y * size.y),
    };
    let middle = other.origin - up * (depth * sign(up.z));
    let (centre, half, u, v) = (middle.xy(), half_size.xy(), u.xy(), v.xy());
    let slope = up.xy() * (-1.0 / up.z);
    let point = |at: Vec2| {
        let separation = middle.z - half_size.z + slope.dot(at - centre);
        ManifoldPoint { position: at.extend(half_size.z), separation }
    };
    let is_near = |point: &ManifoldPoint<D3>| point.separation <= margin;

    let mut corners = [centre + u + v, centre - u + v, centre - u - v, centre + u - v];
    let outer = u.abs() + v.abs();
    if !(centre.abs() + outer).cmple(half).all() {
        // Stacked boxes overlap in a rectangle. Taking it as one spares the search among corners
        // and crossings that all but coincide.
        let (u_along, v_along) = (u.abs(), v.abs());
        let (inner, loss) = ((u_along - v_along).abs(), u_along.zip(v_along, min));
        let (low, high) = ((centre - inner).zip(-half, max), (centre + inner).zip(half, min));
        let is_square = (u_along.x > v_along.x) != (u_along.y > v_along.y);
        if !(is_square && loss.cmplt((high - low) * SQUARE).all()) {
            let mut points = FixedVec::<_, 12>::default();
            overlap(half, centre, [u, v], corners, |at| {
                points.extend(Some(point(at)).filter(is_near))
            });
            return reduce(-Vec3::Z, &points, margin, slop);
        }
        corners = [high, Vec2::new(low.x, high.y), low, Vec2::new(high.x, low.y)];
    }
    let mut manifold =
        Manifold { normal: -Vec3::Z, points: corners.each(point), len: 4, element: 0 };
    if !manifold.points.iter().all(is_near) {
        manifold.len = 0;
        for point in manifold.points {
            manifold.points[manifold.len] = point;
            manifold.len += usize::from(is_near(&point));
        }
    }
    manifold
}

/// Visits the corners of what a rectangle and a parallelogram share: the stretch of each side of
/// the one that is within the other (Liang and Barsky, 1984), and the rectangle's own corners.
#[inline(always)]
fn overlap(
    half: Vec2,
    centre: Vec2,
    [u, v]: [Vec2; 2],
    corners: [Vec2; 4],
    mut visit: impl FnMut(Vec2),
) {
    for (start, span) in corners.into_iter().zip([-u, -v, u, v].each(|side| side + side)) {
        let towards = half * span.map(|x| 1.0_f32.copysign(x));
        let (enters, leaves) = ((-towards - start) / span, (towards - start) / span);
        // A side that lies along the rectangle's gives NaN, which this order ignores.
        let (first, last) = (max(enters.x, max(enters.y, 0.0)), min(leaves.x, min(leaves.y, 1.0)));
        if first <= last {
            visit(start + span * first);
            if last < 1.0 {
                visit(start + span * last);
            }
        }
    }
    let area = u.perp_dot(v).abs();
    for corner in [half, Vec2::new(-half.x, half.y), -half, Vec2::new(half.x, -half.y)] {
        if (corner - centre).perp_dot(u).abs() < area && (corner - centre).perp_dot(v).abs() < area
        {
            visit(corner);
        }
    }
}
