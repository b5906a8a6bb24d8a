//! The shapes that levels are made of: meshes, height fields, chains and grids.

use glam::Vec3;

use super::mesh_files::MeshFiles;
use super::shape_memory::{count_cells, count_height_field, count_mesh};
use super::size::{Size, impossible};
use crate::config::{At, Budget, Finite, Mistake, Numbers, bounded, table};
use crate::math::Coordinates;
use crate::shapes::{Chunked, Dim, HeightField, Mesh, MeshData, Shape, ShapeError};

bounded! {
    Index(whole u32) = 0, u32::MAX, "a whole number, 0 or more";
    MaterialNumber(whole u8) = 0, u8::MAX, "a whole number from 0 to 255";
}

table! {
    /// Give either a file, or vertices and triangles.
    pub(super) struct MeshTable {
        /// An OBJ or glTF file, from the scene's own folder.
        file: Option<String>,
        vertices: Option<Vec<Numbers>>,
        /// Three places in the list of vertices for each, counted from 0.
        triangles: Option<Vec<[Index; 3]>>,
        /// For each triangle, the number of one of the body's materials.
        materials: Option<Vec<MaterialNumber>>,
    }

    pub(super) struct HeightFieldTable {
        /// One row for each step along z, with one height for each step along x.
        heights: Vec<Vec<Finite>>,
        /// The full extents along x and z.
        size: [Size; 2],
        /// The column and row of each cell that is left out, counted from 0.
        holes: Option<Vec<[Index; 2]>>,
        /// For each row of cells, the number of one of the body's materials for each cell.
        materials: Option<Vec<Vec<MaterialNumber>>>,
    }

    pub(super) struct ChainTable {
        points: Vec<Numbers>,
        /// Whether the last point is joined to the first.
        closed: Option<bool>,
        /// For each segment, the number of one of the body's materials.
        materials: Option<Vec<MaterialNumber>>,
    }

    pub(super) struct TilesTable {
        /// The rows as they are seen, top first. 0 is empty; any other number is solid, and names
        /// one of the body's materials.
        cells: Vec<Vec<MaterialNumber>>,
        /// One number, or one for each axis; 1 by default.
        cell_size: Option<Numbers<Size>>,
    }

    pub(super) struct VoxelsTable {
        /// Layers from the bottom up, each with one row for each step along z. 0 is empty; any
        /// other number is solid, and names one of the body's materials.
        cells: Vec<Vec<Vec<MaterialNumber>>>,
        /// One number, or one for each axis; 1 by default.
        cell_size: Option<Numbers<Size>>,
    }
}

impl MeshTable {
    pub fn build<D: Dim>(&self, files: &MeshFiles<D>, budget: &Budget) -> Result<Mesh<D>, Mistake> {
        let mesh = match (&self.file, &self.vertices, &self.triangles) {
            (Some(file), None, None) => files.mesh(file, budget).at("file")?,
            (Some(_), ..) => {
                return Err(
                    Mistake::says("is given with vertices or triangles; give only one").at("file")
                );
            }
            (None, None, _) => return Err(Mistake::missing("vertices").assuming("file")),
            (None, _, None) => return Err(Mistake::missing("triangles")),
            (None, Some(vertices), Some(triangles)) => listed(vertices, triangles, budget)?,
        };
        with_materials(mesh, self.materials.as_deref(), budget)
    }

    pub fn decompose<D: Dim>(
        &self,
        files: &MeshFiles<D>,
        budget: &Budget,
    ) -> Result<Vec<Shape<D>>, Mistake> {
        if self.materials.is_some() {
            return Err(
                Mistake::says("has no use here: the triangles become hulls").at("materials")
            );
        }
        files.decomposed(&self.build(files, budget)?, budget)
    }
}

fn listed<D: Dim>(
    vertices: &[Numbers],
    triangles: &[[Index; 3]],
    budget: &Budget,
) -> Result<Mesh<D>, Mistake> {
    let vertices: Vec<Vec3> = Numbers::each(vertices).at("vertices")?;
    count_mesh(vertices.len(), triangles.len(), budget)?;
    Mesh::of_triangles(&vertices, triangles.iter().map(|each| each.map(u32::from))).map_err(
        |error| match error {
            ShapeError::Index { piece, vertices, .. } => {
                let allowed = format!("three of the {vertices} vertices, counted from 0");
                Mistake::must_be(allowed).assuming("vertices").at(piece).at("triangles")
            }
            other => impossible(other),
        },
    )
}

