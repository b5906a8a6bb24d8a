//! How a convex shape nears one facet, where a few support points tell.
//!
//! Either its lowest point is over the facet, and then that is the nearest; or it is beyond an edge.
//! Seen along that edge the facet is a ray in a plane, and the nearest feature is found by narrowing
//! down a range of directions. Only what is left needs the search that serves any two shapes.

use super::facet::Facet;
use super::pair::MeshPair;
use crate::math::{Coordinates, clamp, max};
use crate::shapes::convex::{FACE_BIAS, TIE, sign};
use crate::shapes::fixed_vec::{Each, FixedVec};
use crate::shapes::reduce::reduce;
use crate::shapes::{Dim, Manifold, ManifoldPoint, Separation};

/// A polytope needs two or three steps. A curve may be given up on.
const MOST_STEPS: usize = 6;
/// The most vertices that a [`Approach::Whole`] contact is chosen from.
const MOST_VERTICES: usize = 12;

pub(super) enum Approach<D: Dim> {
    /// Further than the margin.
    Clear,
    /// Its lowest point is over the facet.
    Face,
    /// So is every vertex that is within the margin of the facet's plane. While those are held, no
    /// part of the shape can reach that plane, or anything behind it.
    Whole(Manifold<D>),
    /// Its lowest point is beyond an edge. [`LocalFacet::at_edges`] tells more.
    Aside,
    /// It is nearest to an edge.
    Edge(Separation<D>),
    Unknown,
}

/// A facet in the frame of the shape.
pub(super) struct LocalFacet<'a, D: Dim> {
    pair: &'a MeshPair<'a, D>,
    corners: [D::Vector; 3],
    /// The normal on the shape's side.
    up: D::Vector,
    /// How far along that the facet is. A distant corner, once turned, no longer tells.
    level: f32,
    /// Out of each side, within the facet's plane, and as long as the side.
    outward: [D::Vector; 3],
    lowest: D::Vector,
    /// The margin, as a distance from the shape's core.
    reach: f32,
    slop: f32,
}

/// A point of the shape, from the start of an edge.
#[derive(Clone, Copy)]
struct Seen<V> {
    offset: V,
    /// How far it is beyond the edge, and how far above the facet.
    out: f32,
    up: f32,
}

impl<'a, D: Dim> LocalFacet<'a, D> {
    #[inline(always)]
    pub fn new(pair: &'a MeshPair<'a, D>, facet: &Facet<D>, margin: f32, slop: f32) -> Self {
        let corners = pair.corners(facet).each(|corner| pair.frame.local_vector(corner));
        let front = pair.frame.local_vector(facet.normal);
        let side = -sign(facet.normal.dot(pair.corners(facet)[0] - pair.centroid));
        let (up, level) = (front * side, facet.normal.dot(pair.corners(facet)[0]) * side);
        let outward =
            [0, 1, 2].each(|at| D::beside(corners[(at + 1) % D::AXES] - corners[at], front));
        let (lowest, reach) = (pair.support(-up), margin + pair.core.radius);
        Self { pair, corners, up, level, outward, lowest, reach, slop }
    }

    #[inline(always)]
    fn is_beyond(&self, side: usize, point: D::Vector) -> bool {
        self.outward[side].dot(point - self.corners[(side + 1) % D::AXES]) > 0.0
    }

    #[inline(always)]
    fn is_over(&self, point: D::Vector) -> bool {
        !(0..D::AXES).fold(false, |beyond, side| beyond | self.is_beyond(side, point))
    }

    /// What the facet's plane tells.
    #[inline]
    pub fn at_face(&self, margin: f32) -> Approach<D> {
        let Self { pair, up, reach, slop, .. } = *self;
        let height = |point: D::Vector| up.dot(point) - self.level;
        if height(self.lowest) > reach {
            return Approach::Clear;
        } else if !self.is_over(self.lowest) {
            return Approach::Aside;
        } else if height(self.lowest) < -FACE_BIAS * slop || pair.core.is_curved() {
            return Approach::Unknown;
        }
        let mut points = FixedVec::<ManifoldPoint<D>, MOST_VERTICES>::default();
        for &vertex in pair.core.vertices.iter().filter(|&&vertex| height(vertex) <= reach) {
            if points.is_full() || !self.is_over(vertex) {
                return Approach::Face;
            }
            points.push(ManifoldPoint {
                position: pair.frame.vector(vertex - up * height(vertex)),
                separation: height(vertex) - pair.core.radius,
            });
        }
        Approach::Whole(reduce(pair.frame.vector(-up), &points, margin, slop))
    }

