//! One view of every convex shape: a point, segment, triangle, polytope or frustum, and a radius.

use super::{Frame, largest};
use crate::math::{Coordinates, F32x8, LANES, Lanes, Space, WideCoordinates, clamp};
use crate::shapes::fixed_vec::Each;
use crate::shapes::{Dim, Separation};

/// A distance is true if a plane keeps the shapes this share of it apart.
const CONFIRMED: f32 = 1.0 - 1e-5;

/// The points `p` with `normal · p = offset`. The normal is a unit vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane<D: Space> {
    pub normal: D::Vector,
    pub offset: f32,
}

impl<D: Space> Plane<D> {
    #[inline(always)]
    pub fn through(point: D::Vector, normal: D::Vector) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far a point is in front.
    #[inline(always)]
    pub fn height(&self, point: D::Vector) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// Whether a point is behind the plane, or within rounding of it.
    #[inline(always)]
    pub fn is_above(&self, point: D::Vector) -> bool {
        self.height(point) <= 1e-5 * (point.length() + self.offset.abs())
    }
}

impl<D: Dim> Plane<D> {
    /// Takes a plane of `frame` to the outer frame.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame<D>) -> Self {
        let normal = frame.vector(self.normal);
        Self { normal, offset: self.offset + normal.dot(frame.origin) }
    }
}

/// An edge, by vertex indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub ends: [u32; 2],
    /// Another vertex of each face that meets here; an end of the edge where there is no such face.
    pub wings: [u32; 2],
}

/// How vertices are joined into faces and edges.
#[derive(Clone, Copy, Debug)]
pub struct Topology<'a> {
    /// The vertices of every face, one face after another, anticlockwise as seen from outside.
    pub corners: &'a [u32],
    /// Where each face starts in `corners`, and then where the last ends.
    pub starts: &'a [u32],
    pub edges: &'a [Edge],
}

impl<'a> Topology<'a> {
    const NONE: Self = Self { corners: &[], starts: &[0], edges: &[] };

    #[inline(always)]
    pub fn face(&self, face: usize) -> &'a [u32] {
        &self.corners[self.starts[face] as usize..self.starts[face + 1] as usize]
    }
}

/// A convex shape: all that is within `radius` of a polytope, which has at least one vertex.
#[derive(Clone, Copy)]
pub struct Core<'a, D: Space> {
    pub vertices: &'a [D::Vector],
    /// The vertices again, padded with the last, if there are enough to search eight at a time.
    pub wide: &'a [D::WideVector<F32x8>],
    /// One for each face.
    pub planes: &'a [Plane<D>],
    pub topology: Topology<'a>,
    pub radius: f32,
    /// For a cylinder or cone, whose two vertices are the ends of its axis: the radius of the disc
    /// at each. Zero for a polytope.
    pub rims: [f32; 2],
}

/// Room for the core of a shape that does not keep one.
#[derive(Default)]
pub struct CoreBuffer<D: Space> {
    vertices: [D::Vector; 8],
    planes: [Plane<D>; 6],
}

impl<'a, D: Dim> Core<'a, D> {
    /// The core of a capsule whose segment has a length.
    #[inline]
    pub fn of_capsule(radius: f32, half_segment: f32, buffer: &'a mut CoreBuffer<D>) -> Self {
        let (tip, side) = (D::Vector::unit(1) * half_segment, D::Vector::unit(0));
        buffer.vertices[..2].copy_from_slice(&[-tip, tip]);
        buffer.planes[0] = Plane { normal: side, offset: 0.0 };
        buffer.planes[1] = Plane { normal: -side, offset: 0.0 };
        buffer.core(2, D::SEGMENT, radius)
    }

    /// The core of a cylinder or cone.
    #[inline]
    pub fn of_frustum(rims: [f32; 2], half_height: f32, buffer: &'a mut CoreBuffer<D>) -> Self {
        Self { rims, ..Self::of_capsule(0.0, half_height, buffer) }
    }

