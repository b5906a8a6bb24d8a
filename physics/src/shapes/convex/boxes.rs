//! Two boxes, by the separating axis test (Gottschalk, Lin and Manocha, 1996).

use super::round::{RoundBox, Segment, closest_on_segments};
use super::{FACE_BIAS, Frame, TIE, largest, sign};
use crate::math::{Coordinates, Pose, max, min};
use crate::shapes::fixed_vec::Each;
use crate::shapes::{Dim, Manifold, Separation};

/// Edges whose angle has a smaller squared sine than this span no axis; a face stands in for them.
const PARALLEL: f32 = 1e-6;

/// A face of one box, with the axes shuffled so that it looks along the last, and the other box.
#[derive(Clone, Copy)]
pub struct BoxFace<D: Dim> {
    pub half_size: D::Vector,
    pub other: Frame<D>,
    pub other_half_size: D::Vector,
}

/// Boxes that meet at edges or corners, and are left to the general method.
pub struct EdgeContact<D: Dim> {
    /// The closest points in `b`'s frame, if they are known already.
    pub nearest: Option<Separation<D>>,
}

/// Two boxes: where each lies in the world, and in the other's frame.
pub struct Boxes<D: Dim> {
    half_a: D::Vector,
    half_b: D::Vector,
    a: Frame<D>,
    pub b: Frame<D>,
    pub a_in_b: Frame<D>,
    b_in_a: Frame<D>,
}

/// The start and span of the edge of a box, along one axis, that is furthest `towards`.
#[inline(always)]
fn edge<D: Dim>(half_size: D::Vector, along: usize, towards: D::Vector) -> (D::Vector, D::Vector) {
    let signs =
        D::Vector::from_fn(|axis| if axis == along { -1.0 } else { sign(towards.axis(axis)) });
    (half_size.times(signs), D::Vector::unit(along).times(half_size) * 2.0)
}

/// The axis that becomes number `to` when they are shuffled to put `axis` last.
#[inline(always)]
fn shuffled<D: Dim>(axis: usize, to: usize) -> usize {
    let ahead = axis + to + 1;
    if ahead < D::AXES { ahead } else { (ahead - D::AXES).min(D::AXES - 1) }
}

impl<D: Dim> Boxes<D> {
    #[inline(always)]
    pub fn new(half_a: D::Vector, a: &Pose<D>, half_b: D::Vector, b: &Pose<D>) -> Self {
        let (a, b) = (Frame::new(a), Frame::new(b));
        let axes =
            [b.local_vector(a.axes[0]), b.local_vector(a.axes[1]), b.local_vector(a.axes[2])];
        let a_in_b = Frame { axes, origin: b.local_point(a.origin) };
        let b_in_a = Frame { origin: a.local_point(b.origin), ..a_in_b.inverse() };
        Self { half_a, half_b, a, b, a_in_b, b_in_a }
    }

    /// Gives `found` the manifold if there is one within `margin`, with the frame it is in and
    /// whether it has the boxes exchanged; or else returns what is left to do.
    #[inline(always)]
    pub fn collide(
        &self,
        margin: f32,
        slop: f32,
        mut found: impl FnMut(&Manifold<D>, &Frame<D>, bool),
    ) -> Option<EdgeContact<D>> {
        let Self { half_a, half_b, a_in_b, b_in_a, .. } = *self;
        let gaps_b = a_in_b.origin.map(f32::abs) - half_b - a_in_b.extent(half_a);
        let gaps_a = b_in_a.origin.map(f32::abs) - half_a - b_in_a.extent(half_b);
        let ((axis_a, on_a), (axis_b, on_b)) =
            (largest(gaps_a.numbers()), largest(gaps_b.numbers()));
        // Gaps along several axes at once add up as the sides of a right angle do.
        let diagonal = |gaps: D::Vector| gaps.map(|gap| max(gap, 0.0)).length_squared();
        if max(on_a, on_b) > margin || max(diagonal(gaps_a), diagonal(gaps_b)) > margin * margin {
            return None;
        }
        let (of_a, bias) = (on_a > on_b + TIE * slop, FACE_BIAS * slop);
        let separation = if of_a { on_a } else { on_b };
        // Boxes at rest on a face need no edges tried: its points show that none does much better.
        if D::AXES == 3 && separation.abs() > bias {
            let (by_edges, edges) = self.best_edges();
            if by_edges > margin {
                return None;
            }
            if by_edges > separation + bias {
                return match self.on_edges(edges) {
                    None => self.apart([gaps_a, gaps_b], margin, slop, &mut found),
                    nearest => Some(EdgeContact { nearest }),
                };
            }
        }
        // With the axis a constant in each arm, the shuffle costs nothing.
        let (face, frame) = match if of_a { axis_a } else { axis_b } {
            0 => self.face(of_a, 0),
            1 => self.face(of_a, 1),
            _ => self.face(of_a, D::AXES - 1),
        };
        let manifold = D::clip_boxes(&face, margin, slop);
        if manifold.deepest() > separation + bias {
            return self.apart([gaps_a, gaps_b], margin, slop, &mut found);
        }
        found(&manifold, &frame, of_a);
        None
    }

