//! Balls and capsules against balls, capsules and boxes, in closed form and in `b`'s frame.

use super::{FACE_BIAS, largest, sign};
use crate::math::{Coordinates, Pose, clamp, max, min};
use crate::shapes::fixed_vec::Each;
use crate::shapes::reduce::reduce;
use crate::shapes::{Dim, Manifold, ManifoldPoint, Separation};

/// An end of a capsule shares a manifold if its own normal is within this (a cosine: about 6°).
pub const SAME_NORMAL: f32 = 0.995;
/// A normal with less than this along an axis counts as across it (a sine: about 6°).
pub const ACROSS: f32 = 0.1;
/// A gap between cores that is less than this share of their coordinates is mostly rounding.
pub const TRUSTED_GAP: f32 = 1e-4;

/// A ball, a capsule or a box: all within `radius` of a box that may have no width.
#[derive(Clone, Copy)]
pub struct RoundBox<D: Dim> {
    pub half_size: D::Vector,
    pub radius: f32,
}

/// A segment with a radius: a capsule anywhere.
#[derive(Clone, Copy)]
pub struct Segment<D: Dim> {
    pub start: D::Vector,
    pub span: D::Vector,
    pub radius: f32,
}

impl<D: Dim> Segment<D> {
    #[inline(always)]
    pub fn new(radius: f32, half_segment: f32, pose: &Pose<D>) -> Self {
        let tip = D::axes(pose.rotation)[1] * half_segment;
        Self { start: pose.position - tip, span: tip + tip, radius }
    }
}

impl<D: Dim> RoundBox<D> {
    #[inline(always)]
    fn nearest_in_core(&self, point: D::Vector) -> D::Vector {
        point.zip(self.half_size, |x, half| clamp(x, -half, half))
    }

    /// The separation of a ball from this.
    #[inline(always)]
    pub fn to_ball(self, centre: D::Vector, radius: f32) -> Separation<D> {
        let point = self.nearest_in_core(centre);
        let squared = (point - centre).length_squared();
        let cores = if squared >= f32::MIN_POSITIVE {
            let distance = squared.sqrt();
            Separation { distance, normal: (point - centre) / distance, point }
        } else {
            let (axis, distance) = largest((centre.map(f32::abs) - self.half_size).numbers());
            let normal = D::Vector::unit(axis) * -sign(centre.axis(axis));
            Separation { distance, normal, point: centre + normal * distance }
        };
        cores.rounded(radius, self.radius)
    }

    /// The separation of a capsule from this, or `None` if their cores meet or nearly do.
    ///
    /// Along the segment, the slope of the squared distance rises in straight pieces, which join
    /// where the segment crosses the planes of the box. The nearest point is where it is zero.
    #[inline(always)]
    pub fn to_segment(self, segment: &Segment<D>) -> Option<Separation<D>> {
        let slope = |share: f32| {
            let point = segment.start + segment.span * share;
            segment.span.dot(point - self.nearest_in_core(point))
        };
        let (mut low, mut high) = ((0.0, slope(0.0)), (1.0, slope(1.0)));
        let share = if low.1 >= 0.0 {
            0.0
        } else if high.1 <= 0.0 {
            1.0
        } else {
            for axis in 0..D::AXES {
                for plane in [-self.half_size.axis(axis), self.half_size.axis(axis)] {
                    let share = (plane - segment.start.axis(axis)) / segment.span.axis(axis);
                    if low.0 < share && share < high.0 {
                        let joint = (share, slope(share));
                        if joint.1 < 0.0 { low = joint } else { high = joint }
                    }
                }
            }
            low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1))
        };
        let nearest = self.to_ball(segment.start + segment.span * share, segment.radius);
        let gap = nearest.distance + segment.radius + self.radius;
        let rounding =
            nearest.normal.map(f32::abs).dot(segment.start.map(f32::abs)) + segment.span.length();
        (gap > TRUSTED_GAP * rounding).then_some(nearest)
    }

    /// The manifold of a capsule: the ends of the stretch that lies along this, and `nearest` if
    /// that is deeper than they are.
    #[inline(always)]
    pub fn segment_manifold(
        self,
        segment: &Segment<D>,
        nearest: &Separation<D>,
        margin: f32,
        slop: f32,
    ) -> Manifold<D> {
        let (mut first, mut last) = (0.0, 1.0);
        for axis in 0..D::AXES {
            let (half, span) = (self.half_size.axis(axis), segment.span.axis(axis));
            if nearest.normal.axis(axis).abs() < ACROSS && half > 0.0 && span != 0.0 {
                let [low, high] =
                    [-half, half].each(|plane| (plane - segment.start.axis(axis)) / span);
                (first, last) = (max(min(low, high), first), min(max(low, high), last));
            }
        }
        let (mut points, mut len) = ([ManifoldPoint::default(); 3], 0);
        let mut deepest = f32::MAX;
        for share in [first, last] {
            let end = self.to_ball(segment.start + segment.span * share, segment.radius);
            let alike = end.normal.dot(nearest.normal) >= SAME_NORMAL;
            if first < last && alike && end.distance <= margin {
                points[len] = end.manifold_point();
                len += 1;
                deepest = min(end.distance, deepest);
            }
        }
        if deepest > nearest.distance + FACE_BIAS * slop {
            points[len] = nearest.manifold_point();
            len += 1;
        }
        reduce(nearest.normal, &points[..len], margin, slop)
    }
}

/// How far along each of two segments their closest points are, from 0 to 1.
pub fn closest_on_segments<V: Coordinates>(a: V, span_a: V, b: V, span_b: V) -> (f32, f32) {
    // NaN, from a segment with no length or from parallel ones, clamps to 0.
    let nearest = |offset: V, span: V| clamp(offset.dot(span) / span.length_squared(), 0.0, 1.0);
    let across_b = match span_b.direction() {
        Some(along_b) => span_a - along_b * span_a.dot(along_b),
        None => span_a,
    };
    let on_b = nearest(a + span_a * nearest(b - a, across_b) - b, span_b);
    (nearest(b + span_b * on_b - a, span_a), on_b)
}
