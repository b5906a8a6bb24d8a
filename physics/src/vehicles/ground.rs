//! Finding what a wheel stands on.

use super::check::fold;
use super::wheel::WheelState;
use crate::bodies::{Flags, Geometry, Motion, StepParams};
use crate::map::Map;
use crate::math::{Coordinates, mix};
use crate::queries::{QueryFilter, QueryHit, QueryWorld};

use crate::shapes::Dim;

/// The cosine between a wheel's up and the ground's normal, below which that is a wall.
const STEEPEST: f32 = 0.2;
/// How many things that a vehicle does not touch its rays look through.
const MOST_HITS: usize = 16;

/// All that vehicles read.
#[derive(Clone, Copy)]
pub struct Scenery<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub map: &'a Map<D>,
    pub params: &'a StepParams,
}

impl<D: Dim> Scenery<'_, D> {
    /// The first thing below `top` that `body` would collide with, and its index.
    pub(super) fn cast(
        &self,
        body: usize,
        top: D::Vector,
        up: D::Vector,
        length: f32,
    ) -> Option<(usize, QueryHit<D>)> {
        let Self { geometry, map, params, .. } = *self;
        let (world, layer) = (QueryWorld { geometry, map, params }, geometry.flags[body].layer());
        let filter = QueryFilter::SOLID.skipping(geometry.entities[body]);
        let ground_of = |hit: &QueryHit<D>| {
            let ground = geometry.index_of(hit.entity)?;
            let its_layer = geometry.properties[ground].parts()[hit.part].layer;
            let touches = params.collides(layer, its_layer.index())
                && !geometry.ignore_each_other(body, ground)
                && !geometry.joint_disables_collision(body, ground);
            touches.then_some((ground, *hit))
        };
        let mut first = [QueryHit::BLANK];
        if world.raycast(top, -up, length, filter, &mut first) == 0 {
            return None;
        }
        let found = ground_of(&first[0]).or_else(|| {
            let mut hits = [QueryHit::BLANK; MOST_HITS];
            let count = world.raycast(top, -up, length, filter, &mut hits);
            hits.iter().take(count).find_map(ground_of)
        });
        found.filter(|(_, hit)| hit.normal.dot(up) > STEEPEST)
    }

    /// The velocity of the ground's surface at a point, a conveyor's included.
    pub(super) fn velocity(&self, ground: usize, hit: &QueryHit<D>) -> D::Vector {
        let (geometry, motion) = (self.geometry, self.motion);
        let part = &geometry.properties[ground].parts()[hit.part];
        let mut velocity = D::Vector::ZERO;
        if geometry.flags[ground].has(Flags::MOVING) {
            velocity = motion.velocity(ground)
                + D::spin_at(motion.spin(ground), hit.point - geometry.centre(ground));
        }
        if part.surface_velocity != D::Vector::ZERO {
            let belt = D::rotate(
                part.placed(&geometry.origin(ground)).pose.rotation,
                part.surface_velocity,
            );
            velocity += belt - hit.normal * belt.dot(hit.normal);
        }
        velocity
    }

    /// Adds to a digest what each wheel stands on, and where that is.
    pub(super) fn fold_ground(&self, digest: u64, states: &[WheelState<D>]) -> u64 {
        let (geometry, mut last) = (self.geometry, None);
        let grounds = states.iter().filter_map(|state| Some(state.contact?.entity));
        grounds.filter(|&entity| last.replace(entity) != Some(entity)).fold(
            digest,
            |digest, entity| {
                let Some(ground) = geometry.index_of(entity) else { return mix(digest, 0) };
                let pose = geometry
                    .centre(ground)
                    .numbers()
                    .chain(D::rotation_numbers(geometry.rotations[ground]));
                fold(mix(digest, geometry.properties[ground].digest), pose)
            },
        )
    }
}
