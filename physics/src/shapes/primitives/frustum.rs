//! Cylinders and cones, which exist only in 3D.

use std::f32::consts::PI;

use glam::DVec3;

use super::{Complexity, Convex, Lines, PlaneContact};
use crate::math::{Aabb, Coordinates, Pose, clamp, max, min};
use crate::shapes::convex::round::RoundBox;
use crate::shapes::convex::{Core, CoreBuffer, RimFeature, TIE, narrow, quarters, radial, widen};
use crate::shapes::error::check_size;
use crate::shapes::fixed_vec::Each;
use crate::shapes::ray::{Ray, RayResult};
use crate::shapes::{Dim, Manifold, MassProperties, Separation, ShapeError, outline};

/// The hull of two discs across y, centred on half its height.
#[derive(Clone, Copy)]
pub struct Frustum {
    /// Of the bottom.
    radius: f32,
    /// The radius of the top over that of the bottom.
    ratio: f32,
    half_height: f32,
}

impl Frustum {
    pub fn cylinder(radius: f32, half_height: f32) -> Self {
        Self { radius, ratio: 1.0, half_height }
    }

    pub fn cone(radius: f32, half_height: f32) -> Self {
        Self { radius, ratio: 0.0, half_height }
    }

    /// The height and radius of the bottom and of the top.
    fn rims(&self) -> [(f32, f32); 2] {
        [(-self.half_height, self.radius), (self.half_height, self.radius * self.ratio)]
    }

    /// The outward normal of the side: its radial part, and that along y.
    fn side_normal(&self) -> (f32, f32) {
        let (height, taper) = (2.0 * self.half_height, self.radius * (1.0 - self.ratio));
        let slant = (height * height + taper * taper).sqrt();
        (height / slant, taper / slant)
    }

    /// The height of the centre of mass above the bottom, as a share of the whole.
    fn centre_share(&self) -> f32 {
        let k = self.ratio;
        (1.0 + 2.0 * k + 3.0 * k * k) / (4.0 * (1.0 + k + k * k))
    }

    /// The separation of a point, worked out in the half plane that holds it and the axis.
    pub fn to_point<D: Dim>(self, point: D::Vector) -> Separation<D> {
        let (up, outward) =
            (D::Vector::unit(1), radial(point).direction().unwrap_or(D::Vector::unit(0)));
        let (aside, y) = (radial(point).length(), point.axis(1));
        let ([(low, bottom), (high, top)], (across, along)) = (self.rims(), self.side_normal());
        let by_side = (aside - bottom) * across + (y - low) * along;
        let up_the_side = (y - low) * across - (aside - bottom) * along;
        let slant = (high - low) * across + (bottom - top) * along;
        let (rim_y, rim) = self.rims()[usize::from(y >= 0.0)];
        let by_cap = max(low - y, y - high);
        let cap = up * if y < 0.0 { -1.0 } else { 1.0 };
        let side = outward * across + up * along;
        let (distance, normal) = if by_cap <= 0.0 && by_side <= 0.0 {
            if by_cap > by_side { (by_cap, cap) } else { (by_side, side) }
        } else if by_cap > 0.0 && aside <= rim {
            (by_cap, cap)
        } else if by_side > 0.0 && clamp(up_the_side, 0.0, slant) == up_the_side {
            (by_side, side)
        } else {
            let (rim_y, rim) = match by_side > 0.0 {
                true => self.rims()[usize::from(up_the_side > 0.0)],
                false => (rim_y, rim),
            };
            let offset = outward * (aside - rim) + up * (y - rim_y);
            (offset.length(), offset.direction().unwrap_or(side))
        };
        Separation { distance, normal: -normal, point: point - normal * distance }
    }
}

impl<D: Dim> Convex<D> for Frustum {
    fn check(&self) -> Result<(), ShapeError> {
        if D::AXES != 3 {
            return Err(ShapeError::Dimension { needed: 3 });
        }
        check_size("radius", self.radius)?;
        check_size("height", 2.0 * self.half_height)
    }

    fn mass(&self) -> MassProperties<D> {
        let (k, height, squared) = (self.ratio, 2.0 * self.half_height, self.radius * self.radius);
        let sum = 1.0 + k + k * k;
        let mass = PI * squared * height * (sum / 3.0);
        let along = 0.3 * mass * squared * (sum + k * k * k * (1.0 + k)) / sum;
        let spread = (1.0 + 3.0 * k + 6.0 * k * k) / (10.0 * sum)
            - self.centre_share() * self.centre_share();
        let across = 0.5 * along + mass * height * height * spread;
        let moments = D::Angular::from_fn(|axis| if axis == 1 { along } else { across });
        MassProperties {
            centre: Convex::<D>::centroid(self),
            ..MassProperties::centred(mass, moments)
        }
    }

    #[inline]
    fn centroid(&self) -> D::Vector {
        D::Vector::unit(1) * (self.half_height * (2.0 * self.centre_share() - 1.0))
    }

