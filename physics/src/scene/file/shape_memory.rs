//! The memory that shapes take, which is counted before they are built.

use crate::config::{Budget, Mistake};

/// What a mesh keeps, and what more it takes while it is built, in bytes. A segment counts as a
/// triangle.
const VERTEX_BYTES: MemoryUse = MemoryUse { kept: 16, borrowed: 16 };
const TRIANGLE_BYTES: MemoryUse = MemoryUse { kept: 100, borrowed: 56 };
/// The same for a hull: for the hull itself, each point given, and each that is a corner.
const HULL_BYTES: MemoryUse = MemoryUse { kept: 1024, borrowed: 0 };
const POINT_BYTES: MemoryUse = MemoryUse { kept: 12, borrowed: 268 };
const CORNER_BYTES: MemoryUse = MemoryUse { kept: 448, borrowed: 0 };
/// The least that a mesh takes, with one node of its tree.
const MESH_BYTES: MemoryUse = MemoryUse { kept: 1024, borrowed: 0 };

/// The same for each height of a height field, and for each cell of a grid, with their pyramids.
const HEIGHT_BYTES: MemoryUse = MemoryUse { kept: 16, borrowed: 4 };
const CELL_BYTES: MemoryUse = MemoryUse { kept: 2, borrowed: 2 };
/// What the part-filled chunks of a pyramid of bytes may take. One of heights takes eight times it.
const CHUNKS_BYTES: MemoryUse = MemoryUse { kept: 16 << 12, borrowed: 0 };

struct MemoryUse {
    kept: usize,
    borrowed: usize,
}

impl MemoryUse {
    fn count(&self, items: usize, budget: &Budget) -> Result<(), Mistake> {
        budget.keep(self.kept.saturating_mul(items))?;
        budget.borrow(self.borrowed.saturating_mul(items))
    }
}

pub(super) fn count_mesh(
    vertices: usize,
    triangles: usize,
    budget: &Budget,
) -> Result<(), Mistake> {
    MESH_BYTES.count(1, budget)?;
    VERTEX_BYTES.count(vertices, budget)?;
    TRIANGLE_BYTES.count(triangles, budget)
}

pub(super) fn count_hull(points: usize, budget: &Budget) -> Result<(), Mistake> {
    HULL_BYTES.count(1, budget)?;
    POINT_BYTES.count(points, budget)
}

/// How many of a hull's points are corners is known only once it is built.
pub(super) fn count_hull_corners(corners: usize, budget: &Budget) -> Result<(), Mistake> {
    CORNER_BYTES.count(corners, budget)
}

pub(super) fn count_height_field(heights: usize, budget: &Budget) -> Result<(), Mistake> {
    CHUNKS_BYTES.count(8, budget)?;
    HEIGHT_BYTES.count(heights, budget)
}

/// For the cells of a grid, or the materials of any mesh.
pub(super) fn count_cells(cells: usize, budget: &Budget) -> Result<(), Mistake> {
    CHUNKS_BYTES.count(1, budget)?;
    CELL_BYTES.count(cells, budget)
}

/// A mesh file is held whole, beside what is parsed from it.
#[cfg(feature = "mesh-files")]
pub(super) fn count_file(bytes: u64, budget: &Budget) -> Result<(), Mistake> {
    budget.borrow(usize::try_from(bytes).unwrap_or(usize::MAX).saturating_mul(4))
}
