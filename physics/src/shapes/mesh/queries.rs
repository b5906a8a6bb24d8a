//! Distances, casts and rays against a mesh, in its frame.

use super::Mesh;
use super::probe::Probe;
use crate::math::{Coordinates, F32x8, Pose, max, min};
use crate::shapes::cast::Sweep;
use crate::shapes::convex::{Plane, Store, sign};
use crate::shapes::list::{Each, List};
use crate::shapes::ray::{Meeting, Ray};
use crate::shapes::{Dim, Hit, Separation, Shape, Start};

/// The most surfaces that a cast can be sliding along at once, as in the corner of a room.
const MAX_RESTS: usize = 4;

impl<D: Dim> Mesh<D> {
    /// The separation from the nearest piece.
    pub(in crate::shapes) fn separation(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        mut within: f32,
    ) -> Option<Separation<D>> {
        let mut store = Store::default();
        let probe = Probe::new(self, shape, pose, &mut store);
        // Searching ever wider keeps a generous `within` from trying every piece.
        let whole = self.bounds.union(&probe.aabb).half_size().length() * 2.0;
        let mut reach = max(probe.aabb.half_size().length() / 4.0, whole / 1024.0);
        let mut nearest = None;
        loop {
            self.tree.overlapping(
                F32x8::ZERO,
                &probe.aabb.grown(max(min(reach, within), 0.0)),
                |piece| {
                    if let Some(separation) = probe.closest(piece, D::Vector::ZERO, within) {
                        within = separation.distance;
                        separation.keep_if_nearer(&mut nearest);
                    }
                },
            );
            if !(0.0 < reach && reach < within && reach < whole) {
                return nearest.map(|nearest| nearest.placed(&Pose::at(pose.position)));
            }
            reach *= 4.0;
        }
    }

    /// The first hit on any piece.
    pub(in crate::shapes) fn cast(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        sweep: &Sweep<D>,
    ) -> Option<Hit<D>> {
        let mut store = Store::default();
        let probe = Probe::new(self, shape, pose, &mut store);
        let aabb = probe.aabb.grown(max(sweep.target, 0.0));

        // A shape that slides along a surface, a little sunk into it, would meet the edge of each
        // piece ahead. But it can get no deeper into anything that is behind that surface.
        let mut rests = List::<Plane<D>, MAX_RESTS>::default();
        if sweep.start != Start::Hit {
            self.tree.overlapping(F32x8::ZERO, &aabb, |piece| {
                if !rests.iter().any(|rest| probe.is_behind(piece, rest))
                    && let Some(nearest) = probe.closest(piece, D::Vector::ZERO, sweep.target)
                    && !sweep.closes(nearest.normal)
                    && !probe.is_inner(piece, nearest.normal)
                {
                    rests.push(Plane::through(nearest.point, -nearest.normal));
                }
            });
        }

        let (mut first, mut limit) = (None, 1.0);
        self.tree.along(F32x8::ZERO, aabb.centre(), sweep.travel, aabb.half_size(), |piece| {
            if !rests.iter().any(|rest| probe.is_behind(piece, rest))
                && let Some(mut hit) =
                    sweep.hit(limit, |offset, within| probe.closest(piece, offset, within))
            {
                if probe.is_square_to(piece, hit.normal) {
                    hit.normal = self.normals[piece as usize]
                        * sign(self.normals[piece as usize].dot(hit.normal));
                } else if probe.is_inner(piece, -hit.normal) {
                    hit.normal = -probe.towards(piece, hit.point, sweep.travel * hit.fraction);
                }
                if sweep.start == Start::Hit || sweep.closes(-hit.normal) {
                    limit = hit.fraction;
                    hit.keep_if_sooner(&mut first);
                }
            }
            limit
        });
        first?.placed(&Pose::at(pose.position))
    }

    /// Corners are seen from along the ray, each the same for every piece that has it, so no ray
    /// slips between two pieces (Woop, Benthin and Wald, 2013).
    pub(in crate::shapes) fn raycast(&self, ray: &Ray<D>, length: f32) -> Meeting<D> {
        let far_side =
            (self.bounds.centre() - ray.origin).length() + self.bounds.half_size().length();
        let length = min(length, 2.0 * far_side);
        let [across, up] = D::tangents(ray.direction);
        let (mut first, mut soonest) = (Meeting::Miss, f32::MAX);
        // The boxes are padded by the rounding of that view.
        let padding = D::Vector::splat(4.0 * f32::EPSILON * far_side);
        self.tree.along(F32x8::ZERO, ray.origin, ray.direction * length, padding, |piece| {
            let corners = self.corners(piece).each(|corner| corner - ray.origin);
            let [a, b, c] =
                corners.each(|corner| [across, up].each(|axis| f64::from(corner.dot(axis))));
            let area = |from: [f64; 2], to: [f64; 2]| from[0] * to[1] - from[1] * to[0];
            let weights = if D::AXES == 2 {
                [b[0], -a[0], 0.0]
            } else {
                [area(b, c), area(c, a), area(a, b)]
            };
            if weights.iter().all(|&weight| weight >= 0.0)
                || weights.iter().all(|&weight| weight <= 0.0)
            {
                let normal = self.normals[piece as usize];
                let descent = normal.dot(ray.direction);
                // The plane is exact on a wide floor; the corners bound it for a grazing ray.
                let depths = corners.each(|corner| corner.dot(ray.direction));
                let (near, far) = (
                    depths.into_iter().fold(f32::MAX, min),
                    depths.into_iter().fold(f32::MIN, max),
                );
                let distance = crate::math::clamp(normal.dot(corners[0]) / descent, near, far);
                if descent != 0.0 && (0.0..soonest).contains(&distance) {
                    (first, soonest) =
                        (Meeting::Enters { distance, normal: normal * -sign(descent) }, distance);
                }
            }
            soonest / length
        });
        first
    }
}
