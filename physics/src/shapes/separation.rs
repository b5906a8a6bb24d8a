//! The distance between a pair of shapes.

use super::convex::round::Segment;
use super::convex::{ConvexPair, CoreBuffer, Frame};
use super::primitives::Frustum;
use super::{Dim, Placed, Separation, Shape, boundary};
use crate::math::Pose;

/// The closest points of convex `a` and any `b`, or their deepest overlap; `None` if they are
/// further apart than `within`. A mesh or the inside of a box answers with its nearest facet or wall.
pub(crate) fn separation<D: Dim>(a: Placed<D>, b: Placed<D>, within: f32) -> Option<Separation<D>> {
    if b.shape.is_convex() && Shape::should_swap(a.shape, b.shape) {
        return separation(b, a, within).map(Separation::flipped).filter(Separation::is_valid);
    }
    let pose = b.pose.local_pose(&a.pose);
    let mut nearest = None;
    match *b.shape {
        Shape::Mesh(ref mesh) => nearest = mesh.separation(a.shape, &pose, within),
        Shape::InsideBall { radius } => nearest = boundary::ball_separation(a.shape, &pose, radius),
        Shape::Plane { .. } | Shape::InsideBox { .. } => {
            for wall in boundary::walls(b.shape) {
                boundary::wall_separation(a.shape, &pose, &wall).keep_if_nearer(&mut nearest);
            }
        }
        _ => nearest = convex_separation(a.shape, &pose, b.shape, within),
    }
    Some(nearest?.within(within)?.placed(&b.pose)).filter(Separation::is_valid)
}

/// [`separation`], and if `b` is a mesh the element that it is from.
pub(crate) fn element_separation<D: Dim>(
    a: Placed<D>,
    b: Placed<D>,
    within: f32,
) -> Option<(Separation<D>, u32)> {
    let Shape::Mesh(mesh) = b.shape else { return Some((separation(a, b, within)?, 0)) };
    let (nearest, element) = mesh.nearest(a.shape, &b.pose.local_pose(&a.pose), within)?;
    Some(nearest.within(within)?.placed(&b.pose))
        .filter(Separation::is_valid)
        .map(|it| (it, element))
}

/// The separation of two convex shapes in `b`'s frame, where `a` is at `pose`.
#[inline(always)]
pub(super) fn convex_separation<D: Dim>(
    a: &Shape<D>,
    pose: &Pose<D>,
    b: &Shape<D>,
    within: f32,
) -> Option<Separation<D>> {
    let closed_form = match (a, b, b.round_box()) {
        (&Shape::Ball { radius }, _, Some(b)) => Some(b.to_ball(pose.position, radius)),
        (&Shape::Ball { radius }, Shape::Hull(hull), _) => {
            hull.polytope().to_point(pose.position).map(|nearest| nearest.rounded(radius, 0.0))
        }
        (&Shape::Ball { radius }, Shape::RoundedHull { hull, radius: rounding }, _) => hull
            .polytope()
            .to_point(pose.position)
            .map(|nearest| nearest.rounded(radius, *rounding)),
        (&Shape::Ball { radius: ball }, &Shape::Cylinder { radius, half_height }, _) => {
            Some(Frustum::cylinder(radius, half_height).to_point(pose.position).rounded(ball, 0.0))
        }
        (&Shape::Ball { radius: ball }, &Shape::Cone { radius, half_height }, _) => {
            Some(Frustum::cone(radius, half_height).to_point(pose.position).rounded(ball, 0.0))
        }
        (&Shape::Capsule { radius, half_segment }, _, Some(b)) => {
            b.to_segment(&Segment::new(radius, half_segment, pose))
        }
        _ => None,
    };
    match closed_form {
        Some(nearest) => nearest.within(within),
        None => general_separation(a, pose, b, within),
    }
}

#[inline(never)]
fn general_separation<D: Dim>(
    a: &Shape<D>,
    pose: &Pose<D>,
    b: &Shape<D>,
    within: f32,
) -> Option<Separation<D>> {
    let [buffer_a, buffer_b] = &mut <[CoreBuffer<D>; 2]>::default();
    ConvexPair { a: a.core(buffer_a), b: b.core(buffer_b), frame: Frame::new(pose) }.closest(within)
}
