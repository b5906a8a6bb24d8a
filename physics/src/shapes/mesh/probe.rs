//! A convex shape against single pieces of a mesh.

use super::Mesh;
use crate::math::{Aabb, Coordinates, Pose, clamp, max, min};
use crate::shapes::convex::{Core, Frame, Pair, Plane, Store, largest, sign};
use crate::shapes::list::Each;
use crate::shapes::ray::{Meeting, Ray, split};
use crate::shapes::shape::bounds;
use crate::shapes::{Dim, Separation, Shape};

/// A corner that rises above a plane by less than this share of its distance lies in the plane.
const LEVEL: f32 = 1e-3;

/// A convex shape near a mesh. The work is done along the mesh's axes but from the shape's origin,
/// where numbers are small however far the mesh extends.
pub(super) struct Probe<'a, D: Dim> {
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

impl<'a, D: Dim> Probe<'a, D> {
    pub fn new(
        mesh: &'a Mesh<D>,
        shape: &'a Shape<D>,
        pose: &Pose<D>,
        store: &'a mut Store<D>,
    ) -> Self {
        let frame = Frame { origin: D::Vector::ZERO, ..Frame::new(pose) };
        let (core, centroid) = (Core::of(shape, store), frame.vector(shape.centroid()));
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
    fn corners(&self, piece: u32) -> [D::Vector; 3] {
        self.mesh.corners(piece).each(|corner| corner - self.origin)
    }

    #[inline(always)]
    pub fn pair<'s>(&'s self, piece: u32, store: &'s mut Store<D>) -> Pair<'s, D> {
        let b =
            Core::of_piece_facing(self.corners(piece), self.mesh.normals[piece as usize], store);
        Pair { a: self.core, b, frame: self.frame }
    }

    /// A quick test, along the shape's own axes, that a piece is further away than `margin`.
    #[inline(always)]
    pub fn is_clear_of(&self, piece: u32, margin: f32) -> bool {
        let corners = self.corners(piece).each(|corner| self.frame.local_vector(corner));
        let theirs = bounds::<D>(corners.into_iter());
        let gaps = (theirs.low - self.local_box.high).zip(self.local_box.low - theirs.high, max);
        let reach = margin + self.core.radius;
        gaps.map(|gap| max(gap, 0.0)).length_squared() > reach * reach
    }

    /// The separation from a piece, once the shape has moved by `offset`.
    pub fn closest(&self, piece: u32, offset: D::Vector, within: f32) -> Option<Separation<D>> {
        if let [_] = self.core.vertices {
            return self.closest_to_ball(piece, offset, within);
        }
        Pair { frame: self.frame.shifted(offset), ..self.pair(piece, &mut Store::default()) }
            .closest(within)
    }

    fn closest_to_ball(&self, piece: u32, centre: D::Vector, within: f32) -> Option<Separation<D>> {
        let corners = self.corners(piece).each(|corner| corner - centre);
        let front = self.mesh.normals[piece as usize];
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

    /// The normal of a piece that leads away from the centroid, after a move by `offset`.
    pub fn facing(&self, piece: u32, offset: D::Vector) -> D::Vector {
        let front = self.mesh.normals[piece as usize];
        front * sign(front.dot(self.corners(piece)[0] - (self.centroid + offset)))
    }

    /// The normal with which a shape that has moved by `offset` presses on a piece at `point`.
    ///
    /// It leads away from the centroid, unless that sees the piece through another: then it is
    /// looking at the back, as at the far slope of a ridge.
    pub fn towards(&self, piece: u32, point: D::Vector, offset: D::Vector) -> D::Vector {
        /// The line of sight ends this share of its length inside the piece's edge.
        const INSET: f32 = 0.01;

        let [a, b, c] = self.corners(piece);
        let eye = self.centroid + offset;
        let inward = (a + b + c) / 3.0 - point;
        let share = min(INSET * (point - eye).length() / inward.length(), 1.0);
        let first = self.first_between(eye, point + inward * share);
        let is_blocked = first.is_some_and(|normal| !self.is_square_to(piece, normal));
        self.facing(piece, offset) * if is_blocked { -1.0 } else { 1.0 }
    }

    /// Whether a point of the shape has gone through the mesh, and is over `depth` from all of it.
    pub fn is_buried(&self, point: D::Vector, depth: f32) -> bool {
        let (dot, pose) = (Shape::Ball { radius: 0.0 }, Pose::at(point + self.origin));
        self.first_between(self.centroid, point).is_some()
            && self.mesh.separation(&dot, &pose, depth).is_none()
    }

    /// The normal of the first piece on the line between two points.
    fn first_between(&self, from: D::Vector, to: D::Vector) -> Option<D::Vector> {
        let (direction, length) = split(to - from)?;
        match self.mesh.raycast(&Ray { origin: from + self.origin, direction }, length) {
            Meeting::Enters { distance, normal } if distance < length => Some(normal),
            _ => None,
        }
    }

    /// How far the whole shape is in front of a plane.
    pub fn clearance(&self, plane: &Plane<D>) -> f32 {
        let lowest = self.core.vertices[self.core.support(self.frame.local_vector(-plane.normal))];
        plane.height(self.frame.point(lowest)) - self.core.radius
    }

    /// Whether no part of a piece is in front of a plane.
    pub fn is_behind(&self, piece: u32, plane: &Plane<D>) -> bool {
        let rounding = |corner: D::Vector| 1e-5 * (corner.length() + plane.offset.abs());
        self.corners(piece).into_iter().all(|corner| plane.height(corner) <= rounding(corner))
    }

    /// Whether a piece lies in a plane.
    pub fn is_on(&self, piece: u32, plane: &Plane<D>) -> bool {
        let reverse = Plane { normal: -plane.normal, offset: -plane.offset };
        self.is_behind(piece, plane) && self.is_behind(piece, &reverse)
    }

    /// Whether a unit `normal` is as good as that of a piece, on either side.
    pub fn is_square_to(&self, piece: u32, normal: D::Vector) -> bool {
        self.mesh.normals[piece as usize].dot(normal).abs() >= 1.0 - LEVEL * LEVEL
    }

    /// Whether a contact along `normal`, from the shape to a piece, is on an edge or corner that a
    /// neighbouring piece covers. Such a normal belongs to the piece alone, not to the surface.
    pub fn is_inner(&self, piece: u32, normal: D::Vector) -> bool {
        let mesh = self.mesh;
        if self.is_square_to(piece, normal) {
            return false;
        }
        let (own, corners) = (mesh.pieces[piece as usize].as_ref(), mesh.corners(piece));
        let (foremost, _) = largest(corners.each(|corner| normal.dot(corners[0] - corner)));
        let rise = |vertex: u32| {
            let offset = mesh.vertices[vertex as usize] - corners[foremost];
            let height = -normal.dot(offset);
            (height, height * height > LEVEL * LEVEL * offset.length_squared())
        };
        // The contact is on the foremost corner, or on the edge to a corner that is level with it.
        let level = own.iter().find(|&&vertex| vertex != own[foremost] && !rise(vertex).1);
        mesh.fan(own[foremost]).iter().any(|&other| {
            let other = mesh.pieces[other as usize].as_ref();
            level.is_none_or(|vertex| other.contains(vertex))
                && other
                    .iter()
                    .any(|&vertex| matches!(rise(vertex), (height, true) if height > 0.0))
        })
    }
}
