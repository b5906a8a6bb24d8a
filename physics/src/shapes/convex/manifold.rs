//! The manifold of any two convex shapes.

use super::curved::FlatAxis;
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
        if self.is_curved() {
            return self.curved_contact(margin, slop);
        }
        let faces @ [on_a, on_b] = self.best_faces(margin, TIE * slop)?;
        let (face, between_cores) = if on_a.separation > on_b.separation + TIE * slop {
            (Face::OfA(on_a.face), on_a.separation)
        } else {
            (Face::OfB(on_b.face), on_b.separation)
        };
        let flat = FlatAxis { face, normal: self.normal_of(face), separation: between_cores };
        self.on_face_or_else(flat, margin, slop, || self.closest_after(faces, margin))
    }

    #[inline(never)]
    fn curved_contact(&self, margin: f32, slop: f32) -> Option<PairContact<D>> {
        let flat = self.best_flat_axis(margin, TIE * slop)?;
        self.on_face_or_else(flat, margin, slop, || {
            self.curved_closest(flat, margin, FACE_BIAS * slop)
        })
    }

    /// The contact on the best face, unless the `closest` points do clearly better.
    #[inline(always)]
    fn on_face_or_else(
        &self,
        flat: FlatAxis<D>,
        margin: f32,
        slop: f32,
        closest: impl FnOnce() -> Option<Separation<D>>,
    ) -> Option<PairContact<D>> {
        let (separation, bias) = (flat.separation - self.radii(), FACE_BIAS * slop);
        let on_face = || self.clip(flat.face, flat.normal, margin, slop);
        // The true distance lies between the face's separation and that of the deepest point,
        // unless the cores overlap: then two edges may overlap by less.
        let shallow = (D::AXES == 2 || flat.separation >= -bias).then(on_face);
        if let Some(manifold) = shallow.filter(|manifold| manifold.deepest() <= separation + bias) {
            return Some(PairContact::Face(manifold));
        }
        let nearest = closest()?;
        let on_face =
            (nearest.distance <= separation + bias).then(|| shallow.unwrap_or_else(on_face));
        Some(match on_face.filter(|manifold| manifold.deepest() <= nearest.distance + bias) {
            Some(manifold) => PairContact::Face(manifold),
            None => PairContact::EdgeOrVertex(nearest),
        })
    }

    /// The manifold of a pair whose closest or deepest points are `nearest`: on a face, if one does
    /// nearly as well.
    pub fn manifold_near(&self, nearest: &Separation<D>, margin: f32, slop: f32) -> Manifold<D> {
        let bias = FACE_BIAS * slop;
        // A polytope's faces at its nearest vertex serve for both tries.
        let faces = (!self.is_curved()).then(|| self.support_faces(nearest.normal));
        self.flat_axis_along(nearest.normal, faces, TIE * slop)
            .filter(|flat| nearest.distance <= flat.separation - self.radii() + bias)
            .map(|flat| self.clip(flat.face, flat.normal, margin, slop))
            .filter(|on_face| on_face.deepest() <= nearest.distance + bias)
            .unwrap_or_else(|| match faces {
                Some(faces) => self.polytope_manifold(nearest, faces, margin, slop),
                None => self.manifold_about(nearest, margin, slop),
            })
    }

    /// The manifold whose normal and deepest point are those of `nearest`.
    pub fn manifold_about(&self, nearest: &Separation<D>, margin: f32, slop: f32) -> Manifold<D> {
        match self.is_curved() {
            true => self.with_features(nearest.normal, slop, |pair| {
                pair.polytope_manifold(nearest, pair.support_faces(nearest.normal), margin, slop)
            }),
            false => {
                self.polytope_manifold(nearest, self.support_faces(nearest.normal), margin, slop)
            }
        }
    }

    /// The face of each that is furthest towards the other, along a `normal`.
    fn support_faces(&self, normal: D::Vector) -> [Option<usize>; 2] {
        [self.a.support_face(self.frame.local_vector(normal)), self.b.support_face(-normal)]
    }

    fn polytope_manifold(
        &self,
        nearest: &Separation<D>,
        faces: [Option<usize>; 2],
        margin: f32,
        slop: f32,
    ) -> Manifold<D> {
        let (normal, of_a, of_b) =
            (nearest.normal, faces[0].map(Face::OfA), faces[1].map(Face::OfB));
        let facing = |face| self.normal_of(face).dot(normal);
        let reference = match (of_a, of_b) {
            (Some(of_a), Some(of_b)) if facing(of_a) > facing(of_b) => Some(of_a),
            _ => of_b.or(of_a),
        };
        let clipped = self.clip_about((reference, faces), nearest, margin, slop);
        let edge = match (self.a.planes, reference, self.b.vertices) {
            _ if clipped.len >= 2 => None,
            ([], Some(Face::OfB(face)), _) => self.nearest_side(face, nearest.point),
            ([], None, &[from, to]) => Some((from, to)),
            _ => None,
        };
        edge.and_then(|edge| self.along_edge(edge, nearest, margin, slop)).unwrap_or(clipped)
    }

    /// The side of a face of `b` that is nearest a point.
    fn nearest_side(&self, face: usize, point: D::Vector) -> Option<(D::Vector, D::Vector)> {
        let aside = |(from, to): (D::Vector, D::Vector)| {
            let (_, share) = closest_on_segments(point, D::Vector::ZERO, from, to - from);
            -(from + (to - from) * share - point).length_squared()
        };
        self.b.sides(face).nth(largest(self.b.sides(face).map(aside)).0)
    }

    /// The manifold of a capsule on an edge of `b`, which it may lie along without being over a
    /// face at all.
    fn along_edge(
        &self,
        (from, to): (D::Vector, D::Vector),
        nearest: &Separation<D>,
        margin: f32,
        slop: f32,
    ) -> Option<Manifold<D>> {
        let along = (to - from).direction()?;
        let [x, z] = D::tangents(along);
        let frame = Frame::<D> { axes: [x, along, z], origin: (from + to) * 0.5 };
        let edge = RoundBox {
            half_size: D::Vector::unit(1) * (0.5 * (to - from).length()),
            radius: self.b.radius,
        };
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
