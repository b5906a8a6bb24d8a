//! Capsules.

use super::{Ball, Complexity, Convex, Lines, PlaneContact};
use crate::math::{Aabb, Coordinates, Pose, clamp};
use crate::shapes::convex::round::RoundBox;
use crate::shapes::convex::{Core, CoreBuffer, sign};
use crate::shapes::error::{check_capsule_length, check_size};
use crate::shapes::ray::{Ray, RayResult, split};
use crate::shapes::{Dim, Manifold, MassProperties, ShapeError, outline};

/// All within `radius` of a segment along y.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub radius: f32,
    pub half_segment: f32,
}

impl<D: Dim> Convex<D> for Capsule {
    fn check(&self) -> Result<(), ShapeError> {
        check_size("radius", self.radius)?;
        check_capsule_length(2.0 * self.half_segment)
    }

    fn mass(&self) -> MassProperties<D> {
        D::capsule_mass(self.radius, self.half_segment)
    }

    #[inline]
    fn centroid(&self) -> D::Vector {
        D::Vector::ZERO
    }

    #[inline]
    fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        let tip = D::rotate(pose.rotation, D::Vector::unit(1) * self.half_segment);
        Aabb::around(pose.position, tip.map(|x| x.abs() + self.radius))
    }

    fn outer_radius(&self, about: D::Vector) -> f32 {
        (D::Vector::unit(1) * self.half_segment + about.map(f32::abs)).length() + self.radius
    }

    #[inline]
    fn inner_radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn reach(&self) -> f32 {
        self.radius + self.half_segment
    }

    #[inline]
    fn rounding(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn rolling_radius(&self) -> Option<f32> {
        Some(self.radius)
    }

    #[inline]
    fn is_round_about_y(&self) -> bool {
        D::AXES == 3
    }

    #[inline]
    fn support(&self, direction: D::Vector) -> D::Vector {
        D::Vector::unit(1) * (self.half_segment * sign(direction.axis(1)))
            + Convex::<D>::support(&Ball { radius: self.radius }, direction)
    }

    #[inline]
    fn complexity(&self) -> Complexity {
        Complexity::Segment
    }

    #[inline]
    fn core<'a>(self, buffer: &'a mut CoreBuffer<D>) -> Core<'a, D>
    where
        Self: 'a,
    {
        match self.half_segment > 0.0 {
            true => Core::of_capsule(self.radius, self.half_segment, buffer),
            false => Core::of_ball(self.radius, buffer),
        }
    }

    #[inline]
    fn round_box(&self) -> Option<RoundBox<D>> {
        Some(RoundBox { half_size: D::Vector::unit(1) * self.half_segment, radius: self.radius })
    }

    #[inline]
    fn plane_manifold(&self, plane: &PlaneContact<D>) -> Manifold<D> {
        let tip = plane.frame.axes[1] * self.half_segment;
        match self.half_segment > 0.0 {
            true => plane.manifold(&[-tip, tip], self.radius),
            false => plane.manifold(&[D::Vector::ZERO], self.radius),
        }
    }

    fn raycast(&self, ray: &Ray<D>) -> RayResult<D> {
        let Self { radius, half_segment } = *self;
        let up = D::Vector::unit(1);
        let level = |vector: D::Vector| vector - up * vector.axis(1);
        let about = |height: f32| Ray::<D> { origin: ray.origin - up * height, ..*ray };
        let (height, climb) = (ray.origin.axis(1), ray.direction.axis(1));
        if about(clamp(height, -half_segment, half_segment)).origin.length() < radius {
            return RayResult::StartsInside;
        }
        // The height at which the ray enters the endless cylinder says which part it meets.
        let mut entry = height;
        if level(ray.origin).length() >= radius {
            let Some((direction, pace)) = split(level(ray.direction)) else {
                return RayResult::Miss;
            };
            let from_above = Ray::<D> { origin: level(ray.origin), direction };
            let RayResult::Enters { distance, normal } = from_above.ball(radius) else {
                return RayResult::Miss;
            };
            entry += climb * (distance / pace);
            if entry.abs() <= half_segment {
                return RayResult::Enters { distance: distance / pace, normal };
            }
        }
        about(half_segment * sign(entry)).ball(radius)
    }

    fn outline(&self, line: Lines<D>) {
        outline::capsule::<D>(self.radius, self.half_segment, line);
    }
}
