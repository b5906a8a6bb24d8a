//! The results of geometric queries: manifolds, separations and hits.

use super::Dim;
use super::convex::Frame;
use crate::math::{Coordinates, Pose, Space, min};

/// Where two shapes touch, or soon may, along one normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold<D: Space> {
    /// A unit vector from `a` to `b`.
    pub normal: D::Vector,
    pub points: [ManifoldPoint<D>; 4],
    /// How many of `points` count: up to two in 2D, and four in 3D.
    pub len: usize,
    /// If `b` is a mesh, the element that the deepest point is on.
    pub element: u32,
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ManifoldPoint<D: Space> {
    /// On `b`'s surface. The point on `a`'s is `position - normal * separation`.
    pub position: D::Vector,
    /// Negative where the shapes overlap.
    pub separation: f32,
}

/// The closest points of two shapes, or their deepest overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Separation<D: Space> {
    /// Negative where the shapes overlap.
    pub distance: f32,
    /// A unit vector from `a` to `b`.
    pub normal: D::Vector,
    /// On `b`'s surface.
    pub point: D::Vector,
}

/// Where a ray or a moving shape first meets another shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<D: Space> {
    /// How much of the travel comes before the hit, from 0 to 1.
    pub fraction: f32,
    /// On the shape that was hit.
    pub point: D::Vector,
    /// A unit vector out of the shape that was hit.
    pub normal: D::Vector,
    /// If that is a mesh, the element.
    pub element: u32,
}

/// What a cast makes of something that it touches before it has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// A hit at fraction 0.
    Hit,
    /// A hit at fraction 0 if the travel leads further in.
    HitIfApproaching,
    /// No hit if it is deeper than this slop. Otherwise a hit, unless the travel leads out of it or
    /// along it. Nor is anything hit that is grazed on the way, by under half of the slop.
    Touch(f32),
    /// No hit.
    Ignore,
}

impl<D: Space> Manifold<D> {
    pub const MAX_POINTS: usize = 2 * (D::AXES - 1);

    #[inline(always)]
    pub fn points(&self) -> &[ManifoldPoint<D>] {
        &self.points[..self.len]
    }

    /// A manifold with no points yet.
    #[inline(always)]
    pub(super) fn along(normal: D::Vector) -> Self {
        Self { normal, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, point: ManifoldPoint<D>) {
        self.points[self.len] = point;
        self.len += 1;
    }

    /// The smallest separation.
    #[inline(always)]
    pub fn deepest(&self) -> f32 {
        let counted =
            |index: usize| if index < self.len { self.points[index].separation } else { f32::MAX };
        (0..Self::MAX_POINTS).map(counted).fold(f32::MAX, |least, next| min(next, least))
    }

    /// Takes a manifold given in `frame` to the outer frame, and exchanges `a` and `b` if `flip`.
    #[inline(always)]
    pub(super) fn placed(&self, frame: &Frame<D>, flip: bool) -> Self
    where
        D: Dim,
    {
        let normal = frame.vector(self.normal);
        let (back, normal) = if flip { (self.normal, -normal) } else { (D::Vector::ZERO, normal) };
        // Spare points are moved too: that is quicker than a branch on the length.
        let mut points = [ManifoldPoint::default(); 4];
        for (moved, point) in points[..Self::MAX_POINTS].iter_mut().zip(&self.points) {
            *moved = ManifoldPoint {
                position: frame.point(point.position - back * point.separation),
                ..*point
            };
        }
        Self { normal, points, ..*self }
    }

    /// Whether there are points, and no number is infinite or NaN.
    #[inline(always)]
    pub(super) fn is_valid(&self) -> bool {
        let sum = |sum, p: &ManifoldPoint<D>| sum + p.position + D::Vector::splat(p.separation);
        let all = self.points[..Self::MAX_POINTS].iter().fold(self.normal, sum);
        self.len > 0 && all.dot(D::Vector::ZERO) == 0.0
    }
}

impl<D: Space> From<Separation<D>> for Manifold<D> {
    #[inline(always)]
    fn from(nearest: Separation<D>) -> Self {
        let mut manifold = Self::along(nearest.normal);
        manifold.push(nearest.manifold_point());
        manifold
    }
}

impl<D: Space> Separation<D> {
    #[inline(always)]
    pub(super) fn manifold_point(&self) -> ManifoldPoint<D> {
        ManifoldPoint { position: self.point, separation: self.distance }
    }

    /// The same separation with `a` and `b` exchanged.
    #[inline(always)]
    pub(super) fn flipped(self) -> Self {
        Self { normal: -self.normal, point: self.point - self.normal * self.distance, ..self }
    }

    /// The separation once the shapes have been rounded off by these radii.
    #[inline(always)]
    pub(super) fn rounded(self, radius_a: f32, radius_b: f32) -> Self {
        let distance = self.distance - (radius_a + radius_b);
        Self { distance, point: self.point - self.normal * radius_b, ..self }
    }

    /// Takes a separation given in the frame `pose` to the world.
    #[inline(always)]
    pub(super) fn placed(self, pose: &Pose<D>) -> Self {
        Self {
            normal: D::rotate(pose.rotation, self.normal),
            point: pose.point(self.point),
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn keep_if_nearer(self, nearest: &mut Option<Self>) {
        if nearest.is_none_or(|nearest| self.distance < nearest.distance) {
            *nearest = Some(self);
        }
    }

    /// The hit of a cast that ends here, if that is within its travel.
    #[inline(always)]
    pub(super) fn hit_at(&self, fraction: f32) -> Option<Hit<D>> {
        (fraction <= 1.0).then_some(Hit {
            fraction,
            point: self.point,
            normal: -self.normal,
            element: 0,
        })
    }

    #[inline(always)]
    pub(super) fn within(self, distance: f32) -> Option<Self> {
        (self.distance <= distance).then_some(self)
    }

    /// Whether no number is infinite or NaN.
    #[inline(always)]
    pub(super) fn is_valid(&self) -> bool {
        (self.point + self.normal * self.distance).is_finite()
    }
}

impl<D: Space> Hit<D> {
    #[inline(always)]
    pub(super) fn keep_if_sooner(self, first: &mut Option<Self>) {
        if first.is_none_or(|first| self.fraction < first.fraction) {
            *first = Some(self);
        }
    }

    /// Takes a hit given in the frame `pose` to the world, unless a number is infinite or NaN.
    #[inline(always)]
    pub(super) fn placed(self, pose: &Pose<D>) -> Option<Self> {
        let (normal, point) = (D::rotate(pose.rotation, self.normal), pose.point(self.point));
        (point + normal * self.fraction).is_finite().then_some(Self { normal, point, ..self })
    }
}
