//! The bodies, and the components that they came from, by column.

use std::sync::Arc;

use hecs::Entity;
use itertools::izip;
use scree_scheduler::Pool;

use super::columns::{copy, piece_len};
use super::components::SavedComponents;
use super::encoding::Encode;
use super::section::installed;
use super::slot::SavedBody;
use super::stored_bodies::StoredBodies;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext};
use crate::bodies::{
    BodyProperties, BodySet, BodyView, BodyViewMut, Flags, Geometry, Motion, StepParams,
};
use crate::map::{ESCAPE_RADII, Map};
use crate::math::Pose;
use crate::shapes::Dim;

/// Other sections name a body by its index here.
#[derive(Clone, Debug, Default)]
pub struct SavedBodies<D: Dim> {
    pub components: SavedComponents<D>,
    /// Of the columns, only `entities`, `properties` and those of [`copy_state`] count.
    geometry: Geometry<D>,
    motion: Motion<D>,
    /// The bodies from this index on await their first tick.
    settled: usize,
    last_serial: u64,
    /// What has been read, until it is validated and becomes the rest.
    unchecked: Option<Box<StoredBodies<D>>>,
}

/// Copies what differs from tick to tick: all that a [`SavedBody`] holds but its entity.
fn copy_state<D: Dim>(to: &mut BodyViewMut<D>, from: BodyView<D>, pool: Pool) {
    let (geometry, motion) = (&mut *to.geometry, &mut *to.motion);
    copy(&mut geometry.bounding_spheres, &from.geometry.bounding_spheres, pool);
    copy(&mut geometry.rotations, &from.geometry.rotations, pool);
    copy(&mut geometry.previous, &from.geometry.previous, pool);
    copy(&mut geometry.serials, &from.geometry.serials, pool);
    copy(&mut geometry.flags, &from.geometry.flags, pool);
    geometry.awake.clone_from(&from.geometry.awake);
    geometry.parked.clone_from(&from.geometry.parked);
    geometry.blending.clone_from(&from.geometry.blending);
    copy(&mut motion.linear, &from.motion.linear, pool);
    copy(&mut motion.angular, &from.motion.angular, pool);
    copy(&mut motion.sleep_time, &from.motion.sleep_time, pool);
    copy(&mut motion.draws, &from.motion.draws, pool);
    motion.target_driven.clone_from(&from.motion.target_driven);
    motion.written.clone_from(&from.motion.written);
    motion.unexported.clone_from(&from.motion.unexported);
}

impl<D: Dim> Section for SavedBodies<D> {
    fn save(&mut self, from: &Saving) {
        self.components.save(from);
        let (geometry, motion) = (&*from.get::<Geometry<D>>(), &*from.get::<Motion<D>>());
        let (body_set, pool) = (from.get::<BodySet<D>>(), from.resources.pool());
        (self.settled, self.last_serial) = (body_set.committed, body_set.last_serial);
        let mut saved = BodyViewMut { geometry: &mut self.geometry, motion: &mut self.motion };
        copy_state(&mut saved, BodyView { geometry, motion }, pool);
        let Geometry { entities, properties, flags, .. } = &mut self.geometry;
        copy(entities, &geometry.entities, pool);

        properties.truncate(geometry.len());
        properties.extend_from_slice(&geometry.properties[properties.len()..]);
        let len = piece_len::<Arc<BodyProperties<D>>>();
        let chunks = izip!(
            properties.chunks_mut(len),
            flags.chunks_mut(len),
            geometry.properties.chunks(len)
        );
        pool.for_each(chunks, |(saved, flags, running)| {
            for (saved, flags, running) in izip!(saved, flags, running) {
                if !Arc::ptr_eq(saved, running) {
                    *saved = running.clone();
                }
                // Joints and handlers set their flags again.
                *flags = running.flags | (*flags & Flags::TRANSIENT);
            }
        });
    }

    fn restore(&self, to: &mut Restoring) {
        self.components.restore(to);

        let resources = &*to.resources;
        let (params, pool) = (installed::<StepParams>(resources), resources.pool());
        let (geometry, motion) = (&mut *installed(resources), &mut *installed(resources));
        let body_set = &mut *installed::<BodySet<D>>(resources);
        let mut map = installed::<Map<D>>(resources);
        let bodies = &mut BodyViewMut { geometry, motion };

        // Statics and sleepers mostly are where they were, and stay in their trees. After a few
        // ticks the rest are near enough to stay in the grid.
        let differences = &mut *to.differences;
        differences.find(bodies.geometry, &self.geometry, ESCAPE_RADII - map.drift, pool);
        body_set.begin_restore(bodies, &self.geometry, differences);
        copy_state(bodies, BodyView { geometry: &self.geometry, motion: &self.motion }, pool);
        (body_set.committed, body_set.last_serial) = (self.settled, self.last_serial);
        body_set.finish_restore(bodies.geometry, params.interpolate);
        map.add_drift(differences.drift(), &mut body_set.changes.moved);
        map.update_proxies(&mut body_set.changes.moved, geometry, motion, &params, pool);
    }
}

impl<D: Dim> SavedBodies<D> {
    pub(super) fn unchecked(stored: StoredBodies<D>) -> Self {
        Self { unchecked: Some(Box::new(stored)), ..Self::default() }
    }
}

impl<D: Dim> Encode for SavedBodies<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        let Self { geometry, motion, last_serial, .. } = self;
        let saved = |body: usize| {
            (!geometry.flags[body].is_vacant()).then(|| SavedBody::of(geometry, motion, body))
        };
        StoredBodies {
            components: self.components.to_stored(),
            bodies: (0..geometry.len()).map(saved).collect(),
            settled: self.settled as u32,
            last_serial: *last_serial,
            ..StoredBodies::default()
        }
        .encode(out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        StoredBodies::decode(input).map(Self::unchecked)
    }
}

impl<D: Dim> Stored for SavedBodies<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        let Some(mut stored) = self.unchecked.take() else { return Ok(()) };
        stored.validate(context)?;
        self.components = SavedComponents::of(&stored.components, context.entities);
        (self.settled, self.last_serial) = (stored.settled as usize, stored.last_serial);

        let bodies = &mut BodyViewMut { geometry: &mut self.geometry, motion: &mut self.motion };
        let vacant = Arc::new(BodyProperties::vacant());
        for body in &stored.bodies {
            let (entity, properties) = body.map_or((Entity::DANGLING, &vacant), |body| {
                (body.entity, &stored.properties.values[body.properties as usize])
            });
            bodies.reset(bodies.geometry.len(), entity, properties.clone());
        }
        if stored.bodies.iter().flatten().any(|body| body.previous.is_some()) {
            bodies.geometry.previous.resize(stored.bodies.len(), Pose::IDENTITY);
        }
        for (index, body) in stored.bodies.iter().enumerate() {
            body.iter().for_each(|body| body.write(bodies.geometry, bodies.motion, index));
        }
        Ok(())
    }
}
