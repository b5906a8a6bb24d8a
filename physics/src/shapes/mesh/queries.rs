//! Distances, casts and rays against a mesh, in its frame.

use std::cell::LazyCell;

use super::Mesh;
use super::cluster::OTHER_SIDE;
use super::facet::Facet;
use super::pair::MeshPair;
use crate::math::{Coordinates, Pose, max, min, set_bits};
use crate::shapes::cast::LinearCast;
use crate::shapes::convex::{CoreBuffer, Plane, sign};
use crate::shapes::fixed_vec::{Each, FixedVec};
use crate::shapes::ray::Ray;
use crate::shapes::{Dim, Hit, Separation, Shape, Start};

/// How many of the planes that a cast slides along are remembered: enough for the corner of a room.
const MAX_RESTS: usize = 4;

impl<D: Dim> Mesh<D> {
    /// The separation from the nearest facet.
    pub(in crate::shapes) fn separation(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        within: f32,
    ) -> Option<Separation<D>> {
        self.nearest(shape, pose, within).map(|(nearest, _)| nearest)
    }

    /// The element that is nearest a point of the mesh's frame, or that holds it.
    pub fn element_near(&self, point: D::Vector) -> Option<u32> {
        let nearest = || self.nearest(&Shape::Ball { radius: 0.0 }, &Pose::at(point), f32::MAX);
        self.element_holding(point).or_else(|| Some(nearest()?.1))
    }

    /// The separation from the nearest facet, and its element.
    pub(in crate::shapes) fn nearest(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        mut within: f32,
    ) -> Option<(Separation<D>, u32)> {
        if let Some(way_out) = self.way_out(shape, pose) {
            return Some(way_out);
        }
        let mut buffer = CoreBuffer::default();
        let pair = MeshPair::new(self, shape, pose, &mut buffer);
        // Searching ever wider keeps a generous `within` from trying every facet.
        let whole = self.bounds.union(&pair.aabb).half_size().length() * 2.0;
        let mut reach = max(pair.aabb.half_size().length() / 4.0, whole / 1024.0);
        let mut nearest: Option<(Separation<D>, u32)> = None;
        loop {
            let region = pair.aabb.grown(max(min(reach, within), 0.0));
            self.overlapping_eights(&region, &mut |facets| {
                let mut offer = |separation: Separation<D>, lane: usize, within: &mut f32| {
                    if nearest.is_none_or(|(nearest, _)| separation.distance < nearest.distance) {
                        (nearest, *within) =
                            (Some((separation, facets.ids[lane])), separation.distance);
                    }
                };
                let mut rest = facets.used();
                if let Some(feet) = &pair.feet(facets) {
                    let known = rest & pair.leads(feet);
                    if let Some(lane) = feet.nearest.nearest(known & feet.nearest.within(within)) {
                        offer(feet.nearest.get(lane), lane, &mut within);
                    }
                    rest &= !known;
                }
                if rest != 0 {
                    rest &= pair.near(facets, max(within, 0.0));
                }
                for lane in set_bits(rest) {
                    if let Some(found) = pair.closest(&facets.get(lane), D::Vector::ZERO, within) {
                        offer(found, lane, &mut within);
                    }
                }
            });
            if !(0.0 < reach && reach < within && reach < whole) {
                return nearest.map(|(nearest, facet)| {
                    (nearest.placed(&Pose::at(pose.position)), self.element(facet))
                });
            }
            reach *= 4.0;
        }
    }

