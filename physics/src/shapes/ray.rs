//! Rays against balls and planes, in closed form.

use super::Dim;
use super::convex::Plane;
use crate::math::{Coordinates, max};

/// A ray in a shape's frame.
#[derive(Clone, Copy)]
pub struct Ray<D: Dim> {
    pub origin: D::Vector,
    /// A unit vector.
    pub direction: D::Vector,
}

/// How a ray of endless length meets a shape.
pub enum RayResult<D: Dim> {
    Miss,
    StartsInside,
    Enters { distance: f32, normal: D::Vector },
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

    pub fn ball(&self, radius: f32) -> RayResult<D> {
        match self.chord(radius) {
            _ if self.origin.length() < radius => RayResult::StartsInside,
            Some((middle, half)) if middle > 0.0 => {
                let distance = max(middle - half, 0.0);
                RayResult::Enters {
                    distance,
                    normal: self.outward_at(distance).unwrap_or(-self.direction),
                }
            }
            _ => RayResult::Miss,
        }
    }

    pub fn inside_ball(&self, radius: f32) -> RayResult<D> {
        match self.chord(radius) {
            Some((middle, half)) if self.origin.length() <= radius => {
                let distance = max(middle + half, 0.0);
                RayResult::Enters {
                    distance,
                    normal: -self.outward_at(distance).unwrap_or(self.direction),
                }
            }
            _ => RayResult::StartsInside,
        }
    }

    /// Against the solid that is behind every one of `planes`.
    pub fn behind_all(&self, planes: impl Iterator<Item = Plane<D>>) -> RayResult<D> {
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
                return RayResult::Miss;
            }
        }
        match inside {
            true => RayResult::StartsInside,
            false if 0.0 <= enter && enter <= leave => {
                RayResult::Enters { distance: enter, normal }
            }
            false => RayResult::Miss,
        }
    }

    /// Against the solid that is behind any one of `planes`.
    pub fn behind_any(&self, planes: impl Iterator<Item = Plane<D>>) -> RayResult<D> {
        let (mut first, mut soonest) = (RayResult::Miss, f32::MAX);
        for plane in planes {
            let (height, descent) = (plane.height(self.origin), -plane.normal.dot(self.direction));
            if height < 0.0 {
                return RayResult::StartsInside;
            }
            if descent > 0.0 && height / descent < soonest {
                soonest = height / descent;
                first = RayResult::Enters { distance: soonest, normal: plane.normal };
            }
        }
        first
    }
}
