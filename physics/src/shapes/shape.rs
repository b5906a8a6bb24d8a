//! The kinds of shape, and their extents.

use std::sync::Arc;

use super::convex::{Frame, sign};
use super::error::{check_capsule_length, check_size};
use super::{Dim, Hull, Mesh, ShapeError};
use crate::math::{Aabb, Coordinates, Pose, max, min};

/// How far the length of a plane's normal may be from 1: a few roundings.
const UNIT_TOLERANCE: f32 = 1e-4;

/// One piece of geometry, in its own frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape<D: Dim> {
    /// A sphere or circle. In a query, a radius of 0 makes it a point.
    Ball { radius: f32 },
    /// A box or rectangle.
    Box { half_size: D::Vector },
    /// All within `radius` of a segment along y.
    Capsule { radius: f32, half_segment: f32 },
    /// A convex hull or polygon.
    Hull(Arc<Hull<D>>),
    /// Triangles, or segments in 2D. Static only.
    Mesh(Arc<Mesh<D>>),
    /// Solid below a plane through the origin.
    Plane { normal: D::Vector },
    /// Solid outside a ball.
    InsideBall { radius: f32 },
    /// Solid outside a box.
    InsideBox { half_size: D::Vector },
}

impl<D: Dim> Shape<D> {
    /// Refuses impossible sizes. Hulls and meshes were checked as they were built.
    pub fn check(&self) -> Result<(), ShapeError> {
        match *self {
            Self::Ball { radius } | Self::InsideBall { radius } => check_size("radius", radius),
            Self::Box { half_size } | Self::InsideBox { half_size } => {
                let names = ["size along x", "size along y", "size along z"];
                half_size.numbers().zip(names).try_for_each(|(x, name)| check_size(name, 2.0 * x))
            }
            Self::Capsule { radius, half_segment } => {
                check_size("radius", radius)?;
                check_capsule_length(2.0 * half_segment)
            }
            Self::Plane { normal } => match normal.length() {
                length if (length - 1.0).abs() <= UNIT_TOLERANCE => Ok(()),
                length => Err(ShapeError::Normal { length }),
            },
            Self::Hull(_) | Self::Mesh(_) => Ok(()),
        }
    }

    /// Whether this is a ball, box, capsule or hull: a shape that can move.
    #[inline]
    pub fn is_convex(&self) -> bool {
        matches!(self, Self::Ball { .. } | Self::Box { .. } | Self::Capsule { .. } | Self::Hull(_))
    }

    /// The box that holds the shape at `pose`: all of space, if the shape is not bounded.
    #[inline]
    pub fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        match *self {
            Self::Ball { radius } => Aabb::of_ball(pose.position, radius),
            Self::Box { half_size } => {
                Aabb::around(pose.position, Frame::new(pose).extent(half_size))
            }
            Self::Capsule { radius, half_segment } => {
                let tip = D::rotate(pose.rotation, D::Vector::unit(1) * half_segment);
                Aabb::around(pose.position, tip.map(|x| x.abs() + radius))
            }
            Self::Hull(ref hull) => {
                let frame = Frame::new(pose);
                let turned = bounds::<D>(hull.vertices().iter().map(|&v| frame.vector(v)));
                Aabb { low: turned.low + pose.position, high: turned.high + pose.position }
            }
            Self::Mesh(ref mesh) => {
                let (frame, local) = (Frame::new(pose), mesh.bounds());
                Aabb::around(frame.point(local.centre()), frame.extent(local.half_size()))
            }
            Self::Plane { .. } | Self::InsideBall { .. } | Self::InsideBox { .. } => {
                Aabb::of_ball(D::Vector::ZERO, f32::MAX)
            }
        }
    }

    /// The radius of a ball about a local point that holds the shape; `f32::MAX` if none does.
    pub fn outer_radius(&self, about: D::Vector) -> f32 {
        let corner = |half: D::Vector, from: D::Vector| (half + from.map(f32::abs)).length();
        match *self {
            Self::Ball { radius } => about.length() + radius,
            Self::Box { half_size } => corner(half_size, about),
            Self::Capsule { radius, half_segment } => {
                corner(D::Vector::unit(1) * half_segment, about) + radius
            }
            Self::Hull(ref hull) => {
                let squares = hull.vertices().iter().map(|&v| (v - about).length_squared());
                squares.fold(0.0, max).sqrt()
            }
            Self::Mesh(ref mesh) => {
                corner(mesh.bounds().half_size(), about - mesh.bounds().centre())
            }
            Self::Plane { .. } | Self::InsideBall { .. } | Self::InsideBox { .. } => f32::MAX,
        }
    }

    /// The radius of a ball about the centroid that fits inside; 0 unless the shape is convex.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Self::Ball { radius } | Self::Capsule { radius, .. } => radius,
            Self::Box { half_size } => half_size.numbers().fold(f32::MAX, min),
            Self::Hull(ref hull) => hull.inner_radius(),
            _ => 0.0,
        }
    }

    /// The local point furthest along a direction of any length; the origin unless the shape is
    /// convex.
    #[inline]
    pub fn support(&self, local_direction: D::Vector) -> D::Vector {
        let out = |radius| local_direction.direction().unwrap_or(D::Vector::unit(1)) * radius;
        match *self {
            Self::Ball { radius } => out(radius),
            Self::Box { half_size } => half_size.times(local_direction.map(sign)),
            Self::Capsule { radius, half_segment } => {
                D::Vector::unit(1) * (half_segment * sign(local_direction.axis(1))) + out(radius)
            }
            Self::Hull(ref hull) => hull.vertices()[hull.core().support(local_direction)],
            _ => D::Vector::ZERO,
        }
    }

    /// The middle of a convex shape, in its own frame.
    #[inline]
    pub fn centroid(&self) -> D::Vector {
        if let Self::Hull(hull) = self { hull.mass().centre } else { D::Vector::ZERO }
    }

    /// A cheap bound on how far a convex shape reaches from its origin.
    #[inline]
    pub(super) fn reach(&self) -> f32 {
        match *self {
            Self::Ball { radius } => radius,
            Self::Box { half_size } => half_size.numbers().fold(0.0, |sum, x| sum + x),
            Self::Capsule { radius, half_segment } => radius + half_segment,
            Self::Hull(ref hull) => hull.reach(),
            _ => f32::MAX,
        }
    }
}

/// The box that holds all of `points`.
#[inline]
pub(super) fn bounds<D: Dim>(points: impl Iterator<Item = D::Vector>) -> Aabb<D> {
    points.fold(Aabb::empty(), |all, point| Aabb { low: point, high: point }.union(&all))
}
