//! Triangles or segments as a game lists them: checked, joined, and sorted into a tree.

use super::facet::{Facet, normal};
use crate::math::{Aabb, Coordinates, mix};
use crate::shapes::convex::bounds;
use crate::shapes::error::check_points;
use crate::shapes::fixed_vec::Each;
use crate::shapes::{BoxTree, Dim, ShapeError};

/// The data of a triangle mesh or a chain, which all of its scaled copies share.
#[derive(Debug)]
pub struct FacetList<D: Dim> {
    /// As they were given.
    pub vertices: Vec<D::Vector>,
    /// Those that were kept. Of vertices with equal coordinates, they name only the first.
    pub facets: Vec<D::Piece>,
    /// For each degenerate facet that was left out, how many were kept before it.
    pub skipped: Vec<u32>,
    normals: Vec<D::Vector>,
    /// The facets at each vertex, one vertex after another.
    fans: Vec<u32>,
    /// Where each vertex starts in `fans`, and then where the last ends.
    fan_starts: Vec<u32>,
    pub(super) tree: BoxTree<D>,
    pub(super) bounds: Aabb<D>,
    pub(super) digest: u64,
}

impl<D: Dim> FacetList<D> {
    /// Facets with no area or length are skipped. It is an error if none is left, if an index is
    /// out of range, or if a vertex is not finite.
    pub fn new(vertices: Vec<D::Vector>, mut facets: Vec<D::Piece>) -> Result<Self, ShapeError> {
        check_points(&vertices, 0)?;
        let first_equal = weld(&vertices);
        for (piece, indices) in facets.iter_mut().enumerate() {
            for index in indices.as_mut() {
                let missing = ShapeError::Index { piece, index: *index, vertices: vertices.len() };
                *index = *first_equal.get(*index as usize).ok_or(missing)?;
            }
        }
        let (mut skipped, mut normals) = (Vec::new(), Vec::with_capacity(facets.len()));
        facets.retain(|facet| {
            let normal = normal::<D>(corners::<D>(&vertices, facet));
            match normal {
                Some(normal) => normals.push(normal),
                None => skipped.push(normals.len() as u32),
            }
            normal.is_some()
        });
        if facets.is_empty() {
            return Err(ShapeError::Empty { skipped: skipped.len() });
        }

        let boxes = facets.iter().map(|facet| bounds(corners::<D>(&vertices, facet).into_iter()));
        let items: Vec<(Aabb<D>, u32)> = boxes.zip(0..).collect();
        let bounds = items.iter().fold(Aabb::empty(), |all, (aabb, _)| all.union(aabb));
        let mut tree = BoxTree::default();
        tree.rebuild(&items);
        tree.shrink_to_fit();
        let (fans, fan_starts) = fans::<D>(vertices.len(), &facets);
        let coordinates =
            vertices.iter().flat_map(|vertex| vertex.numbers()).map(|x| (x + 0.0).to_bits());
        let indices = facets.iter().flat_map(AsRef::as_ref).copied();
        let digest = indices.chain(coordinates).map(u64::from).fold(0, mix);
        Ok(Self { vertices, facets, skipped, normals, fans, fan_starts, tree, bounds, digest })
    }

    /// The list that had these fields.
    pub fn rebuild(
        vertices: Vec<D::Vector>,
        facets: Vec<D::Piece>,
        mut skipped: Vec<u32>,
    ) -> Result<Self, ShapeError> {
        skipped.sort_unstable();
        Ok(Self { skipped, ..Self::new(vertices, facets)? })
    }

    #[inline(always)]
    pub(super) fn facet(&self, id: u32) -> Facet<D> {
        let corners = corners::<D>(&self.vertices, &self.facets[id as usize]);
        Facet { id, corners, normal: self.normals[id as usize] }
    }

    /// The position of a facet in the list as it was given.
    pub(super) fn element(&self, id: u32) -> u32 {
        id + self.skipped.partition_point(|&kept_before| kept_before <= id) as u32
    }

    /// Whether `test` holds for the corners of any facet at one corner of this one.
    #[inline(always)]
    pub(super) fn any_around(
        &self,
        id: u32,
        corner: usize,
        mut test: impl FnMut([D::Vector; 3]) -> bool,
    ) -> bool {
        let vertex = self.facets[id as usize].as_ref()[corner] as usize;
        let fan =
            &self.fans[self.fan_starts[vertex] as usize..self.fan_starts[vertex + 1] as usize];
        fan.iter().any(|&other| test(corners::<D>(&self.vertices, &self.facets[other as usize])))
    }
}

impl<D: Dim> PartialEq for FacetList<D> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.digest, &self.skipped, &self.facets, &self.vertices)
                == (other.digest, &other.skipped, &other.facets, &other.vertices)
    }
}

#[inline(always)]
fn corners<D: Dim>(vertices: &[D::Vector], facet: &D::Piece) -> [D::Vector; 3] {
    [0, 1, D::AXES - 1].each(|corner| vertices[facet.as_ref()[corner] as usize])
}

/// For each vertex, the first with the same coordinates.
fn weld<V: Coordinates>(vertices: &[V]) -> Vec<u32> {
    // Adding zero makes the two zeroes one.
    let bits = |vertex: &V| [0, 1, V::LEN - 1].each(|axis| (vertex.axis(axis) + 0.0).to_bits());
    let mut sorted: Vec<([u32; 3], u32)> = vertices.iter().map(bits).zip(0..).collect();
    sorted.sort_unstable();
    let mut first_equal = vec![0; vertices.len()];
    for equals in sorted.chunk_by(|a, b| a.0 == b.0) {
        equals.iter().for_each(|&(_, index)| first_equal[index as usize] = equals[0].1);
    }
    first_equal
}

/// The facets at each vertex, and where those of each vertex start.
fn fans<D: Dim>(vertices: usize, facets: &[D::Piece]) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; vertices + 1];
    for &vertex in facets.iter().flat_map(|facet| facet.as_ref()) {
        starts[vertex as usize] += 1;
    }
    for vertex in 1..=vertices {
        starts[vertex] += starts[vertex - 1];
    }
    // Each count now marks the end of its fan, and is walked back to the start.
    let mut fans = vec![0; facets.len() * D::AXES];
    for (index, facet) in facets.iter().enumerate().rev() {
        for &vertex in facet.as_ref() {
            starts[vertex as usize] -= 1;
            fans[starts[vertex as usize] as usize] = index as u32;
        }
    }
    (fans, starts)
}
