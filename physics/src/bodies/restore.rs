//! Filling the columns again from a snapshot.

use std::sync::Arc;

use hecs::Entity;

use super::{BodyProperties, BodySet, BodyState, BodyViewMut, Flags};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

impl<D: Dim> BodySet<D> {
    /// Forgets every body. Each index below `len` must then be restored, lowest first; until it
    /// is, its columns hold what they held.
    pub fn begin_restore(&mut self, bodies: &mut BodyViewMut<D>, len: usize, interpolate: bool) {
        self.changes.moved.extend(len as u32..bodies.geometry.len() as u32);
        bodies.truncate(len);
        let BodyViewMut { geometry, motion } = bodies;
        geometry.previous.resize(if interpolate { len } else { 0 }, Pose::IDENTITY);
        geometry.by_entity.clear();
        geometry.no_collide_pairs.clear();
        geometry.awake_count = geometry.awake.count();
        motion.invalidate_accelerations();
        (self.count, self.moving, self.changes.event_sources) = (0, 0, true);
        (self.changes.waters, self.changes.lost_parts) = (true, true);
        self.vacancies.clear();
        self.new_vacancies.clear();
        self.changes.flagged.clear();
    }

    /// Gives an index to a body at rest, and has `finish` write its state.
    #[inline]
    pub fn restore_body(
        &mut self,
        bodies: &mut BodyViewMut<D>,
        body: usize,
        entity: Entity,
        properties: &Arc<BodyProperties<D>>,
        finish: impl FnOnce(&mut BodyViewMut<D>),
    ) {
        let at_rest = BodyState {
            origin: Pose::IDENTITY,
            linear: D::Vector::ZERO,
            angular: D::Angular::ZERO,
        };
        self.occupy(bodies, body, entity, properties.clone(), at_rest);
        finish(bodies);
        if body < self.committed && bodies.geometry.flags[body].has(Flags::TRANSIENT) {
            self.changes.flagged.push(body as u32);
        }
    }

    /// Leaves an index vacant.
    pub fn restore_vacancy(&mut self, bodies: &mut BodyViewMut<D>, body: usize) {
        self.vacate(bodies, body, Entity::DANGLING);
    }
}
