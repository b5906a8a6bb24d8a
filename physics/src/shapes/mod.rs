//! Geometry: what shapes there are, and how they meet.
//!
//! Nothing here allocates once a shape is built. Each pair is worked out in a frame close to one
//! of its shapes, so precision does not depend on where in the world they are.

mod boundary;
mod cast;
mod collide;
mod contact;
mod convex;
mod d2;
mod d3;
#[cfg(feature = "decomposition")]
mod decompose;
mod dimension;
mod error;

#[cfg(feature = "mesh-files")]
mod files;
mod fixed_vec;
mod hull;
mod mass;
mod mesh;
mod outline;
mod parallel_rays;
mod primitives;
mod ray;
mod raycast;
mod reduce;
mod scale;
mod separation;
mod shape;
mod submerged_capsule;
mod submersion;
#[cfg(test)]
mod tests;
mod tree;
mod wide;
mod wireframe;

pub(crate) use cast::cast;
pub(crate) use collide::collide;
pub(crate) use contact::{Hit, Manifold, ManifoldPoint, Separation, Start};
#[cfg(feature = "decomposition")]
pub(crate) use decompose::decompose;
pub use error::ShapeError;
pub(crate) use error::check_scale;
#[cfg(feature = "mesh-files")]
pub(crate) use files::Triangles;
pub use hull::Hull;
pub use mass::MassProperties;
pub use mesh::{Chunked, FacetList, Grid, HeightField, Mesh, MeshData};
pub(crate) use parallel_rays::ParallelRays;
pub(crate) use ray::split;
pub(crate) use raycast::raycast;
pub(crate) use scale::scaled_placement;
pub(crate) use separation::{element_separation, separation};
pub(crate) use shape::Placed;
pub use shape::Shape;
pub(crate) use submersion::{Submersion, submersion};
pub(crate) use tree::BoxTree;
pub(crate) use wide::{Kernel, NO_POINT, PackedShape, WideManifold, WidePairs, WideShapes};

use crate::math::{D2, D3, Space};

/// A dimension: [`D2`] or [`D3`]. Sealed; the names in `d2` and `d3` spare a game from writing it.
///
/// Of what its supertraits hold, only `AXES`, `Vector`, `Angular` and `Rotation` are stable.
pub trait Dim: Space + dimension::DimGeometry {}

impl Dim for D2 {}
impl Dim for D3 {}
