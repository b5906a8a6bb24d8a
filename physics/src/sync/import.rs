//! From components to bodies.

use std::sync::Arc;

use hecs::{Entity, World};

use super::Syncing;
use super::generation::generation;
use super::record::{ComponentMask, SyncRecord, SyncStatus};
use crate::bodies::{
    BULK_INSERTION, BadValue, BodyDef, BodyKind, BodyProperties, BodyState, Flags,
};
use crate::components::{
    Collider, RenderTransform, RigidBody, Stamp, Surface, Transform, Velocity,
};
use crate::math::{Pose, prefetch};
use crate::shapes::Dim;

/// How many entities ahead their bodies are asked for.
const AHEAD: usize = 4;

/// The components that import reads.
type Components<'a, D> = (
    Option<&'a mut RigidBody>,
    Option<&'a mut Collider<D>>,
    Option<&'a mut Surface<D>>,
    Option<&'a Transform<D>>,
    Option<&'a Velocity<D>>,
    Option<&'a mut RenderTransform<D>>,
);

/// An entity's components, read and stamped.
pub(super) struct ReadEntity<D: Dim> {
    /// `None` if the body is disabled.
    pub properties: Result<Option<Arc<BodyProperties<D>>>, BadValue>,
    /// Whether a component that the last sync stamped is still there. If none is, this is another
    /// entity under the same id.
    continues: bool,
    pub record: SyncRecord<D>,
}

impl<D: Dim> ReadEntity<D> {
    pub fn state(&self) -> BodyState<D> {
        let SyncRecord { position, rotation, velocity, .. } = self.record;
        let origin = Pose { position, rotation: D::normalize(rotation) };
        BodyState { origin, linear: velocity.linear, angular: velocity.angular }
    }
}

