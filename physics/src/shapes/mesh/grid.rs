//! Tiles or voxels. Only the faces between a solid cell and an empty one are facets, so there are
//! no seams.

use std::array::from_fn;

use super::chunked::Chunked;
use super::facet::Facet;
use super::pyramid::{Cell, CellTree, MAX_CELLS, Pyramid, cell_at, cells_between, index_of};
use crate::math::{Aabb, Coordinates};
use crate::shapes::fixed_vec::Each;
use crate::shapes::{Dim, ShapeError};

/// The ids set aside for each cell: two triangles on each of six faces.
pub(super) const FACETS_PER_CELL: u32 = 12;
/// The most cells along one axis: an `f32` holds each whole number up to this.
const MAX_COUNT: usize = 1 << 24;

/// Unit cells, from the origin along each axis. Its mesh's scale is their size.
#[derive(Clone, Debug)]
pub struct Grid {
    /// Zero where there is nothing, and otherwise the material.
    pub cells: Chunked<u8>,
    pub counts: Cell,
    /// Not zero for each block that has a solid cell.
    pyramid: Pyramid<u8>,
}

impl Grid {
    /// The number of cells in a grid with these counts, if there can be one.
    pub fn cell_count(counts: [usize; 3]) -> Result<usize, ShapeError> {
        let found = counts.into_iter().fold(1, usize::saturating_mul);
        let fits =
            (1..=MAX_CELLS).contains(&found) && counts.iter().all(|&count| count <= MAX_COUNT);
        if fits { Ok(found) } else { Err(ShapeError::CellCount { found }) }
    }

    pub fn new<D: Dim>(cells: Chunked<u8>, counts: [usize; 3]) -> Result<Self, ShapeError> {
        let needed = Self::cell_count(counts)?;
        if D::AXES == 2 && counts[2] != 1 {
            return Err(ShapeError::Dimension { needed: 3 });
        }
        if cells.len() != needed {
            return Err(ShapeError::Length { what: "cells", found: cells.len(), needed });
        }
        let mut grid =
            Self { cells, counts: counts.map(|count| count as u32), pyramid: Pyramid::default() };
        CellTree::<D>::build_pyramid(&mut grid);
        Ok(grid)
    }

    pub(super) fn set<D: Dim>(&mut self, index: usize, value: u8) {
        if self.cells.set(index, value) {
            CellTree::<D>::refit(self, cell_at(index as u32, self.counts));
        }
    }

    /// Beyond the grid, nothing is.
    #[inline(always)]
    fn is_solid(&self, cell: Cell) -> bool {
        (0..3).all(|axis| cell[axis] < self.counts[axis])
            && self.cells.get(index_of(cell, self.counts)) != 0
    }

    /// The solid cell that holds a point.
    #[inline]
    pub(super) fn cell_holding<V: Coordinates>(&self, point: V) -> Option<Cell> {
        let cell = from_fn(|axis| if axis < V::LEN { point.axis(axis) as u32 } else { 0 });
        (point.numbers().all(|x| x >= 0.0) && self.is_solid(cell)).then_some(cell)
    }

    /// The last solid cell from `cell` towards one of its faces, if it is no more than `most` away.
    pub(super) fn last_solid(&self, mut cell: Cell, face: usize, most: u32) -> Option<Cell> {
        for _ in 0..=most {
            match beyond(cell, face) {
                next if self.is_solid(next) => cell = next,
                _ => return Some(cell),
            }
        }
        None
    }

