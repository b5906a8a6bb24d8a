//! Level geometry: triangles in 3D, and segments in 2D.

mod build;
mod contacts;
mod patch;
mod probe;
mod queries;

use super::{BoxTree, Dim};
use crate::math::Aabb;
use crate::shapes::list::Each;

/// Triangles, or in 2D segments, that are solid from both sides and never move.
///
/// Pieces whose corners have equal coordinates are joined, whatever their indices, and nothing
/// catches on the edge between them.
#[derive(Clone, Debug)]
pub struct Mesh<D: Dim> {
    vertices: Vec<D::Vector>,
    /// Of vertices with equal coordinates, these name only the first.
    pieces: Vec<D::Piece>,
    /// The unit normal of the front of each piece.
    normals: Vec<D::Vector>,
    /// The pieces at each vertex, one vertex after another.
    fans: Vec<u32>,
    /// Where each vertex starts in `fans`, and then where the last ends.
    fan_starts: Vec<u32>,
    tree: BoxTree<D>,
    bounds: Aabb<D>,
    skipped: usize,
}

impl<D: Dim> Mesh<D> {
    /// The vertices, as they were given.
    pub fn vertices(&self) -> &[D::Vector] {
        &self.vertices
    }

    /// The pieces that were kept, as indices of [`Self::vertices`]: `[u32; 3]` in 3D and
    /// `[u32; 2]` in 2D.
    pub fn pieces(&self) -> &[D::Piece] {
        &self.pieces
    }

    /// How many pieces were left out for having no area, or in 2D no length.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    pub(super) fn bounds(&self) -> &Aabb<D> {
        &self.bounds
    }

    /// The corners of a piece. In 2D the last repeats the second.
    #[inline(always)]
    pub(super) fn corners(&self, piece: u32) -> [D::Vector; 3] {
        corners::<D>(&self.vertices, &self.pieces[piece as usize])
    }

    /// The pieces that have this vertex.
    fn fan(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.fans[self.fan_starts[vertex] as usize..self.fan_starts[vertex + 1] as usize]
    }
}

#[inline(always)]
fn corners<D: Dim>(vertices: &[D::Vector], piece: &D::Piece) -> [D::Vector; 3] {
    [0, 1, D::AXES - 1].each(|corner| vertices[piece.as_ref()[corner] as usize])
}

impl<D: Dim> PartialEq for Mesh<D> {
    fn eq(&self, other: &Self) -> bool {
        self.pieces == other.pieces && self.vertices == other.vertices
    }
}
