//! Changing a mesh in place, and telling afterwards where it changed.

use super::pyramid::{Cell, CellTree, cell_at, cells_between};
use super::{Chunked, Mesh, MeshData, stretched};
use crate::math::{Aabb, Coordinates};
use crate::shapes::error::check_coordinate;
use crate::shapes::{Dim, ShapeError};

/// Each setter takes a position that is in range, and does nothing to a mesh of another kind.
impl<D: Dim> Mesh<D> {
    pub fn set_height(&mut self, index: usize, height: f32) -> Result<(), ShapeError> {
        check_coordinate(index, height)?;
        if let MeshData::HeightField(field) = &mut self.data {
            check_coordinate(index, height * self.scale.axis(1))?;
            field.set_height::<D>(index, height);
            self.refresh();
        }
        Ok(())
    }

    pub fn set_hole(&mut self, element: usize, hole: bool) {
        if let MeshData::HeightField(field) = &mut self.data {
            field.holes.set(element, hole.into());
            self.refresh();
        }
    }

    /// For a grid this sets the cell, and 0 empties it.
    pub fn set_material(&mut self, element: usize, material: u8) {
        if let MeshData::Grid(grid) = &mut self.data {
            grid.set::<D>(element, material);
            return self.refresh();
        }
        if self.materials.len() == 0 {
            self.materials = Chunked::blank(self.element_count());
        }
        self.materials.set(element, material);
    }

    /// Sets the material of every element.
    pub fn set_materials(&mut self, materials: Chunked<u8>) -> Result<(), ShapeError> {
        let (found, needed) = (materials.len(), self.element_count());
        if found != needed {
            return Err(ShapeError::Length { what: "materials", found, needed });
        }
        match self.data {
            MeshData::Grid(_) => {
                materials.iter().enumerate().for_each(|(at, it)| self.set_material(at, it))
            }
            MeshData::List(_) | MeshData::HeightField(_) => self.materials = materials,
        }
        Ok(())
    }

    /// Visits boxes that between them hold all that differs from `old`, before and after.
    pub fn changes_since(&self, old: &Self, mut visit: impl FnMut(Aabb<D>)) {
        let mut scaled = |aabb| visit(stretched(&aabb, self.scale));
        match (&self.data, &old.data) {
            (MeshData::HeightField(new), MeshData::HeightField(was))
                if (self.scale, new.samples(), new.size)
                    == (old.scale, was.samples(), was.size) =>
            {
                let (counts, blank) = (CellTree::<D>::counts(new), Chunked::blank(new.holes.len()));
                let [now, before] = [self, old]
                    .map(|mesh| if mesh.materials.len() == 0 { &blank } else { &mesh.materials });
                let repainted = now.differences(before).map(|at| [cell_at(at as u32, counts); 2]);
                for [low, high] in runs(new.changed_cells(was).chain(repainted)) {
                    let heights = cells_between(low, high)
                        .flat_map(|cell| [new, was].map(|it| CellTree::<D>::summary(it, cell)));
                    let range = heights
                        .reduce(<super::HeightField as CellTree<D>>::merge)
                        .unwrap_or_default();
                    new.aabb(low, high.map(|at| at + 1), range).into_iter().for_each(&mut scaled);
                }
            }
            (MeshData::Grid(new), MeshData::Grid(was))
                if (self.scale, new.counts) == (old.scale, was.counts) =>
            {
                let cells =
                    new.cells.differences(&was.cells).map(|at| [cell_at(at as u32, new.counts); 2]);
                for [low, high] in runs(cells) {
                    new.aabb(low, high.map(|at| at + 1), 1).into_iter().for_each(&mut scaled);
                }
            }
            _ if self == old => {}
            _ => visit(self.bounds.union(&old.bounds)),
        }
    }
}

/// Joins blocks of cells that follow each other along x.
fn runs(blocks: impl Iterator<Item = [Cell; 2]>) -> impl Iterator<Item = [Cell; 2]> {
    itertools::Itertools::coalesce(blocks, |[low, high], [next_low, next_high]| {
        let follows = (low[0]..=high[0] + 1).contains(&next_low[0])
            && high[0] <= next_high[0]
            && (low[1..] == next_low[1..] && high[1..] == next_high[1..]);
        if follows { Ok([low, next_high]) } else { Err(([low, high], [next_low, next_high])) }
    })
}
