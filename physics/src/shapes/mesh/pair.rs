//! A convex shape against single facets of a mesh.

use super::Mesh;
use super::facet::Facet;
use crate::math::{Aabb, Coordinates, Pose, clamp, max, min};
use crate::shapes::convex::bounds;
use crate::shapes::convex::{ConvexPair, Core, CoreBuffer, Frame, Plane, largest, sign};
use crate::shapes::fixed_vec::Each;
use crate::shapes::ray::{Ray, split};
use crate::shapes::{Dim, Separation, Shape};

/// A corner that rises above a plane by less than this share of its distance lies in the plane.
const LEVEL: f32 = 1e-3;

/// A convex shape near a mesh. The work is done along the mesh's axes but from the shape's origin,
/// where numbers are small however far the mesh extends.
pub(super) struct MeshPair<'a, D: Dim> {
    pub mesh: &'a Mesh<D>,
    pub core: Core<'a, D>,
    /// The shape's box, in the mesh's own frame.
    pub aabb: Aabb<D>,
    /// The box of the shape's core, in the shape's frame.
    local_box: Aabb<D>,
    frame: Frame<D>,
    origin: D::Vector,
    centroid: D::Vector,
}

impl<'a, D: Dim> MeshPair<'a, D> {
    pub fn new(
        mesh: &'a Mesh<D>,
        shape: &'a Shape<D>,
        pose: &Pose<D>,
        buffer: &'a mut CoreBuffer<D>,
    ) -> Self {
        let frame = Frame { origin: D::Vector::ZERO, ..Frame::new(pose) };
        let (core, centroid) = (shape.core(buffer), frame.vector(shape.centroid()));
        let local_box = shape.aabb(&Pose::IDENTITY).grown(-core.radius);
        Self {
            mesh,
            core,
            local_box,
            aabb: shape.aabb(pose),
            frame,
            origin: pose.position,
            centroid,
        }
    }

    #[inline(always)]
    pub fn corners(&self, facet: &Facet<D>) -> [D::Vector; 3] {
        facet.corners.each(|corner| corner - self.origin)
    }

