//! The kinds of shape, and the dispatch to each.
//!
//! No `match` here has a wildcard, so the compiler asks for each arm that a new shape needs.

use std::sync::Arc;

use super::convex::round::RoundBox;
use super::convex::{Core, CoreBuffer, Frame};
use super::primitives::{Ball, Complexity, Convex, Cuboid};
use super::{Dim, Hull, MassProperties, Mesh, ShapeError};
use crate::math::{Aabb, Coordinates, Pose};

/// How far the length of a plane's normal may be from 1: a few roundings.
const UNIT_TOLERANCE: f32 = 1e-4;

/// Geometry, in its own frame.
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
    /// A cylinder along y, in 3D.
    Cylinder { radius: f32, half_height: f32 },
    /// A cone with its apex at +y and its origin at half its height, in 3D.
    Cone { radius: f32, half_height: f32 },
    /// All within `radius` of a box.
    RoundedBox { half_size: D::Vector, radius: f32 },
    /// All within `radius` of a hull.
    RoundedHull { hull: Arc<Hull<D>>, radius: f32 },
    /// Level geometry: triangles or segments, a height field, or a grid. Never dynamic.
    Mesh(Arc<Mesh<D>>),
    /// Solid below a plane through the origin.
    Plane { normal: D::Vector },
    /// Solid outside a ball.
    InsideBall { radius: f32 },
    /// Solid outside a box.
    InsideBox { half_size: D::Vector },
}

/// A shape somewhere in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, D: Dim> {
    pub shape: &'a Shape<D>,
    pub pose: Pose<D>,
}

impl<D: Dim> Placed<'_, D> {
    /// If the shape is a mesh, the element that is nearest a point of the world.
    pub fn element_near(&self, point: D::Vector) -> Option<u32> {
        self.shape.as_mesh()?.element_near(self.pose.local_point(point))
    }
}

/// A `match` on a `&Shape` whose first arm takes every convex shape, as a [`Convex`].
macro_rules! match_shape {
    ($shape:expr, $convex:ident => $body:expr, $($other:pat => $otherwise:expr),+ $(,)?) => {{
        use $crate::shapes::{Shape, primitives};
        match *$shape {
            Shape::Ball { radius } => {
                let $convex = primitives::Ball { radius };
                $body
            }
            Shape::Box { half_size } => {
                let $convex = primitives::Cuboid::<D> { half_size };
                $body
            }
            Shape::Capsule { radius, half_segment } => {
                let $convex = primitives::Capsule { radius, half_segment };
                $body
            }
            Shape::Hull(ref hull) => {
                let $convex = &**hull;
                $body
            }
            Shape::Cylinder { radius, half_height } => {
                let $convex = primitives::Frustum::cylinder(radius, half_height);
                $body
            }
            Shape::Cone { radius, half_height } => {
                let $convex = primitives::Frustum::cone(radius, half_height);
                $body
            }
            Shape::RoundedBox { half_size, radius } => {
                let inner = primitives::Cuboid::<D> { half_size };
                let $convex = primitives::Rounded { inner, radius };
                $body
            }
            Shape::RoundedHull { ref hull, radius } => {
                let $convex = primitives::Rounded { inner: &**hull, radius };
                $body
            }
            $($other => $otherwise,)+
        }
    }};
}
pub(super) use match_shape;

/// The pattern of the shapes that have no bounds.
macro_rules! unbounded {
    () => {
        Shape::Plane { .. } | Shape::InsideBall { .. } | Shape::InsideBox { .. }
    };
}

/// The pattern of all shapes that are not convex.
macro_rules! concave {
    () => {
        Shape::Mesh(_) | Shape::Plane { .. } | Shape::InsideBall { .. } | Shape::InsideBox { .. }
    };
}
pub(super) use concave;

impl<D: Dim> Shape<D> {
    /// A box with these outer extents, whose edges are rounded by `radius`, which may be 0.
    pub fn rounded_box(half_size: D::Vector, radius: f32) -> Self {
        match radius == 0.0 {
            true => Self::Box { half_size },
            false => Self::RoundedBox { half_size: half_size - D::Vector::splat(radius), radius },
        }
    }

    /// All within `radius` of a hull, which may be 0.
    pub fn rounded_hull(hull: Hull<D>, radius: f32) -> Self {
        let hull = Arc::new(hull);
        if radius == 0.0 { Self::Hull(hull) } else { Self::RoundedHull { hull, radius } }
    }

    /// Refuses impossible sizes. Hulls and meshes were checked as they were built.
    pub fn check(&self) -> Result<(), ShapeError> {
        match_shape!(self,
            convex => Convex::<D>::check(&convex),
            Shape::Mesh(_) => Ok(()),
            Shape::Plane { normal } => match normal.length() {
                length if (length - 1.0).abs() <= UNIT_TOLERANCE => Ok(()),
                length => Err(ShapeError::Normal { length }),
            },
            Shape::InsideBall { radius } => Convex::<D>::check(&Ball { radius }),
            Shape::InsideBox { half_size } => Cuboid::<D> { half_size }.check(),
        )
    }

