//! Any two convex shapes: their closest points, and their manifold.

use super::axes::{FaceAxis, best_edges, best_face};
use super::gjk::{self, Gap};
use super::round::{Rod, RoundBox, closest_on_segments};
use super::{Core, FACE_BIAS, Frame, TIE, largest};
use crate::math::{Coordinates, max};
use crate::shapes::{Dim, Manifold, Separation};

/// Two convex shapes. Everything is worked out, and returned, in `b`'s frame.
#[derive(Clone, Copy)]
pub struct Pair<'a, D: Dim> {
    pub a: Core<'a, D>,
    pub b: Core<'a, D>,
    /// Where `a` is.
    pub frame: Frame<D>,
}

/// A face of one shape of a pair.
#[derive(Clone, Copy)]
pub enum Face {
    OfA(usize),
    OfB(usize),
}

/// How a pair meets.
pub enum Touch<D: Dim> {
    Face(Manifold<D>),
    /// At edges or corners. [`Pair::manifold_about`] finds the other points.
    Elsewhere(Separation<D>),
}

impl<D: Dim> Pair<'_, D> {
    /// The closest points or the deepest overlap, unless further apart than `within`.
    pub fn closest(&self, within: f32) -> Option<Separation<D>> {
        self.closest_after(self.best_faces(within)?, within)
    }

    /// The points that are within `margin`.
    pub fn manifold(&self, margin: f32, slop: f32) -> Option<Manifold<D>> {
        Some(match self.touch(margin, slop)? {
            Touch::Face(manifold) => manifold,
            Touch::Elsewhere(nearest) => self.manifold_about(&nearest, margin, slop),
        })
    }

    /// How the shapes meet, if they are within `margin`.
    #[inline]
    pub fn touch(&self, margin: f32, slop: f32) -> Option<Touch<D>> {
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
            return Some(Touch::Face(on_face));
        }
        let nearest = self.closest_after(faces, margin)?;
        if nearest.distance <= separation + bias && on_face.deepest() <= nearest.distance + bias {
            return Some(Touch::Face(on_face));
        }
        Some(Touch::Elsewhere(nearest))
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
        let rod = Rod { start: end(0)?, span: end(1)? - end(0)?, radius: self.a.radius };
        let (normal, point) =
            (frame.local_vector(nearest.normal), frame.local_point(nearest.point));
        Some(
            edge.rod_manifold(&rod, &Separation { normal, point, ..*nearest }, margin, slop)
                .placed(&frame, false),
        )
    }

    /// The gap between the cores along a unit `normal` from `a` to `b`.
    pub fn separation_along(&self, normal: D::Vector) -> f32 {
        let foremost = self.a.vertices[self.a.support(self.frame.local_vector(normal))];
        normal.dot(self.b.vertices[self.b.support(-normal)] - self.frame.point(foremost))
    }

    /// The direction from `a` to `b`, if they were to meet on `face`; zero if there is none.
    pub fn normal_of(&self, face: Face) -> D::Vector {
        match face {
            Face::OfA(face) => self.a.planes.get(face).map(|plane| self.frame.vector(plane.normal)),
            Face::OfB(face) => self.b.planes.get(face).map(|plane| -plane.normal),
        }
        .unwrap_or_default()
    }

    pub fn radii(&self) -> f32 {
        self.a.radius + self.b.radius
    }

    /// The best face of each shape, unless one shows them to be further apart than `within`.
    fn best_faces(&self, within: f32) -> Option<[FaceAxis; 2]> {
        let enough = within + self.radii();
        let near = |axis: FaceAxis| (axis.separation <= enough).then_some(axis);
        let on_b = near(best_face(&self.b, &self.a, &self.frame, enough))?;
        Some([near(best_face(&self.a, &self.b, &self.frame.inverse(), enough))?, on_b])
    }

    fn closest_after(&self, faces: [FaceAxis; 2], within: f32) -> Option<Separation<D>> {
        let cores = self.between_cores(faces, within + self.radii())?;
        cores.rounded(self.a.radius, self.b.radius).within(within)
    }

    fn between_cores(&self, faces: [FaceAxis; 2], within: f32) -> Option<Separation<D>> {
        let Self { a, b, frame } = self;
        let [on_a, on_b] = faces;
        let distance = max(on_a.separation, on_b.separation);
        let (by_face, over_face) = if on_a.separation > on_b.separation {
            let (normal, point) = (self.normal_of(Face::OfA(on_a.face)), b.vertices[on_a.vertex]);
            (Separation { distance, normal, point }, a.is_over(on_a.face, frame.local_point(point)))
        } else {
            let normal = self.normal_of(Face::OfB(on_b.face));
            let vertex = frame.point(a.vertices[on_b.vertex]);
            let point = vertex + normal * distance;
            (Separation { distance, normal, point }, b.is_over(on_b.face, vertex))
        };
        if over_face && distance >= 0.0 {
            return Some(by_face);
        }
        match gjk::gap(self, by_face.normal, within) {
            Gap::Far => return None,
            Gap::Apart(nearest) => return Some(nearest),
            Gap::Closed => {}
        }
        if let Some((by_edges, cross)) = (D::AXES == 3).then(|| best_edges(self, faces)).flatten() {
            return Some(if cross { by_edges } else { self.witnessed(by_edges) });
        }
        if a.planes.is_empty() && b.planes.is_empty() {
            return Some(self.on_one_line());
        }
        Some(if over_face { by_face } else { self.witnessed(by_face) })
    }

    /// Finds where an overlap is deepest, by pulling the shapes just clear of each other.
    fn witnessed(&self, overlap: Separation<D>) -> Separation<D> {
        let clearance =
            1e-3 * (self.a.vertices[0] - self.a.vertices[self.a.vertices.len() - 1]).length();
        let frame = self.frame.shifted(overlap.normal * (overlap.distance - clearance));
        match gjk::gap(&Self { frame, ..*self }, overlap.normal, f32::MAX) {
            Gap::Apart(Separation { point, .. }) => Separation { point, ..overlap },
            Gap::Far | Gap::Closed => overlap,
        }
    }

    /// Points and segments that meet, and lie on one line: any way off that line will do.
    fn on_one_line(&self) -> Separation<D> {
        let span = |core: &Core<D>| core.vertices[core.vertices.len() - 1] - core.vertices[0];
        let (of_a, of_b) = (self.frame.vector(span(&self.a)), span(&self.b));
        let line = of_b.direction().or(of_a.direction()).unwrap_or(D::Vector::unit(0));
        let start = self.b.vertices[0];
        let (_, share) =
            closest_on_segments(self.frame.point(self.a.vertices[0]), of_a, start, of_b);
        Separation { distance: 0.0, normal: D::tangents(line)[0], point: start + of_b * share }
    }
}