    #[inline(always)]
    pub fn with<'s>(
        &'s self,
        facet: &Facet<D>,
        buffer: &'s mut CoreBuffer<D>,
    ) -> ConvexPair<'s, D> {
        let b = Core::of_facet(self.corners(facet), facet.normal, buffer);
        ConvexPair { a: self.core, b, frame: self.frame }
    }

    /// A quick test, along the shape's own axes, that a facet is further away than `margin`.
    #[inline(always)]
    pub fn is_clear_of(&self, facet: &Facet<D>, margin: f32) -> bool {
        let corners = self.corners(facet).each(|corner| self.frame.local_vector(corner));
        let theirs = bounds::<D>(corners.into_iter());
        let gaps = (theirs.low - self.local_box.high).zip(self.local_box.low - theirs.high, max);
        let reach = margin + self.core.radius;
        gaps.map(|gap| max(gap, 0.0)).length_squared() > reach * reach
    }

    /// A quick test that the shape stays over `gap` from a facet's plane as it moves by `travel`.
    #[inline(always)]
    pub fn passes_over(&self, facet: &Facet<D>, travel: D::Vector, gap: f32) -> bool {
        let corner = facet.corners[0] - self.origin;
        let outward = facet.normal * sign(facet.normal.dot(self.centroid - corner));
        let least =
            self.clearance(&Plane::through(corner, outward)) + min(travel.dot(outward), 0.0);
        // Far more than a cast's tolerance, and than the rounding of a distant corner.
        let size = self.aabb.half_size().numbers().sum::<f32>()
            + travel.map(f32::abs).numbers().sum::<f32>();
        least > max(gap, 0.0) + 5e-5 * size + 1e-6 * corner.map(f32::abs).numbers().sum::<f32>()
    }

    /// The separation from a facet, once the shape has moved by `offset`.
    pub fn closest(
        &self,
        facet: &Facet<D>,
        offset: D::Vector,
        within: f32,
    ) -> Option<Separation<D>> {
        if let [_] = self.core.vertices {
            return self.closest_to_ball(facet, offset, within);
        }
        if let Some(nearest) = self.closest_to_tip(facet, offset) {
            return nearest.within(within);
        }
        ConvexPair {
            frame: self.frame.shifted(offset),
            ..self.with(facet, &mut CoreBuffer::default())
        }
        .closest(within)
    }

    /// The separation of a capsule whose nearest point is on the end that is nearer the facet's plane.
    #[inline]
    fn closest_to_tip(&self, facet: &Facet<D>, offset: D::Vector) -> Option<Separation<D>> {
        let &[_, tip] = self.core.vertices else { return None };
        let tip = self.frame.vector(tip);
        let (rise, height) =
            (facet.normal.dot(tip), facet.normal.dot(facet.corners[0] - self.origin - offset));
        if self.core.is_curved() || height.abs() <= rise.abs() {
            return None;
        }
        let foot = tip * sign(rise * height);
        self.closest_to_ball(facet, offset + foot, f32::MAX).filter(|it| foot.dot(it.normal) > 0.0)
    }

    fn closest_to_ball(
        &self,
        facet: &Facet<D>,
        centre: D::Vector,
        within: f32,
    ) -> Option<Separation<D>> {
        let corners = self.corners(facet).each(|corner| corner - centre);
        let front = facet.normal;
        let height = front.dot(corners[0]);
        if height.abs() > within + self.core.radius {
            return None;
        }
        let mut cores = Separation::<D> {
            distance: height.abs(),
            normal: front * sign(height),
            point: front * height,
        };
        let mut least = f32::MAX;
        for corner in 0..D::AXES {
            let (from, to) = (corners[corner], corners[(corner + 1) % D::AXES]);
            let side = to - from;
            if D::beside(side, front).dot(to) < 0.0 {
                let point = from + side * clamp(-from.dot(side) / side.length_squared(), 0.0, 1.0);
                if point.length_squared() < least {
                    (least, cores.point) = (point.length_squared(), point);
                }
            }
        }
        if least < f32::MAX {
            (cores.distance, cores.normal) =
                (least.sqrt(), cores.point.direction().unwrap_or(cores.normal));
        }
        cores.point += centre;
        cores.rounded(self.core.radius, 0.0).within(within)
    }

    /// The separation of a capsule that stands on a facet by one end: the other is beyond `margin`,
    /// and well clear of the plane of contact. It then meets the facet as a ball does.
    #[inline]
    pub fn standing_capsule(&self, facet: &Facet<D>, margin: f32) -> Option<Separation<D>> {
        let &[_, tip] = self.core.vertices else { return None };
        let (tip, corner) = (self.frame.vector(tip), facet.corners[0] - self.origin);
        let foot = tip * sign(facet.normal.dot(tip) * facet.normal.dot(corner));
        let nearest =
            self.closest_to_ball(facet, foot, f32::MAX).filter(|_| !self.core.is_curved())?;
        let rise = 2.0 * foot.dot(nearest.normal);
        let stands = rise > foot.length() && nearest.distance + rise > margin;
        // While the foot leads, no other part is nearer.
        let is_out_of_reach = rise >= 0.0 && nearest.distance > max(margin, 0.0);
        (is_out_of_reach || stands && nearest.distance > -0.5 * self.core.radius).then_some(nearest)
    }

    /// The normal of a facet that leads away from the centroid, after a move by `offset`.
    pub fn facing(&self, facet: &Facet<D>, offset: D::Vector) -> D::Vector {
        let front = facet.normal;
        front * sign(front.dot(self.corners(facet)[0] - (self.centroid + offset)))
    }

    /// The normal with which a shape that has moved by `offset` presses on a facet at `point`.
    ///
    /// It leads away from the centroid, unless that sees the facet through another: then it is
    /// looking at the back, as at the far slope of a ridge.
    pub fn towards(&self, facet: &Facet<D>, point: D::Vector, offset: D::Vector) -> D::Vector {
        /// The line of sight ends this share of its length inside the facet's edge.
        const INSET: f32 = 0.01;

        let [a, b, c] = self.corners(facet);
        let eye = self.centroid + offset;
        let inward = (a + b + c) / 3.0 - point;
        let share = min(INSET * (point - eye).length() / inward.length(), 1.0);
        let first = self.first_between(eye, point + inward * share);
        let is_blocked = first.is_some_and(|normal| !self.is_parallel_to(facet, normal));
        self.facing(facet, offset) * if is_blocked { -1.0 } else { 1.0 }
    }

    /// Whether a point of the shape has gone through the mesh, and is over `depth` from all of it.
    pub fn is_buried(&self, point: D::Vector, depth: f32) -> bool {
        let (dot, pose) = (Shape::Ball { radius: 0.0 }, Pose::at(point + self.origin));
        self.first_between(self.centroid, point).is_some()
            && self.mesh.separation(&dot, &pose, depth).is_none()
    }

    /// The normal of the first facet on the line between two points.
    fn first_between(&self, from: D::Vector, to: D::Vector) -> Option<D::Vector> {
        let (direction, length) = split(to - from)?;
        match self.mesh.raycast(&Ray { origin: from + self.origin, direction }, length) {
            Some((distance, normal, _)) if distance < length => Some(normal),
            _ => None,
        }
    }

    /// See [`Core::spoke`].
    #[inline]
    pub fn spoke(&self, normal: D::Vector, slop: f32) -> Option<D::Vector> {
        self.core.spoke(&self.frame, normal, slop)
    }

    /// How far the whole shape is in front of a plane.
    pub fn clearance(&self, plane: &Plane<D>) -> f32 {
        let lowest = self.core.support_point(self.frame.local_vector(-plane.normal));
        plane.height(self.frame.point(lowest)) - self.core.radius
    }

    /// Whether no part of a facet is in front of a plane.
    pub fn is_behind(&self, facet: &Facet<D>, plane: &Plane<D>) -> bool {
        self.corners(facet).into_iter().all(|corner| plane.is_above(corner))
    }

    /// Whether a facet lies in a plane.
    pub fn is_on(&self, facet: &Facet<D>, plane: &Plane<D>) -> bool {
        let reverse = Plane { normal: -plane.normal, offset: -plane.offset };
        self.is_behind(facet, plane) && self.is_behind(facet, &reverse)
    }

    /// Whether a unit `normal` is as good as that of a facet, on either side.
    pub fn is_parallel_to(&self, facet: &Facet<D>, normal: D::Vector) -> bool {
        facet.normal.dot(normal).abs() >= 1.0 - LEVEL * LEVEL
    }

    /// Whether a contact along `normal`, from the shape to a facet, is on an edge or corner that a
    /// neighbouring facet covers. Such a normal belongs to the facet alone, not to the surface.
    pub fn is_internal(&self, facet: &Facet<D>, normal: D::Vector) -> bool {
        if self.is_parallel_to(facet, normal) {
            return false;
        }
        let corners = facet.corners;
        let (foremost, _) = largest(corners.each(|corner| normal.dot(corners[0] - corner)));
        let rise = |vertex: D::Vector| {
            let offset = vertex - corners[foremost];
            let height = -normal.dot(offset);
            (height, height * height > LEVEL * LEVEL * offset.length_squared())
        };
        // The contact is on the foremost corner, or on the edge to a corner that is level with it.
        let level = corners.iter().find(|&&vertex| vertex != corners[foremost] && !rise(vertex).1);
        self.mesh.any_around(facet, foremost, |other| {
            level.is_none_or(|vertex| other.contains(vertex))
                && other
                    .iter()
                    .any(|&vertex| matches!(rise(vertex), (height, true) if height > 0.0))
        })
    }
}
