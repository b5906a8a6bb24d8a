//! Boxes and hulls with rounded edges.

use super::rounded_mass::rounded_mass;
use super::{Complexity, Convex, Lines, PlaneContact};
use crate::math::{Aabb, Coordinates, Pose};
use crate::shapes::convex::round::RoundBox;
use crate::shapes::convex::{ConvexPair, Core, CoreBuffer, Frame, Plane};
use crate::shapes::error::check_size;
use crate::shapes::ray::{Ray, RayResult};
use crate::shapes::{Dim, Manifold, MassProperties, ShapeError};

/// A ray reaches a face in one step. Grazing a rounded edge halves the error each step.
const MAX_STEPS: usize = 32;
/// A ray has arrived when the gap is this share of the shape's reach.
const ARRIVED: f32 = 1e-6;
/// The lines in the drawing of a corner, from each face to its middle.
const ARC_LINES: u8 = 3;

/// All within `radius` of a polytope.
#[derive(Clone, Copy)]
pub struct Rounded<C> {
    pub inner: C,
    pub radius: f32,
}

impl<D: Dim, C: Convex<D> + Copy> Convex<D> for Rounded<C> {
    fn check(&self) -> Result<(), ShapeError> {
        check_size("radius", self.radius)?;
        self.inner.check().map_err(|error| match error {
            ShapeError::Size { found, .. } if found <= 0.0 => {
                ShapeError::Rounding { radius: self.radius }
            }
            other => other,
        })
    }

    fn mass(&self) -> MassProperties<D> {
        let found = rounded_mass(&self.core(&mut CoreBuffer::default()), &self.inner.mass());
        match self.round_box() {
            // A box is symmetric, and must not seem otherwise by a rounding.
            Some(_) => MassProperties::centred(
                found.mass,
                D::Angular::from_fn(|axis| D::inertia_column(found.inertia, axis).axis(axis)),
            ),
            None => found,
        }
    }

    #[inline]
    fn centroid(&self) -> D::Vector {
        self.inner.centroid()
    }

    #[inline]
    fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        self.inner.aabb(pose).grown(self.radius)
    }

    fn outer_radius(&self, about: D::Vector) -> f32 {
        self.inner.outer_radius(about) + self.radius
    }

    #[inline]
    fn inner_radius(&self) -> f32 {
        self.inner.inner_radius() + self.radius
    }

    #[inline]
    fn reach(&self) -> f32 {
        self.inner.reach() + self.radius
    }

    #[inline]
    fn rounding(&self) -> f32 {
        self.radius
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
        self.inner.support(direction)
            + direction.direction().unwrap_or(D::Vector::unit(1)) * self.radius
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
        Core { radius: self.radius, ..self.inner.core(buffer) }
    }

    #[inline]
    fn round_box(&self) -> Option<RoundBox<D>> {
        self.inner.round_box().map(|inner| RoundBox { radius: self.radius, ..inner })
    }

    #[inline]
    fn plane_manifold(&self, plane: &PlaneContact<D>) -> Manifold<D> {
        let mut manifold = self
            .inner
            .plane_manifold(&PlaneContact { height: plane.height - self.radius, ..*plane });
        manifold.points.iter_mut().for_each(|point| point.position += plane.normal * self.radius);
        manifold
    }

    fn raycast(&self, ray: &Ray<D>) -> RayResult<D> {
        let (mut buffer, mut of_point) = (CoreBuffer::default(), CoreBuffer::default());
        let (a, b) = (Core::of_ball(0.0, &mut of_point), self.core(&mut buffer));
        let grown =
            b.planes.iter().map(|plane| Plane { offset: plane.offset + self.radius, ..*plane });
        let mut distance = match ray.behind_all(grown) {
            RayResult::Miss => return RayResult::Miss,
            RayResult::StartsInside => 0.0,
            RayResult::Enters { distance, .. } => distance,
        };
        // Newton's method on the distance, which is convex. Steps are taken from near the shape, where
        // they are not lost in the rounding of a long ray.
        let (start, mut further) = (ray.origin + ray.direction * distance, 0.0);
        for step in 1..=MAX_STEPS {
            let point = start + ray.direction * further;
            let nearest = match self.round_box() {
                Some(round_box) => Some(round_box.to_ball(point, 0.0)),
                None => ConvexPair { a, b, frame: Frame::new(&Pose::at(point)) }.closest(f32::MAX),
            };
            let Some(nearest) = nearest else { break };
            let closing = nearest.normal.dot(ray.direction);
            if nearest.distance < 0.0 && distance + further == 0.0 {
                return RayResult::StartsInside;
            } else if closing <= 0.0 {
                break;
            } else if nearest.distance <= ARRIVED * self.reach() || step == MAX_STEPS {
                distance += further;
                return RayResult::Enters { distance, normal: -nearest.normal };
            }
            further += nearest.distance / closing;
        }
        RayResult::Miss
    }

    fn outline(&self, line: Lines<D>) {
        let mut buffer = CoreBuffer::default();
        let core = self.core(&mut buffer);
        let faces = || {
            core.planes
                .iter()
                .enumerate()
                .map(|(face, plane)| (core.topology.face(face), plane.normal))
        };
        for (face, plane) in core.planes.iter().enumerate() {
            let lift = plane.normal * self.radius;
            core.sides(face)
                .take(if D::AXES == 2 { 1 } else { usize::MAX })
                .for_each(|(from, to)| line(from + lift, to + lift));
        }
        for (index, &vertex) in (0..).zip(core.vertices) {
            let normals = || {
                faces().filter(|(corners, _)| corners.contains(&index)).map(|(_, normal)| normal)
            };
            let middle = normals()
                .fold(D::Vector::ZERO, |sum, normal| sum + normal)
                .direction()
                .unwrap_or_default();
            for normal in normals() {
                let at = |step: u8| {
                    let direction = normal * f32::from(ARC_LINES - step) + middle * f32::from(step);
                    vertex + direction.direction().unwrap_or(normal) * self.radius
                };
                (0..ARC_LINES).for_each(|step| line(at(step), at(step + 1)));
            }
        }
    }
}
