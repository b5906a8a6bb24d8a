//! Up to eight facets side by side, and their distances from a point.

use std::hint::select_unpredictable;

use super::facet::Facet;
use crate::math::{Coordinates, F32x8, LANES, Lanes, Space, WideCoordinates, set_bits};
use crate::shapes::{Dim, Separation};

pub(super) type Vectors<D> = <D as Space>::WideVector<F32x8>;

/// The lanes past `len` mean nothing.
pub(super) struct Facets<D: Dim> {
    pub len: usize,
    pub ids: [u32; LANES],
    pub corners: [Vectors<D>; 3],
    pub normals: Vectors<D>,
}

/// A [`Separation`] for each lane.
pub(super) struct Separations<D: Dim> {
    pub distances: F32x8,
    pub normals: Vectors<D>,
    pub points: Vectors<D>,
    /// A bit for each whose point is on an edge or a corner.
    pub on_rim: u32,
}

impl<D: Dim> Facets<D> {
    #[inline(always)]
    pub fn new() -> Self {
        let zero = Vectors::<D>::zero();
        Self { len: 0, ids: [0; LANES], corners: [zero; 3], normals: zero }
    }

    /// A bit for each lane that is in use.
    #[inline(always)]
    pub fn used(&self) -> u32 {
        (1 << self.len) - 1
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Facet<D> {
        let (lane, [a, b, c]) = (lane % LANES, &self.corners);
        let corners = [a.lane(lane), b.lane(lane), c.lane(lane)];
        Facet { id: self.ids[lane], corners, normal: self.normals.lane(lane) }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, facet: &Facet<D>) {
        self.set_corners(lane, facet.id, facet.corners);
        self.normals.set_lane(lane % LANES, facet.normal);
    }

    /// Leaves the normal to [`Self::find_normals`].
    #[inline(always)]
    pub fn set_corners(&mut self, lane: usize, id: u32, corners: [D::Vector; 3]) {
        self.ids[lane % LANES] = id;
        for (to, corner) in self.corners.iter_mut().zip(corners) {
            to.set_lane(lane % LANES, corner);
        }
    }

    /// For triangles. One that is too small to have a normal faces up.
    #[inline(always)]
    pub fn find_normals(&mut self) {
        let [a, b, c] = self.corners;
        let across = D::wide_spin_at(D::wide_about(b - a), c - a);
        self.normals = directions::<D>(across, Vectors::<D>::splat(D::Vector::unit(1))).0;
    }

    /// The separation of each from a ball whose centre is `centres` from `origin`. The points are
    /// from `origin` too.
    #[inline(always)]
    pub fn to_balls(&self, origin: D::Vector, centres: Vectors<D>, radius: f32) -> Separations<D> {
        let (zero, one, far) = (F32x8::ZERO, F32x8::splat(1.0), F32x8::splat(f32::MAX));
        let (origin, [a, b, c], front) = (Vectors::<D>::splat(origin), self.corners, self.normals);
        let corners = [a - origin - centres, b - origin - centres, c - origin - centres];
        let height = front.dot(corners[0]);
        let (mut least, mut points) = (far, front * height);
        for corner in 0..D::AXES {
            let (from, to) = (corners[corner], corners[(corner + 1) % D::AXES]);
            let side = to - from;
            let beside =
                if D::AXES == 2 { side } else { D::wide_spin_at(D::wide_about(side), front) };
            let point = from + side * (-from.dot(side) / side.dot(side)).max(zero).min(one);
            let squared = point.dot(point);
            let is_nearer = beside.dot(to).lt(zero) & squared.lt(least);
            least = F32x8::select(is_nearer, squared, least);
            points = Vectors::<D>::select(is_nearer, point, points);
        }
        let (on_rim, square_on) =
            (least.lt(far), front * F32x8::select(height.lt(zero), -one, one));
        let (aslant, length) = directions::<D>(points, square_on);
        Separations {
            distances: F32x8::select(on_rim, length, height.max(-height)) - F32x8::splat(radius),
            normals: Vectors::<D>::select(on_rim, aslant, square_on),
            points: points + centres,
            on_rim: F32x8::bits(on_rim),
        }
    }
}

impl<D: Dim> Separations<D> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Separation<D> {
        let (lane, Self { distances, normals, points, .. }) = (lane % LANES, self);
        Separation {
            distance: distances.0[lane],
            normal: normals.lane(lane),
            point: points.lane(lane),
        }
    }

    /// The nearest of some lanes.
    #[inline(always)]
    pub fn nearest(&self, lanes: u32) -> Option<usize> {
        let distance = |lane: usize| self.distances.0[lane % LANES];
        set_bits(lanes).reduce(|a, b| select_unpredictable(distance(b) < distance(a), b, a))
    }

    /// A bit for each whose point is on a facet, to within `tolerance`.
    #[inline(always)]
    pub fn on(&self, corners: [D::Vector; 3], front: D::Vector, tolerance: f32) -> u32 {
        let beyond = |from: D::Vector, way: D::Vector| {
            (self.points - Vectors::<D>::splat(from)).dot(Vectors::<D>::splat(way))
        };
        let height = beyond(corners[0], front);
        let mut is_on = height.max(-height).le(F32x8::splat(tolerance));
        for corner in 0..D::AXES {
            let to = corners[(corner + 1) % D::AXES];
            let outward = D::beside(to - corners[corner], front);
            is_on = is_on & beyond(to, outward).le(F32x8::splat(tolerance * outward.length()));
        }
        F32x8::bits(is_on)
    }

    /// A bit for each that is no further than `distance`.
    #[inline(always)]
    pub fn within(&self, distance: f32) -> u32 {
        F32x8::bits(self.distances.le(F32x8::splat(distance)))
    }
}

/// Vectors at unit length, or `otherwise` where they are too short; and their lengths.
#[inline(always)]
fn directions<D: Dim>(mut vectors: Vectors<D>, otherwise: Vectors<D>) -> (Vectors<D>, F32x8) {
    let squared = vectors.dot(vectors);
    let length = squared.sqrt();
    for axis in 0..D::AXES {
        *vectors.axis_mut(axis) = vectors.axis(axis) / length;
    }
    (Vectors::<D>::select(F32x8::splat(f32::MIN_POSITIVE).le(squared), vectors, otherwise), length)
}