    /// Boxes that are apart and not face to face are nearest along an edge of one of them. This
    /// tries the likeliest edge of each, and keeps it if the whole boxes are as far apart as it is.
    #[inline(never)]
    fn apart(
        &self,
        [gaps_a, gaps_b]: [D::Vector; 2],
        margin: f32,
        slop: f32,
        found: &mut impl FnMut(&Manifold<D>, &Frame<D>, bool),
    ) -> Option<EdgeContact<D>> {
        let (a, b) = ((self.half_a, &self.a_in_b, gaps_a), (self.half_b, &self.b_in_a, gaps_b));
        for (of_a, (half, frame, gaps), (other_half, back, _)) in [(false, a, b), (true, b, a)] {
            let (along, _) = largest((-gaps).numbers());
            let (start, span) = edge::<D>(half, along, back.origin);
            let segment =
                Segment { start: frame.point(start), span: frame.vector(span), radius: 0.0 };
            let other = RoundBox::<D> { half_size: other_half, radius: 0.0 };
            let Some(nearest) = other.to_segment(&segment) else { continue };
            let normal = nearest.normal;
            let widths = normal.map(f32::abs).dot(other_half)
                + frame.local_vector(normal).map(f32::abs).dot(half);
            let gap = -normal.dot(frame.origin) - widths;
            if gap > margin {
                return None;
            }
            if nearest.distance <= min(gap + TIE * slop, margin) {
                let manifold = other.segment_manifold(&segment, &nearest, margin, slop);
                found(&manifold, if of_a { &self.a } else { &self.b }, of_a);
                return None;
            }
        }
        Some(EdgeContact { nearest: None })
    }

    /// The face of one box, across `axis`, that looks at the other; and its frame in the world.
    #[inline(always)]
    fn face(&self, of_a: bool, axis: usize) -> (BoxFace<D>, Frame<D>) {
        let (own, other) = if of_a { (&self.a, &self.b_in_a) } else { (&self.b, &self.a_in_b) };
        let (half, other_half_size) =
            if of_a { (self.half_a, self.half_b) } else { (self.half_b, self.half_a) };
        let order = [0, 1, 2].each(|to| shuffled::<D>(axis, to));
        let side = sign(other.origin.axis(axis));
        let signs = D::Vector::from_fn(|to| if to == D::AXES - 1 { side } else { 1.0 });
        let shuffle = |vector: &D::Vector| D::Vector::from_fn(|to| vector.axis(order[to]));
        let turn = |vector: &D::Vector| shuffle(vector).times(signs);
        let other =
            Frame { axes: other.axes.each(|axis| turn(&axis)), origin: turn(&other.origin) };
        let mut axes = order.each(|from| own.axes[from]);
        axes[D::AXES - 1] *= side;
        (
            BoxFace { half_size: shuffle(&half), other, other_half_size },
            Frame { axes, origin: own.origin },
        )
    }

    /// The best separation along the cross product of two axes, and which of `a` and `b` they are.
    #[inline(always)]
    fn best_edges(&self) -> (f32, [usize; 2]) {
        let Self { half_a, half_b, a_in_b, .. } = self;
        let (mut most, mut best) = (f32::MIN, [0; 2]);
        let sizes = a_in_b.axes.each(|axis| axis.map(f32::abs));
        for of_a in 0..3 {
            let (next, last) = ((of_a + 1) % 3, (of_a + 2) % 3);
            let turn = |vector: D::Vector, by: usize| {
                D::Vector::from_fn(|axis| vector.axis((axis + by) % D::AXES))
            };
            let (one, two) = (turn(sizes[of_a], 1), turn(sizes[of_a], 2));
            let apart = D::beside(a_in_b.axes[of_a], a_in_b.origin).map(f32::abs);
            let across_a = sizes[last] * half_a.axis(next) + sizes[next] * half_a.axis(last);
            let across_b = turn(*half_b, 1).times(two) + turn(*half_b, 2).times(one);
            let squared = one.times(one) + two.times(two);
            let gaps =
                (apart - across_a - across_b).zip(squared, |gap, squared| gap / squared.sqrt());
            for of_b in 0..3 {
                if squared.axis(of_b) > PARALLEL && gaps.axis(of_b) > most {
                    (most, best) = (gaps.axis(of_b), [of_a, of_b]);
                }
            }
        }
        (most, best)
    }

    /// The closest points of boxes that are best separated by these edges, if the edges cross.
    #[inline(always)]
    fn on_edges(&self, [of_a, of_b]: [usize; 2]) -> Option<Separation<D>> {
        let Self { half_a, half_b, a_in_b, .. } = self;
        let across = D::beside(a_in_b.axes[of_a], D::Vector::unit(of_b)).direction()?;
        let normal = across * -sign(across.dot(a_in_b.origin));

        let (start_a, span_a) = edge::<D>(*half_a, of_a, a_in_b.local_vector(normal));
        let (start_a, span_a) = (a_in_b.point(start_a), a_in_b.vector(span_a));
        let (start_b, span_b) = edge::<D>(*half_b, of_b, -normal);
        let (on_a, on_b) = closest_on_segments(start_a, span_a, start_b, span_b);
        let point = start_b + span_b * on_b;
        let nearest =
            Separation { distance: normal.dot(point - (start_a + span_a * on_a)), normal, point };
        let edges_cross = [on_a, on_b].iter().all(|&share| 0.0 < share && share < 1.0);
        edges_cross.then_some(nearest)
    }
}
