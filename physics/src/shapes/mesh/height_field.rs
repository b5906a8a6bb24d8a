//! Terrain stored as its heights. Triangles are made as they are needed.

use std::sync::Arc;

use super::chunked::Chunked;
use super::facet::Facet;
use super::facets::Facets;
use super::pyramid::{Cell, CellTree, MAX_CELLS, Pyramid, cell_at, cells_between, index_of};
use crate::math::{Aabb, Coordinates, LANES, max, min, mix};
use crate::shapes::error::{check_coordinate, check_size};
use crate::shapes::fixed_vec::Each;
use crate::shapes::{Dim, ShapeError};

/// The steps along x and z to the corners of the two triangles of a cell.
const CORNERS: [[[u32; 2]; 3]; 2] = [[[0, 0], [0, 1], [1, 0]], [[1, 0], [0, 1], [1, 1]]];

/// Up to this many cells along each axis, trying them all is quicker than going down the pyramid.
const FEW_CELLS: u32 = 6;

/// Round a vertex: the step to each neighbour, and to the cell of the triangle between that and the
/// next.
const FAN: [[[i32; 2]; 2]; 6] = [
    [[1, 0], [0, 0]],
    [[0, 1], [-1, 0]],
    [[-1, 1], [-1, 0]],
    [[-1, 0], [-1, -1]],
    [[0, -1], [0, -1]],
    [[1, -1], [0, -1]],
];

/// Heights over a grid that is centred on the origin. It exists only in 3D.
#[derive(Clone, Debug)]
pub struct HeightField {
    /// Rows from −z to +z, each from −x to +x.
    pub heights: Chunked<f32>,
    /// Not zero for each cell that is left out.
    pub holes: Chunked<u8>,
    /// The full extents along x and z.
    pub size: [f32; 2],
    /// The x of each column, and the z of each row.
    lines: [Arc<[f32]>; 2],
    /// The lowest and highest corner of each block of cells.
    pyramid: Pyramid<[f32; 2]>,
}

impl HeightField {
    pub fn new<D: Dim>(
        heights: &[f32],
        [columns, rows]: [usize; 2],
        size: [f32; 2],
    ) -> Result<Self, ShapeError> {
        if D::AXES != 3 {
            return Err(ShapeError::Dimension { needed: 3 });
        }
        if columns < 2 || rows < 2 || columns.checked_mul(rows) != Some(heights.len()) {
            return Err(ShapeError::Grid { heights: heights.len(), columns, rows });
        }
        if heights.len() > MAX_CELLS {
            return Err(ShapeError::CellCount { found: heights.len() });
        }
        check_size("size along x", size[0])?;
        check_size("size along z", size[1])?;
        heights
            .iter()
            .enumerate()
            .try_for_each(|(index, &height)| check_coordinate(index, height))?;
        let lines = |count: usize, size: f32| {
            (0..count).map(|step| (step as f32 / (count - 1) as f32 - 0.5) * size).collect()
        };
        let mut field = Self {
            // Adding zero makes the two zeroes one, as they are in a comparison.
            heights: Chunked::new(heights.len(), heights.iter().map(|height| height + 0.0)),
            holes: Chunked::blank((columns - 1) * (rows - 1)),
            size,
            lines: [lines(columns, size[0]), lines(rows, size[1])],
            pyramid: Pyramid::default(),
        };
        CellTree::<D>::build_pyramid(&mut field);
        Ok(field)
    }

    /// The numbers of columns and of rows of heights.
    #[inline(always)]
    pub fn samples(&self) -> [usize; 2] {
        [self.lines[0].len(), self.lines[1].len()]
    }

    #[inline(always)]
    fn cells(&self) -> Cell {
        [self.lines[0].len() as u32 - 1, 1, self.lines[1].len() as u32 - 1]
    }

    pub(super) fn set_height<D: Dim>(&mut self, index: usize, height: f32) {
        if self.heights.set(index, height + 0.0) {
            let [low, high] = self.cells_at(index);
            cells_between(low, high).for_each(|cell| CellTree::<D>::refit(self, cell));
        }
    }

