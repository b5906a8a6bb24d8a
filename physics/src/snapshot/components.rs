//! The components that import reads, and their record in [`LastSynced`].

use std::sync::Arc;

use hecs::{Component, Entity, EntityBuilder, World};

use super::encoding::{Encode, record, variants};
use super::section::installed;
use super::shared::Shared;
use super::{Corrupt, Entities, Restoring, Saving, require};
use crate::bodies::{BodyDef, BodyKind, ColliderDef, Locks, StepParams};
use crate::components::{
    Collider, GravitySource, LodCamera, RenderTransform, RigidBody, Stamp, Surface, Transform,
    Velocity,
};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;
use crate::sync::{ComponentMask, LastSynced, SyncRecord, SyncStatus, generation};

/// How many of the last `BodyDef`s are searched for one that is the same.
const RECENT_BODY_DEFS: usize = 8;

/// One simulated entity. The numbers are places in the tables of [`SavedComponents`].
#[derive(Clone, Copy, Debug)]
pub struct Row<D: Dim> {
    pub transform: Option<Transform<D>>,
    pub velocity: Option<Velocity<D>>,
    pub body: Option<u32>,
    pub collider: Option<u32>,
    pub surface: Option<u32>,
    pub standing: SyncStatus,
}

/// The values are as the game left them, good or bad: an entity that is set aside stays so.
#[derive(Clone, Debug, Default)]
pub struct SavedComponents<D: Dim> {
    pub body_def: Vec<BodyDef>,
    pub forms: Shared<ColliderDef<D>>,
    /// One for each simulated entity.
    pub rows: Vec<Row<D>>,
    /// The entities that wait for room, longest first, among some that no longer do.
    pub queue: Vec<Entity>,
}

type Read<'a, D> = (
    Option<&'a RigidBody>,
    Option<&'a Collider<D>>,
    Option<&'a Surface<D>>,
    Option<&'a Transform<D>>,
    Option<&'a Velocity<D>>,
);

type Written<'a, D> = (
    Option<&'a mut RigidBody>,
    Option<&'a mut Collider<D>>,
    Option<&'a mut Surface<D>>,
    Option<&'a mut Transform<D>>,
    Option<&'a mut Velocity<D>>,
    Option<&'a mut RenderTransform<D>>,
);

impl<D: Dim> Row<D> {
    /// The definition of its collider or surface.
    pub fn collider_def(&self) -> Option<u32> {
        self.collider.or(self.surface)
    }

    fn makeup(&self) -> ComponentMask {
        let [body, collider, surface] =
            [self.body, self.collider, self.surface].map(|place| place.is_some());
        ComponentMask { body, collider, surface }
    }

    fn record(&self, entity: Entity, ticket: u32) -> SyncRecord<D> {
        let Transform { position, rotation } = self.transform.unwrap_or_default();
        SyncRecord {
            position,
            rotation,
            velocity: self.velocity.filter(|_| self.body.is_some()).unwrap_or_default(),
            ticket,
            generation: generation(entity),
            components: self.makeup(),
            status: self.standing,
        }
    }
}

impl<D: Dim> SavedComponents<D> {
    pub fn save(&mut self, from: &Saving) {
        let last_synced = from.get::<LastSynced<D>>();
        self.body_def.clear();
        self.forms.clear();
        self.rows.clear();
        // In the order of the archetypes, as the members are.
        let mut query = from.world.query::<(Entity, Read<D>)>();
        for (entity, components) in query.iter().filter(|(entity, _)| from.entities.has(*entity)) {
            debug_assert_eq!(entity, from.entities.members()[self.rows.len()]);
            let (body, collider, surface, transform, velocity) = components;
            let record = last_synced.records.get(entity.id() as usize);
            let row = Row {
                transform: transform.copied(),
                velocity: velocity.copied(),
                body: body.map(|body| self.place(body.body_def)),
                collider: collider.map(|collider| self.forms.place(&collider.collider_def)),
                surface: surface.map(|surface| self.forms.place(&surface.0.collider_def)),
                standing: record.map_or(SyncStatus::Unused, |record| record.status),
            };
            self.rows.push(row);
        }
        self.queue.clear();
        self.queue.extend(&last_synced.queue);
    }

