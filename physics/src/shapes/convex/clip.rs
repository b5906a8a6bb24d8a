//! Manifold points, by clipping one shape's face to the other's (Sutherland and Hodgman, 1974).

use super::pair::Face;
use super::{ConvexPair, Core, FACE_BIAS, Frame, Plane, TIE};
use crate::math::{Coordinates, Pose, max};
use crate::shapes::fixed_vec::FixedVec;
use crate::shapes::reduce::{reduce, reduce_towards};
use crate::shapes::{Dim, Manifold, ManifoldPoint, Separation};

/// The most corners that an outline has while it is clipped. A rounder one is thinned out.
const MAX_CORNERS: usize = 24;
/// A face that leans further than this (a cosine) from the normal is seen too much edge-on to
/// measure against.
const FACING: f32 = 0.5;

/// Room for an outline after one more cut. Were rounding to put every other corner beyond the cut, it
/// would still add only half as many again.
const CAPACITY: usize = MAX_CORNERS * 3 / 2;

type Outline<D> = FixedVec<<D as crate::math::Space>::Vector, CAPACITY>;
type Points<D> = FixedVec<ManifoldPoint<D>, { CAPACITY + 1 }>;

impl<D: Dim> ConvexPair<'_, D> {
    /// The points within `margin` where the other shape lies over `reference`, along `normal`.
    /// There may be none.
    pub fn clip(&self, reference: Face, normal: D::Vector, margin: f32, slop: f32) -> Manifold<D> {
        let mut points = Points::default();
        if self.is_curved() {
            self.with_features(normal, slop, |pair| {
                pair.clip_into((reference, None), normal, margin, slop, &mut points)
            });
        } else {
            self.clip_into((reference, None), normal, margin, slop, &mut points);
        }
        reduce_towards(normal, &points, margin, slop, self.a.spoke(&self.frame, normal, slop))
    }

    /// As [`Self::clip`], but `nearest` is sure to be among the points, or as good as. The support
    /// `faces` along its normal are known.
    pub(super) fn clip_about(
        &self,
        (reference, faces): (Option<Face>, [Option<usize>; 2]),
        nearest: &Separation<D>,
        margin: f32,
        slop: f32,
    ) -> Manifold<D> {
        let mut points = Points::default();
        if let Some(reference) = reference {
            let incident = faces[usize::from(matches!(reference, Face::OfA(_)))];
            self.clip_into((reference, incident), nearest.normal, margin, slop, &mut points);
        }
        if points.iter().all(|point| point.separation > nearest.distance + FACE_BIAS * slop) {
            points.push(nearest.manifold_point());
        }
        reduce(nearest.normal, &points, margin, slop)
    }

    /// Finds the `incident` face, unless that is given.
    fn clip_into(
        &self,
        (reference, incident): (Face, Option<usize>),
        normal: D::Vector,
        margin: f32,
        slop: f32,
        points: &mut Points<D>,
    ) {
        let facing = self.normal_of(reference).dot(normal);
        if facing < FACING {
            return;
        }
        let (a, b) = ((&self.a, &self.frame), (&self.b, &Frame::new(&Pose::IDENTITY)));
        let (face, outward, (core, frame), (other, other_frame)) = match reference {
            Face::OfA(face) => (face, normal, a, b),
            Face::OfB(face) => (face, -normal, b, a),
        };
        let (mut outline, mut spare) = (&mut Outline::<D>::default(), &mut Outline::<D>::default());
        let incident = incident.or_else(|| other.support_face(other_frame.local_vector(-outward)));
        corners(other, other_frame, incident, outline);
        for (from, to) in core.sides(face) {
            let side = D::beside(frame.vector(to - from), outward);
            if cut::<D>(outline, frame.point(to), side, TIE * slop, spare) {
                std::mem::swap(&mut outline, &mut spare);
            }
        }
        let plane: Plane<D> = core.planes[face].placed(frame);
        for &corner in outline.iter() {
            let gap = plane.height(corner) / facing;
            let on_b = if let Face::OfA(_) = reference { corner } else { corner + normal * gap };
            let separation = gap - self.radii();
            if separation <= margin {
                points.push(ManifoldPoint { position: on_b - normal * self.b.radius, separation });
            }
        }
    }
}

/// The corners of a face, or the whole of a faceless core.
fn corners<D: Dim>(core: &Core<D>, frame: &Frame<D>, face: Option<usize>, into: &mut Outline<D>) {
    match face {
        Some(face) => {
            let corners = core.topology.face(face);
            let step = corners.len().div_ceil(MAX_CORNERS - 8);
            into.extend(
                corners.iter().step_by(step).map(|&corner| frame.point(core.vertex(corner))),
            );
        }
        None => into.extend(core.vertices.iter().map(|&vertex| frame.point(vertex))),
    }
}

/// Writes what is left of `outline` without its part beyond `through` along `side`. Returns false,
/// and writes nothing, if no corner is further beyond than `tie`: equal faces need no cutting.
#[inline(always)]
fn cut<D: Dim>(
    outline: &[D::Vector],
    through: D::Vector,
    side: D::Vector,
    tie: f32,
    left: &mut Outline<D>,
) -> bool {
    let beyond = |corner: D::Vector| side.dot(corner - through);
    let furthest = outline.iter().fold(0.0, |most, &corner| max(beyond(corner), most));
    if furthest * furthest <= tie * tie * side.length_squared() {
        return false;
    }
    left.clear();
    let thin = outline.len() >= MAX_CORNERS;
    let mut previous = outline.last().copied().unwrap_or(through);
    for (index, &corner) in outline.iter().enumerate() {
        if thin && index % 2 == 0 {
            continue;
        }
        let (from, to) = (beyond(previous), beyond(corner));
        // A segment has one side, not a second that leads back.
        if (from <= 0.0) != (to <= 0.0) && (outline.len() > 2 || index > 0) {
            left.push(previous + (corner - previous) * (from / (from - to)));
        }
        if to <= 0.0 {
            left.push(corner);
        }
        previous = corner;
    }
    true
}
