//! The inside of a grid. No other mesh has one.

use super::{Mesh, MeshData};
use crate::math::{Coordinates, Pose};
use crate::shapes::{Dim, Separation, Shape};

impl<D: Dim> Mesh<D> {
    /// Whether the front of each facet is outside, and its back within something solid.
    #[inline(always)]
    pub(super) fn has_inside(&self) -> bool {
        matches!(self.data, MeshData::Grid(_))
    }

    /// The element whose inside holds a point.
    #[inline]
    pub(in crate::shapes) fn element_holding(&self, point: D::Vector) -> Option<u32> {
        let MeshData::Grid(grid) = &self.data else { return None };
        Some(self.element(grid.half::<D>(grid.cell_holding(self.unscaled(point))?, 0, 0).id))
    }

    /// If a shape's middle is within a solid cell: its overlap by the shortest straight way out
    /// along an axis, and the element that it would leave by.
    #[inline]
    pub(super) fn way_out(&self, shape: &Shape<D>, pose: &Pose<D>) -> Option<(Separation<D>, u32)> {
        let MeshData::Grid(grid) = &self.data else { return None };
        let cell = grid.cell_holding(self.unscaled(pose.point(shape.centroid())))?;
        let mut best: Option<(Separation<D>, u32)> = None;
        // Upward first, which wins a tie.
        for face in (0..2 * D::AXES).map(|nth| (nth + 3) % (2 * D::AXES)) {
            let width = self.scale.axis(face / 2).abs();
            let most = best.map_or(u32::MAX, |(best, _)| (1.0 - best.distance / width) as u32);
            let Some(last) = grid.last_solid(cell, face, most) else { continue };
            let exit = self.scale_facet(grid.half(last, face, 0));
            let deepest = pose.point(shape.support(D::unrotate(pose.rotation, -exit.normal)));
            let distance = exit.normal.dot(deepest - exit.corners[0]);
            if best.is_none_or(|(best, _)| distance > best.distance) {
                let point = deepest - exit.normal * distance;
                best = Some((
                    Separation { distance, normal: -exit.normal, point },
                    self.element(exit.id),
                ));
            }
        }
        best
    }
}
