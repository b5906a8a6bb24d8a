//! The world as a plain list of parry's shapes, read from the components.

use parry::math::{Pose, Vector as TheirVector};
use parry::query::{self, Ray, ShapeCastOptions};
use parry::shape::{Cuboid, SharedShape};

use super::*;

fn theirs(vector: Vector) -> TheirVector {
    TheirVector::from_array(vector.to_array())
}

fn pose(transform: Transform) -> Pose {
    Pose::from_parts(theirs(transform.position), their_rotation(transform))
}

/// One part of a collider or surface: a convex shape, or several triangles, segments or walls.
#[derive(Clone)]
pub struct Solid(Vec<(Pose, SharedShape)>);

impl Solid {
    pub fn of(transform: Transform, part: ColliderPart) -> Self {
        let pose = pose(transform) * pose(part.offset());
        let shapes = match part.shape() {
            PartShape::Ball { radius } => vec![SharedShape::ball(radius)],
            PartShape::Cuboid { size } => vec![SharedShape::new(Cuboid::new(theirs(size / 2.0)))],
            PartShape::Capsule { radius, height } => {
                vec![SharedShape::capsule_y(height / 2.0 - radius, radius)]
            }
            PartShape::Hull(hull) => {
                let points: Vec<_> = hull.vertices().iter().copied().map(theirs).collect();
                vec![SharedShape::convex_hull(&points).unwrap()]
            }
            PartShape::Mesh(mesh) => {
                let corner = |&index: &u32| theirs(mesh.vertices()[index as usize]);
                let face = |face: &[u32]| match face.iter().map(corner).collect::<Vec<_>>()[..] {
                    [a, b, c] => SharedShape::triangle(a, b, c),
                    ref ends => SharedShape::segment(ends[0], ends[1]),
                };
                mesh.iter().map(face).collect()
            }
            PartShape::Plane { normal } => vec![SharedShape::halfspace(theirs(normal))],
            PartShape::InsideCuboid { size } => {
                let wall = |out: Vector| {
                    let middle = Pose::from_translation(theirs(out * size / 2.0));
                    (pose * middle, SharedShape::halfspace(theirs(-out)))
                };
                return Self(Vector::AXES.into_iter().flat_map(|it| [it, -it]).map(wall).collect());
            }
            other => unreachable!("parry has no {other:?}"),
        };
        Self(shapes.into_iter().map(|shape| (pose, shape)).collect())
    }

    pub fn is_convex(&self) -> bool {
        self.0.len() == 1
    }

    pub fn shifted(&self, offset: Vector) -> Self {
        let shift = Pose::from_translation(theirs(offset));
        Self(self.0.iter().map(|(pose, shape)| (shift * *pose, shape.clone())).collect())
    }

    /// How far a point is from the solid, and 0 within it.
    pub fn distance_to(&self, point: Vector) -> f32 {
        let each = self.0.iter().map(|(pose, it)| it.distance_to_point(pose, theirs(point), true));
        each.fold(f32::MAX, f32::min)
    }

    /// The gap to a convex probe, which is negative in an overlap; or more than `within`.
    pub fn gap(&self, probe: &Self, within: f32) -> f32 {
        let (from, moving) = &probe.0[0];
        let contact = |(pose, shape): &(Pose, SharedShape)| {
            query::contact(pose, &**shape, from, &**moving, within).unwrap()
        };
        self.0.iter().filter_map(contact).map(|contact| contact.dist).fold(f32::MAX, f32::min)
    }

    /// The distance and normal at which a ray enters: at 0 if it starts within.
    pub fn ray(&self, origin: Vector, direction: Vector, length: f32) -> Option<(f32, Vector)> {
        let ray = Ray::new(theirs(origin), theirs(direction));
        let hits = self.0.iter();
        hits.filter_map(|(pose, shape)| shape.cast_ray_and_get_normal(pose, &ray, length, true))
            .min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
            .map(|hit| (hit.time_of_impact, Vector::from_array(hit.normal.to_array())))
    }

    /// How far a convex probe moves before it touches.
    pub fn cast(&self, probe: &Self, direction: Vector, length: f32) -> Option<f32> {
        let ((from, moving), still) = (&probe.0[0], TheirVector::ZERO);
        let options = ShapeCastOptions::with_max_time_of_impact(length);
        let cast = |(pose, shape): &(Pose, SharedShape)| {
            query::cast_shapes(pose, still, &**shape, from, theirs(direction), &**moving, options)
        };
        self.0.iter().filter_map(|it| cast(it).unwrap()).map(|it| it.time_of_impact).reduce(f32::min)
    }
}

/// Every part that a filter sees, by its entity and position.
pub fn seen(game: &Game, filter: QueryFilter) -> Vec<((Entity, u32), Solid)> {
    let mut seen = Vec::new();
    let mut everything =
        game.world.query::<(Entity, &Transform, Option<&Collider>, Option<&Surface>)>();
    for (entity, &transform, collider, surface) in everything.iter() {
        let parts = collider.into_iter().flat_map(Collider::parts).chain(surface.map(Surface::part));
        for (part, index) in parts.zip(0..) {
            if filter.layers.contains(part.layer())
                && (filter.sensors || !part.sensor())
                && filter.skip != Some(entity)
            {
                seen.push(((entity, index), Solid::of(transform, part)));
            }
        }
    }
    seen
}
