//! From components to bodies.

use std::sync::Arc;

use hecs::{Entity, World};

use super::Syncing;
use super::ledger::{Makeup, Record, Standing, generation};
use crate::bodies::{A_LEVEL, BodyKind, Dynamics, Fault, Flags, Profile, State};
use crate::components::{
    Collider, RenderTransform, RigidBody, Stamp, Surface, Transform, Velocity,
};
use crate::math::Pose;
use crate::shapes::Dim;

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
pub(super) struct Reading<D: Dim> {
    /// `None` if the body is disabled.
    pub profile: Result<Option<Arc<Profile<D>>>, Fault>,
    /// Whether a component that the last sync stamped is still there. If none is, this is another
    /// entity under the same id.
    continues: bool,
    pub record: Record<D>,
}

impl<D: Dim> Reading<D> {
    pub fn state(&self) -> State<D> {
        let Record { position, rotation, velocity, .. } = self.record;
        let origin = Pose { position, rotation: D::normalize(rotation) };
        State { origin, linear: velocity.linear, angular: velocity.angular }
    }
}

impl<D: Dim> Syncing<'_, D> {
    /// Brings in all that the game has done to the world since the last sync.
    pub fn import(&mut self) {
        if self.ledger.scan(self.world, self.tuning.interpolate, self.pool) {
            self.forget_the_gone();
        }
        let mut changed = std::mem::take(&mut self.ledger.changed);
        let before = self.roster.count;
        self.import_entities(&mut changed);
        if self.roster.count > before + A_LEVEL {
            self.ledger.findings.clear();
        } else {
            self.ledger.changed = changed;
        }
        self.prune_faults();
    }

    /// Imports those of `entities` that are idle again, though none of their stamps has changed.
    pub(super) fn reconsider(&mut self, mut entities: Vec<Entity>) {
        entities.retain(|&entity| {
            let record = self.ledger.records.get(entity.id() as usize);
            record.is_some_and(|record| record.is_for(entity) && record.standing == Standing::Idle)
        });
        if !entities.is_empty() {
            self.import_entities(&mut entities);
        }
    }

    fn import_entities(&mut self, entities: &mut Vec<Entity>) {
        // If not all can join, who does must not depend on the order of the archetypes.
        let crowded =
            self.ledger.waiting > 0 || self.roster.count + entities.len() > self.tuning.max_bodies;
        entities.retain(|&entity| self.import_entity(entity, crowded));
        self.admit(entities);
    }

    fn forget_the_gone(&mut self) {
        self.ledger.mark_present(self.world);
        for id in 0..self.ledger.records.len() {
            if !self.ledger.present[id]
                && let Some(entity) = self.ledger.records[id].entity(id as u32)
            {
                self.forget(entity);
                // Fails if the entity is gone altogether, which is the usual case.
                let _ = self.world.remove_one::<RenderTransform<D>>(entity);
            }
        }
    }

    /// Ends whichever entity has the record at this one's id.
    fn forget(&mut self, entity: Entity) {
        self.withdraw(entity, Standing::Unused);
        *self.ledger.record(entity) = Record::UNUSED;
    }

    /// Takes the body at an entity's id out of the simulation, if there is one.
    pub(super) fn withdraw(&mut self, entity: Entity, standing: Standing) {
        if let Some(body) = self.geometry.index_of_id(entity.id()) {
            if !self.motion.faults.get_mut().is_empty() {
                self.ledger.withdrawn.push(self.geometry.entities[body]);
            }
            self.roster.leave(self.geometry, self.motion, body);
        }
        self.ledger.set_standing(entity, standing);
    }

    /// Imports one new or changed entity. Tells whether it has begun to wait for room, as all
    /// that would join do when `crowded`.
    fn import_entity(&mut self, entity: Entity, crowded: bool) -> bool {
        // What was written to the body must not be lost if the entity now leaves the simulation.
        if let Some(body) = self.geometry.index_of(entity)
            && self.motion.unexported.contains(body)
        {
            self.export_body(body, 1.0);
        }
        let old = *self.ledger.record(entity);
        let Some(mut reading) = self.read(entity) else { return false };
        if !reading.continues {
            self.forget(entity);
        }
        let standing = self.ledger.record(entity).standing;
        *self.ledger.record(entity) = Record { standing, ..reading.record };

        match std::mem::replace(&mut reading.profile, Ok(None)) {
            Err(fault) => self.set_aside(entity, fault),
            Ok(None) => self.withdraw(entity, Standing::Idle),
            Ok(Some(profile)) => match self.geometry.index_of(entity) {
                Some(body) => self.update(body, profile, &old, &reading),
                None if crowded => {
                    self.ledger.set_standing(entity, Standing::Waiting);
                    return standing != Standing::Waiting;
                }
                None => self.join(entity, profile, reading.state()),
            },
        }
        false
    }

    pub(super) fn join(&mut self, entity: Entity, profile: Arc<Profile<D>>, state: State<D>) {
        self.roster.join(self.geometry, self.motion, entity, profile, state);
        self.ledger.set_standing(entity, Standing::Simulated);
    }

    /// Applies what differs between the `old` record and the `reading`.
    fn update(
        &mut self,
        body: usize,
        profile: Arc<Profile<D>>,
        old: &Record<D>,
        reading: &Reading<D>,
    ) {
        let Self { geometry, motion, roster, .. } = self;
        let state = reading.state();
        let was_kinematic = geometry.flags[body].has(Flags::KINEMATIC);
        if !geometry.profiles[body].describes(&profile.dynamics, &profile.form) {
            roster.change(geometry, motion, body, profile);
        }
        if reading.record.transform() != old.transform() {
            if was_kinematic && geometry.flags[body].has(Flags::KINEMATIC) {
                motion.set_target(body, geometry.profiles[body].centred(state.origin));
            } else {
                roster.teleport(geometry, motion, body, state.origin);
            }
        }
        if reading.record.velocity != old.velocity {
            motion.set_velocity(body, &geometry.profiles[body], state.linear, state.angular);
            motion.steered.set(body, false);
            motion.touch(body);
        }
    }

    /// Reads and stamps an entity's components, and adds those that it lacks.
    pub(super) fn read(&mut self, entity: Entity) -> Option<Reading<D>> {
        let (ledger, tuning) = (&mut *self.ledger, self.tuning);
        let (old, ticket) = (*ledger.record(entity), ledger.new_ticket());
        let (mut body, mut collider, surface, transform, velocity, drawn) =
            self.world.query_one_mut::<Components<D>>(entity).ok()?;
        let mut surface = surface.map(|surface| &mut surface.0);
        let makeup = Makeup {
            body: body.is_some(),
            collider: collider.is_some(),
            surface: surface.is_some(),
        };
        let Transform { position, rotation } = transform.copied().unwrap_or_default();
        let record = Record {
            position,
            rotation,
            velocity: velocity.copied().filter(|_| makeup.body).unwrap_or_default(),
            ticket,
            generation: generation(entity),
            makeup,
            standing: old.standing,
        };

        let mut continues = false;
        let mut restamp = |stamp: &mut Stamp| {
            continues |= std::mem::replace(stamp, Stamp::of(ticket)).descends_from(old.ticket);
        };
        body.iter_mut().for_each(|body| restamp(&mut body.stamp));
        collider.iter_mut().chain(&mut surface).for_each(|collider| restamp(&mut collider.stamp));
        continues &= old.is_for(entity);

        let dynamics = body.map_or(Dynamics::new(BodyKind::Static), |body| body.dynamics);
        let shape = collider.or(surface);
        let profile = (|| {
            if !dynamics.enabled {
                return Ok(None);
            }
            if makeup.collider && makeup.surface {
                return Err(Fault::new(
                    "Surface",
                    "is on an entity with a Collider; it can have one of the two",
                ));
            }
            tuning.check_pose(&record.transform().pose())?;
            tuning.check_velocity::<D>(record.velocity.linear, record.velocity.angular)?;
            let profile = ledger.profile(dynamics, shape.as_ref().map(|shape| &shape.form))?;
            if let Some(shape) = shape.filter(|shape| !Arc::ptr_eq(&shape.form, &profile.form)) {
                // Frees the copy that each of a crowd of like colliders was built with.
                shape.form = profile.form.clone();
            }
            Ok(Some(profile))
        })();

        let lacks = Lacks {
            transform: transform.is_none(),
            velocity: makeup.body && velocity.is_none(),
            drawn: tuning.interpolate && drawn.is_none(),
        };
        let simulated =
            continues && old.standing == Standing::Simulated && matches!(profile, Ok(Some(_)));
        match drawn {
            Some(_) if !tuning.interpolate => {
                drop(self.world.remove_one::<RenderTransform<D>>(entity))
            }
            // Export draws the bodies that are simulated.
            Some(drawn) if !simulated && tuning.check_pose(&record.transform().pose()).is_ok() => {
                drawn.0 = record.transform();
            }
            _ => {}
        }
        lacks.furnish(self.world, entity, record.transform());
        Some(Reading { profile, continues, record })
    }
}

/// The components that import is to add to an entity.
struct Lacks {
    transform: bool,
    velocity: bool,
    drawn: bool,
}

impl Lacks {
    fn furnish<D: Dim>(&self, world: &mut World, entity: Entity, transform: Transform<D>) {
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
