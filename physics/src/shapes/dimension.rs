//! The part of geometry that is written once for each dimension.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::convex::Topology;
use super::convex::boxes::BoxFace;
use super::wide::{Findings, WidePairs};
use super::{Dim, Manifold, MassProperties};
use crate::math::{Lanes, Space, WideRotations};

/// What [`Dim`](super::Dim) adds to [`Space`]. It cannot be named outside, which seals `Dim`.
#[doc(hidden)]
pub trait DimGeometry: Space + WideRotations {
    /// The vertex indices of one facet of a mesh: a segment, or a triangle. Snapshot format 1
    /// knows it by this name.
    type Piece: Copy
        + Debug
        + Default
        + PartialEq
        + AsRef<[u32]>
        + AsMut<[u32]>
        + Send
        + Sync
        + Serialize
        + DeserializeOwned;

    /// How a box is joined up. Bit n of a vertex is set on the positive side of axis n; faces go
    /// −x, +x, −y and so on.
    const BOX: Topology<'static>;
    /// How the segment within a capsule is joined up.
    const SEGMENT: Topology<'static>;
    /// How a facet of a mesh is joined up: a front face, then a back face.
    const FACET: Topology<'static>;
    /// The most that one shape may outsize another for [`Self::search_eight`], which rounds as
    /// coarsely as the larger is large.
    const WIDE_SIZE_RATIO: f32;

    /// The turned axes. Only the first `AXES` mean anything.
    fn axes(rotation: Self::Rotation) -> [Self::Vector; 3];
    /// At right angles to both `edge` and `normal`, of any length, and pointing out of the face
    /// that has them. In 2D, where an edge is a whole face, it points beyond the edge's end.
    fn beside(edge: Self::Vector, normal: Self::Vector) -> Self::Vector;
    /// Out of the front of a facet of a mesh, and zero if the facet is degenerate.
    fn facet_normal(corners: [Self::Vector; 3]) -> Self::Vector;
    /// The points within `margin` where one box lies over a face of another.
    fn clip_boxes(face: &BoxFace<Self>, margin: f32, slop: f32) -> Manifold<Self>
    where
        Self: Dim;
    /// Collides the `lanes` given, as far as that can be done eight at a time.
    fn search_eight<L: Lanes>(pairs: &WidePairs<Self, L>, lanes: u32) -> Findings<Self, L>
    where
        Self: Dim;

    /// The mass properties of a box.
    fn box_mass(half_size: Self::Vector) -> MassProperties<Self>;
    /// The mass properties of a capsule, or of a ball.
    fn capsule_mass(radius: f32, half_segment: f32) -> MassProperties<Self>;
}
