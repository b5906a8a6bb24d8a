//! Where a ray first enters a shape.

use super::cast::GRAZING;
use super::primitives::Convex;
use super::ray::{Ray, RayResult, split};
use super::shape::match_shape;
use super::{Dim, Hit, Placed, Shape, Start, boundary, separation};
use crate::math::{Coordinates, Pose};

/// Where the line from `origin` to `origin + travel` first enters `b`.
///
/// If it starts within the solid, `start` decides between a miss and a hit at fraction 0. Of
/// meshes, only a grid has an inside. No travel, or travel that is not finite, is a miss.
pub(crate) fn raycast<D: Dim>(
    origin: D::Vector,
    travel: D::Vector,
    b: Placed<D>,
    start: Start,
) -> Option<Hit<D>> {
    let (direction, length) = split(travel).filter(|_| origin.is_finite())?;
    let ray = Ray::<D> {
        origin: b.pose.local_point(origin),
        direction: D::unrotate(b.pose.rotation, direction),
    };
    let way_in = || {
        let point = Placed { shape: &Shape::Ball { radius: 0.0 }, pose: Pose::at(origin) };
        separation(point, b, f32::MAX).filter(|gap| gap.normal.dot(direction) > 0.0)
    };
    let touch = |slop: f32| {
        way_in().filter(|gap| gap.distance >= -slop && gap.normal.dot(direction) > GRAZING)
    };
    let is_deep = || matches!(start, Start::Touch(slop) if touch(slop).is_none());
    let mut element = 0;
    let result = match_shape!(b.shape,
        convex => convex.raycast(&ray),
        Shape::Mesh(ref mesh) => match mesh.element_holding(ray.origin) {
            Some(holding) if start != Start::Ignore && !is_deep() => {
                element = holding;
                RayResult::StartsInside
            }
            _ => mesh.raycast(&ray, length).map_or(RayResult::Miss, |(distance, normal, hit)| {
                element = hit;
                RayResult::Enters { distance, normal }
            }),
        },
        Shape::Plane { .. } | Shape::InsideBox { .. } => ray.behind_any(boundary::walls(b.shape)),
        Shape::InsideBall { radius } => ray.inside_ball(radius),
    );
    let hit: Hit<D> = match (result, start) {
        (RayResult::Enters { distance, normal }, _) if distance <= length => {
            let (point, normal) =
                (origin + direction * distance, D::rotate(b.pose.rotation, normal));
            Hit { fraction: distance.abs() / length, point, normal, element }
        }
        (RayResult::StartsInside, Start::Hit) => {
            Hit { fraction: 0.0, point: origin, normal: -direction, element }
        }
        (RayResult::StartsInside, Start::HitIfApproaching) => {
            Hit { fraction: 0.0, point: origin, normal: -way_in()?.normal, element }
        }
        (RayResult::StartsInside, Start::Touch(slop)) => {
            Hit { fraction: 0.0, point: origin, normal: -touch(slop)?.normal, element }
        }
        _ => return None,
    };
    (hit.point + hit.normal).is_finite().then_some(hit)
}
