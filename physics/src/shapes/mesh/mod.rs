//! Level geometry: facets, which are triangles in 3D and segments in 2D.

mod build;
mod cluster;
mod contacts;
mod pair;
mod queries;

use super::{BoxTree, Dim};
use crate::math::Aabb;
use crate::shapes::fixed_vec::Each;

/// Triangles, or in 2D segments, that are solid from both sides and never move.
///
/// Facets whose corners have equal coordinates are joined, whatever their indices, and nothing
/// catches on the edge between them.
#[derive(Clone, Debug)]
pub struct Mesh<D: Dim> {
    vertices: Vec<D::Vector>,
    /// Of vertices with equal coordinates, these name only the first.
    facets: Vec<D::Piece>,
    /// The unit normal of the front of each facet.
    normals: Vec<D::Vector>,
    /// The facets at each vertex, one vertex after another.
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

    /// The facets that were kept, as indices of [`Self::vertices`]: `[u32; 3]` in 3D and
    /// `[u32; 2]` in 2D.
    pub fn facets(&self) -> &[D::Piece] {
        &self.facets
    }

    /// How many facets were left out for having no area, or in 2D no length.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    pub(super) fn bounds(&self) -> &Aabb<D> {
        &self.bounds
    }

    /// The corners of a facet. In 2D the last repeats the second.
    #[inline(always)]
    pub(super) fn corners(&self, facet: u32) -> [D::Vector; 3] {
        corners::<D>(&self.vertices, &self.facets[facet as usize])
    }

    /// Calls `line` with the ends of each side of each facet.
    pub(super) fn outline(&self, line: &mut dyn FnMut(D::Vector, D::Vector)) {
        for corners in (0..self.facets.len() as u32).map(|facet| self.corners(facet)) {
            for edge in D::FACET.edges {
                line(corners[edge.ends[0] as usize], corners[edge.ends[1] as usize]);
            }
        }
    }

    /// The facets that have this vertex.
    fn fan(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.fans[self.fan_starts[vertex] as usize..self.fan_starts[vertex + 1] as usize]
    }
}

#[inline(always)]
fn corners<D: Dim>(vertices: &[D::Vector], facet: &D::Piece) -> [D::Vector; 3] {
    [0, 1, D::AXES - 1].each(|corner| vertices[facet.as_ref()[corner] as usize])
}

impl<D: Dim> PartialEq for Mesh<D> {
    fn eq(&self, other: &Self) -> bool {
        self.facets == other.facets && self.vertices == other.vertices
    }
}
