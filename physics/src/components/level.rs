//! Colliders that a level is made of: grids, the editing of terrain, and materials by element.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use scree_scheduler::DefaultFloats;

use super::Collider;
use crate::bodies::ColliderMaterial;
use crate::math::{D2, D3};
use crate::shapes::{Chunked, Dim, HeightField, Mesh, MeshData, Shape, ShapeError};

impl Collider<D2> {
    /// A tile map for static and kinematic bodies, with `counts` tiles along x and y from the
    /// entity's origin.
    ///
    /// `cells` runs along x first, from the lowest row. A cell of 0 is empty; any other is solid,
    /// and names its [material](Self::set_materials).
    ///
    /// # Errors
    /// If the cells do not fill the grid, or the size is impossible.
    pub fn tiles(cells: &[u8], counts: [usize; 2], cell_size: Vec2) -> Result<Self, ShapeError> {
        Self::of_mesh(|| Mesh::grid(cells, [counts[0], counts[1], 1], cell_size))
    }

    /// What a tile holds. `None` if there is no such tile.
    pub fn cell(&self, [x, y]: [usize; 2]) -> Option<u8> {
        self.cell_at([x, y, 0])
    }

    /// Fills or empties a tile. That wakes only the bodies beside it.
    ///
    /// # Errors
    /// If the collider has no such tile.
    pub fn set_cell(&mut self, [x, y]: [usize; 2], value: u8) -> Result<(), ShapeError> {
        self.set_element_material(self.cell_index([x, y, 0])?, value)
    }
}

impl Collider<D3> {
    /// Voxels for static and kinematic bodies, with `counts` of them along each axis from the
    /// entity's origin.
    ///
    /// `cells` runs along x first, then y, then z. A cell of 0 is empty; any other is solid, and
    /// names its [material](Self::set_materials).
    ///
    /// # Errors
    /// If the cells do not fill the grid, or the size is impossible.
    pub fn voxels(cells: &[u8], counts: [usize; 3], cell_size: Vec3) -> Result<Self, ShapeError> {
        Self::of_mesh(|| Mesh::grid(cells, counts, cell_size))
    }

    /// What a voxel holds. `None` if there is no such voxel.
    pub fn cell(&self, cell: [usize; 3]) -> Option<u8> {
        self.cell_at(cell)
    }

    /// Fills or empties a voxel. That wakes only the bodies beside it.
    ///
    /// # Errors
    /// If the collider has no such voxel.
    pub fn set_cell(&mut self, cell: [usize; 3], value: u8) -> Result<(), ShapeError> {
        self.set_element_material(self.cell_index(cell)?, value)
    }

    /// The height of a height field at a column and row, before any scale. `None` if there is no
    /// such place.
    pub fn height(&self, place: [usize; 2]) -> Option<f32> {
        let field = self.field().ok()?;
        Some(field.heights.get(index(&place, &field.samples()).ok()?))
    }

    /// Sets [`height`](Self::height). That wakes only the bodies on the four cells round it.
    ///
    /// # Errors
    /// If the collider has no such place, or the height is not finite.
    pub fn set_height(&mut self, place: [usize; 2], height: f32) -> Result<(), ShapeError> {
        let index = index(&place, &self.field()?.samples())?;
        self.edit_mesh(|mesh| mesh.set_height(index, height))
    }

    /// Whether the cell of a height field at a column and row is left out.
    pub fn is_hole(&self, cell: [usize; 2]) -> bool {
        let hole = |field: &HeightField| Some(field.holes.get(field_cell(field, cell).ok()?));
        self.field().ok().and_then(hole).is_some_and(|hole| hole != 0)
    }

    /// Sets [`is_hole`](Self::is_hole).
    ///
    /// # Errors
    /// If the collider has no such cell.
    pub fn set_hole(&mut self, cell: [usize; 2], hole: bool) -> Result<(), ShapeError> {
        let element = field_cell(self.field()?, cell)?;
        self.edit_mesh(|mesh| {
            mesh.set_hole(element, hole);
            Ok(())
        })
    }

    fn field(&self) -> Result<&HeightField, ShapeError> {
        match self.mesh_part().map(Mesh::data) {
            Ok(MeshData::HeightField(field)) => Ok(field),
            _ => Err(ShapeError::Kind { needed: "a height field" }),
        }
    }
}

