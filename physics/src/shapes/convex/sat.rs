//! The separating axis test, over faces and over pairs of edges (Gregorius, GDC 2013).

use super::round::closest_on_segments;
use super::{ConvexPair, Core, Edge, Frame, Plane, largest};
use crate::math::{Coordinates, max, min};
use crate::shapes::fixed_vec::{Each, FixedVec};
use crate::shapes::{Dim, Separation};

/// Edges whose angle has a smaller sine than this span no axis; a face stands in for them.
const PARALLEL: f32 = 1e-5;
/// A wing may lean this far (a sine) past an axis, since a merged face is not quite flat.
const LEAN: f32 = 1e-4;

/// Up to this many faces are simply tried in order.
const FEW_FACES: usize = 8;

/// A face of one polytope, and the vertex of the other that is furthest behind it.
#[derive(Clone, Copy)]
pub struct FaceAxis {
    /// `f32::MIN` if the polytope has no faces.
    pub separation: f32,
    pub face: usize,
    pub vertex: usize,
}

impl FaceAxis {
    pub const NONE: Self = Self { separation: f32::MIN, face: 0, vertex: 0 };
}

/// The face of `core` that best separates it from `other`, which lies at `frame` within it.
/// Settles for the first that leaves more than `enough` between them.
#[inline]
pub fn best_face<D: Dim>(
    core: &Core<D>,
    other: &Core<D>,
    frame: &Frame<D>,
    enough: f32,
) -> FaceAxis {
    let mut best = FaceAxis::NONE;
    let mut probes = [frame.point(other.vertices[0]); 2];
    // With many faces, it pays to begin with one that is likely to be hard to beat.
    let mut likely = 0;
    if core.planes.len() > FEW_FACES {
        probes[0] = frame.point(other.vertices[other.support(frame.local_vector(-frame.origin))]);
        likely = largest(core.planes.iter().map(|plane| plane.height(probes[0]))).0;
    }
    for face in (likely..core.planes.len()).chain(0..likely) {
        let plane = &core.planes[face];
        // Any one vertex bounds a face's separation, which spares most faces the search.
        if probes.iter().any(|&probe| plane.height(probe) <= best.separation) {
            continue;
        }
        let vertex = other.support(frame.local_vector(-plane.normal));
        probes[0] = frame.point(other.vertices[vertex]);
        let separation = plane.height(probes[0]);
        if separation > best.separation {
            best = FaceAxis { separation, face, vertex };
            probes[1] = probes[0];
            if separation > enough {
                break;
            }
        }
    }
    best
}

/// An edge in `b`'s frame.
#[derive(Clone, Copy, Default)]
struct SatEdge<D: Dim> {
    start: D::Vector,
    span: D::Vector,
    direction: D::Vector,
    /// Unit vectors into the two faces.
    wings: [D::Vector; 2],
}

impl<D: Dim> SatEdge<D> {
    fn new(core: &Core<D>, edge: &Edge) -> Self {
        let start = core.vertex(edge.ends[0]);
        let unit = |to: u32| (core.vertex(to) - start).direction().unwrap_or_default();
        let span = core.vertex(edge.ends[1]) - start;
        Self { start, span, direction: unit(edge.ends[1]), wings: edge.wings.each(unit) }
    }

    fn placed(&self, frame: &Frame<D>) -> Self {
        Self {
            start: frame.point(self.start),
            span: frame.vector(self.span),
            direction: frame.vector(self.direction),
            wings: self.wings.each(|wing| frame.vector(wing)),
        }
    }
}

/// The edges that come within `depth` of a plane. When the least overlap is between two edges,
/// they are no further apart than the overlap along a face, so no others need be tried.
fn near_edges<'a, D: Dim>(
    core: &'a Core<D>,
    plane: Option<Plane<D>>,
    depth: f32,
) -> impl Iterator<Item = &'a Edge> {
    let plane = plane.unwrap_or_default();
    let height = move |end: u32| plane.height(core.vertex(end));
    core.topology
        .edges
        .iter()
        .filter(move |edge| min(height(edge.ends[0]), height(edge.ends[1])) <= depth)
}

/// For polytopes that overlap in 3D: the pair of edges that beats both best faces, if any does,
/// and whether they cross. If not, other edges tie with them and the point is not the deepest.
pub fn best_edges<D: Dim>(
    pair: &ConvexPair<D>,
    [on_a, on_b]: [FaceAxis; 2],
) -> Option<(Separation<D>, bool)> {
    let ConvexPair { a, b, frame } = pair;
    let mut most = max(on_a.separation, on_b.separation);
    let depth = max(-most, 0.0);
    let face_of_a = a.planes.get(on_a.face).map(|plane| plane.placed(frame));
    let face_of_b = b.planes.get(on_b.face).map(|plane| plane.placed(&frame.inverse()));
    let mut edges_of_b = near_edges(b, face_of_a, depth);
    let mut batch = FixedVec::<SatEdge<D>, 16>::default();
    let mut best = None;
    loop {
        batch.clear();
        batch.extend(edges_of_b.by_ref().take(16).map(|edge| SatEdge::new(b, edge)));
        if batch.is_empty() {
            return best;
        }
        for edge in near_edges(a, face_of_b, depth) {
            let first = SatEdge::new(a, edge).placed(frame);
            for second in batch.iter() {
                let Some(normals) = axes(&first, second) else { continue };
                for normal in normals.into_iter().flatten() {
                    if normal.dot(second.start - first.start) <= most {
                        continue;
                    }
                    // Measured on the whole shapes, so that no rounding can invent a gap.
                    let distance = pair.separation_along(normal);
                    if distance > most {
                        let shares =
                            closest_on_segments(first.start, first.span, second.start, second.span);
                        let point = second.start + second.span * shares.1;
                        let cross =
                            [shares.0, shares.1].iter().all(|&share| 0.0 < share && share < 1.0);
                        (most, best) =
                            (distance, Some((Separation { distance, normal, point }, cross)));
                    }
                }
            }
        }
    }
}

/// The normals, from `a` to `b`, along which both edges are the foremost parts of their shapes.
#[inline(always)]
fn axes<D: Dim>(a: &SatEdge<D>, b: &SatEdge<D>) -> Option<[Option<D::Vector>; 2]> {
    let across = D::beside(a.direction, b.direction);
    let [p, q, r, s] =
        [a.wings[0], a.wings[1], -b.wings[0], -b.wings[1]].each(|wing| wing.dot(across));
    let (forward, backward) = (max(max(p, q), max(r, s)), -min(min(p, q), min(r, s)));
    if min(forward, backward) > LEAN {
        return None;
    }
    let length = across.length();
    let side = |lean: f32, sign: f32| {
        (length > PARALLEL && lean <= LEAN * length).then(|| across * (sign / length))
    };
    Some([side(forward, 1.0), side(backward, -1.0)])
}