    fn place(&mut self, body_def: BodyDef) -> u32 {
        let mut recent = self.body_def.iter().enumerate().rev().take(RECENT_BODY_DEFS);
        let found = recent.find(|(_, known)| **known == body_def).map(|(place, _)| place);
        found.unwrap_or_else(|| {
            self.body_def.push(body_def);
            self.body_def.len() - 1
        }) as u32
    }

    pub fn check(&self, entities: &Entities) -> Result<(), Corrupt> {
        require(
            self.rows.len() == entities.members().len(),
            "there is not one row for each entity",
        )?;
        let forms = &self.forms.values;
        require(
            forms.iter().all(|collider_def| !collider_def.parts.is_empty()),
            "a collider has no part",
        )?;
        let is_form = |place: Option<u32>, boundary: bool| {
            place.is_none_or(|at| forms.get(at as usize).is_some_and(|it| it.boundary == boundary))
        };
        let mut queued = vec![false; entities.id_count()];
        for &entity in &self.queue {
            require((entity.id() as usize) < queued.len(), "an unknown entity waits for room")?;
            queued[entity.id() as usize] |= entities.has(entity);
        }
        for (entity, row) in entities.members().iter().zip(&self.rows) {
            let described = row.body.is_none_or(|place| (place as usize) < self.body_def.len())
                && is_form(row.collider, false)
                && is_form(row.surface, true);
            require(described, "an entity has a body or collider that is not listed")?;
            let physical = row.makeup().is_physical();
            let imported = physical == (row.standing != SyncStatus::Unused)
                && (!physical || row.transform.is_some())
                && (row.body.is_none() || row.velocity.is_some());
            require(imported, "an entity lacks what import would have given it")?;
            let waits = row.standing == SyncStatus::Waiting;
            require(!waits || queued[entity.id() as usize], "an entity waits outside the queue")?;
        }
        Ok(())
    }

    /// Writes the components and stamps them, so that import finds nothing to do.
    pub fn restore(&self, to: &mut Restoring) {
        let Restoring { world, resources, entities, rows: by_id } = to;
        let last_synced = &mut *installed::<LastSynced<D>>(resources);
        let draws = installed::<StepParams>(resources).interpolate;
        last_synced.records.clear();
        last_synced.records.resize(entities.id_count(), SyncRecord::UNUSED);
        (last_synced.known, last_synced.waiting) = (0, 0);
        last_synced.queue.clear();
        last_synced.queue.extend(&self.queue);

        // Those that have other components now than they had then.
        let mut unfit = Vec::new();
        by_id.resize(entities.id_count(), 0);
        (0..).zip(entities.members()).for_each(|(row, entity)| by_id[entity.id() as usize] = row);
        for (entity, to) in world.query_mut::<(Entity, Written<D>)>() {
            if entities.has(entity)
                && let row = &self.rows[by_id[entity.id() as usize] as usize]
                && !self.write(to, entity, row, last_synced, draws)
            {
                unfit.push((entity, row));
            }
        }
        let mut gains = EntityBuilder::new();
        for (entity, row) in unfit {
            self.refit(world, entity, row, draws, &mut gains);
            if let Ok(to) = world.query_one_mut::<Written<D>>(entity) {
                self.write(to, entity, row, last_synced, draws);
            }
        }
    }

