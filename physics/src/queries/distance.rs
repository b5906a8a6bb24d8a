//! The distance or depth between two colliders.

use crate::bodies::{Part, check_rotation};
use crate::components::{Collider, Transform};
use crate::math::{Coordinates, Pose, max, min};
use crate::shapes::{Dim, Placed, separation};

/// No two things are further apart, in world units: the square of a length must fit an `f32`.
const FURTHEST: f32 = 1e15;

/// Where two colliders are nearest each other, or overlap most.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderDistance<D: Dim> {
    /// Negative where they overlap: the depth.
    pub distance: f32,
    /// The unit vector along which the second moves away from the first, or out of it.
    pub normal: D::Vector,
    /// On the skin of each.
    pub points: [D::Vector; 2],
    /// The position of each part in its compound, and otherwise 0.
    pub parts: [usize; 2],
}

impl<D: Dim> Collider<D> {
    /// The distance or depth between this collider and another, neither of which need be in a world.
    ///
    /// `None` if neither has a convex part, or a position, rotation or size is impossible.
    ///
    /// ```
    /// # use scree_physics::d3::prelude::*;
    /// let (ball, cube) = (Collider::sphere(1.0), Collider::cuboid(Vec3::ONE));
    /// let found = ball.distance_to(Transform::IDENTITY, &cube, Transform::at(4.0, 0.0, 0.0));
    /// assert_eq!(found.map(|it| it.distance), Some(2.5));
    /// ```
    pub fn distance_to(
        &self,
        transform: Transform<D>,
        other: &Self,
        other_transform: Transform<D>,
    ) -> Option<ColliderDistance<D>> {
        let [a, b] = [(self, transform), (other, other_transform)].map(|(collider, transform)| {
            let parts = &collider.collider_def.parts[..];
            let is_possible = transform.position.is_finite()
                && check_rotation::<D>("rotation", transform.rotation).is_ok()
                && parts.iter().all(|part| part.shape.check().is_ok());
            is_possible.then_some((parts, transform.pose()))
        });
        ColliderDistance::between(a?, b?, FURTHEST)
    }
}

impl<D: Dim> ColliderDistance<D> {
    pub(super) fn between(
        (first, first_origin): (&[Part<D>], Pose<D>),
        (second, second_origin): (&[Part<D>], Pose<D>),
        within: f32,
    ) -> Option<Self> {
        let within = Some(within).filter(|it| !it.is_nan()).map(|it| min(it, FURTHEST))?;
        let mut nearest: Option<Self> = None;
        for ((i, a), (j, b)) in
            itertools::iproduct!(first.iter().enumerate(), second.iter().enumerate())
        {
            let limit = nearest.map_or(within, |it| it.distance);
            let (a, b) = (a.placed(&first_origin), b.placed(&second_origin));
            let found = Self::of_parts(a, b, max(limit, 0.0), [i, j]);
            let is_nearer =
                |it: &Self| it.distance < limit || nearest.is_none() && it.distance == limit;
            nearest = found.filter(is_nearer).or(nearest);
        }
        nearest
    }

    fn of_parts(a: Placed<D>, b: Placed<D>, within: f32, parts: [usize; 2]) -> Option<Self> {
        // Only the second of a pair can be concave.
        let flips = !a.shape.is_convex();
        let (a, b) = if flips { (b, a) } else { (a, b) };
        let gap = a.shape.is_convex().then(|| separation(a, b, within))??;
        let (on_a, on_b) = (gap.point - gap.normal * gap.distance, gap.point);
        let (normal, points) =
            if flips { (-gap.normal, [on_b, on_a]) } else { (gap.normal, [on_a, on_b]) };
        Some(Self { distance: gap.distance, normal, points, parts })
    }
}
