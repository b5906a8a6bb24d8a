//! All that a convex shape must say about itself.

use crate::math::{Aabb, Coordinates, Pose, Space};
use crate::shapes::convex::round::RoundBox;
use crate::shapes::convex::{Core, CoreBuffer, Frame};
use crate::shapes::ray::{Ray, RayResult};
use crate::shapes::{Dim, Manifold, ManifoldPoint, MassProperties, ShapeError};

/// What a shape's core is. Of a pair, the lesser is worked out in the frame of the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Complexity {
    Point,
    Segment,
    Frustum,
    Polytope,
}

/// Takes the ends of each line of a wire drawing.
pub type Lines<'a, D> = &'a mut dyn FnMut(<D as Space>::Vector, <D as Space>::Vector);

/// A convex shape in its own frame. Its [`core`](Self::core) serves every pair and cast.
///
/// Methods that `Shape` has too are documented there.
pub trait Convex<D: Dim> {
    fn check(&self) -> Result<(), ShapeError>;
    fn mass(&self) -> MassProperties<D>;
    fn centroid(&self) -> D::Vector;
    fn aabb(&self, pose: &Pose<D>) -> Aabb<D>;
    fn outer_radius(&self, about: D::Vector) -> f32;
    fn inner_radius(&self) -> f32;
    fn reach(&self) -> f32;
    fn rounding(&self) -> f32;
    fn rolling_radius(&self) -> Option<f32>;
    fn is_round_about_y(&self) -> bool;
    fn support(&self, direction: D::Vector) -> D::Vector;
    fn complexity(&self) -> Complexity;
    fn core<'a>(self, buffer: &'a mut CoreBuffer<D>) -> Core<'a, D>
    where
        Self: 'a;
    /// The shape as a rounded box, for which balls and capsules have closed forms.
    fn round_box(&self) -> Option<RoundBox<D>>;
    /// The points of the lowest face that are near a plane. There may be none.
    fn plane_manifold(&self, plane: &PlaneContact<D>) -> Manifold<D>;
    fn raycast(&self, ray: &Ray<D>) -> RayResult<D>;
    fn outline(&self, line: Lines<D>);
}

/// A plane under a shape.
pub struct PlaneContact<D: Dim> {
    /// Where the shape is.
    pub frame: Frame<D>,
    /// Into the plane.
    pub normal: D::Vector,
    /// Of the shape's origin.
    pub height: f32,
    pub margin: f32,
    pub slop: f32,
}

impl<D: Dim> PlaneContact<D> {
    /// The point under a ball at `arm` from the shape's origin, if it is within the margin.
    /// Measured from that origin, so that distance along the plane adds no rounding.
    #[inline(always)]
    pub fn point(&self, arm: D::Vector, radius: f32) -> Option<ManifoldPoint<D>> {
        let gap = self.height - self.normal.dot(arm);
        let position = self.frame.origin + (arm + self.normal * gap);
        let point = ManifoldPoint { position, separation: gap - radius };
        (point.separation <= self.margin).then_some(point)
    }

    /// The manifold of a ball at each of `arms`.
    #[inline(always)]
    pub fn manifold(&self, arms: &[D::Vector], radius: f32) -> Manifold<D> {
        let mut manifold = Manifold::along(self.normal);
        for &arm in arms {
            if let Some(point) = self.point(arm, radius) {
                manifold.push(point);
            }
        }
        manifold
    }
}
