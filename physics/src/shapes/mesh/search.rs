//! Finding the facets of a mesh, however it is stored and scaled.

use std::cell::Cell;
use std::sync::Arc;

use super::facet::Facet;
use super::facets::Facets;
use super::pyramid::CellTree;
use super::{Mesh, MeshData, indices, stretched};
use crate::math::{Aabb, Coordinates, F32x8, LANES, max, min};
use crate::shapes::Dim;
use crate::shapes::fixed_vec::Each;

/// Covers the rounding of a slab test, or of taking a box to the unscaled frame.
const SLACK: f32 = 4.0 * f32::EPSILON;

impl<D: Dim> Mesh<D> {
    #[inline(always)]
    fn is_scaled(&self) -> bool {
        self.scale != D::Vector::splat(1.0)
    }

    #[inline(always)]
    fn is_mirrored(&self) -> bool {
        self.scale.numbers().fold(false, |mirrored, scale| mirrored != (scale < 0.0))
    }

    /// A facet of the data, at the mesh's scale, with its front on the same side.
    #[inline(always)]
    pub(super) fn scale_facet(&self, facet: Facet<D>) -> Facet<D> {
        if !self.is_scaled() {
            return facet;
        }
        let [a, b, c] = facet.corners.each(|corner| corner.times(self.scale));
        let corners =
            if self.is_mirrored() { [b, a, if D::AXES == 2 { a } else { c }] } else { [a, b, c] };
        let normal = self.unscaled(facet.normal).direction().unwrap_or(facet.normal);
        Facet { id: facet.id, corners, normal }
    }

    #[inline(always)]
    pub(super) fn unscaled(&self, vector: D::Vector) -> D::Vector {
        vector.zip(self.scale, |x, scale| x / scale)
    }

    pub(super) fn facet(&self, id: u32) -> Facet<D> {
        self.scale_facet(match &self.data {
            MeshData::List(list) => list.facet(id),
            MeshData::HeightField(field) => field.facet(id),
            MeshData::Grid(grid) => grid.facet(id),
        })
    }

    /// Whether `test` holds for the corners of any facet at one corner of this one.
    pub(super) fn any_around(
        &self,
        facet: &Facet<D>,
        corner: usize,
        test: impl Fn([D::Vector; 3]) -> bool,
    ) -> bool {
        let corner = if self.is_mirrored() && corner < 2 { 1 - corner } else { corner };
        let test = |corners: [D::Vector; 3]| test(corners.each(|corner| corner.times(self.scale)));
        match &self.data {
            MeshData::List(list) => list.any_around(facet.id, corner, test),
            MeshData::HeightField(field) => field.any_around(facet.id, corner, test),
            MeshData::Grid(grid) => grid.any_around::<D>(facet.id, corner, test),
        }
    }

    /// A box in the frame of the data that holds one of the mesh's.
    #[inline(always)]
    fn unscaled_box(&self, aabb: &Aabb<D>) -> Aabb<D> {
        if !self.is_scaled() {
            return *aabb;
        }
        let Aabb::<D> { low, high } = stretched(aabb, self.scale.map(|scale| 1.0 / scale));
        Aabb { low: low.map(|x| x - SLACK * x.abs()), high: high.map(|x| x + SLACK * x.abs()) }
    }

    /// [`Self::overlapping`], up to eight at a time.
    pub(super) fn overlapping_eights(&self, aabb: &Aabb<D>, visit: &mut dyn FnMut(&Facets<D>)) {
        let mut facets = Facets::new();
        if let MeshData::HeightField(field) = &self.data {
            let empty = &mut |facets: &mut Facets<D>| {
                facets.find_normals();
                for lane in (0..facets.len).filter(|_| self.is_scaled()) {
                    facets.set(lane, &self.scale_facet(facets.get(lane)));
                }
                visit(facets);
                facets.len = 0;
            };
            field.gather(&self.unscaled_box(aabb), &mut facets, empty);
            if facets.len > 0 {
                empty(&mut facets);
            }
            return;
        }
        self.overlapping(aabb, &mut |facet| {
            facets.set(facets.len, facet);
            facets.len += 1;
            if facets.len == LANES {
                visit(&facets);
                facets.len = 0;
            }
        });
        if facets.len > 0 {
            visit(&facets);
        }
    }

    /// Visits each facet that meets `aabb`, and some others that are near it.
    pub(in crate::shapes) fn overlapping(&self, aabb: &Aabb<D>, visit: &mut dyn FnMut(&Facet<D>)) {
        let aabb = self.unscaled_box(aabb);
        let (mut visit, meets) =
            (|facet| visit(&self.scale_facet(facet)), |other: &Aabb<D>| other.meets(&aabb));
        match &self.data {
            MeshData::List(list) => {
                list.tree.overlapping(F32x8::ZERO, &aabb, |id| visit(list.facet(id)))
            }
            MeshData::HeightField(field) => field
                .search(&aabb, D::Vector::ZERO, meets, |cell| field.facets_of(cell, &mut visit)),
            MeshData::Grid(grid) => {
                grid.search(&aabb, D::Vector::ZERO, meets, |cell| grid.facets_of(cell, &mut visit))
            }
        }
    }

