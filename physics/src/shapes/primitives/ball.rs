//! Spheres and circles.

use super::{Complexity, Convex, Lines, PlaneContact};
use crate::math::{Aabb, Coordinates, Pose};
use crate::shapes::convex::round::RoundBox;
use crate::shapes::convex::{Core, CoreBuffer};
use crate::shapes::error::check_size;
use crate::shapes::ray::{Ray, RayResult};
use crate::shapes::{Dim, Manifold, MassProperties, ShapeError, outline};

#[derive(Clone, Copy)]
pub struct Ball {
    pub radius: f32,
}

impl<D: Dim> Convex<D> for Ball {
    fn check(&self) -> Result<(), ShapeError> {
        check_size("radius", self.radius)
    }

    fn mass(&self) -> MassProperties<D> {
        D::capsule_mass(self.radius, 0.0)
    }

    #[inline]
    fn centroid(&self) -> D::Vector {
        D::Vector::ZERO
    }

    #[inline]
    fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        Aabb::of_ball(pose.position, self.radius)
    }

    fn outer_radius(&self, about: D::Vector) -> f32 {
        about.length() + self.radius
    }

    #[inline]
    fn inner_radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn reach(&self) -> f32 {
        self.radius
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
        true
    }

    #[inline]
    fn support(&self, direction: D::Vector) -> D::Vector {
        direction.direction().unwrap_or(D::Vector::unit(1)) * self.radius
    }

    #[inline]
    fn complexity(&self) -> Complexity {
        Complexity::Point
    }

    #[inline]
    fn core<'a>(self, buffer: &'a mut CoreBuffer<D>) -> Core<'a, D>
    where
        Self: 'a,
    {
        Core::of_ball(self.radius, buffer)
    }

    #[inline]
    fn round_box(&self) -> Option<RoundBox<D>> {
        Some(RoundBox { half_size: D::Vector::ZERO, radius: self.radius })
    }

    #[inline]
    fn plane_manifold(&self, plane: &PlaneContact<D>) -> Manifold<D> {
        plane.manifold(&[D::Vector::ZERO], self.radius)
    }

    fn raycast(&self, ray: &Ray<D>) -> RayResult<D> {
        ray.ball(self.radius)
    }

    fn outline(&self, line: Lines<D>) {
        outline::capsule::<D>(self.radius, 0.0, line);
    }
}