    /// Whether the shape is convex, as that of a dynamic body must be.
    #[inline]
    pub fn is_convex(&self) -> bool {
        match_shape!(self, _convex => true, concave!() => false)
    }

    /// Whether spin about the shape's own y leaves it as it is. In 2D, whether any spin does.
    #[inline]
    pub fn is_round_about_y(&self) -> bool {
        match_shape!(self, convex => Convex::<D>::is_round_about_y(&convex), concave!() => false)
    }

    /// The mass properties at a density of 1; all zero unless the shape is convex.
    pub fn mass(&self) -> MassProperties<D> {
        match_shape!(self,
            convex => convex.mass(),
            concave!() => MassProperties::centred(0.0, D::Angular::ZERO),
        )
    }

    /// The box that holds the shape at `pose`: all of space, if the shape is not bounded.
    #[inline]
    pub fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        match_shape!(self,
            convex => convex.aabb(pose),
            Shape::Mesh(ref mesh) => {
                let (frame, local) = (Frame::new(pose), mesh.bounds());
                Aabb::around(frame.point(local.centre()), frame.extent(local.half_size()))
            },
            unbounded!() => Aabb::of_ball(D::Vector::ZERO, f32::MAX),
        )
    }

    /// The radius of a ball about a local point that holds the shape; `f32::MAX` if none does.
    pub fn outer_radius(&self, about: D::Vector) -> f32 {
        match_shape!(self,
            convex => Convex::<D>::outer_radius(&convex, about),
            Shape::Mesh(ref mesh) => Cuboid::<D> { half_size: mesh.bounds().half_size() }
                .outer_radius(about - mesh.bounds().centre()),
            unbounded!() => f32::MAX,
        )
    }

    /// The radius of a ball about the centroid that fits inside; 0 unless the shape is convex.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match_shape!(self, convex => Convex::<D>::inner_radius(&convex), concave!() => 0.0)
    }

    /// The radius by which all of the shape's edges and corners are rounded.
    #[inline]
    pub fn rounding(&self) -> f32 {
        match_shape!(self, convex => Convex::<D>::rounding(&convex), concave!() => 0.0)
    }

    /// The radius that the shape rolls on, if it can roll.
    #[inline]
    pub fn rolling_radius(&self) -> Option<f32> {
        match_shape!(self, convex => Convex::<D>::rolling_radius(&convex), concave!() => None)
    }

    /// The local point furthest along a direction of any length; the origin unless the shape is
    /// convex.
    #[inline]
    pub fn support(&self, local_direction: D::Vector) -> D::Vector {
        match_shape!(self,
            convex => Convex::<D>::support(&convex, local_direction),
            concave!() => D::Vector::ZERO,
        )
    }

    /// The middle of a convex shape, in its own frame: the centre of mass, rounding left out.
    #[inline]
    pub fn centroid(&self) -> D::Vector {
        match_shape!(self, convex => Convex::<D>::centroid(&convex), concave!() => D::Vector::ZERO)
    }

    /// Whether the shape is a cylinder or cone.
    #[inline]
    pub fn has_rim(&self) -> bool {
        matches!(self, Self::Cylinder { .. } | Self::Cone { .. })
    }

    /// The mesh that this is, if it is one.
    #[inline]
    pub fn as_mesh(&self) -> Option<&Mesh<D>> {
        if let Self::Mesh(mesh) = self { Some(mesh) } else { None }
    }

    /// A cheap bound on how far a convex shape reaches from its origin.
    #[inline]
    pub(super) fn reach(&self) -> f32 {
        match_shape!(self, convex => Convex::<D>::reach(&convex), concave!() => f32::MAX)
    }

    /// The core of a convex shape. Any other is taken as a point.
    #[inline]
    pub(super) fn core<'a>(&'a self, buffer: &'a mut CoreBuffer<D>) -> Core<'a, D> {
        match_shape!(self, convex => convex.core(buffer), concave!() => Core::of_ball(0.0, buffer))
    }

    /// The shape as a rounded box, if it is one.
    #[inline(always)]
    pub(super) fn round_box(&self) -> Option<RoundBox<D>> {
        match_shape!(self, convex => convex.round_box(), concave!() => None)
    }

    /// Whether two convex shapes are better taken the other way round. The simpler comes first,
    /// and then the smaller, since the work is done in the frame of the second.
    #[inline(always)]
    pub(super) fn should_swap(a: &Self, b: &Self) -> bool {
        let kind = |shape: &Self| {
            match_shape!(shape,
                convex => Convex::<D>::complexity(&convex),
                concave!() => Complexity::Polytope,
            )
        };
        if kind(a) == kind(b) { a.reach() > b.reach() } else { kind(a) > kind(b) }
    }
}