    /// The first hit on any facet.
    pub(in crate::shapes) fn cast(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        cast: &LinearCast<D>,
    ) -> Option<Hit<D>> {
        let inside = self.way_out(shape, pose);
        if let Some((way_out, element)) = inside
            && cast.hits_at_start(way_out.normal)
        {
            return Some(Hit { element, ..way_out.hit_at(0.0)? });
        }
        let mut buffer = CoreBuffer::default();
        let pair = MeshPair::new(self, shape, pose, &mut buffer);
        let aabb = pair.aabb.grown(max(cast.resting_distance(), 0.0));

        // A shape that slides along a surface, a little sunk into it, would meet the edge of each
        // facet ahead. But it can get no deeper into anything that is behind that surface.
        let resting_plane = |facet: &Facet<D>| {
            let nearest = pair.closest(facet, D::Vector::ZERO, cast.resting_distance())?;
            let slides =
                cast.slides_over(&nearest, 0.0) && !pair.is_internal(facet, nearest.normal);
            slides.then(|| Plane::through(nearest.point, -nearest.normal))
        };
        // Most casts pass over every facet, and never need them.
        let rests = LazyCell::new(|| {
            let mut rests = FixedVec::<Plane<D>, MAX_RESTS>::default();
            if cast.start != Start::Hit {
                self.overlapping(&aabb, &mut |facet| {
                    if !rests.is_full() && !rests.iter().any(|rest| pair.is_behind(facet, rest)) {
                        rests.extend(resting_plane(facet));
                    }
                });
            }
            rests
        });
        // Planes that found no room are worked out again, for the few facets that are hit.
        let is_behind_another = |facet: &Facet<D>| {
            let mut is_behind = false;
            self.overlapping(&aabb, &mut |other| {
                is_behind = is_behind
                    || resting_plane(other).is_some_and(|rest| pair.is_behind(facet, &rest));
            });
            is_behind
        };

        let (mut first, mut limit) = (None, 1.0);
        self.along(aabb.centre(), cast.travel, aabb.half_size(), &mut |facet| {
            if !pair.passes_over(facet, cast.travel * limit, cast.target)
                && !rests.iter().any(|rest| pair.is_behind(facet, rest))
                && let Some(mut hit) =
                    cast.hit(limit, |offset, within| pair.closest(facet, offset, within))
                && !(rests.is_full() && is_behind_another(facet))
            {
                if pair.is_parallel_to(facet, hit.normal) {
                    hit.normal = facet.normal * sign(facet.normal.dot(hit.normal));
                } else if pair.is_internal(facet, -hit.normal) {
                    hit.normal = -pair.towards(facet, hit.point, cast.travel * hit.fraction);
                }
                let facing = hit.normal.dot(facet.normal);
                let leaves = match inside {
                    Some(_) => facing < 0.0,
                    None => self.has_inside() && hit.fraction > 0.0 && facing < -OTHER_SIDE,
                };
                if !leaves && (cast.start == Start::Hit || cast.closes(-hit.normal)) {
                    hit.element = self.element(facet.id);
                    limit = hit.fraction;
                    hit.keep_if_sooner(&mut first);
                }
            }
            limit
        });
        first?.placed(&Pose::at(pose.position))
    }

    /// The distance, normal and element of the first hit. A ray leaves a solid cell unnoticed.
    ///
    /// Corners are seen from along the ray, each the same for every facet that has it, so no ray
    /// slips between two facets (Woop, Benthin and Wald, 2013).
    pub(in crate::shapes) fn raycast(
        &self,
        ray: &Ray<D>,
        length: f32,
    ) -> Option<(f32, D::Vector, u32)> {
        let far_side =
            (self.bounds.centre() - ray.origin).length() + self.bounds.half_size().length();
        let length = min(length, 2.0 * far_side);
        let [across, up] = D::tangents(ray.direction);
        let (mut first, mut soonest) = (None, f32::MAX);
        // The boxes are padded by the rounding of that view.
        let padding = D::Vector::splat(4.0 * f32::EPSILON * far_side);
        self.along(ray.origin, ray.direction * length, padding, &mut |facet| {
            let corners = facet.corners.each(|corner| corner - ray.origin);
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
                let normal = facet.normal;
                let descent = normal.dot(ray.direction);
                // The plane is exact on a wide floor; the corners bound it for a grazing ray.
                let depths = corners.each(|corner| corner.dot(ray.direction));
                let (near, far) = (
                    depths.into_iter().fold(f32::MAX, min),
                    depths.into_iter().fold(f32::MIN, max),
                );
                let distance = crate::math::clamp(normal.dot(corners[0]) / descent, near, far);
                let enters = descent < 0.0 || (descent > 0.0 && !self.has_inside());
                if enters && (0.0..soonest).contains(&distance) {
                    (first, soonest) =
                        (Some((distance, normal * -sign(descent), facet.id)), distance);
                }
            }
            soonest / length
        });
        first.map(|(distance, normal, facet)| (distance, normal, self.element(facet)))
    }
}