impl HeightFieldTable {
    pub fn build<D: Dim>(&self, budget: &Budget) -> Result<Mesh<D>, Mistake> {
        let (rows, columns) = (self.heights.len(), width(&self.heights, "heights").at("heights")?);
        count_height_field(rows * columns, budget)?;
        let heights: Vec<f32> = self.heights.iter().flatten().map(|height| height.0).collect();
        let field = HeightField::new::<D>(&heights, [columns, rows], self.size.map(f32::from));
        let mut mesh = Mesh::of(MeshData::HeightField(field.map_err(impossible)?));
        let cells = [columns - 1, rows - 1];
        for (nth, hole) in self.holes.iter().flatten().enumerate() {
            let [column, row] = hole.map(|index| index.0 as usize);
            if column >= cells[0] || row >= cells[1] {
                let allowed =
                    format!("one of the {} by {} cells, counted from 0", cells[0], cells[1]);
                return Err(Mistake::must_be(allowed).assuming("heights").at(nth).at("holes"));
            }
            mesh.set_hole(row * cells[0] + column, true);
        }
        let Some(materials) = &self.materials else { return Ok(mesh) };
        if [width(materials, "materials").at("materials")?, materials.len()] != cells {
            let allowed = format!("{} rows of {} numbers, one for each cell", cells[1], cells[0]);
            return Err(Mistake::must_be(allowed).assuming("heights").at("materials"));
        }
        with_materials(mesh, Some(&materials.concat()), budget)
    }
}

impl ChainTable {
    pub fn build<D: Dim>(&self, budget: &Budget) -> Result<Mesh<D>, Mistake> {
        let points = Numbers::each(&self.points).at("points")?;
        count_mesh(points.len(), points.len(), budget)?;
        let chain = Mesh::chain(&points, self.closed.unwrap_or(false)).map_err(impossible)?;
        with_materials(chain, self.materials.as_deref(), budget)
    }
}

impl TilesTable {
    pub fn build<D: Dim>(&self, budget: &Budget) -> Result<Mesh<D>, Mistake> {
        let counts = [width(&self.cells, "cells").at("cells")?, self.cells.len(), 1];
        grid(self.cells.iter().rev(), counts, &self.cell_size, budget)
    }
}

impl VoxelsTable {
    pub fn build<D: Dim>(&self, budget: &Budget) -> Result<Mesh<D>, Mistake> {
        let depth = width(&self.cells, "cells").at("cells")?;
        let columns = self.cells.iter().flatten().next().map_or(0, Vec::len);
        for (nth, layer) in self.cells.iter().enumerate() {
            all_as_long(layer, columns, "cells").at(nth).at("cells")?;
        }
        let rows = (0..depth).flat_map(|z| self.cells.iter().map(move |layer| &layer[z]));
        grid(rows, [columns, self.cells.len(), depth], &self.cell_size, budget)
    }
}

fn grid<'a, D: Dim>(
    rows: impl Iterator<Item = &'a Vec<MaterialNumber>>,
    counts: [usize; 3],
    cell_size: &Option<Numbers<Size>>,
    budget: &Budget,
) -> Result<Mesh<D>, Mistake> {
    let mut size = D::Vector::splat(1.0);
    if let Some(written) = cell_size {
        let along = written.spread(D::AXES).at("cell_size")?;
        size = D::Vector::from_fn(|axis| along(axis).0);
    }
    count_cells(counts.iter().product(), budget)?;
    let cells: Vec<u8> = rows.flatten().map(|cell| cell.0).collect();
    Mesh::grid(&cells, counts, size).map_err(impossible)
}

/// The length that each of `rows` has.
fn width<T>(rows: &[Vec<T>], key: &'static str) -> Result<usize, Mistake> {
    let width = rows.first().map_or(0, Vec::len);
    all_as_long(rows, width, key).map(|()| width)
}

fn all_as_long<T>(rows: &[Vec<T>], width: usize, key: &'static str) -> Result<(), Mistake> {
    let Some(row) = rows.iter().position(|row| row.len() != width) else { return Ok(()) };
    Err(Mistake::must_be(format_args!("a list of {width}, like the first row"))
        .assuming(key)
        .at(row))
}

fn with_materials<D: Dim>(
    mut mesh: Mesh<D>,
    numbers: Option<&[MaterialNumber]>,
    budget: &Budget,
) -> Result<Mesh<D>, Mistake> {
    if let Some(numbers) = numbers {
        count_cells(numbers.len(), budget)?;
        let numbers = Chunked::new(numbers.len(), numbers.iter().map(|number| number.0));
        mesh.set_materials(numbers).map_err(impossible).at("materials")?;
    }
    Ok(mesh)
}