impl<D: Dim> Collider<D> {
    /// The materials that triangles, segments and cells can have, which they number from 1.
    pub fn materials(&self) -> &[ColliderMaterial<D>] {
        self.first_part().materials()
    }

    /// Sets [`materials`](Self::materials). An element whose number is 0, or is past the end of
    /// them, has the collider's own friction, restitution and so on.
    pub fn set_materials(&mut self, materials: impl IntoIterator<Item = ColliderMaterial<D>>) {
        let materials = Some(Arc::new(Vec::from_iter(materials))).filter(|list| !list.is_empty());
        self.edit_parts(|part| part.materials.clone_from(&materials));
    }

    /// With other [`materials`](Self::materials).
    #[must_use]
    pub fn with_materials(
        mut self,
        materials: impl IntoIterator<Item = ColliderMaterial<D>>,
    ) -> Self {
        self.set_materials(materials);
        self
    }

    /// The number of the material of a triangle, segment or cell. `None` if there is none such.
    pub fn element_material(&self, element: usize) -> Option<u8> {
        let mesh = self.mesh_part().ok().filter(|mesh| element < mesh.element_count())?;
        Some(mesh.material(element as u32))
    }

    /// Sets [`element_material`](Self::element_material). In a grid, 0 empties the cell.
    ///
    /// # Errors
    /// If the collider has no such element.
    pub fn set_element_material(&mut self, element: usize, material: u8) -> Result<(), ShapeError> {
        let count = self.mesh_part()?.element_count();
        match self.element_material(element) {
            None => Err(ShapeError::OutOfRange { what: "element", index: element, count }),
            Some(old) if old == material => Ok(()),
            Some(_) => self.edit_mesh(|mesh| {
                mesh.set_material(element, material);
                Ok(())
            }),
        }
    }

    /// With the [`element_material`](Self::element_material) of every element, in order.
    ///
    /// # Errors
    /// If there is not one number for each triangle, segment or cell.
    pub fn with_element_materials(mut self, materials: &[u8]) -> Result<Self, ShapeError> {
        let materials = Chunked::new(materials.len(), materials.iter().copied());
        self.edit_mesh(|mesh| mesh.set_materials(materials))?;
        Ok(self)
    }

    fn mesh_part(&self) -> Result<&Mesh<D>, ShapeError> {
        self.first_part()
            .shape
            .as_mesh()
            .ok_or(ShapeError::Kind { needed: "a mesh, height field, chain or grid" })
    }

    fn edit_mesh(
        &mut self,
        edit: impl FnOnce(&mut Mesh<D>) -> Result<(), ShapeError>,
    ) -> Result<(), ShapeError> {
        self.mesh_part()?;
        self.stamp.mark_edited();
        let Shape::Mesh(mesh) = &mut Arc::make_mut(&mut self.collider_def).parts[0].shape else {
            unreachable!("`mesh_part` has found it")
        };
        DefaultFloats::around(|| edit(Arc::make_mut(mesh)))
    }

    fn cell_index(&self, cell: [usize; 3]) -> Result<usize, ShapeError> {
        match self.mesh_part().map(Mesh::data) {
            Ok(MeshData::Grid(grid)) => index(&cell, &grid.counts.map(|count| count as usize)),
            _ => Err(ShapeError::Kind { needed: "a grid of tiles or voxels" }),
        }
    }

    fn cell_at(&self, cell: [usize; 3]) -> Option<u8> {
        self.element_material(self.cell_index(cell).ok()?)
    }
}

fn field_cell(field: &HeightField, cell: [usize; 2]) -> Result<usize, ShapeError> {
    index(&cell, &field.samples().map(|count| count - 1))
}

/// The position of a place in a list that runs along its first axis first.
fn index(place: &[usize], counts: &[usize]) -> Result<usize, ShapeError> {
    let mut axes = place.iter().zip(counts).zip(["column", "row", "slice"]).rev();
    axes.try_fold(0, |sum, ((&index, &count), what)| match index < count {
        true => Ok(sum * count + index),
        false => Err(ShapeError::OutOfRange { what, index, count }),
    })
}
