//! Filling the columns again from a snapshot.

use std::sync::Arc;

use hecs::Entity;

use super::column::NO_BODY;
use super::{BodyProperties, BodySet, Flags, Geometry, Motion};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

impl<D: Dim> BodySet<D> {
    /// Forgets who is where. Each index below `len` must then be reinstated, lowest first; until
    /// it is, its columns hold what they held.
    pub fn start_over(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        len: usize,
        interpolate: bool,
    ) {
        self.changes.moved.extend(len as u32..geometry.len() as u32);
        for column in geometry.columns().into_iter().chain(motion.columns()) {
            column.truncate(len);
        }
        geometry.previous.resize(if interpolate { len } else { 0 }, Pose::IDENTITY);
        geometry.by_entity.clear();
        geometry.no_collide_pairs.clear();
        geometry.awake_count = geometry.awake.count();
        motion.invalidate_accelerations();
        (self.count, self.moving, self.changes.event_sources) = (0, 0, true);
        [&mut self.vacancies, &mut self.spare, &mut self.changes.flagged]
            .into_iter()
            .for_each(Vec::clear);
    }

    /// Gives an index to a body at rest, and has `finish` write its state.
    #[inline]
    pub fn reinstate(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        body: usize,
        entity: Entity,
        properties: &Arc<BodyProperties<D>>,
        finish: impl FnOnce(&mut Geometry<D>, &mut Motion<D>),
    ) {
        motion.put(body);
        motion.set_velocity(body, properties, D::Vector::ZERO, D::Angular::ZERO);
        geometry.put(body, entity, properties.clone(), Pose::IDENTITY);
        finish(geometry, motion);
        self.count += 1;
        self.moving += usize::from(properties.flags.has(Flags::MOVING));
        if body < self.committed && geometry.flags[body].has(Flags::TRANSIENT) {
            self.changes.flagged.push(body as u32);
        }
    }

    /// Leaves an index vacant.
    pub fn reinstate_vacancy(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        body: usize,
    ) {
        // Filling an index links an entity to it, so borrow the first id and give it back.
        let (stand_in, linked) = (FIRST_ENTITY, geometry.by_entity.first().copied());
        motion.put(body);
        geometry.put(body, stand_in, self.vacant.clone(), Pose::IDENTITY);
        geometry.link(stand_in, linked.unwrap_or(NO_BODY));
        let vacant = if body < self.committed { &mut self.vacancies } else { &mut self.spare };
        vacant.push(body as u32);
        self.changes.moved.push(body as u32);
    }
}

const FIRST_ENTITY: Entity = Entity::from_bits(1 << 32).unwrap();
const _: () = assert!(FIRST_ENTITY.id() == 0);
