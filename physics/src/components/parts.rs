//! The geometry of a collider or surface, for whoever draws it.

use super::{Collider, Surface, Transform};
use crate::bodies::Part;
use crate::math::{Aabb, Coordinates, Pose};
use crate::settings::Layer;
use crate::shapes::{Dim, Grid, Hull, Mesh, MeshData, Shape};

impl<D: Dim> Collider<D> {
    /// The shapes that it is made of, in the order given: one, unless it is a compound.
    ///
    /// ```
    /// # use scree_physics::d3::prelude::*;
    /// let crate_ = Collider::cuboid(Vec3::new(1.0, 2.0, 3.0));
    /// for part in crate_.parts() {
    ///     let PartShape::Cuboid { size } = part.shape() else { unreachable!() };
    ///     assert_eq!((size.y, part.offset()), (2.0, Transform::IDENTITY));
    /// }
    /// ```
    pub fn parts(&self) -> impl ExactSizeIterator<Item = ColliderPart<'_, D>> + Clone {
        self.collider_def.parts.iter().map(ColliderPart)
    }
}

impl<D: Dim> Surface<D> {
    /// Its shape, as the one part of a collider.
    pub fn part(&self) -> ColliderPart<'_, D> {
        ColliderPart(self.0.first_part())
    }
}

/// One shape of a [`Collider`] or [`Surface`], to read.
#[derive(Clone, Copy, Debug)]
pub struct ColliderPart<'a, D: Dim>(&'a Part<D>);

impl<'a, D: Dim> ColliderPart<'a, D> {
    /// The geometry, in the part's own frame.
    #[inline]
    pub fn shape(&self) -> PartShape<'a, D> {
        match self.0.shape {
            Shape::Ball { radius } => PartShape::Ball { radius },
            Shape::Box { half_size } => PartShape::Cuboid { size: half_size * 2.0 },
            Shape::Capsule { radius, half_segment } => {
                PartShape::Capsule { radius, height: 2.0 * (half_segment + radius) }
            }
            Shape::Hull(ref hull) => PartShape::Hull(Faces(Source::Hull(hull))),
            Shape::Cylinder { radius, half_height } => {
                PartShape::Cylinder { radius, height: 2.0 * half_height }
            }
            Shape::Cone { radius, half_height } => {
                PartShape::Cone { radius, height: 2.0 * half_height }
            }
            Shape::RoundedBox { half_size, radius } => PartShape::RoundedCuboid {
                size: (half_size + D::Vector::splat(radius)) * 2.0,
                radius,
            },
            Shape::RoundedHull { ref hull, radius } => {
                PartShape::RoundedHull { faces: Faces(Source::Hull(hull)), radius }
            }
            Shape::Mesh(ref mesh) => match mesh.data() {
                MeshData::Grid(grid) => PartShape::Grid(GridCells { mesh, grid }),
                MeshData::List(_) | MeshData::HeightField(_) => {
                    PartShape::Mesh(Faces(Source::Mesh(mesh)))
                }
            },
            Shape::Plane { normal } => PartShape::Plane { normal },
            Shape::InsideBall { radius } => PartShape::InsideBall { radius },
            Shape::InsideBox { half_size } => PartShape::InsideCuboid { size: half_size * 2.0 },
        }
    }

    /// Where the part sits in the frame of the entity's `Transform`.
    #[inline]
    pub fn offset(&self) -> Transform<D> {
        Transform::of(self.0.offset)
    }

    /// The lowest and highest corners of the box round the shape, in the part's own frame. `None`
    /// for a plane. For the inside of something, it is round the free space.
    pub fn bounds(&self) -> Option<[D::Vector; 2]> {
        let aabb = match self.0.shape {
            Shape::Plane { .. } => return None,
            Shape::InsideBall { radius } => Aabb::of_ball(D::Vector::ZERO, radius),
            Shape::InsideBox { half_size } => Aabb::around(D::Vector::ZERO, half_size),
            ref bounded => bounded.aabb(&Pose::IDENTITY),
        };
        Some([aabb.low, aabb.high])
    }

    /// The collision layer.
    pub fn layer(&self) -> Layer {
        self.0.layer
    }

    /// Whether the part only reports what overlaps it.
    pub fn sensor(&self) -> bool {
        self.0.sensor
    }

    /// Whether the part is solid only from the top.
    pub fn one_way(&self) -> bool {
        self.0.one_way
    }
}