    /// What the edges tell that the lowest point is beyond.
    #[inline]
    pub fn at_edges(&self) -> Approach<D> {
        let sides = (0..3).filter(|&side| D::AXES == 3 && self.is_beyond(side, self.lowest));
        sides.filter_map(|side| self.at_edge(side)).next().unwrap_or(Approach::Unknown)
    }

    fn at_edge(&self, side: usize) -> Option<Approach<D>> {
        let Self { pair, up, reach, slop, .. } = *self;
        let (start, out) = (self.corners[side], self.outward[side].direction()?);
        let see = |point: D::Vector| {
            let offset = point - start;
            Seen { offset, out: out.dot(offset), up: up.dot(offset) }
        };
        // The nearest feature is on the outline from `low` to `inner`.
        let (mut low, mut inner) = (see(self.lowest), see(pair.support(-out)));
        if inner.out > reach {
            return Some(Approach::Clear);
        }
        for _ in 0..MOST_STEPS {
            let (rise, run) = (inner.up - low.up, low.out - inner.out);
            let length = (rise * rise + run * run).sqrt();
            if length <= TIE * slop {
                return self.by_vertex(side, low);
            }
            let (rise, run) = (rise / length, run / length);
            let away = out * rise + up * run;
            let (next, along) =
                (see(pair.support(-away)), |it: Seen<_>| run * it.out - rise * it.up);
            let gap = away.dot(next.offset);
            if gap > reach {
                return Some(Approach::Clear);
            } else if gap < away.dot(low.offset) - 0.1 * TIE * slop {
                *(if along(next) > 0.0 { &mut low } else { &mut inner }) = next;
            } else if along(low) < 0.0 {
                return self.by_vertex(side, low);
            } else if along(inner) > 0.0 {
                return self.by_vertex(side, inner);
            } else {
                let nearest = low.offset + (inner.offset - low.offset) * (along(low) / length);
                return self.by_line(side, nearest, away, gap);
            }
        }
        None
    }

    /// Where a vertex of the shape may be nearest to the line of an edge.
    fn by_vertex(&self, side: usize, vertex: Seen<D::Vector>) -> Option<Approach<D>> {
        let along = self.corners[(side + 1) % 3] - self.corners[side];
        let across = vertex.offset - along * (vertex.offset.dot(along) / along.length_squared());
        let (away, gap) = across.direction().map(|away| (away, self.gap_along(away)))?;
        if gap > self.reach {
            return Some(Approach::Clear);
        }
        let is_nearest = gap >= across.length() - 0.1 * TIE * self.slop;
        is_nearest.then(|| self.by_line(side, vertex.offset, away, gap))?
    }

    /// Where the point of the shape at `offset` is nearest to the line of an edge, which it is
    /// `gap` `away` from.
    fn by_line(
        &self,
        side: usize,
        offset: D::Vector,
        away: D::Vector,
        gap: f32,
    ) -> Option<Approach<D>> {
        let (start, frame) = (self.corners[side], &self.pair.frame);
        let along = self.corners[(side + 1) % 3] - start;
        let share = offset.dot(along) / along.length_squared();
        if !(0.0..=1.0).contains(&share) {
            let from_corner = (offset - along * clamp(share, 0.0, 1.0)).direction()?;
            return (self.gap_along(from_corner) > self.reach).then_some(Approach::Clear);
        }
        (gap >= -FACE_BIAS * self.slop).then(|| {
            Approach::Edge(Separation {
                distance: gap - self.pair.core.radius,
                normal: frame.vector(-away),
                point: frame.vector(start + along * share),
            })
        })
    }

    /// How far all of the shape's core is beyond all of the facet, along a unit vector.
    #[inline]
    fn gap_along(&self, away: D::Vector) -> f32 {
        let [a, b, c] = self.corners.each(|corner| away.dot(corner));
        away.dot(self.pair.support(-away)) - max(max(a, b), c)
    }
}
