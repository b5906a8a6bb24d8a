//! Eight manifolds.

use crate::math::{LANES, Lanes, Quad, WideCoordinates, Xyz};
use crate::shapes::{Dim, Manifold};

/// The gap of a point that is not in use.
pub const NO_POINT: f32 = 1e18;

/// A [`Manifold`] in each lane. Points in use come first; a lane may have none.
#[derive(Clone, Copy)]
pub struct WideManifold<D: Dim, L: Lanes> {
    pub normal: D::WideVector<L>,
    pub points: [D::WideVector<L>; 4],
    pub gaps: [L; 4],
}

impl<D: Dim, L: Lanes> WideManifold<D, L> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        let zero = WideCoordinates::zero();
        Self { normal: zero, points: [zero; 4], gaps: [L::splat(NO_POINT); 4] }
    }

    /// The lanes that have an `nth` point.
    #[inline(always)]
    pub fn has(&self, nth: usize) -> L::Mask {
        self.gaps[nth].lt(L::splat(NO_POINT))
    }

    /// The smallest gap.
    #[inline(always)]
    pub fn deepest(&self) -> L {
        let mut deepest = self.gaps[0];
        for &gap in &self.gaps[1..Manifold::<D>::MAX_POINTS] {
            deepest = deepest.min(gap);
        }
        deepest
    }

    /// Empties all lanes but these.
    #[inline(always)]
    pub(super) fn keep(&mut self, lanes: u32) {
        for gap in &mut self.gaps[..Manifold::<D>::MAX_POINTS] {
            *gap = L::select(L::mask(lanes), *gap, L::splat(NO_POINT));
        }
    }

    /// Takes the lanes that `found` has.
    #[inline(always)]
    pub(super) fn merge(&mut self, found: &LaneManifolds) {
        let (normal, len) = D::WideVector::<L>::unpack(L::from_quads(found.normals));
        let taken = L::splat(0.0).lt(len);
        self.normal = WideCoordinates::select(taken, normal, self.normal);
        for nth in 0..Manifold::<D>::MAX_POINTS {
            let (point, gap) = D::WideVector::<L>::unpack(L::from_quads(found.points[nth]));
            let gap = L::select(L::splat(nth as f32).lt(len), gap, L::splat(NO_POINT));
            self.points[nth] = WideCoordinates::select(taken, point, self.points[nth]);
            self.gaps[nth] = L::select(taken, gap, self.gaps[nth]);
        }
    }
}

/// Manifolds that were found one at a time, on their way into lanes.
#[derive(Default)]
pub(super) struct LaneManifolds {
    /// Each with its number of points.
    normals: [Quad; LANES],
    /// Each with its gap.
    points: [[Quad; LANES]; 4],
}

impl LaneManifolds {
    #[inline(always)]
    pub fn set<D: Dim>(&mut self, lane: usize, manifold: &Manifold<D>) {
        let record = |vector: D::Vector, scalar: f32| {
            let Xyz([x, y, z]) = Xyz::new(vector);
            Quad([x, y, z, scalar])
        };
        self.normals[lane] = record(manifold.normal, manifold.len as f32);
        let points = &manifold.points[..Manifold::<D>::MAX_POINTS];
        for (records, point) in self.points.iter_mut().zip(points) {
            records[lane] = record(point.position, point.separation);
        }
    }
}