    /// The first and last of the cells that have one of the heights at a corner.
    fn cells_at(&self, index: usize) -> [Cell; 2] {
        let (columns, cells) = (self.lines[0].len(), self.cells());
        let at = [(index % columns) as u32, 0, (index / columns) as u32];
        [at.map(|at| at.saturating_sub(1)), [0, 1, 2].map(|axis| at[axis].min(cells[axis] - 1))]
    }

    /// The cells whose shape differs in another field of the same size, with repeats.
    pub(super) fn changed_cells<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = [Cell; 2]> + 'a {
        let holes = self
            .holes
            .differences(&other.holes)
            .map(|index| [cell_at(index as u32, self.cells()); 2]);
        self.heights.differences(&other.heights).map(|index| self.cells_at(index)).chain(holes)
    }

    pub(super) fn digest(&self) -> u64 {
        let sizes = self.size.map(|size| size.to_bits().into());
        sizes
            .into_iter()
            .chain([self.lines[0].len() as u64, self.holes.digest()])
            .fold(self.heights.digest(), mix)
    }

    #[inline(always)]
    fn height(&self, x: u32, z: u32) -> f32 {
        self.heights.get(z as usize * self.lines[0].len() + x as usize)
    }

    #[inline(always)]
    pub(super) fn vertex<V: Coordinates>(&self, x: u32, z: u32) -> V {
        let vertex = [self.lines[0][x as usize], self.height(x, z), self.lines[1][z as usize]];
        V::from_fn(|axis| vertex[axis])
    }

    #[inline(always)]
    fn corners<V: Coordinates>(&self, [x, _, z]: Cell, half: usize) -> [V; 3] {
        let [a, b, c] = CORNERS[half];
        [
            self.vertex(x + a[0], z + a[1]),
            self.vertex(x + b[0], z + b[1]),
            self.vertex(x + c[0], z + c[1]),
        ]
    }

    /// The positions among the heights of the corners of each triangle.
    pub(super) fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + '_ {
        let solid = (0..).zip(self.holes.iter()).filter(|&(_, hole)| hole == 0);
        solid.flat_map(|(index, _)| {
            let ([x, _, z], columns) = (cell_at(index, self.cells()), self.lines[0].len() as u32);
            CORNERS.map(|corners| corners.map(|[right, far]| (z + far) * columns + x + right))
        })
    }

    #[inline(always)]
    fn half<D: Dim>(&self, cell: Cell, half: usize) -> Facet<D> {
        let corners = self.corners(cell, half);
        let normal = D::facet_normal(corners).direction().unwrap_or(D::Vector::unit(1));
        Facet { id: (2 * index_of(cell, self.cells()) + half) as u32, corners, normal }
    }

    pub(super) fn facet<D: Dim>(&self, id: u32) -> Facet<D> {
        self.half(cell_at(id / 2, self.cells()), id as usize % 2)
    }

    #[inline(always)]
    pub(super) fn facets_of<D: Dim>(&self, cell: Cell, mut visit: impl FnMut(Facet<D>)) {
        if self.holes.get(index_of(cell, self.cells())) == 0 {
            let (first, second) = (self.half(cell, 0), self.half(cell, 1));
            visit(first);
            visit(second);
        }
    }

    /// Adds the corners of the triangles of each cell that meets `aabb`. `empty` is given the list
    /// whenever it is full.
    #[inline(always)]
    pub(super) fn gather<D: Dim>(
        &self,
        aabb: &Aabb<D>,
        facets: &mut Facets<D>,
        empty: &mut dyn FnMut(&mut Facets<D>),
    ) {
        let Some([low, high]) = self.cells_within(aabb) else { return };
        if (high[0] - low[0]).max(high[2] - low[2]) >= FEW_CELLS {
            let meets = |other: &Aabb<D>| other.meets(aabb);
            return self.search(aabb, D::Vector::ZERO, meets, |[x, _, z]| {
                self.gather_cell([x, z], aabb, facets, empty)
            });
        }
        for z in low[2]..high[2] + 1 {
            for x in low[0]..high[0] + 1 {
                self.gather_cell([x, z], aabb, facets, empty);
            }
        }
    }

    #[inline(always)]
    fn gather_cell<D: Dim>(
        &self,
        [x, z]: [u32; 2],
        aabb: &Aabb<D>,
        facets: &mut Facets<D>,
        empty: &mut dyn FnMut(&mut Facets<D>),
    ) {
        let at = |right: u32, far: u32| self.vertex::<D::Vector>(x + right, z + far);
        let (corners, index) =
            ([[at(0, 0), at(0, 1)], [at(1, 0), at(1, 1)]], index_of([x, 0, z], self.cells()));
        let [[a, b], [c, d]] = corners.each(|pair| pair.each(|corner| corner.axis(1)));
        let (bottom, top) = (min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
        if bottom <= aabb.high.axis(1) && aabb.low.axis(1) <= top && self.holes.get(index) == 0 {
            for (half, steps) in CORNERS.into_iter().enumerate() {
                let own = steps.each(|[right, far]| corners[right as usize][far as usize]);
                facets.set_corners(facets.len, (2 * index + half) as u32, own);
                facets.len += 1;
            }
            if facets.len == LANES {
                empty(facets);
            }
        }
    }

    /// Whether `test` holds for the corners of any facet at one corner of this one.
    #[inline(always)]
    pub(super) fn any_around<V: Coordinates>(
        &self,
        id: u32,
        corner: usize,
        mut test: impl FnMut([V; 3]) -> bool,
    ) -> bool {
        let cells = self.cells();
        let ([x, _, z], [right, far]) = (cell_at(id / 2, cells), CORNERS[id as usize % 2][corner]);
        let (x, z) = (x + right, z + far);
        let near =
            |[right, far]: [i32; 2]| [x.wrapping_add_signed(right), z.wrapping_add_signed(far)];
        let (centre, mut last) = (self.vertex(x, z), None);
        for (nth, &[step, cell]) in FAN.iter().enumerate() {
            let ([x, z], known) = (near(cell), last.take());
            if x < cells[0] && z < cells[2] && self.holes.get(index_of([x, 0, z], cells)) == 0 {
                let ([from_x, from_z], [to_x, to_z]) =
                    (near(step), near(FAN[(nth + 1) % FAN.len()][0]));
                let from = match known {
                    Some(vertex) => vertex,
                    None => self.vertex(from_x, from_z),
                };
                if test([centre, from, *last.insert(self.vertex(to_x, to_z))]) {
                    return true;
                }
            }
        }
        false
    }
}

