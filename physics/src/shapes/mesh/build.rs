//! Making a mesh: checking it, joining its facets, and indexing them.

use glam::{Vec2, Vec3};

use super::{Mesh, corners};
use crate::math::{Aabb, Coordinates, D2, D3, max};
use crate::shapes::convex::bounds;
use crate::shapes::error::{check_points, check_size};
use crate::shapes::fixed_vec::Each;
use crate::shapes::{BoxTree, Dim, ShapeError};

/// A triangle whose height is less than this share of its longest side is a line, within rounding.
const SLIVER: f32 = 1e-6;

impl Mesh<D3> {
    /// A mesh of `triangles`, each three indices of `vertices`, wound either way.
    ///
    /// Triangles with no area are [skipped](Self::skipped). It is an error if none is left, if an
    /// index is out of range, or if a vertex is not finite.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        Self::build(vertices.to_vec(), triangles.to_vec())
    }

    /// Terrain over a grid that is centred on the origin and spans `size` along x and z.
    ///
    /// `heights` holds `rows` rows, from −z to +z, of `columns` heights each, from −x to +x.
    pub fn height_field(
        heights: &[f32],
        columns: usize,
        rows: usize,
        size: Vec2,
    ) -> Result<Self, ShapeError> {
        if columns < 2 || rows < 2 || columns.checked_mul(rows) != Some(heights.len()) {
            return Err(ShapeError::Grid { heights: heights.len(), columns, rows });
        }
        check_size("size along x", size.x)?;
        check_size("size along z", size.y)?;
        let place = |step: usize, count: usize| step as f32 / (count - 1) as f32 - 0.5;
        let vertex = |(index, &height): (usize, &f32)| {
            Vec3::new(
                place(index % columns, columns) * size.x,
                height,
                place(index / columns, rows) * size.y,
            )
        };
        let cells = (0..heights.len() - columns).filter(|index| index % columns != columns - 1);
        let triangles = cells.flat_map(|index| {
            let (near, far) = (index as u32, (index + columns) as u32);
            [[near, far, near + 1], [near + 1, far, far + 1]]
        });
        Self::build(heights.iter().enumerate().map(vertex).collect(), triangles.collect())
    }
}

impl Mesh<D2> {
    /// A line through `points`, which returns to the first if it is `closed`.
    ///
    /// Segments with no length are [skipped](Self::skipped). It is an error if none is left, or if
    /// a point is not finite.
    pub fn chain(points: &[Vec2], closed: bool) -> Result<Self, ShapeError> {
        check_points(points, 2 + usize::from(closed))?;
        let count = points.len() as u32;
        let segments = (0..count - u32::from(!closed)).map(|from| [from, (from + 1) % count]);
        Self::build(points.to_vec(), segments.collect())
    }
}

impl<D: Dim> Mesh<D> {
    /// The mesh that had these [`Self::vertices`], [`Self::facets`] and [`Self::skipped`].
    pub fn rebuild(
        vertices: Vec<D::Vector>,
        facets: Vec<D::Piece>,
        skipped: usize,
    ) -> Result<Self, ShapeError> {
        Ok(Self { skipped, ..Self::build(vertices, facets)? })
    }

    pub(in crate::shapes) fn build(
        vertices: Vec<D::Vector>,
        mut facets: Vec<D::Piece>,
    ) -> Result<Self, ShapeError> {
        check_points(&vertices, 0)?;
        let first_equal = weld(&vertices);
        for (facet, indices) in facets.iter_mut().enumerate() {
            for index in indices.as_mut() {
                let missing =
                    ShapeError::Index { piece: facet, index: *index, vertices: vertices.len() };
                *index = *first_equal.get(*index as usize).ok_or(missing)?;
            }
        }
        let (given, mut normals) = (facets.len(), Vec::with_capacity(facets.len()));
        facets.retain(|facet| {
            let normal = normal::<D>(corners::<D>(&vertices, facet));
            normals.extend(normal);
            normal.is_some()
        });
        let skipped = given - facets.len();
        if facets.is_empty() {
            return Err(ShapeError::Empty { skipped });
        }

        let boxes = facets.iter().map(|facet| bounds(corners::<D>(&vertices, facet).into_iter()));
        let items: Vec<(Aabb<D>, u32)> = boxes.zip(0..).collect();
        let bounds = items.iter().fold(Aabb::empty(), |all, (aabb, _)| all.union(aabb));
        let mut tree = BoxTree::default();
        tree.rebuild(&items);
        tree.shrink_to_fit();
        let (fans, fan_starts) = fans::<D>(vertices.len(), &facets);
        Ok(Self { vertices, facets, normals, fans, fan_starts, tree, bounds, skipped })
    }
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

/// The unit normal of a facet, unless it is degenerate.
fn normal<D: Dim>(corners: [D::Vector; 3]) -> Option<D::Vector> {
    let side = |corner: usize| (corners[corner] - corners[(corner + 1) % 3]).length_squared();
    let (direction, size) = crate::shapes::ray::split(D::facet_normal(corners))?;
    let longest = (0..3).map(side).fold(0.0, max);
    (longest.is_normal() && (D::AXES == 2 || size > SLIVER * longest)).then_some(direction)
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
