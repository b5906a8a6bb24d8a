//! The depth of an overlap, by the expanding polytope algorithm (van den Bergen, 2001).
//!
//! Only cylinders and cones need it: polytopes have the separating axis test. It starts from a
//! tetrahedron of its own, which need not hold the origin, so shapes that just touch are no special
//! case. A face that the origin is in front of is simply the first to be pushed out.

use glam::DVec3;

use super::ConvexPair;
use super::gjk::{SupportPoint, narrow, widen};
use crate::shapes::fixed_vec::{Each, FixedVec};
use crate::shapes::{Dim, Separation};

/// Each step halves the angle left on one curve. Only shapes with one centre use them all.
const MAX_VERTICES: usize = 64;
/// By Euler's formula.
const MAX_FACES: usize = 2 * MAX_VERTICES - 4;
/// A point must be this share of the tolerance in front of a face to see it.
const VISIBLE: f64 = 1e-4;

#[derive(Clone, Copy, Default)]
struct Triangle {
    corners: [u8; 3],
    outward: DVec3,
    /// How far the origin is behind it.
    depth: f64,
}

#[derive(Default)]
struct Polytope {
    vertices: FixedVec<SupportPoint, MAX_VERTICES>,
    faces: FixedVec<Triangle, MAX_FACES>,
}

/// The least overlap of two cores that touch or overlap, radii left out, to within `tolerance`.
pub fn penetration<D: Dim>(
    pair: &ConvexPair<D>,
    guess: D::Vector,
    tolerance: f32,
) -> Option<Separation<D>> {
    let support = |outward: DVec3| SupportPoint::of(pair, narrow(-outward));
    let (tolerance, polytope) = (f64::from(tolerance), &mut Polytope::default());
    polytope.start(-widen(guess), support)?;
    let (mut least, mut outward) = (f64::MAX, DVec3::ZERO);

    loop {
        let face = *polytope.faces.iter().min_by(|a, b| a.depth.total_cmp(&b.depth))?;
        let next = support(face.outward);

        if next.point.dot(face.outward) < least {
            (least, outward) = (next.point.dot(face.outward), face.outward);
        }
        if least - face.depth <= tolerance || polytope.expand(next, VISIBLE * tolerance).is_none() {
            break;
        }
    }
    let point = narrow(polytope.on_b(outward, tolerance));
    Some(Separation { distance: -least as f32, normal: narrow(-outward), point })
}

impl Polytope {
    fn start(&mut self, first: DVec3, support: impl Fn(DVec3) -> SupportPoint) -> Option<()> {
        let (a, b) = (support(first), support(-first));
        let furthest = |along: DVec3| {
            let [ahead, behind] = [support(along), support(-along)];
            let is_ahead = (ahead.point - a.point).dot(along) > (a.point - behind.point).dot(along);
            if is_ahead { ahead } else { behind }
        };
        let line = (b.point - a.point).try_normalize()?;
        let c = furthest(line.cross(if line.x.abs() < 0.7 { DVec3::X } else { DVec3::Y }));
        let normal = line.cross(c.point - a.point).try_normalize()?;
        let d = furthest(normal);
        let (b, c) = if (d.point - a.point).dot(normal) < 0.0 { (b, c) } else { (c, b) };
        self.vertices.extend([a, b, c, d]);
        for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            self.faces.push(self.triangle(corners)?);
        }
        Some(())
    }

    fn triangle(&self, corners: [u8; 3]) -> Option<Triangle> {
        let [a, b, c] = corners.each(|corner| self.vertices[usize::from(corner)].point);
        let outward = (b - a).cross(c - a).try_normalize()?;
        Some(Triangle { corners, outward, depth: outward.dot(a) })
    }

    /// Puts a vertex in place of the faces that it sees. `None` if there is no room, or rounding
    /// has left nothing more to find; the faces are then as they were.
    fn expand(&mut self, vertex: SupportPoint, visible: f64) -> Option<()> {
        let sees = |face: &Triangle| face.outward.dot(vertex.point) - face.depth > visible;
        // Bit `to` of word `from` is set for each side of a face that is seen.
        let (mut sides, mut seen) = ([0_u64; MAX_VERTICES], FixedVec::<u8, MAX_FACES>::default());
        let sides_of = |[a, b, c]: [u8; 3]| [[a, b], [b, c], [c, a]];
        for (index, face) in (0..).zip(self.faces.iter()).filter(|(_, face)| sees(face)) {
            seen.push(index);
            for [from, to] in sides_of(face.corners) {
                sides[usize::from(from)] |= 1 << to;
            }
        }
        if seen.is_empty() || self.vertices.is_full() {
            return None;
        }
        let apex = self.vertices.len() as u8;
        self.vertices.push(vertex);
        let before = self.faces.len();
        let mut horizon = FixedVec::<[u8; 3], MAX_FACES>::default();
        for &face in seen.iter() {
            for [from, to] in sides_of(self.faces[usize::from(face)].corners) {
                if sides[usize::from(to)] >> from & 1 == 0 {
                    if before - seen.len() + horizon.len() == MAX_FACES {
                        return None;
                    }
                    horizon.push([from, to, apex]);
                }
            }
        }
        for &face in seen.iter().rev() {
            self.faces.swap_remove(face.into());
        }
        for &corners in horizon.iter() {
            // A sliver has no direction to push out in, and its neighbours close the gap.
            let sliver = Triangle { corners, outward: DVec3::ZERO, depth: f64::MAX };
            self.faces.push(self.triangle(corners).unwrap_or(sliver));
        }
        Some(())
    }

    /// The point of `b` under the origin, from whichever of the nearest faces about `outward` it is
    /// over. Others may be as near, on the far side.
    fn on_b(&self, outward: DVec3, tolerance: f64) -> DVec3 {
        let about = || self.faces.iter().filter(|face| face.outward.dot(outward) > 0.8);
        let nearest = about()
            .fold(f64::MAX, |least, face| if face.depth < least { face.depth } else { least });
        let (mut best, mut most) = (DVec3::ZERO, f64::MIN);
        for face in about().filter(|face| face.depth <= nearest + tolerance) {
            let corners = face.corners.each(|corner| self.vertices[usize::from(corner)]);
            let [a, b, c] = corners.each(|corner| corner.point);
            let areas =
                DVec3::from([b.cross(c), c.cross(a), a.cross(b)].each(|it| it.dot(face.outward)));
            let weights = areas / (areas.x + areas.y + areas.z);
            let least =
                weights.to_array().into_iter().fold(f64::MAX, |a, b| if b < a { b } else { a });
            if least > most {
                let weights =
                    weights.to_array().each(|weight| if weight > 0.0 { weight } else { 0.0 });
                let share = |corner: usize| corners[corner].on_b.as_dvec3() * weights[corner];
                best = (share(0) + share(1) + share(2)) / (weights[0] + weights[1] + weights[2]);
                most = least;
            }
        }
        best
    }
}