    #[inline]
    fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        let axis = D::axes(pose.rotation)[1];
        // Not from one less the square of the axis, which cancels where a disc is nearly level.
        let disc = D::Vector::from_fn(|along| {
            axis.times(D::Vector::splat(1.0) - D::Vector::unit(along)).length()
        });
        let [bottom, top] =
            self.rims().map(|(y, radius)| Aabb::around(pose.position + axis * y, disc * radius));
        bottom.union(&top)
    }

    fn outer_radius(&self, about: D::Vector) -> f32 {
        let [bottom, top] = self.rims().each(|(y, radius)| {
            let (aside, along) = (radius + radial(about).length(), y - about.axis(1));
            aside * aside + along * along
        });
        max(bottom, top).sqrt()
    }

    #[inline]
    fn inner_radius(&self) -> f32 {
        let (above_bottom, (across, along)) =
            (2.0 * self.half_height * self.centre_share(), self.side_normal());
        min(above_bottom, self.radius * across - above_bottom * along)
    }

    #[inline]
    fn reach(&self) -> f32 {
        self.radius + self.half_height
    }

    #[inline]
    fn rounding(&self) -> f32 {
        0.0
    }

    #[inline]
    fn rolling_radius(&self) -> Option<f32> {
        Some(0.5 * self.radius * (1.0 + self.ratio))
    }

    #[inline]
    fn is_round_about_y(&self) -> bool {
        true
    }

    #[inline]
    fn support(&self, direction: D::Vector) -> D::Vector {
        Convex::<D>::core(*self, &mut CoreBuffer::default()).support_point(direction)
    }

    #[inline]
    fn complexity(&self) -> Complexity {
        Complexity::Frustum
    }

    #[inline]
    fn core<'a>(self, buffer: &'a mut CoreBuffer<D>) -> Core<'a, D>
    where
        Self: 'a,
    {
        Core::of_frustum(self.rims().each(|(_, radius)| radius), self.half_height, buffer)
    }

    #[inline]
    fn round_box(&self) -> Option<RoundBox<D>> {
        None
    }

    #[inline]
    fn plane_manifold(&self, plane: &PlaneContact<D>) -> Manifold<D> {
        let (frame, mut buffer) = (&plane.frame, CoreBuffer::<D>::default());
        match RimFeature::facing(
            &self.core(&mut buffer),
            frame.local_vector(plane.normal),
            TIE * plane.slop,
        ) {
            RimFeature::Cap { centre, spoke } => {
                plane.manifold(&quarters::<D>(centre, spoke).each(|arm| frame.vector(arm)), 0.0)
            }
            RimFeature::Side(ends) => plane.manifold(&ends.each(|arm| frame.vector(arm)), 0.0),
        }
    }

    fn raycast(&self, ray: &Ray<D>) -> RayResult<D> {
        // In `f64`, since the quadratic cancels for a distant or grazing ray.
        let (origin, direction, half) =
            (widen(ray.origin), widen(ray.direction), f64::from(self.half_height));
        let slope = f64::from(self.radius * (self.ratio - 1.0)) / (2.0 * half);
        let radius_at = |y: f64| f64::from(self.radius) + slope * (y + half);
        let outside = |at: DVec3| at.x * at.x + at.z * at.z - radius_at(at.y) * radius_at(at.y);
        if origin.y.abs() < half && outside(origin) < 0.0 {
            return RayResult::StartsInside;
        }
        // The stretch between the planes of the caps.
        let facing = if direction.y < 0.0 { 1.0 } else { -1.0 };
        let (enter, leave) = match direction.y == 0.0 {
            true if origin.y.abs() > half => return RayResult::Miss,
            true => (f64::MIN, f64::MAX),
            false => (
                (facing * half - origin.y) / direction.y,
                (-facing * half - origin.y) / direction.y,
            ),
        };
        let start = if enter > 0.0 { enter } else { 0.0 };
        let from = origin + direction * start;
        let c = outside(from);
        if enter >= 0.0 && c <= 0.0 {
            return RayResult::Enters { distance: enter as f32, normal: narrow(DVec3::Y * facing) };
        }
        let gradient = |at: DVec3| DVec3::new(at.x, -slope * radius_at(at.y), at.z);
        let a = direction.x * direction.x + direction.z * direction.z
            - slope * slope * direction.y * direction.y;
        let b = gradient(from).dot(direction);
        // A ray through the apex has a double root, which rounding must not lose.
        let further = c / ((b * b * (1.0 + 1e-12) - a * c).sqrt() - b);
        if !(c >= 0.0 && further >= 0.0 && further.is_finite() && start + further <= leave) {
            return RayResult::Miss;
        }
        let normal = gradient(from + direction * further).try_normalize().unwrap_or(DVec3::Y);
        RayResult::Enters { distance: (start + further) as f32, normal: narrow(normal) }
    }

    fn outline(&self, line: Lines<D>) {
        let [bottom, top] = self.rims().each(|(y, radius)| {
            let (centre, spoke) = (D::Vector::unit(1) * y, D::Vector::unit(0) * radius);
            let spokes = quarters::<D>(D::Vector::ZERO, spoke);
            for turn in (0..4).filter(|_| radius > 0.0) {
                outline::quarter::<D>(centre, spokes[turn], spokes[(turn + 1) % 4], line);
            }
            quarters::<D>(centre, spoke)
        });
        bottom.into_iter().zip(top).for_each(|(from, to)| line(from, to));
    }
}
