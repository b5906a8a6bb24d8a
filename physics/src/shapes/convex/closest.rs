//! The closest points of any two convex shapes, or their deepest overlap.

use super::gjk::{self, GjkResult};
use super::round::closest_on_segments;
use super::sat::{FaceAxis, best_edges, best_face};
use super::{ConvexPair, Core, Face};
use crate::math::{Coordinates, max};
use crate::shapes::{Dim, Separation};

impl<D: Dim> ConvexPair<'_, D> {
    /// The closest points or the deepest overlap, unless further apart than `within`.
    pub fn closest(&self, within: f32) -> Option<Separation<D>> {
        if self.is_curved() {
            return self.curved_closest(self.best_flat_axis(within, 0.0)?, within, 0.0);
        }
        self.polytope_closest(within)
    }

    pub(super) fn polytope_closest(&self, within: f32) -> Option<Separation<D>> {
        self.closest_after(self.best_faces(within, 0.0)?, within)
    }

    /// The best face of each shape, unless one shows them to be further apart than `within`. That
    /// of `a` may be left out if it cannot beat the other by `tie`.
    pub(super) fn best_faces(&self, within: f32, tie: f32) -> Option<[FaceAxis; 2]> {
        let enough = within + self.radii();
        let near = |axis: FaceAxis| (axis.separation <= enough).then_some(axis);
        let on_b = near(best_face(&self.b, &self.a, &self.frame, enough))?;
        // No axis parts the shapes by more than the height of a vertex that is straight over a face.
        if on_b.separation >= -tie
            && self.b.is_over(on_b.face, self.frame.point(self.a.vertices[on_b.vertex]))
        {
            return Some([FaceAxis::NONE, on_b]);
        }
        Some([near(best_face(&self.a, &self.b, &self.frame.inverse(), enough))?, on_b])
    }

    pub(super) fn closest_after(&self, faces: [FaceAxis; 2], within: f32) -> Option<Separation<D>> {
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
        match gjk::gap(self, by_face.normal, within, 0.0) {
            GjkResult::Far => return None,
            GjkResult::Apart(nearest) => return Some(nearest),
            GjkResult::Overlapping => {}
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
    pub(super) fn witnessed(&self, overlap: Separation<D>) -> Separation<D> {
        let clearance =
            1e-3 * (self.a.vertices[0] - self.a.vertices[self.a.vertices.len() - 1]).length();
        let frame = self.frame.shifted(overlap.normal * (overlap.distance - clearance));
        match gjk::gap(&Self { frame, ..*self }, overlap.normal, f32::MAX, 0.0) {
            GjkResult::Apart(Separation { point, .. }) => Separation { point, ..overlap },
            GjkResult::Far | GjkResult::Overlapping => overlap,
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