impl<D: Dim> CellTree<D> for HeightField {
    type Summary = [f32; 2];

    #[inline(always)]
    fn counts(&self) -> Cell {
        self.cells()
    }

    #[inline(always)]
    fn pyramid(&self) -> &Pyramid<[f32; 2]> {
        &self.pyramid
    }

    fn pyramid_mut(&mut self) -> &mut Pyramid<[f32; 2]> {
        &mut self.pyramid
    }

    #[inline(always)]
    fn summary(&self, [x, _, z]: Cell) -> [f32; 2] {
        let [a, b, c, d] =
            [[0, 0], [1, 0], [0, 1], [1, 1]].each(|[right, far]| self.height(x + right, z + far));
        [min(min(a, b), min(c, d)), max(max(a, b), max(c, d))]
    }

    #[inline(always)]
    fn merge(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
        [min(a[0], b[0]), max(a[1], b[1])]
    }

    #[inline(always)]
    fn aabb(&self, low: Cell, end: Cell, [bottom, top]: [f32; 2]) -> Option<Aabb<D>> {
        let corner = |[x, _, z]: Cell, y: f32| {
            let corner = [self.lines[0][x as usize], y, self.lines[1][z as usize]];
            D::Vector::from_fn(|axis| corner[axis])
        };
        Some(Aabb { low: corner(low, bottom), high: corner(end, top) })
    }

    #[inline(always)]
    fn locate(&self, point: D::Vector) -> [f32; 3] {
        let along = |x: f32, size: f32, cells: u32| (x / size + 0.5) * cells as f32;
        let [columns, _, rows] = self.cells();
        [
            along(point.axis(0), self.size[0], columns),
            0.0,
            along(point.axis(D::AXES - 1), self.size[1], rows),
        ]
    }
}

impl PartialEq for HeightField {
    fn eq(&self, other: &Self) -> bool {
        (self.samples(), self.size, &self.heights, &self.holes)
            == (other.samples(), other.size, &other.heights, &other.holes)
    }
}
