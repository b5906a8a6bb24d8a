//! Level geometry: facets, which are triangles in 3D and segments in 2D.
//!
//! A list of facets, a height field and a grid differ only in how they store and find their facets.
//! Contacts, casts and rays are written once, over [`Mesh::overlapping`] and [`Mesh::along`].
//!
//! What a game numbers, and gives a material, is an *element*: a triangle or segment of the list as
//! it was given, or a cell.

mod approach;
mod chunked;
mod cluster;
mod contacts;
mod edit;
mod facet;
mod facet_list;
mod facets;
mod grid;
mod height_field;
mod pair;
mod pyramid;
mod queries;
mod search;
mod solid;

use std::sync::{Arc, OnceLock};

pub use self::chunked::Chunked;
pub use self::facet_list::FacetList;
pub use self::grid::Grid;
pub use self::height_field::HeightField;
use self::pyramid::CellTree;
use super::error::{check_points, check_scale, check_size};
use super::{Dim, ShapeError};
use crate::math::{Aabb, Coordinates, max, min, mix};

/// How a mesh is stored, before it is scaled.
#[derive(Clone, Debug, PartialEq)]
pub enum MeshData<D: Dim> {
    List(Arc<FacetList<D>>),
    HeightField(HeightField),
    Grid(Grid),
}

/// Facets that are solid from both sides; of a grid, the cells are solid too.
///
/// Facets whose corners have equal coordinates are joined, and nothing catches on the edge between
/// them. A clone shares its data, even once it is scaled or edited.
#[derive(Clone, Debug)]
pub struct Mesh<D: Dim> {
    data: MeshData<D>,
    scale: D::Vector,
    /// The material of each element. Empty if all are 0, and for a grid, whose cells hold it.
    materials: Chunked<u8>,
    bounds: Aabb<D>,
    /// Made only for whoever draws it.
    indexed: OnceLock<Arc<Indexed<D>>>,
}

/// Vertices, and the indices of the corners of each facet.
type Indexed<D> =
    (Vec<<D as crate::math::Space>::Vector>, Vec<<D as super::dimension::DimGeometry>::Piece>);

impl<D: Dim> Mesh<D> {
    /// The mesh of these facets, wound either way; see [`FacetList::new`].
    pub fn new(vertices: Vec<D::Vector>, facets: Vec<D::Piece>) -> Result<Self, ShapeError> {
        Ok(Self::of(MeshData::List(Arc::new(FacetList::new(vertices, facets)?))))
    }

    /// The same from the types of 3D, where `D` is not known to be that.
    pub fn of_triangles(
        vertices: &[glam::Vec3],
        triangles: impl Iterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let vertices = vertices.iter().map(|vertex| D::Vector::from_fn(|axis| vertex[axis]));
        Self::new(vertices.collect(), triangles.map(indices::<D>).collect())
    }

    /// In 2D, a line through `points`, which returns to the first if it is `closed`.
    pub fn chain(points: &[D::Vector], closed: bool) -> Result<Self, ShapeError> {
        check_points(points, 2 + usize::from(closed))?;
        let count = points.len() as u32;
        let segments = (0..count - u32::from(!closed)).map(|from| [from, (from + 1) % count, 0]);
        Self::new(points.to_vec(), segments.map(indices::<D>).collect())
    }

    /// A [`Grid`] of these cells, at their size.
    pub fn grid(
        cells: &[u8],
        counts: [usize; 3],
        cell_size: D::Vector,
    ) -> Result<Self, ShapeError> {
        cell_size.numbers().try_for_each(|size| check_size("size of a cell", size))?;
        let cells = Chunked::new(cells.len(), cells.iter().copied());
        Self::of(MeshData::Grid(Grid::new::<D>(cells, counts)?)).scaled(cell_size)
    }

    pub fn of(data: MeshData<D>) -> Self {
        let (scale, bounds) = (D::Vector::splat(1.0), Aabb::empty());
        let mut mesh =
            Self { data, scale, materials: Chunked::default(), bounds, indexed: OnceLock::new() };
        mesh.refresh();
        mesh
    }