    /// Writes one entity, unless it does not have just the components of its row.
    #[inline]
    fn write(
        &self,
        (body, collider, surface, transform, velocity, drawn): Written<D>,
        entity: Entity,
        row: &Row<D>,
        last_synced: &mut LastSynced<D>,
        draws: bool,
    ) -> bool {
        let makeup = row.makeup();
        let has = ComponentMask {
            body: body.is_some(),
            collider: collider.is_some(),
            surface: surface.is_some(),
        };
        if has != makeup
            || transform.is_some() != row.transform.is_some()
            || velocity.is_some() != row.velocity.is_some()
            || drawn.is_some() != (draws && makeup.is_physical())
        {
            return false;
        }
        let ticket = last_synced.new_ticket();
        if let Some((body, place)) = body.zip(row.body) {
            *body = RigidBody { stamp: Stamp::of(ticket), body_def: self.body_def[place as usize] };
        }
        let shapes = [collider.zip(row.collider), surface.map(|it| &mut it.0).zip(row.surface)];
        for (collider, place) in shapes.into_iter().flatten() {
            let collider_def = &self.forms.values[place as usize];
            if !Arc::ptr_eq(&collider.collider_def, collider_def) {
                collider.collider_def = collider_def.clone();
            }
            collider.stamp = Stamp::of(ticket);
        }
        transform.into_iter().zip(row.transform).for_each(|(to, saved)| *to = saved);
        velocity.into_iter().zip(row.velocity).for_each(|(to, saved)| *to = saved);
        if let Some((drawn, saved)) = drawn.zip(row.transform) {
            // Export draws those that are between two poses. One that is set aside has no place.
            drawn.0 = if saved.position.numbers().all(f32::is_finite) { saved } else { drawn.0 };
        }
        if makeup.is_physical() {
            last_synced.records[entity.id() as usize] = row.record(entity, ticket);
            last_synced.known += 1;
            last_synced.waiting += usize::from(row.standing == SyncStatus::Waiting);
        }
        true
    }

    /// Gives an entity just the components of its row.
    #[cold]
    fn refit(
        &self,
        world: &mut World,
        entity: Entity,
        row: &Row<D>,
        draws: bool,
        gains: &mut EntityBuilder,
    ) {
        let collider = |place: u32| Collider::from_def(self.forms.values[place as usize].clone());
        let drawn = draws && row.makeup().is_physical();
        let mut refit = Refit { world, entity, gains };
        refit.set(row.body.map(|_| RigidBody::dynamic()));
        refit.set(row.collider.map(collider));
        refit.set(row.surface.map(collider).map(Surface));
        refit.set(row.transform);
        refit.set(row.velocity);
        refit.set(drawn.then_some(RenderTransform(Transform::<D>::IDENTITY)));
        // The members are alive, so this cannot fail.
        _ = world.insert(entity, gains.build());
    }
}

/// Gathers what an entity is to have, so that it changes its archetype once.
pub struct Refit<'a> {
    pub world: &'a mut World,
    pub entity: Entity,
    pub gains: &'a mut EntityBuilder,
}

impl Refit<'_> {
    fn set<T: Component>(&mut self, component: Option<T>) {
        match component {
            Some(component) => _ = self.gains.add(component),
            None => _ = self.world.remove_one::<T>(self.entity),
        }
    }
}

record!(SavedComponents<D: Dim> { body_def, forms, rows, queue });
record!(Row<D: Dim> { transform, velocity, body, collider, surface, standing });
variants!(SyncStatus { 0 => Unused, 1 => Simulated, 2 => Waiting, 3 => Idle });
record!(BodyDef {
    kind,
    enabled,
    bullet,
    ignore_one_way,
    can_sleep,
    start_asleep,
    locks,
    pinned_tier,
    mass,
    linear_damping,
    angular_damping,
    gravity_scale,
    softness,
});
variants!(BodyKind { 0 => Dynamic, 1 => Kinematic, 2 => Static });
record!(Locks { 0 });
record!(Velocity<D: Dim> { linear, angular });
record!(GravitySource { radius, surface_gravity });
record!(LodCamera<D: Dim> { position, forward, orthographic_radius });

impl<D: Dim> Encode for Transform<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.pose().encode(out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        Pose::decode(input).map(Self::of)
    }
}
