//! The closest points of a cylinder or cone and any convex shape.
//!
//! The axes on which such shapes rest and roll have closed forms: faces, caps, and the side of a
//! cylinder. Those are tried first and win every tie, so that a wheel's normal is exact. GJK and EPA
//! are left with the rims.

use super::epa::penetration;
use super::gjk::{self, GjkResult};
use super::round::closest_on_segments;
use super::{ConvexPair, Core, Face, Frame, Plane, largest, sign};
use crate::math::{Coordinates, max, min};
use crate::shapes::{Dim, Separation};

/// Distances are found to this share of the curved shape's size: some twenty roundings.
const PRECISION: f32 = 2e-6;
/// A normal with less than this along a cylinder's axis is that of its side.
const ON_THE_SIDE: f32 = 1e-5;

/// Normals within this of each other (a cosine: under 1°) have the same closest points.
const SAME_NORMAL: f32 = 0.9999;

/// A face that leans further than this from the best normal (a cosine: 11°) cannot stand in for it.
const NEARLY_FACING: f32 = 0.98;

/// A face or cap as a separating axis.
#[derive(Clone, Copy)]
pub struct FlatAxis<D: Dim> {
    /// A cap is face 0 of its shape's [feature](super::feature).
    pub face: Face,
    /// From `a` to `b`.
    pub normal: D::Vector,
    /// Between the cores.
    pub separation: f32,
}

impl<D: Dim> ConvexPair<'_, D> {
    /// The face or cap that best separates the shapes, unless it leaves more than `within` between
    /// them. One of `a` must beat those of `b` by `tie`.
    pub(super) fn best_flat_axis(&self, within: f32, tie: f32) -> Option<FlatAxis<D>> {
        let enough = within + self.radii();
        let (face, outward, separation) = best_flat(&self.b, &self.a, &self.frame, enough)?;
        let of_b = FlatAxis { face: Face::OfB(face), normal: -outward, separation };
        let (face, outward, separation) =
            best_flat(&self.a, &self.b, &self.frame.inverse(), enough)?;
        let of_a =
            FlatAxis { face: Face::OfA(face), normal: self.frame.vector(outward), separation };
        Some(if of_a.separation > of_b.separation + tie { of_a } else { of_b })
    }

    /// The same among the one face or cap of each shape that looks most nearly along `normal`, or among
    /// the `faces` given.
    pub(super) fn flat_axis_along(
        &self,
        normal: D::Vector,
        faces: Option<[Option<usize>; 2]>,
        tie: f32,
    ) -> Option<FlatAxis<D>> {
        let Self { a, b, frame } = self;
        let of_b = facing_flat(b, faces.and_then(|it| it[1]), -normal).map(|(face, plane)| {
            let lowest = frame.point(a.support_point(frame.local_vector(-plane.normal)));
            FlatAxis {
                face: Face::OfB(face),
                normal: -plane.normal,
                separation: plane.height(lowest),
            }
        });
        let of_a = facing_flat(a, faces.and_then(|it| it[0]), frame.local_vector(normal)).map(
            |(face, plane)| {
                let plane = plane.placed(frame);
                let separation = plane.height(b.support_point(-plane.normal));
                FlatAxis { face: Face::OfA(face), normal: plane.normal, separation }
            },
        );
        of_a.filter(|of_a| of_b.is_none_or(|of_b| of_a.separation > of_b.separation + tie)).or(of_b)
    }

    /// The closest points or the deepest overlap, unless further apart than `within`. An overlap of
    /// less than `shallow` on a cylinder's side is taken as the least.
    pub(super) fn curved_closest(
        &self,
        flat: FlatAxis<D>,
        within: f32,
        shallow: f32,
    ) -> Option<Separation<D>> {
        let reach = within + self.radii();
        let finish =
            |cores: Separation<D>| cores.rounded(self.a.radius, self.b.radius).within(within);
        let (mut normal, mut distance) = (flat.normal, flat.separation);
        let mut on_side = None;
        if let (Some(a), Some(b)) = (as_capsule(&self.a), as_capsule(&self.b)) {
            let nearest = Self { a, b, ..*self }.capsules_closest(reach)?;
            let across = |core: &Core<D>, axis: D::Vector| {
                !core.is_curved() || nearest.normal.dot(axis).abs() <= ON_THE_SIDE
            };
            let is_side =
                across(&self.a, self.frame.axes[1]) && across(&self.b, D::Vector::unit(1));
            if is_side && nearest.distance >= max(-shallow, distance) {
                return finish(nearest);
            }
            on_side = is_side.then_some(nearest);
            let separation = self.separation_along(nearest.normal);
            if separation > distance {
                (normal, distance) = (nearest.normal, separation);
            }
        }
        if distance > reach {
            return None;
        }

        let tolerance = PRECISION * min(size(&self.a), size(&self.b));
        let found = match gjk::gap(self, normal, reach, tolerance) {
            GjkResult::Far => return None,
            GjkResult::Apart(found) => found,
            GjkResult::Overlapping => penetration(self, normal, tolerance)?,
        };
        // Measured on the whole shapes, so that it never overstates the gap.
        let found = Separation { distance: self.separation_along(found.normal), ..found };
        finish(match on_side {
            Some(side) if side.distance >= max(found.distance, distance) - tolerance => side,
            _ if distance >= found.distance - tolerance
                && normal.dot(found.normal) > SAME_NORMAL =>
            {
                Separation { distance, normal, ..found }
            }
            _ if distance > found.distance + tolerance => {
                self.witnessed(Separation { distance, normal, ..found })
            }
            _ => found,
        })
    }

    /// The separation once each cylinder has become a capsule, which reaches at least as far.
    fn capsules_closest(&self, within: f32) -> Option<Separation<D>> {
        if let (&[from_a, to_a], &[from_b, to_b]) = (self.a.vertices, self.b.vertices) {
            let (from_a, span_a) = (self.frame.point(from_a), self.frame.vector(to_a - from_a));
            let (on_a, on_b) = closest_on_segments(from_a, span_a, from_b, to_b - from_b);
            let point = from_b + (to_b - from_b) * on_b;
            let gap = point - (from_a + span_a * on_a);
            // Axes that all but meet give no direction that can be trusted.
            if gap.length() > 0.01 * self.radii() {
                let cores = Separation { distance: gap.length(), normal: gap.direction()?, point };
                return cores.rounded(self.a.radius, self.b.radius).within(within);
            }
        }
        self.polytope_closest(within)
    }
}