    /// The same facets, stretched from the origin along each axis.
    pub fn scaled(&self, scale: D::Vector) -> Result<Self, ShapeError> {
        let mut mesh = Self { scale: self.scale.times(scale), ..self.clone() };
        check_scale(mesh.scale)?;
        mesh.refresh();
        check_points(&[mesh.bounds.low, mesh.bounds.high], 0)
            .map_err(|_| ShapeError::Scale { reason: "it would reach beyond ±10000000" })?;
        Ok(mesh)
    }

    pub fn data(&self) -> &MeshData<D> {
        &self.data
    }

    pub fn is_height_field(&self) -> bool {
        matches!(self.data, MeshData::HeightField(_))
    }

    pub fn scale(&self) -> D::Vector {
        self.scale
    }

    /// The materials that were given to a list or a height field, if any were.
    pub fn materials(&self) -> &Chunked<u8> {
        &self.materials
    }

    /// How many facets were left out for having no area, or in 2D no length.
    pub fn skipped(&self) -> usize {
        match &self.data {
            MeshData::List(list) => list.skipped.len(),
            MeshData::HeightField(_) | MeshData::Grid(_) => 0,
        }
    }

    pub fn element_count(&self) -> usize {
        match &self.data {
            MeshData::List(list) => list.facets.len() + list.skipped.len(),
            MeshData::HeightField(field) => field.holes.len(),
            MeshData::Grid(grid) => grid.cells.len(),
        }
    }

    /// The element that a facet belongs to.
    #[inline]
    fn element(&self, facet: u32) -> u32 {
        match &self.data {
            MeshData::List(list) => list.element(facet),
            MeshData::HeightField(_) => facet / 2,
            MeshData::Grid(_) => facet / grid::FACETS_PER_CELL,
        }
    }

    /// The material of an element; 0 if there is no such element.
    #[inline]
    pub fn material(&self, element: u32) -> u8 {
        let materials = match &self.data {
            MeshData::Grid(grid) => &grid.cells,
            MeshData::List(_) | MeshData::HeightField(_) => &self.materials,
        };
        if (element as usize) < materials.len() { materials.get(element as usize) } else { 0 }
    }

    /// Equal for meshes that simulate alike. It takes no time to speak of.
    pub fn digest(&self) -> u64 {
        let scale = self.scale.numbers().map(|scale| scale.to_bits().into());
        scale.fold(mix(self.data_digest(), self.materials.digest()), mix)
    }

    /// The same for the data alone.
    pub fn data_digest(&self) -> u64 {
        match &self.data {
            MeshData::List(list) => mix(0, list.digest),
            MeshData::HeightField(field) => mix(1, field.digest()),
            MeshData::Grid(grid) => {
                grid.counts.into_iter().map(u64::from).fold(grid.cells.digest(), mix)
            }
        }
    }

    /// For a grid, the box of all its cells, solid or not.
    pub(super) fn bounds(&self) -> &Aabb<D> {
        &self.bounds
    }

    /// Brings what follows from the data and the scale up to date.
    fn refresh(&mut self) {
        let bounds = match &self.data {
            MeshData::List(list) => Some(list.bounds),
            MeshData::HeightField(field) => {
                field.aabb([0; 3], CellTree::<D>::counts(field), CellTree::<D>::root(field))
            }
            MeshData::Grid(grid) => grid.aabb([0; 3], grid.counts, 1),
        };
        (self.bounds, self.indexed) =
            (stretched(&bounds.unwrap_or(Aabb::empty()), self.scale), OnceLock::new());
    }
}

/// The first of three indices, as many as a facet has.
fn indices<D: Dim>(corners: [u32; 3]) -> D::Piece {
    let mut piece = D::Piece::default();
    piece.as_mut().copy_from_slice(&corners[..D::AXES]);
    piece
}

/// A box, scaled from the origin.
#[inline(always)]
fn stretched<D: Dim>(aabb: &Aabb<D>, scale: D::Vector) -> Aabb<D> {
    let (from, to) = (aabb.low.times(scale), aabb.high.times(scale));
    Aabb { low: from.zip(to, min), high: from.zip(to, max) }
}

impl<D: Dim> PartialEq for Mesh<D> {
    fn eq(&self, other: &Self) -> bool {
        self.scale == other.scale
            && self.data == other.data
            && self.materials.digest() == other.materials.digest()
            && self.materials.differences(&other.materials).next().is_none()
    }
}