    /// Whether the core is a cylinder or cone, and so more than the hull of its vertices.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        self.rims[0] > 0.0
    }

    /// The point of the core furthest along `direction`.
    #[inline(always)]
    pub fn support_point(&self, direction: D::Vector) -> D::Vector {
        if !self.is_curved() {
            return self.vertices[self.support(direction)];
        }
        let outward = radial(direction).direction().unwrap_or_default();
        let [bottom, top] = [0, 1].each(|end| self.vertices[end] + outward * self.rims[end]);
        if (top - bottom).dot(direction) > 0.0 { top } else { bottom }
    }

    /// The core of a ball.
    #[inline]
    pub fn of_ball(radius: f32, buffer: &'a mut CoreBuffer<D>) -> Self {
        buffer.vertices[0] = D::Vector::ZERO;
        buffer.core(1, Topology::NONE, radius)
    }

    #[inline]
    pub fn of_box(half_size: D::Vector, buffer: &'a mut CoreBuffer<D>) -> Self {
        for (bits, vertex) in buffer.vertices[..1 << D::AXES].iter_mut().enumerate() {
            let signs = D::Vector::from_fn(|axis| if bits >> axis & 1 == 0 { -1.0 } else { 1.0 });
            *vertex = half_size.times(signs);
        }
        for axis in 0..D::AXES {
            let (normal, offset) = (D::Vector::unit(axis), half_size.axis(axis));
            buffer.planes[2 * axis] = Plane { normal: -normal, offset };
            buffer.planes[2 * axis + 1] = Plane { normal, offset };
        }
        buffer.core(1 << D::AXES, D::BOX, 0.0)
    }

    /// The core of a facet of a mesh.
    #[inline]
    pub fn of_facet(
        corners: [D::Vector; 3],
        normal: D::Vector,
        buffer: &'a mut CoreBuffer<D>,
    ) -> Self {
        buffer.vertices[..3].copy_from_slice(&corners);
        buffer.planes[0] = Plane::through(corners[0], normal);
        buffer.planes[1] = Plane::through(corners[0], -normal);
        buffer.core(D::AXES, D::FACET, 0.0)
    }

    #[inline(always)]
    pub fn vertex(&self, index: u32) -> D::Vector {
        self.vertices[index as usize]
    }

    /// The start and end of each side of a face. In 2D these are the face, both ways round.
    #[inline(always)]
    pub fn sides(&self, face: usize) -> impl Iterator<Item = (D::Vector, D::Vector)> {
        let corners = self.topology.face(face);
        let mut from = self.vertex(corners[corners.len() - 1]);
        corners.iter().map(move |&to| (std::mem::replace(&mut from, self.vertex(to)), from))
    }

    /// Whether `point` is straight above or below a face.
    #[inline]
    pub fn is_over(&self, face: usize, point: D::Vector) -> bool {
        self.planes.get(face).is_some_and(|plane| {
            self.sides(face)
                .all(|(from, to)| D::beside(to - from, plane.normal).dot(point - to) <= 0.0)
        })
    }

    /// The separation of a point from the face that it is furthest in front of. In 3D another face
    /// may be nearer, and then there is no answer.
    #[inline]
    pub fn to_point(self, point: D::Vector) -> Option<Separation<D>> {
        let (face, height) = largest(self.planes.iter().map(|plane| plane.height(point)));
        let outward = self.planes.get(face)?.normal;
        let (mut least, mut nearest) = (f32::MAX, D::Vector::ZERO);
        for (from, to) in self.sides(face) {
            let side = to - from;
            if height > 0.0 && D::beside(side, outward).dot(point - to) > 0.0 {
                let share = clamp((point - from).dot(side) / side.length_squared(), 0.0, 1.0);
                let offset = from - point + side * share;
                if offset.length_squared() < least {
                    (least, nearest) = (offset.length_squared(), offset);
                }
            }
        }
        if least == f32::MAX {
            return Some(Separation {
                distance: height,
                normal: -outward,
                point: point - outward * height,
            });
        }
        let (distance, normal) = (least.sqrt(), nearest.direction()?);
        let gap = normal.dot(self.vertices[self.support(-normal)] - point);
        (gap >= CONFIRMED * distance).then_some(Separation {
            distance,
            normal,
            point: point + nearest,
        })
    }

    /// The index of the vertex furthest along `direction`.
    #[inline(always)]
    pub fn support(&self, direction: D::Vector) -> usize {
        if self.wide.is_empty() {
            return largest(self.vertices.iter().map(|vertex| vertex.dot(direction))).0;
        }
        let direction = D::WideVector::<F32x8>::splat(direction);
        let (mut most, mut groups) = (F32x8::splat(f32::MIN), F32x8::ZERO);
        for (group, vertices) in (0..).zip(self.wide) {
            let reach = vertices.dot(direction);
            groups = F32x8::select(most.lt(reach), F32x8::splat(group as f32), groups);
            most = reach.max(most);
        }
        let (lane, _) = largest(most.0);
        (groups.0[lane] as usize * LANES + lane).min(self.vertices.len() - 1)
    }

    /// Of the faces at the vertex furthest along `direction`, the one that faces most that way.
    #[inline]
    pub fn support_face(&self, direction: D::Vector) -> Option<usize> {
        let vertex = self.support(direction) as u32;
        let (likely, _) = largest(self.planes.iter().map(|plane| plane.normal.dot(direction)));
        if !self.planes.is_empty()
            && self
                .topology
                .face(likely)
                .iter()
                .fold(false, |has, &corner| has | (corner == vertex))
        {
            return Some(likely);
        }
        let (mut best, mut most) = (None, f32::MIN);
        for (face, plane) in self.planes.iter().enumerate() {
            let facing = plane.normal.dot(direction);
            if facing > most && self.topology.face(face).contains(&vertex) {
                (best, most) = (Some(face), facing);
            }
        }
        best
    }
}

impl<D: Space> CoreBuffer<D> {
    #[inline(always)]
    fn core<'a>(&'a self, vertices: usize, topology: Topology<'a>, radius: f32) -> Core<'a, D> {
        let planes = &self.planes[..topology.starts.len() - 1];
        Core {
            vertices: &self.vertices[..vertices],
            wide: &[],
            planes,
            topology,
            radius,
            rims: [0.0; 2],
        }
    }
}

/// The part of a vector that is across y.
#[inline(always)]
pub fn radial<V: Coordinates>(vector: V) -> V {
    V::from_fn(|axis| if axis == 1 { 0.0 } else { vector.axis(axis) })
}