    /// Visits each facet that a box of `half_size` may meet as it moves from `origin` by `travel`,
    /// roughly nearest first. `visit` returns the fraction beyond which nothing matters any more.
    pub(super) fn along(
        &self,
        mut origin: D::Vector,
        mut travel: D::Vector,
        mut half_size: D::Vector,
        visit: &mut dyn FnMut(&Facet<D>) -> f32,
    ) {
        if self.is_scaled() {
            half_size += (origin.map(f32::abs) + travel.map(f32::abs))
                .zip(self.bounds.high.zip(-self.bounds.low, max), min)
                * SLACK;
            (origin, travel) = (self.unscaled(origin), self.unscaled(travel));
            half_size = self.unscaled(half_size).map(f32::abs);
        }
        let (limit, rate) = (Cell::new(1.0), travel.map(|x| 1.0 / x));
        let mut visit = |facet| {
            limit.set(min(visit(&self.scale_facet(facet)), limit.get()));
            limit.get()
        };
        let is_entered = |aabb: &Aabb<D>| {
            let (low, high) = (
                (aabb.low - origin - half_size).times(rate),
                (aabb.high - origin + half_size).times(rate),
            );
            let (mut enter, mut leave) = (0.0, limit.get());
            for axis in 0..D::AXES {
                let (low, high) = (low.axis(axis), high.axis(axis));
                let (near, far) = if rate.axis(axis) < 0.0 { (high, low) } else { (low, high) };
                // Travel within the plane of a side gives NaN, which this order ignores.
                (enter, leave) = (max(near, enter), min(far, leave));
            }
            enter <= leave * (1.0 + SLACK)
        };
        let path = Aabb::around(origin, half_size).swept(travel);
        match &self.data {
            MeshData::List(list) => {
                list.tree.along(F32x8::ZERO, origin, travel, half_size, |id| visit(list.facet(id)))
            }
            MeshData::HeightField(field) => field.search(&path, travel, is_entered, |cell| {
                field.facets_of(cell, |facet| _ = visit(facet))
            }),
            MeshData::Grid(grid) => grid.search(&path, travel, is_entered, |cell| {
                grid.facets_of(cell, |facet| _ = visit(facet))
            }),
        }
    }

    /// Calls `line` with the ends of each side of each facet, but for the diagonals of a grid.
    pub(in crate::shapes) fn outline(&self, line: &mut dyn FnMut(D::Vector, D::Vector)) {
        let is_grid = matches!(self.data, MeshData::Grid(_));
        self.overlapping(&self.bounds, &mut |facet| {
            for edge in D::FACET
                .edges
                .iter()
                .filter(|edge| !(is_grid && edge.ends.contains(&2) && self.is_diagonal(edge.ends)))
            {
                line(facet.corners[edge.ends[0] as usize], facet.corners[edge.ends[1] as usize]);
            }
        });
    }

    /// Whether a side of a voxel's triangle is across from its right angle.
    fn is_diagonal(&self, ends: [u32; 2]) -> bool {
        !ends.contains(&self.is_mirrored().into())
    }

    /// The vertices, and the indices of each facet's corners. All but an unscaled list make them on
    /// the first call.
    pub fn indexed(&self) -> (&[D::Vector], &[D::Piece]) {
        let make = || match &self.data {
            MeshData::List(list) => {
                (list.vertices.iter().map(|vertex| vertex.times(self.scale)).collect(), Vec::new())
            }
            MeshData::HeightField(field) => {
                let [columns, rows] = field.samples().map(|count| count as u32);
                let vertex = |at: u32| {
                    field.vertex::<D::Vector>(at % columns, at / columns).times(self.scale)
                };
                (
                    (0..columns * rows).map(vertex).collect(),
                    field.triangles().map(indices::<D>).collect(),
                )
            }
            MeshData::Grid(_) => {
                let (mut vertices, mut facets) = (Vec::new(), Vec::new());
                self.overlapping(&self.bounds, &mut |facet| {
                    facets
                        .push(indices::<D>([0, 1, 2].map(|corner| vertices.len() as u32 + corner)));
                    vertices.extend(&facet.corners[..D::AXES]);
                });
                (vertices, facets)
            }
        };
        let made = || &**self.indexed.get_or_init(|| Arc::new(make()));
        match &self.data {
            MeshData::List(list) if self.is_scaled() => (&made().0, &list.facets),
            MeshData::List(list) => (&list.vertices, &list.facets),
            MeshData::HeightField(_) | MeshData::Grid(_) => (&made().0, &made().1),
        }
    }
}
