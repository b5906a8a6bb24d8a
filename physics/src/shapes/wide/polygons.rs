//! The manifolds of eight pairs of rounded polygons.
//!
//! A capsule is a polygon of two sides, and a circle one of none. The best separating side gives the
//! normal, and the two sides that face along it are clipped to each other. Where that misses the
//! closest points, those are two vertices.

use smallvec::SmallVec;

use super::packed::MOST_SIDES;
use super::{Findings, NO_POINT, WideManifold, WidePairs, WideShapes};
use crate::math::{D2, Lanes, Wide, WideCoordinates, WideRotations};
use crate::shapes::convex::{FACE_BIAS, TIE};

type Vectors<L> = Wide<L, 2>;
type Corners<L> = SmallVec<[[Vectors<L>; 2]; MOST_SIDES]>;

/// Eight polygons. One that has fewer sides than another repeats its last.
struct Polygons<'a, L> {
    /// Each vertex, and the normal of the side that starts there.
    corners: &'a [[Vectors<L>; 2]],
}

impl<'a, L: Lanes> Polygons<'a, L> {
    #[inline(always)]
    fn new(shapes: &WideShapes<D2, L>, lanes: u32, corners: &'a mut Corners<L>) -> Self {
        shapes.for_each_corner(
            lanes,
            #[inline(always)]
            |[x, y, normal_x, normal_y]| {
                corners.push([
                    shapes.position + D2::wide_rotate(shapes.rotation, Wide([x, y])),
                    D2::wide_rotate(shapes.rotation, Wide([normal_x, normal_y])),
                ]);
            },
        );
        Self { corners }
    }

    /// The least that any vertex reaches along `direction`.
    #[inline(always)]
    fn lowest(&self, direction: Vectors<L>) -> L {
        let mut lowest = L::splat(f32::MAX);
        for [vertex, _] in self.corners {
            lowest = lowest.min(vertex.dot(direction));
        }
        lowest
    }

    /// The normal of the side that best separates it from `other`, and the gap there.
    #[inline(always)]
    fn best_side(&self, other: &Self) -> (Vectors<L>, L) {
        let (mut best, mut most) = (Vectors::zero(), L::splat(-NO_POINT));
        for &[vertex, normal] in self.corners {
            let gap = other.lowest(normal) - vertex.dot(normal);
            (best, most) = (Vectors::select(most.lt(gap), normal, best), most.max(gap));
        }
        (best, L::select(L::splat(0.0).lt(best.dot(best)), most, L::splat(-NO_POINT)))
    }

    /// The start and the end of the side that faces most along `direction`.
    #[inline(always)]
    fn foremost(&self, direction: Vectors<L>) -> [Vectors<L>; 2] {
        let (mut side, mut most) = ([Vectors::zero(); 2], L::splat(f32::MIN));
        for (nth, &[vertex, normal]) in self.corners.iter().enumerate() {
            let [next, _] = *self.corners.get(nth + 1).unwrap_or(&self.corners[0]);
            // Of a side and its repeats, only the last ends at the first vertex.
            let facing = normal.dot(direction);
            let wins = most.le(facing);
            side = [Vectors::select(wins, vertex, side[0]), Vectors::select(wins, next, side[1])];
            most = most.max(facing);
        }
        side
    }

    /// The vertex of `other` that is nearest one of these, and the way to it from there.
    #[inline(always)]
    fn nearest_vertices(&self, other: &Self) -> [Vectors<L>; 2] {
        let (mut nearest, mut least) = ([Vectors::zero(); 2], L::splat(f32::MAX));
        for &[to, _] in other.corners {
            for &[from, _] in self.corners {
                let squared = (to - from).dot(to - from);
                let wins = squared.lt(least);
                nearest[0] = Vectors::select(wins, to, nearest[0]);
                nearest[1] = Vectors::select(wins, to - from, nearest[1]);
                least = least.min(squared);
            }
        }
        nearest
    }
}

/// A side, as seen along a normal: from where to where it runs across, and its height at each end.
struct Span<L> {
    across: [L; 2],
    heights: [L; 2],
}

impl<L: Lanes> Span<L> {
    #[inline(always)]
    fn new([from, to]: [Vectors<L>; 2], normal: Vectors<L>, tangent: Vectors<L>) -> Self {
        let start = from.dot(tangent);
        Self {
            across: [start, to.dot(tangent).max(start)],
            heights: [from.dot(normal), to.dot(normal)],
        }
    }