impl<D: Dim> Syncing<'_, D> {
    /// Brings in all that the game has done to the world since the last sync. Tells whether an
    /// entity has gone.
    pub fn import(&mut self) -> bool {
        self.scan();
        let any_gone = self.forget_despawned();
        self.import_writes();
        let mut changed = std::mem::take(&mut self.last_synced.changed);
        let before = self.body_set.count;
        self.import_entities(&mut changed);
        if self.body_set.count > before + BULK_INSERTION {
            self.last_synced.batches.clear();
        } else {
            self.last_synced.changed = changed;
        }
        self.prune_deferred();
        any_gone
    }

    /// Brings in what the game has written to entities that have a body, and leaves spawns and
    /// despawns for the next import. Tells whether there was anything.
    pub fn import_edits(&mut self) -> bool {
        if self.body_set.count == 0 {
            return false;
        }
        self.scan();
        let any_written = self.import_writes();
        let mut changed = std::mem::take(&mut self.last_synced.changed);
        changed.retain(|&entity| self.bodies.geometry.index_of(entity).is_some());
        let any = any_written || !changed.is_empty();
        if any {
            self.import_entities(&mut changed);
            self.prune_deferred();
        }
        self.last_synced.changed = changed;
        any
    }

    /// Imports those of `entities` that are idle again, though none of their stamps has changed.
    pub(super) fn reconsider(&mut self, mut entities: Vec<Entity>) {
        entities.retain(|&entity| self.last_synced.has_status(entity, SyncStatus::Idle));
        if !entities.is_empty() {
            self.import_entities(&mut entities);
        }
    }

    fn import_entities(&mut self, entities: &mut Vec<Entity>) {
        // If not all can join, who does must not depend on the order of the archetypes.
        let crowded = self.last_synced.waiting > 0
            || self.body_set.count + entities.len() > self.params.max_bodies;
        let mut waiting = 0;
        for nth in 0..entities.len() {
            if let Some(soon) = entities.get(nth + AHEAD) {
                self.prefetch(soon.id());
            }
            entities[waiting] = entities[nth];
            waiting += usize::from(self.import_entity(entities[nth], crowded));
        }
        entities.truncate(waiting);
        self.admit(entities);
    }

    /// Ends the entities that the scan found no row for. Tells whether there were any.
    fn forget_despawned(&mut self) -> bool {
        let mut any = false;
        while let Some(&id) = self.last_synced.ledger.strays().last() {
            if let Some(soon) = self.last_synced.ledger.strays().iter().nth_back(AHEAD) {
                self.prefetch(*soon);
            }
            if let Some(entity) = self.last_synced.ledger.entry(id).entity(id) {
                self.forget(entity);
                // Fails if the entity is gone altogether, which is the usual case.
                let _ = self.world.remove_one::<RenderTransform<D>>(entity);
                any = true;
            }
            self.last_synced.ledger.pop_stray();
        }
        any
    }

    /// Asks for the record and the body at an id, which could be anywhere.
    fn prefetch(&self, id: u32) {
        prefetch(self.last_synced.ledger.get(id));
        self.bodies
            .geometry
            .index_of_id(id)
            .into_iter()
            .for_each(|body| self.bodies.prefetch(body));
    }

    /// Ends whichever entity has the record at this one's id.
    fn forget(&mut self, entity: Entity) {
        self.withdraw(entity, SyncStatus::Unused);
        *self.last_synced.record(entity) = SyncRecord::UNUSED;
    }

    /// Takes the body at an entity's id out of the simulation, if there is one.
    pub(super) fn withdraw(&mut self, entity: Entity, status: SyncStatus) {
        if let Some(body) = self.bodies.geometry.index_of_id(entity.id()) {
            if !self.quarantine.deferred.get_mut().is_empty() {
                self.last_synced.withdrawn.push(self.bodies.geometry.entities[body]);
            }
            self.body_set.remove(&mut self.bodies, body);
        }
        self.last_synced.set_status(entity, status);
    }

    /// Imports one new or changed entity. Tells whether it has begun to wait for room, as all
    /// that would join do when `crowded`.
    fn import_entity(&mut self, entity: Entity, crowded: bool) -> bool {
        // What was written to the body must not be lost if the entity now leaves the simulation.
        if let Some(body) = self.bodies.geometry.index_of(entity)
            && self.bodies.motion.unexported.contains(body)
        {
            self.export_body(body, 1.0);
        }
        let old = *self.last_synced.record(entity);
        let Some(mut read) = self.read(entity) else { return false };
        if !read.continues {
            self.forget(entity);
        }
        let status = self.last_synced.record(entity).status;
        *self.last_synced.record(entity) = SyncRecord { status, ..read.record };

        match std::mem::replace(&mut read.properties, Ok(None)) {
            Err(bad) => self.set_aside(entity, bad),
            Ok(None) => self.withdraw(entity, SyncStatus::Idle),
            Ok(Some(properties)) => match self.bodies.geometry.index_of(entity) {
                Some(body) => self.update(body, properties, &old, &read),
                None if crowded => {
                    self.last_synced.set_status(entity, SyncStatus::Waiting);
                    return status != SyncStatus::Waiting;
                }
                None => self.insert(entity, properties, read.state()),
            },
        }
        false
    }

    pub(super) fn insert(
        &mut self,
        entity: Entity,
        properties: Arc<BodyProperties<D>>,
        state: BodyState<D>,
    ) {
        self.body_set.insert(&mut self.bodies, entity, properties, state);
        self.last_synced.set_status(entity, SyncStatus::Simulated);
    }

    /// Applies what differs between the `old` record and what was `read`.
    fn update(
        &mut self,
        body: usize,
        properties: Arc<BodyProperties<D>>,
        old: &SyncRecord<D>,
        read: &ReadEntity<D>,
    ) {
        let Self { bodies, body_set, .. } = self;
        let was_kinematic = bodies.geometry.flags[body].has(Flags::KINEMATIC);
        let current = &bodies.geometry.properties[body];
        if !current.describes(&properties.body_def, &properties.collider_def) {
            body_set.set_properties(bodies, body, properties);
        }
        if read.record.transform() != old.transform() {
            self.write_pose(body, read.record.transform(), was_kinematic);
        }
        if read.record.velocity != old.velocity {
            self.write_velocity(body, read.record.velocity);
        }
    }

    /// Reads and stamps an entity's components, and adds those that it lacks.
    pub(super) fn read(&mut self, entity: Entity) -> Option<ReadEntity<D>> {
        let (last_synced, params) = (&mut *self.last_synced, self.params);
        let (old, ticket) = (*last_synced.record(entity), last_synced.new_ticket());
        let (mut body, mut collider, surface, transform, velocity, drawn) =
            self.world.query_one_mut::<Components<D>>(entity).ok()?;
        let mut surface = surface.map(|surface| &mut surface.0);
        let components = ComponentMask {
            body: body.is_some(),
            collider: collider.is_some(),
            surface: surface.is_some(),
        };
        let Transform { position, rotation } = transform.copied().unwrap_or_default();
        let record = SyncRecord {
            position,
            rotation,
            velocity: velocity.copied().filter(|_| components.body).unwrap_or_default(),
            ticket,
            generation: generation(entity),
            components,
            status: old.status,
        };

        let mut continues = false;
        let mut restamp = |stamp: &mut Stamp| {
            continues |= std::mem::replace(stamp, Stamp::of(ticket)).descends_from(old.ticket);
        };
        body.iter_mut().for_each(|body| restamp(&mut body.stamp));
        collider.iter_mut().chain(&mut surface).for_each(|collider| restamp(&mut collider.stamp));
        continues &= old.is_for(entity);

        let body_def = body.map_or(BodyDef::new(BodyKind::Static), |body| body.body_def);
        let shape = collider.or(surface);
        let properties = (|| {
            if !body_def.enabled {
                return Ok(None);
            }
            if components.collider && components.surface {
                return Err(BadValue::new(
                    "Surface",
                    "is on an entity with a Collider; it can have one of the two",
                ));
            }
            params.check_pose(&record.transform().pose())?;
            params.check_velocity::<D>(record.velocity.linear, record.velocity.angular)?;
            let properties = last_synced.properties(
                body_def,
                shape.as_ref().map(|shape| &shape.collider_def),
                params.metre,
            )?;
            if let Some(shape) =
                shape.filter(|shape| !Arc::ptr_eq(&shape.collider_def, &properties.collider_def))
            {
                // Frees the copy that each of a crowd of like colliders was built with.
                shape.collider_def = properties.collider_def.clone();
            }
            Ok(Some(properties))
        })();

        let missing = Missing {
            transform: transform.is_none(),
            velocity: components.body && velocity.is_none(),
            drawn: params.interpolate && drawn.is_none(),
        };
        let simulated =
            continues && old.status == SyncStatus::Simulated && matches!(properties, Ok(Some(_)));
        match drawn {
            Some(_) if !params.interpolate => {
                drop(self.world.remove_one::<RenderTransform<D>>(entity))
            }
            // Export draws the bodies that are simulated.
            Some(drawn) if !simulated && params.check_pose(&record.transform().pose()).is_ok() => {
                drawn.0 = record.transform();
            }
            _ => {}
        }
        missing.insert(self.world, entity, record.transform());
        Some(ReadEntity { properties, continues, record })
    }
}

/// The components that import is to add to an entity.
struct Missing {
    transform: bool,
    velocity: bool,
    drawn: bool,
}

impl Missing {
    fn insert<D: Dim>(&self, world: &mut World, entity: Entity, transform: Transform<D>) {
        let (velocity, drawn) = (Velocity::<D>::ZERO, RenderTransform(transform));
        // The entity has just been read, so none of these can fail. Each moves it to another
        // archetype, which is why the usual two go together.
        if self.transform {
            let _ = world.insert_one(entity, transform);
        }
        let _ = match (self.velocity, self.drawn) {
            (true, true) => world.insert(entity, (velocity, drawn)),
            (true, false) => world.insert_one(entity, velocity),
            (false, true) => world.insert_one(entity, drawn),
            (false, false) => Ok(()),
        };
    }
}
