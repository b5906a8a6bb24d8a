//! Boxes and rectangles.

use super::{Complexity, Convex, Lines, PlaneContact};
use crate::math::{Aabb, Coordinates, Pose, min};
use crate::shapes::convex::round::RoundBox;
use crate::shapes::convex::{Core, CoreBuffer, Frame, Plane, largest, sign};
use crate::shapes::error::check_size;
use crate::shapes::ray::{Ray, RayResult};
use crate::shapes::{Dim, Manifold, MassProperties, ShapeError, outline};

#[derive(Clone, Copy)]
pub struct Cuboid<D: Dim> {
    pub half_size: D::Vector,
}

impl<D: Dim> Convex<D> for Cuboid<D> {
    fn check(&self) -> Result<(), ShapeError> {
        let names = ["size along x", "size along y", "size along z"];
        self.half_size.numbers().zip(names).try_for_each(|(x, name)| check_size(name, 2.0 * x))
    }

    fn mass(&self) -> MassProperties<D> {
        D::box_mass(self.half_size)
    }

    #[inline]
    fn centroid(&self) -> D::Vector {
        D::Vector::ZERO
    }

    #[inline]
    fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        Aabb::around(pose.position, Frame::new(pose).extent(self.half_size))
    }

    fn outer_radius(&self, about: D::Vector) -> f32 {
        (self.half_size + about.map(f32::abs)).length()
    }

    #[inline]
    fn inner_radius(&self) -> f32 {
        self.half_size.numbers().fold(f32::MAX, min)
    }

    #[inline]
    fn reach(&self) -> f32 {
        self.half_size.numbers().fold(0.0, |sum, x| sum + x)
    }

    #[inline]
    fn rounding(&self) -> f32 {
        0.0
    }

    #[inline]
    fn rolling_radius(&self) -> Option<f32> {
        None
    }

    #[inline]
    fn is_round_about_y(&self) -> bool {
        false
    }

    #[inline]
    fn support(&self, direction: D::Vector) -> D::Vector {
        self.half_size.times(direction.map(sign))
    }

    #[inline]
    fn complexity(&self) -> Complexity {
        Complexity::Polytope
    }

    #[inline]
    fn core<'a>(self, buffer: &'a mut CoreBuffer<D>) -> Core<'a, D>
    where
        Self: 'a,
    {
        Core::of_box(self.half_size, buffer)
    }

    #[inline]
    fn round_box(&self) -> Option<RoundBox<D>> {
        Some(RoundBox { half_size: self.half_size, radius: 0.0 })
    }

    #[inline]
    fn plane_manifold(&self, plane: &PlaneContact<D>) -> Manifold<D> {
        let down = plane.frame.local_vector(plane.normal);
        let (axis, _) = largest(down.numbers().map(f32::abs));
        let arm = |step: usize| {
            let axis = (axis + step) % D::AXES;
            plane.frame.axes[axis] * self.half_size.axis(axis)
        };
        let middle = arm(0) * sign(down.axis(axis));
        let (left, right) = (middle - arm(1), middle + arm(1));
        match D::AXES {
            2 => plane.manifold(&[left, right], 0.0),
            _ => {
                plane.manifold(&[left - arm(2), left + arm(2), right - arm(2), right + arm(2)], 0.0)
            }
        }
    }

    fn raycast(&self, ray: &Ray<D>) -> RayResult<D> {
        ray.behind_all((0..2 * D::AXES).map(|face| {
            let inward = D::Vector::unit(face / 2) * if face % 2 == 0 { 1.0 } else { -1.0 };
            Plane { normal: -inward, offset: self.half_size.axis(face / 2) }
        }))
    }

    fn outline(&self, line: Lines<D>) {
        outline::edges(&self.core(&mut CoreBuffer::default()), line);
    }
}
