//! Filling the columns again from a snapshot.

use std::sync::Arc;

use hecs::Entity;

use super::{BodyProperties, BodySet, BodyViewMut, Differences, Flags, ForceDuration, Geometry};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

impl<D: Dim> BodyViewMut<'_, D> {
    /// Fills an index, or the one past the end, with a body at rest whose state is yet to be written.
    pub fn reset(&mut self, body: usize, entity: Entity, properties: Arc<BodyProperties<D>>) {
        self.motion.put(body);
        self.motion.set_velocity(body, &properties, D::Vector::ZERO, D::Angular::ZERO);
        self.geometry.place(body, entity, properties, Pose::IDENTITY);
    }
}

impl<D: Dim> BodySet<D> {
    /// Gives each index the entity and the properties that it has in `saved`, and drops what no
    /// snapshot holds by column. The caller then writes the state, and calls [`Self::finish_restore`].
    pub fn begin_restore(
        &mut self,
        bodies: &mut BodyViewMut<D>,
        saved: &Geometry<D>,
        differences: &Differences,
    ) {
        let [now, then] = [bodies.geometry.len() as u32, saved.len() as u32];
        bodies.truncate(saved.len());
        bodies.geometry.awake_count = bodies.geometry.awake.count();
        for body in differences.replaced().chain(now..then).map(|body| body as usize) {
            bodies.reset(body, saved.entities[body], saved.properties[body].clone());
        }
        let BodyViewMut { geometry, motion } = bodies;
        if now != then || differences.replaced().next().is_some() {
            geometry.by_entity.clear();
            saved.bodies().for_each(|body| geometry.link(saved.entities[body], body as u32));
        }
        self.changes.moved.extend(differences.replaced().chain(differences.displaced()));
        self.changes.moved.extend(now.min(then)..now.max(then));

        geometry.no_collide_pairs.clear();
        geometry.tiers.fill(0);
        motion.targeted.clear();
        ForceDuration::ALL.into_iter().for_each(|duration| motion.forces.clear(duration));
        motion.invalidate_accelerations();
        (self.changes.event_sources, self.changes.waters) = (true, true);
        self.changes.lost_parts = true;
    }

    /// Works out the lists and counts that follow from the columns and from `committed`.
    pub fn finish_restore(&mut self, geometry: &mut Geometry<D>, interpolate: bool) {
        if !interpolate || geometry.previous.is_empty() {
            geometry.blending.clear();
        }
        let len = geometry.len();
        geometry.previous.resize(if interpolate { len } else { 0 }, Pose::IDENTITY);
        geometry.awake_count = geometry.awake.count();
        self.vacancies.clear();
        self.new_vacancies.clear();
        self.changes.flagged.clear();
        self.moving = 0;
        for (body, flags) in (0..).zip(&geometry.flags) {
            self.moving += usize::from(flags.has(Flags::MOVING));
            if flags.is_vacant() || flags.has(Flags::TRANSIENT) {
                match (flags.is_vacant(), (body as usize) < self.committed) {
                    (true, true) => self.vacancies.push(body),
                    (true, false) => self.new_vacancies.push(body),
                    (false, true) => self.changes.flagged.push(body),
                    (false, false) => {}
                }
            }
        }
        self.count = len - self.vacancies.len() - self.new_vacancies.len();
    }
}
