//! The manifold of any two convex shapes.

use super::round::{RoundBox, Segment, closest_on_segments};
use super::{ConvexPair, FACE_BIAS, Face, Frame, TIE, largest};
use crate::math::Coordinates;
use crate::shapes::{Dim, Manifold, Separation};

/// How a pair meets.
pub enum PairContact<D: Dim> {
    Face(Manifold<D>),
    /// At edges or corners. [`ConvexPair::manifold_about`] finds the other points.
    EdgeOrVertex(Separation<D>),
}

impl<D: Dim> ConvexPair<'_, D> {
    /// The points that are within `margin`.
    pub fn manifold(&self, margin: f32, slop: f32) -> Option<Manifold<D>> {
        Some(match self.contact(margin, slop)? {
            PairContact::Face(manifold) => manifold,
            PairContact::EdgeOrVertex(nearest) => self.manifold_about(&nearest, margin, slop),
        })
    }

    /// How the shapes meet, if they are within `margin`.
    #[inline]
    pub fn contact(&self, margin: f32, slop: f32) -> Option<PairContact<D>> {
        let faces @ [on_a, on_b] = self.best_faces(margin)?;
        let (face, between_cores) = if on_a.separation > on_b.separation + TIE * slop {
            (Face::OfA(on_a.face), on_a.separation)
        } else {
            (Face::OfB(on_b.face), on_b.separation)
        };
        let (separation, bias) = (between_cores - self.radii(), FACE_BIAS * slop);
        let on_face = self.clip(face, self.normal_of(face), margin, slop);
        // The true distance lies between the face's separation and that of the deepest point,
        // unless the cores overlap: then two edges may overlap by less.
        let overlap_is_settled = D::AXES == 2 || between_cores >= -bias;
        if on_face.deepest() <= separation + bias && overlap_is_settled {
            return Some(PairContact::Face(on_face));
        }
        let nearest = self.closest_after(faces, margin)?;
        if nearest.distance <= separation + bias && on_face.deepest() <= nearest.distance + bias {
            return Some(PairContact::Face(on_face));
        }
        Some(PairContact::EdgeOrVertex(nearest))
    }

    /// The manifold whose normal and deepest point are those of `nearest`.
    pub fn manifold_about(&self, nearest: &Separation<D>, margin: f32, slop: f32) -> Manifold<D> {
        let normal = nearest.normal;
        let of_a = self.a.support_face(self.frame.local_vector(normal)).map(Face::OfA);
        let of_b = self.b.support_face(-normal).map(Face::OfB);
        let facing = |face| self.normal_of(face).dot(normal);
        let reference = match (of_a, of_b) {
            (Some(of_a), Some(of_b)) if facing(of_a) > facing(of_b) => Some(of_a),
            _ => of_b.or(of_a),
        };
        let clipped = self.clip_about(reference, nearest, margin, slop);
        match (self.a.planes, reference) {
            ([], Some(Face::OfB(face))) if clipped.len < 2 => {
                self.along_edge(face, nearest, margin, slop).unwrap_or(clipped)
            }
            _ => clipped,
        }
    }

    /// The manifold of a capsule on the nearest side of a face, which it may lie along without
    /// being over the face at all.
    fn along_edge(
        &self,
        face: usize,
        nearest: &Separation<D>,
        margin: f32,
        slop: f32,
    ) -> Option<Manifold<D>> {
        let aside = |(from, to): (D::Vector, D::Vector)| {
            let (_, share) = closest_on_segments(nearest.point, D::Vector::ZERO, from, to - from);
            -(from + (to - from) * share - nearest.point).length_squared()
        };
        let (from, to) = self.b.sides(face).nth(largest(self.b.sides(face).map(aside)).0)?;
        let along = (to - from).direction()?;
        let [x, z] = D::tangents(along);
        let frame = Frame::<D> { axes: [x, along, z], origin: (from + to) * 0.5 };
        let edge =
            RoundBox { half_size: D::Vector::unit(1) * (0.5 * (to - from).length()), radius: 0.0 };
        let end =
            |index: usize| Some(frame.local_point(self.frame.point(*self.a.vertices.get(index)?)));
        let segment = Segment { start: end(0)?, span: end(1)? - end(0)?, radius: self.a.radius };
        let (normal, point) =
            (frame.local_vector(nearest.normal), frame.local_point(nearest.point));
        Some(
            edge.segment_manifold(
                &segment,
                &Separation { normal, point, ..*nearest },
                margin,
                slop,
            )
            .placed(&frame, false),
        )
    }
}
