//! Hulls and polygons, once they are built.

use super::{Complexity, Convex, Lines, PlaneContact};
use crate::math::{Aabb, Coordinates, Pose, max};
use crate::shapes::convex::round::RoundBox;
use crate::shapes::convex::{Core, CoreBuffer, Frame, bounds, largest};
use crate::shapes::fixed_vec::FixedVec;
use crate::shapes::ray::{Ray, RayResult};
use crate::shapes::reduce::reduce;
use crate::shapes::{Dim, Hull, Manifold, MassProperties, ShapeError, outline};

/// The most corners of a face that are tried against a plane, the deepest among them.
const MAX_FACE: usize = 16;

impl<D: Dim> Convex<D> for &Hull<D> {
    fn check(&self) -> Result<(), ShapeError> {
        Ok(())
    }

    fn mass(&self) -> MassProperties<D> {
        self.mass
    }

    #[inline]
    fn centroid(&self) -> D::Vector {
        self.mass.centre
    }

    #[inline]
    fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        let frame = Frame::new(pose);
        let turned = bounds::<D>(self.vertices().iter().map(|&v| frame.vector(v)));
        Aabb { low: turned.low + pose.position, high: turned.high + pose.position }
    }

    fn outer_radius(&self, about: D::Vector) -> f32 {
        self.vertices().iter().map(|&v| (v - about).length_squared()).fold(0.0, max).sqrt()
    }

    #[inline]
    fn inner_radius(&self) -> f32 {
        self.inner_radius
    }

    #[inline]
    fn reach(&self) -> f32 {
        self.reach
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
        self.vertices()[self.polytope().support(direction)]
    }

    #[inline]
    fn complexity(&self) -> Complexity {
        Complexity::Polytope
    }

    #[inline]
    fn core<'a>(self, _: &'a mut CoreBuffer<D>) -> Core<'a, D>
    where
        Self: 'a,
    {
        self.polytope()
    }

    #[inline]
    fn round_box(&self) -> Option<RoundBox<D>> {
        None
    }

    #[inline]
    fn plane_manifold(&self, plane: &PlaneContact<D>) -> Manifold<D> {
        let (core, down) = (self.polytope(), plane.frame.local_vector(plane.normal));
        let corners = core.topology.face(core.support_face(down).unwrap_or(0));
        let (lowest, _) = largest(corners.iter().map(|&corner| core.vertex(corner).dot(down)));
        let step = corners.len().div_ceil(MAX_FACE);
        let tried = corners.iter().skip(lowest % step).step_by(step);
        let point = |&corner| plane.point(plane.frame.vector(core.vertex(corner)), 0.0);
        let mut points = FixedVec::<_, MAX_FACE>::default();
        points.extend(tried.filter_map(point));
        reduce(plane.normal, &points, plane.margin, plane.slop)
    }

    fn raycast(&self, ray: &Ray<D>) -> RayResult<D> {
        ray.behind_all(self.polytope().planes.iter().copied())
    }

    fn outline(&self, line: Lines<D>) {
        outline::edges(&self.polytope(), line);
    }
}