/// The index, normal and separation of the best face or cap of `core`, with `other` at `frame`.
#[inline]
fn best_flat<D: Dim>(
    core: &Core<D>,
    other: &Core<D>,
    frame: &Frame<D>,
    enough: f32,
) -> Option<(usize, D::Vector, f32)> {
    let mut best = (0, D::Vector::ZERO, f32::MIN);
    let mut test = |face: usize, outward: D::Vector, offset: f32| {
        let lowest = frame.point(other.support_point(frame.local_vector(-outward)));
        let separation = outward.dot(lowest) - offset;
        if separation > best.2 {
            best = (face, outward, separation);
        }
        (separation <= enough).then_some(())
    };
    if core.is_curved() {
        let (up, half_height) = (D::Vector::unit(1), core.vertices[1].axis(1));
        test(0, -up, half_height)?;
        if core.rims[1] > 0.0 {
            test(0, up, half_height)?;
        }
    } else {
        for (face, plane) in core.planes.iter().enumerate() {
            test(face, plane.normal, plane.offset)?;
        }
    }
    Some(best)
}

/// The index and the plane of the face or cap that looks along `direction`, if one nearly does.
#[inline]
fn facing_flat<D: Dim>(
    core: &Core<D>,
    known: Option<usize>,
    direction: D::Vector,
) -> Option<(usize, Plane<D>)> {
    let (face, plane) = if core.is_curved() {
        let end = usize::from(direction.axis(1) > 0.0);
        let normal = D::Vector::unit(1) * sign(direction.axis(1));
        (0, (core.rims[end] > 0.0).then(|| Plane::through(core.vertices[end], normal))?)
    } else {
        let facing = core.planes.iter().map(|plane| plane.normal.dot(direction));
        let face = known.unwrap_or_else(|| largest(facing).0);
        (face, *core.planes.get(face)?)
    };
    (plane.normal.dot(direction) > NEARLY_FACING).then_some((face, plane))
}

/// A cylinder with round ends, or a polytope without its radius. A cone has no such form.
fn as_capsule<'a, D: Dim>(core: &Core<'a, D>) -> Option<Core<'a, D>> {
    (core.rims[0] == core.rims[1]).then_some(Core { radius: core.rims[0], rims: [0.0; 2], ..*core })
}

fn size<D: Dim>(core: &Core<D>) -> f32 {
    if core.is_curved() { core.rims[0] + core.vertices[1].axis(1) } else { f32::MAX }
}