/// The geometry of a [`ColliderPart`], in the terms that its constructor took.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PartShape<'a, D: Dim> {
    /// A sphere or circle.
    Ball {
        /// From the origin.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// The full extents.
        size: D::Vector,
    },
    /// A capsule along y.
    Capsule {
        /// Of its ends and its middle.
        radius: f32,
        /// From tip to tip.
        height: f32,
    },
    /// A convex hull or polygon.
    Hull(Faces<'a, D>),
    /// A mesh, height field or chain. Its faces are solid from both sides.
    Mesh(Faces<'a, D>),
    /// A cylinder along y, centred on half its height.
    Cylinder {
        /// Of its ends.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// A cone with its apex at +y, centred on half its height.
    Cone {
        /// Of its base.
        radius: f32,
        /// From base to apex.
        height: f32,
    },
    /// A box with rounded edges.
    RoundedCuboid {
        /// The full extents.
        size: D::Vector,
        /// Of its edges.
        radius: f32,
    },
    /// All that is within a distance of a hull or polygon.
    RoundedHull {
        /// The hull.
        faces: Faces<'a, D>,
        /// The distance.
        radius: f32,
    },
    /// Tiles or voxels.
    Grid(GridCells<'a, D>),
    /// All that is behind a plane through the origin.
    Plane {
        /// Of length 1, towards the free side.
        normal: D::Vector,
    },
    /// All that is outside a sphere or circle.
    InsideBall {
        /// Of the free space.
        radius: f32,
    },
    /// All that is outside a box.
    InsideCuboid {
        /// The full extents of the free space.
        size: D::Vector,
    },
}

/// The vertices and flat faces of a hull or mesh. Clones of a collider lend the very same slices.
///
/// A height field, a grid and a scaled mesh make them when they are first asked for, and keep them
/// until they are edited.
#[derive(Clone, Copy, Debug)]
pub struct Faces<'a, D: Dim>(Source<'a, D>);

#[derive(Clone, Copy, Debug)]
enum Source<'a, D: Dim> {
    Hull(&'a Hull<D>),
    Mesh(&'a Mesh<D>),
}

impl<'a, D: Dim> Faces<'a, D> {
    /// The corners. Those of a polygon run anticlockwise.
    pub fn vertices(&self) -> &'a [D::Vector] {
        match self.0 {
            Source::Hull(hull) => hull.vertices(),
            Source::Mesh(mesh) => mesh.indexed().0,
        }
    }

    /// Each face as indices of [`vertices`](Self::vertices): a convex polygon in 3D, anticlockwise
    /// as seen from outside a hull, and a segment in 2D.
    pub fn iter(&self) -> impl Iterator<Item = &'a [u32]> + use<'a, D> {
        let (hull, facets) = match self.0 {
            Source::Hull(hull) => (Some(hull), &[][..]),
            Source::Mesh(mesh) => (None, mesh.indexed().1),
        };
        hull.into_iter().flat_map(Hull::faces).chain(facets.iter().map(AsRef::as_ref))
    }
}

/// The cells of a tile map, or of voxels. They reach from the origin along each axis.
#[derive(Clone, Copy, Debug)]
pub struct GridCells<'a, D: Dim> {
    mesh: &'a Mesh<D>,
    grid: &'a Grid,
}

impl<'a, D: Dim> GridCells<'a, D> {
    /// How many cells there are along x, y and z. In 2D the last is 1.
    pub fn counts(&self) -> [usize; 3] {
        self.grid.counts.map(|count| count as usize)
    }

    /// The size of one. It is negative along an axis that is mirrored.
    pub fn cell_size(&self) -> D::Vector {
        self.mesh.scale()
    }

    /// What each holds, along x first and z last.
    pub fn iter(&self) -> impl Iterator<Item = u8> + use<'a, D> {
        self.grid.cells.iter()
    }

    /// The faces between solid cells and empty ones.
    pub fn faces(&self) -> Faces<'a, D> {
        Faces(Source::Mesh(self.mesh))
    }
}
