//! Rays against each shape, in closed form.

use super::convex::{Plane, sign};
use super::{Dim, Hit, Placed, Shape, Start, boundary, separation};
use crate::math::{Coordinates, Pose, clamp, max};

/// A ray in a shape's frame.
#[derive(Clone, Copy)]
pub(super) struct Ray<D: Dim> {
    pub origin: D::Vector,
    /// A unit vector.
    pub direction: D::Vector,
}

/// How a ray of endless length meets a shape.
pub(super) enum Meeting<D: Dim> {
    Miss,
    StartsInside,
    Enters { distance: f32, normal: D::Vector },
}

/// Where the line from `origin` to `origin + travel` first enters `b`.
///
/// If it starts within the solid, `start` decides between a miss and a hit at fraction 0. A mesh
/// has no inside. No travel, or travel that is not finite, is a miss.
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
    let meeting = match *b.shape {
        Shape::Ball { radius } => ray.ball(radius),
        Shape::Box { half_size } => {
            let outside = Shape::<D>::InsideBox { half_size };
            ray.behind_all(
                boundary::walls(&outside)
                    .map(|wall| Plane { normal: -wall.normal, offset: -wall.offset }),
            )
        }
        Shape::Capsule { radius, half_segment } => ray.capsule(radius, half_segment),
        Shape::Hull(ref hull) => ray.behind_all(hull.core().planes.iter().copied()),
        Shape::Mesh(ref mesh) => mesh.raycast(&ray, length),
        Shape::Plane { .. } | Shape::InsideBox { .. } => ray.behind_any(boundary::walls(b.shape)),
        Shape::InsideBall { radius } => ray.inside_ball(radius),
    };
    let hit: Hit<D> = match (meeting, start) {
        (Meeting::Enters { distance, normal }, _) if distance <= length => {
            let (point, normal) =
                (origin + direction * distance, D::rotate(b.pose.rotation, normal));
            Hit { fraction: distance.abs() / length, point, normal }
        }
        (Meeting::StartsInside, Start::Hit) => {
            Hit { fraction: 0.0, point: origin, normal: -direction }
        }
        (Meeting::StartsInside, Start::HitIfApproaching) => {
            let point = Placed { shape: &Shape::Ball { radius: 0.0 }, pose: Pose::at(origin) };
            let deeper = separation(point, b, f32::MAX)?.normal;
            (deeper.dot(direction) > 0.0).then_some(Hit {
                fraction: 0.0,
                point: origin,
                normal: -deeper,
            })?
        }
        _ => return None,
    };
    (hit.point + hit.normal).is_finite().then_some(hit)
}

/// The direction and length of a vector, even one too long or short to square.
#[inline]
pub(crate) fn split<V: Coordinates>(travel: V) -> Option<(V, f32)> {
    let scale = travel.numbers().fold(0.0, |most, x| max(x.abs(), most));
    let scaled = travel / scale;
    let length = scaled.length();
    length.is_normal().then(|| (scaled / length, crate::math::min(length * scale, f32::MAX)))
}

impl<D: Dim> Ray<D> {
    /// The distance to the middle of the chord through a ball at the origin, and half its length.
    /// From the nearest point rather than the discriminant, which cancels for a distant ball.
    fn chord(&self, radius: f32) -> Option<(f32, f32)> {
        let middle = -self.origin.dot(self.direction);
        let aside = (self.origin + self.direction * middle).length();
        (aside <= radius).then(|| (middle, ((radius - aside) * (radius + aside)).sqrt()))
    }

    fn outward_at(&self, distance: f32) -> Option<D::Vector> {
        (self.origin + self.direction * distance).direction()
    }

    fn ball(&self, radius: f32) -> Meeting<D> {
        match self.chord(radius) {
            _ if self.origin.length() < radius => Meeting::StartsInside,
            Some((middle, half)) if middle > 0.0 => {
                let distance = max(middle - half, 0.0);
                Meeting::Enters {
                    distance,
                    normal: self.outward_at(distance).unwrap_or(-self.direction),
                }
            }
            _ => Meeting::Miss,
        }
    }

    fn inside_ball(&self, radius: f32) -> Meeting<D> {
        match self.chord(radius) {
            Some((middle, half)) if self.origin.length() <= radius => {
                let distance = max(middle + half, 0.0);
                Meeting::Enters {
                    distance,
                    normal: -self.outward_at(distance).unwrap_or(self.direction),
                }
            }
            _ => Meeting::StartsInside,
        }
    }

    fn capsule(&self, radius: f32, half_segment: f32) -> Meeting<D> {
        let up = D::Vector::unit(1);
        let level = |vector: D::Vector| vector - up * vector.axis(1);
        let about = |height: f32| Self { origin: self.origin - up * height, ..*self };
        let (height, climb) = (self.origin.axis(1), self.direction.axis(1));
        if about(clamp(height, -half_segment, half_segment)).origin.length() < radius {
            return Meeting::StartsInside;
        }
        // The height at which the ray enters the endless cylinder says which part it meets.
        let mut entry = height;
        if level(self.origin).length() >= radius {
            let Some((direction, pace)) = split(level(self.direction)) else {
                return Meeting::Miss;
            };
            let from_above = Self { origin: level(self.origin), direction };
            let Meeting::Enters { distance, normal } = from_above.ball(radius) else {
                return Meeting::Miss;
            };
            entry += climb * (distance / pace);
            if entry.abs() <= half_segment {
                return Meeting::Enters { distance: distance / pace, normal };
            }
        }
        about(half_segment * sign(entry)).ball(radius)
    }

    /// Against the solid that is behind every one of `planes`.
    fn behind_all(&self, planes: impl Iterator<Item = Plane<D>>) -> Meeting<D> {
        let (mut enter, mut leave, mut normal) = (f32::MIN, f32::MAX, D::Vector::ZERO);
        let mut inside = true;
        for plane in planes {
            let (height, descent) = (plane.height(self.origin), -plane.normal.dot(self.direction));
            let distance = height / descent;
            inside &= height < 0.0;
            if descent > 0.0 && distance > enter {
                (enter, normal) = (distance, plane.normal);
            } else if descent < 0.0 && distance < leave {
                leave = distance;
            } else if descent == 0.0 && height > 0.0 {
                return Meeting::Miss;
            }
        }
        match inside {
            true => Meeting::StartsInside,
            false if 0.0 <= enter && enter <= leave => Meeting::Enters { distance: enter, normal },
            false => Meeting::Miss,
        }
    }

    /// Against the solid that is behind any one of `planes`.
    fn behind_any(&self, planes: impl Iterator<Item = Plane<D>>) -> Meeting<D> {
        let (mut first, mut soonest) = (Meeting::Miss, f32::MAX);
        for plane in planes {
            let (height, descent) = (plane.height(self.origin), -plane.normal.dot(self.direction));
            if height < 0.0 {
                return Meeting::StartsInside;
            }
            if descent > 0.0 && height / descent < soonest {
                soonest = height / descent;
                first = Meeting::Enters { distance: soonest, normal: plane.normal };
            }
        }
        first
    }
}
