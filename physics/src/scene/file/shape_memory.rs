//! The memory that shapes take, which is counted before they are built.

use crate::config::{Budget, Mistake};

/// What a mesh keeps, and what more it takes while it is built, in bytes. A segment counts as a
/// triangle.
const VERTEX_BYTES: MemoryUse = MemoryUse { kept: 16, borrowed: 16 };
const TRIANGLE_BYTES: MemoryUse = MemoryUse { kept: 100, borrowed: 56 };
/// The same for a hull: for the hull itself, each point given, and each that is a corner.
const HULL_BYTES: MemoryUse = MemoryUse { kept: 512, borrowed: 0 };
const POINT_BYTES: MemoryUse = MemoryUse { kept: 12, borrowed: 256 };
const CORNER_BYTES: MemoryUse = MemoryUse { kept: 256, borrowed: 0 };
/// The least that a mesh takes, with one node of its tree.
const MESH_BYTES: MemoryUse = MemoryUse { kept: 768, borrowed: 0 };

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