    /// Half of a face of a cell; in 2D, all of it. Faces go −x, +x, −y and so on.
    #[inline(always)]
    pub(super) fn half<D: Dim>(&self, cell: Cell, face: usize, half: usize) -> Facet<D> {
        let (axis, is_high) = (face / 2, face % 2 == 1);
        let [out, u, v] = [0, 1, 2].each(|step| D::Vector::unit((axis + step) % D::AXES));
        let base = corner::<D::Vector>(cell) + out * f32::from(is_high);
        let (u, v) = if is_high || D::AXES == 2 { (u, v) } else { (v, u) };
        let corners = match (D::AXES, half) {
            (2, _) if is_high == (axis == 0) => [base, base + u, base + u],
            (2, _) => [base + u, base, base],
            (_, 0) => [base, base + u, base + v],
            _ => [base + u + v, base + v, base + u],
        };
        let id = index_of(cell, self.counts) as u32 * FACETS_PER_CELL + (2 * face + half) as u32;
        Facet { id, corners, normal: if is_high { out } else { -out } }
    }

    pub(super) fn facet<D: Dim>(&self, id: u32) -> Facet<D> {
        let within = (id % FACETS_PER_CELL) as usize;
        self.half(cell_at(id / FACETS_PER_CELL, self.counts), within / 2, within % 2)
    }

    /// Visits the facets of a solid cell.
    #[inline(always)]
    pub(super) fn facets_of<D: Dim>(&self, cell: Cell, mut visit: impl FnMut(Facet<D>)) {
        for face in (0..2 * D::AXES).filter(|&face| !self.is_solid(beyond(cell, face))) {
            (0..D::AXES - 1).for_each(|half| visit(self.half(cell, face, half)));
        }
    }

    /// Whether `test` holds for the corners of any facet at one corner of this one.
    pub(super) fn any_around<D: Dim>(
        &self,
        id: u32,
        corner: usize,
        mut test: impl FnMut([D::Vector; 3]) -> bool,
    ) -> bool {
        let vertex = self.facet::<D>(id).corners[corner];
        let high: Cell = from_fn(|axis| if axis < D::AXES { vertex.axis(axis) as u32 } else { 0 });
        let mut solid = cells_between(high.map(|at| at.saturating_sub(1)), high)
            .filter(|&cell| self.is_solid(cell));
        solid.any(|cell| {
            (0..D::AXES).map(|axis| 2 * axis + usize::from(cell[axis] < high[axis])).any(|face| {
                !self.is_solid(beyond(cell, face))
                    && (0..D::AXES - 1)
                        .map(|half| self.half::<D>(cell, face, half).corners)
                        .any(|corners| corners.contains(&vertex) && test(corners))
            })
        })
    }
}

/// The cell on the other side of a face, which may be outside the grid.
#[inline(always)]
fn beyond(mut cell: Cell, face: usize) -> Cell {
    cell[face / 2] = cell[face / 2].wrapping_add_signed(if face % 2 == 1 { 1 } else { -1 });
    cell
}

#[inline(always)]
fn corner<V: Coordinates>(cell: Cell) -> V {
    V::from_fn(|axis| cell[axis] as f32)
}

impl<D: Dim> CellTree<D> for Grid {
    type Summary = u8;

    #[inline(always)]
    fn counts(&self) -> Cell {
        self.counts
    }

    #[inline(always)]
    fn pyramid(&self) -> &Pyramid<u8> {
        &self.pyramid
    }

    fn pyramid_mut(&mut self) -> &mut Pyramid<u8> {
        &mut self.pyramid
    }

    #[inline(always)]
    fn summary(&self, cell: Cell) -> u8 {
        (self.cells.get(index_of(cell, self.counts)) != 0).into()
    }

    #[inline(always)]
    fn merge(a: u8, b: u8) -> u8 {
        a | b
    }

    #[inline(always)]
    fn aabb(&self, low: Cell, end: Cell, solid: u8) -> Option<Aabb<D>> {
        (solid != 0).then(|| Aabb { low: corner(low), high: corner(end) })
    }

    #[inline(always)]
    fn locate(&self, point: D::Vector) -> [f32; 3] {
        from_fn(|axis| if axis < D::AXES { point.axis(axis) } else { 0.0 })
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.counts, &self.cells) == (other.counts, &other.cells)
    }
}
