//! A convex shape against single facets of a mesh.

use super::Mesh;
use super::facet::Facet;
use super::facets::{Facets, Separations, Vectors};
use crate::math::{Aabb, Coordinates, F32x8, Lanes, Pose, WideCoordinates, clamp, max, min};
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
    /// Whether the core is that box: the shape is a ball, a capsule or a box.
    fills_box: bool,
    pub frame: Frame<D>,
    origin: D::Vector,
    pub centroid: D::Vector,
}

/// How a ball, or the end of a capsule that is nearer each one's plane, meets some facets.
pub(super) struct Feet<D: Dim> {
    pub nearest: Separations<D>,
    /// How much further the other end is from the plane of contact.
    rise: F32x8,
    /// A bit for each facet that the lower end along the capsule's own y is taken for.
    pub lower: u32,
    /// A bit for each whose plane the capsule's core does not cross.
    above: u32,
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
        let round_box = shape.round_box();
        let (local_box, aabb) = match round_box {
            Some(it) => (
                Aabb::around(D::Vector::ZERO, it.half_size),
                Aabb::around(
                    pose.position,
                    frame.extent(it.half_size) + D::Vector::splat(it.radius),
                ),
            ),
            None => (shape.aabb(&Pose::IDENTITY).grown(-core.radius), shape.aabb(pose)),
        };
        Self {
            mesh,
            core,
            local_box,
            fills_box: round_box.is_some(),
            aabb,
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

    /// The point of the core that is furthest along a direction, both in the shape's frame.
    #[inline(always)]
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        match self.fills_box {
            true => self.local_box.high.times(direction.map(sign)),
            false => self.core.support_point(direction),
        }
    }

    /// A bit for each facet that neither the shape's axes nor its own normal show to be further than
    /// `margin` from the shape's box.
    #[inline]
    pub fn near(&self, facets: &Facets<D>, margin: f32) -> u32 {
        let (centre, half_size) = (self.local_box.centre(), self.local_box.half_size());
        let origin = Vectors::<D>::splat(self.origin);
        let (centre, [a, b, c]) = (Vectors::<D>::splat(self.frame.vector(centre)), facets.corners);
        let [a, b, c] = [a - origin - centre, b - origin - centre, c - origin - centre];
        let height = facets.normals.dot(a);
        let (mut clearance, mut squared) = (height.max(-height), F32x8::ZERO);
        for axis in 0..D::AXES {
            let (along, half) =
                (Vectors::<D>::splat(self.frame.axes[axis]), F32x8::splat(half_size.axis(axis)));
            let (a, b, c, lean) =
                (a.dot(along), b.dot(along), c.dot(along), facets.normals.dot(along));
            let gap = (a.min(b).min(c).max(-a.max(b).max(c)) - half).max(F32x8::ZERO);
            (clearance, squared) = (clearance - lean.max(-lean) * half, squared + gap * gap);
        }
        let reach = F32x8::splat(margin + self.core.radius);
        facets.used() & F32x8::bits(squared.le(reach * reach) & clearance.le(reach))
    }

    /// For a ball or a capsule.
    #[inline]
    pub fn feet(&self, facets: &Facets<D>) -> Option<Feet<D>> {
        let tip = match *self.core.vertices {
            [_] => D::Vector::ZERO,
            [_, tip] if !self.core.is_curved() => self.frame.vector(tip),
            _ => return None,
        };
        let (tip, zero) = (Vectors::<D>::splat(tip), F32x8::ZERO);
        let (lean, height) = (
            facets.normals.dot(tip),
            facets.normals.dot(facets.corners[0] - Vectors::<D>::splat(self.origin)),
        );
        let is_lower = (lean * height).lt(zero);
        let feet = Vectors::<D>::select(is_lower, -tip, tip);
        let nearest = facets.to_balls(self.origin, feet, self.core.radius);
        Some(Feet {
            rise: (feet + feet).dot(nearest.normals),
            nearest,
            lower: F32x8::bits(is_lower),
            above: F32x8::bits(lean.max(-lean).lt(height.max(-height))),
        })
    }

    /// A bit for each facet that no part of the shape is nearer to than its foot.
    #[inline]
    pub fn leads(&self, feet: &Feet<D>) -> u32 {
        match self.core.vertices {
            [_] => u32::MAX,
            _ => feet.above & F32x8::bits(F32x8::ZERO.lt(feet.rise)),
        }
    }

    /// A bit for each facet that the shape meets, or misses, as its foot alone would: the other end
    /// is beyond `margin`, and well clear of the plane of contact.
    #[inline]
    pub fn stands(&self, feet: &Feet<D>, margin: f32) -> u32 {
        let &[_, tip] = self.core.vertices else { return u32::MAX };
        let (of, distance, rise) = (F32x8::splat, feet.nearest.distances, feet.rise);
        let is_upright = of(tip.axis(1)).lt(rise) & of(margin).lt(distance + rise);
        // While the foot leads, no other part is nearer.
        let is_out_of_reach = F32x8::ZERO.le(rise) & of(max(margin, 0.0)).lt(distance);
        F32x8::bits(is_out_of_reach | is_upright & of(-0.5 * self.core.radius).lt(distance))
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
        let lowest = self.support(self.frame.local_vector(-plane.normal));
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
        let apex = corners[foremost];
        let rise = |vertex: D::Vector| {
            let offset = vertex - apex;
            let height = -normal.dot(offset);
            (height, height * height > LEVEL * LEVEL * offset.length_squared())
        };
        // The contact is on the foremost corner, or on the edge to a corner that is level with it.
        let level = corners.iter().find(|&&vertex| vertex != apex && !rise(vertex).1);
        self.mesh.any_around(facet, foremost, |other| {
            level.is_none_or(|vertex| other.contains(vertex))
                && other
                    .iter()
                    .any(|&vertex| matches!(rise(vertex), (height, true) if height > 0.0))
        })
    }
}