    /// The heights at the two ends of a stretch. One that is seen end on gives those of its ends.
    #[inline(always)]
    fn heights_at(&self, [low, high]: [L; 2]) -> [L; 2] {
        let ([start, end], [first, last], zero) = (self.across, self.heights, L::splat(0.0));
        let width = end - start;
        let slope = L::select(L::splat(1e-18).lt(width), (last - first) / width, zero);
        [
            first + (low - start).min(width).max(zero) * slope,
            last - (end - high).min(width).max(zero) * slope,
        ]
    }
}

#[inline(always)]
pub fn collide<L: Lanes>(pairs: &WidePairs<D2, L>, lanes: u32) -> Findings<D2, L> {
    let WidePairs { shapes: [first, second], margin, slop, .. } = pairs;
    let [room_a, room_b] = &mut [Corners::new(), Corners::new()];
    let (a, b) = (Polygons::new(first, lanes, room_a), Polygons::new(second, lanes, room_b));
    let (margin, tie, none) = (*margin, *slop * L::splat(TIE), L::splat(NO_POINT));
    let radii = first.rounding + second.rounding;

    let ((of_a, on_a), (of_b, on_b)) = (a.best_side(&b), b.best_side(&a));
    let is_of_a = (on_b + tie).lt(on_a);
    let normal = Vectors::select(is_of_a, of_a, -of_b);
    let separation = L::select(is_of_a, on_a, on_b) - radii;
    let near = lanes & L::bits((on_a.max(on_b) - radii).le(margin));
    let mut manifold = WideManifold::none();
    if near == 0 {
        return Findings { manifold, settled: lanes, nearest: 0 };
    }

    let (tangent, [start, end]) = (Wide([-normal.0[1], normal.0[0]]), b.foremost(-normal));
    let spans = [a.foremost(normal), [end, start]];
    let spans = [Span::new(spans[0], normal, tangent), Span::new(spans[1], normal, tangent)];
    let shared @ [low, high] =
        [spans[0].across[0].max(spans[1].across[0]), spans[0].across[1].min(spans[1].across[1])];
    let (below, above) = (spans[0].heights_at(shared), spans[1].heights_at(shared));
    let gaps = [above[0] - below[0] - radii, above[1] - below[1] - radii];
    let points = [
        tangent * low + normal * (above[0] - second.rounding),
        tangent * high + normal * (above[1] - second.rounding),
    ];
    let deepest = gaps[0].min(gaps[1]);
    let on_side = low.le(high + tie) & deepest.le(separation + *slop * L::splat(FACE_BIAS));
    let has_both = on_side & tie.lt(high - low) & gaps[0].max(gaps[1]).le(margin);
    let in_order = has_both | gaps[0].le(gaps[1]);
    manifold.normal = normal;
    manifold.points[0] = Vectors::select(in_order, points[0], points[1]);
    manifold.points[1] = points[1];
    manifold.gaps[0] = L::select(on_side, L::select(in_order, gaps[0], gaps[1]), none);
    manifold.gaps[1] = L::select(has_both, gaps[1], none);

    let mut unsettled = near & !L::bits(on_side);
    if unsettled != 0 {
        let [vertex, between] = a.nearest_vertices(&b);
        let distance = between.dot(between).sqrt();
        let normal = between * (L::splat(1.0) / distance);
        // Shapes that overlap, or whose sides were a near tie, are nearer than their vertices.
        let confirmed = (distance - tie).lt(b.lowest(normal) + a.lowest(-normal))
            & L::splat(1e-18).lt(distance);
        let taken = confirmed & none.le(manifold.gaps[0]);
        let point = vertex - normal * second.rounding;
        manifold.normal = Vectors::select(taken, normal, manifold.normal);
        manifold.points[0] = Vectors::select(taken, point, manifold.points[0]);
        manifold.gaps[0] = L::select(taken, distance - radii, manifold.gaps[0]);
        unsettled &= !L::bits(confirmed);
    }
    manifold.gaps[0] = L::select(manifold.gaps[0].le(margin), manifold.gaps[0], none);
    manifold.keep(lanes);
    Findings { manifold, settled: lanes & !unsettled, nearest: 0 }
}
