//! The components that import reads, and their records in [`LastSynced`].
//!
//! A component is given a new ticket whenever import finds it edited. So where the tickets of a
//! snapshot and of its own simulation agree, the definitions do too, and are not touched.

use std::sync::Arc;

use hecs::{Archetype, Component, Entity, EntityBuilder, World};
use itertools::izip;
use parking_lot::Mutex;
use scree_scheduler::Pool;

use super::lineage::{Lineage, Moment};
use super::section::installed;
use super::stored_components::{Row, StoredComponents};
use super::{Entities, Restoring, Saving};
use crate::bodies::{BodyDef, ColliderDef, StepParams};
use crate::components::{
    Collider, RenderTransform, RigidBody, Stamp, Surface, Transform, Velocity,
};
use crate::math::{Coordinates, stream};
use crate::shapes::Dim;
use crate::sync::{
    ComponentMask, LastSynced, ROWS, SyncRecord, SyncStatus, chunks_or_empty, generation,
};

/// What the stamped components of one entity say.
#[derive(Clone, Debug, Default)]
struct Definitions<D: Dim> {
    body: Option<BodyDef>,
    collider: Option<Arc<ColliderDef<D>>>,
    surface: Option<Arc<ColliderDef<D>>>,
}

/// Which of the components that carry no stamp an entity has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Unstamped {
    transform: bool,
    velocity: bool,
}

impl Unstamped {
    fn of<D: Dim>(archetype: &Archetype) -> Self {
        Self {
            transform: archetype.has::<Transform<D>>(),
            velocity: archetype.has::<Velocity<D>>(),
        }
    }
}

/// Each column has a value for each of [`Entities::members`]. They are as the game left them, good
/// or bad: an entity that is set aside stays so.
#[derive(Clone, Debug, Default)]
pub struct SavedComponents<D: Dim> {
    /// Unlike those of the ledger, these hold the `Velocity` of what is no body too.
    records: Vec<SyncRecord<D>>,
    unstamped: Vec<Unstamped>,
    definitions: Vec<Definitions<D>>,
    /// The entities that wait for room, longest first, among some that no longer do.
    queue: Vec<Entity>,
    waiting: usize,
    /// Tells whose tickets the records have, if they have any.
    moment: Option<Moment>,
}

type Written<'a, D> = (
    Option<&'a mut RigidBody>,
    Option<&'a mut Collider<D>>,
    Option<&'a mut Surface<D>>,
    Option<&'a mut Transform<D>>,
    Option<&'a mut Velocity<D>>,
    Option<&'a mut RenderTransform<D>>,
);

impl<D: Dim> SavedComponents<D> {
    pub fn save(&mut self, from: &Saving) {
        let (mut last_synced, lineage) =
            (installed::<LastSynced<D>>(from.resources), from.get::<Lineage>());
        if !self.moment.replace(lineage.now()).is_some_and(|moment| lineage.includes(&moment)) {
            self.records.clear();
        }
        let len = from.entities.members().len();
        self.records.resize(len, SyncRecord::UNUSED);
        self.definitions.resize(len, Definitions::default());
        self.unstamped.clear();
        last_synced.ledger.align(from.world);
        for (nth, archetype) in from.entities.archetypes(from.world) {
            self.save_rows(archetype, last_synced.ledger.table(nth), from.resources.pool());
        }
        self.queue.clear();
        self.queue.extend(&last_synced.queue);
        self.waiting = last_synced.waiting;
    }

    /// Saves the next archetype. Import has just run, so its `synced` records hold its values.
    fn save_rows(&mut self, archetype: &Archetype, synced: &[SyncRecord<D>], pool: Pool) {
        let rows = self.unstamped.len()..self.unstamped.len() + archetype.len() as usize;
        self.unstamped.resize(rows.end, Unstamped::of::<D>(archetype));
        let (bodies, colliders) = (archetype.get::<&RigidBody>(), archetype.get::<&Collider<D>>());
        let (surfaces, transforms) =
            (archetype.get::<&Surface<D>>(), archetype.get::<&Transform<D>>());
        let velocities = archetype.get::<&Velocity<D>>().filter(|_| bodies.is_none());
        let (bodies, colliders) = (slice(&bodies), slice(&colliders));
        let (surfaces, transforms, velocities) =
            (slice(&surfaces), slice(&transforms), slice(&velocities));
        let chunks = izip!(
            (0..).step_by(ROWS),
            self.records[rows.clone()].chunks_mut(ROWS),
            self.definitions[rows].chunks_mut(ROWS),
        );
        pool.for_each(chunks, |(first, records, definitions)| {
            for (row, record, definitions) in izip!(first.., records, definitions) {
                stream(record);
                synced.get(row).into_iter().for_each(stream);
                let ticket = record.ticket;
                match synced.get(row) {
                    Some(synced) => *record = *synced,
                    None => {
                        let Transform { position, rotation } =
                            transforms.get(row).copied().unwrap_or_default();
                        *record = SyncRecord { position, rotation, ..SyncRecord::UNUSED };
                    }
                }
                if let Some(&velocity) = velocities.get(row) {
                    record.velocity = velocity;
                }
                if synced.is_empty() || record.ticket != ticket {
                    *definitions = Definitions {
                        body: bodies.get(row).map(|it| it.body_def),
                        collider: colliders.get(row).map(|it| it.collider_def.clone()),
                        surface: surfaces.get(row).map(|it| it.0.collider_def.clone()),
                    };
                }
            }
        });
    }

    /// Writes the components and stamps them, so that import finds nothing to do.
    pub fn restore(&self, to: &mut Restoring) {
        let Restoring { world, resources, entities, rows: by_id, unfit, .. } = to;
        let last_synced = &mut *installed::<LastSynced<D>>(resources);
        let draws = installed::<StepParams>(resources).interpolate;
        last_synced.waiting = self.waiting;
        last_synced.queue.clear();
        last_synced.queue.extend(&self.queue);

        let lineage = installed::<Lineage>(resources);
        if self.moment.as_ref().is_some_and(|moment| lineage.includes(moment)) {
            last_synced.ledger.align(world);
            by_id.clear();
            let (mut first, found) = (0, Mutex::new(&mut **unfit));
            for (nth, archetype) in world.archetypes().enumerate() {
                let (ids, synced) = (archetype.ids(), last_synced.ledger.table_mut(nth));
                let to = (archetype, synced, &found);
                if entities.are_members_from(first, ids) {
                    self.rewind_rows(to, |row| Some(first + row), draws, resources.pool());
                    first += ids.len();
                } else if let members @ 1.. = ids.iter().filter(|&&id| entities.has_id(id)).count()
                {
                    if by_id.is_empty() {
                        entities.number_members(by_id);
                    }
                    let (entities, by_id) = (*entities, &by_id[..]);
                    let member = |row: usize| {
                        entities.has_id(ids[row]).then(|| by_id[ids[row] as usize] as usize)
                    };
                    self.rewind_rows(to, member, draws, resources.pool());
                    first += members;
                }
            }
            unfit.sort_unstable();
        } else {
            unfit.extend(0..self.records.len() as u32);
        }

        let mut gains = EntityBuilder::new();
        for member in unfit.drain(..).map(|member| member as usize) {
            let entity = entities.members()[member];
            if !self.write(world, entity, member, last_synced, draws) {
                self.refit(world, entity, member, draws, &mut gains);
                self.write(world, entity, member, last_synced, draws);
            }
        }
        last_synced.ledger.align(world);
        while last_synced.ledger.pop_stray() {}
    }

    /// Writes the values and records of the rows that still have the components and the tickets that
    /// they had, and lists the other members as unfit. `member` gives a row's place among those.
    fn rewind_rows(
        &self,
        (archetype, synced, unfit): (&Archetype, &mut [SyncRecord<D>], &Mutex<&mut Vec<u32>>),
        member: impl Fn(usize) -> Option<usize> + Sync,
        draws: bool,
        pool: Pool,
    ) {
        if archetype.is_empty() {
            return;
        }
        let (components, unstamped) =
            (ComponentMask::of::<D>(archetype), Unstamped::of::<D>(archetype));
        let (bodies, colliders) = (archetype.get::<&RigidBody>(), archetype.get::<&Collider<D>>());
        let surfaces = archetype.get::<&Surface<D>>();
        let (bodies, colliders, surfaces) = (slice(&bodies), slice(&colliders), slice(&surfaces));
        let (mut transforms, mut velocities) =
            (archetype.get::<&mut Transform<D>>(), archetype.get::<&mut Velocity<D>>());
        let mut drawn = archetype.get::<&mut RenderTransform<D>>();
        let is_drawn_rightly = drawn.is_some() == (draws && components.is_physical());
        let len = archetype.len() as usize;
        let chunks = izip!(
            (0..len).step_by(ROWS),
            chunks_or_empty(Some(synced)),
            chunks_or_empty(transforms.as_deref_mut()),
            chunks_or_empty(velocities.as_deref_mut()),
            chunks_or_empty(drawn.as_deref_mut()),
        );
        pool.for_each(chunks, |(first, synced, transforms, velocities, drawn)| {
            for (at, row) in (first..len.min(first + ROWS)).enumerate() {
                let Some(member) = member(row) else { continue };
                let saved = &self.records[member];
                stream(saved);
                let is_current = |stamp: &Stamp| {
                    stream(stamp);
                    stamp.is_current(saved.ticket)
                };
                let fits = is_drawn_rightly
                    & (saved.components == components)
                    & (self.unstamped[member] == unstamped)
                    & bodies.get(row).is_none_or(|it| is_current(&it.stamp))
                    & colliders.get(row).is_none_or(|it| is_current(&it.stamp))
                    & surfaces.get(row).is_none_or(|it| is_current(&it.0.stamp));
                if fits {
                    let values =
                        (transforms.get_mut(at), velocities.get_mut(at), drawn.get_mut(at));
                    write_values(saved, values, synced.get_mut(at));
                } else {
                    unfit.lock().push(member as u32);
                }
            }
        });
    }

    /// Writes all of one entity, unless it does not have just the components that it had.
    fn write(
        &self,
        world: &mut World,
        entity: Entity,
        member: usize,
        last_synced: &mut LastSynced<D>,
        draws: bool,
    ) -> bool {
        let Ok((body, collider, surface, transform, velocity, drawn)) =
            world.query_one_mut::<Written<D>>(entity)
        else {
            return false;
        };
        let (saved, definitions) = (&self.records[member], &self.definitions[member]);
        let has = ComponentMask {
            body: body.is_some(),
            collider: collider.is_some(),
            surface: surface.is_some(),
        };
        let unstamped = Unstamped { transform: transform.is_some(), velocity: velocity.is_some() };
        if (has, unstamped) != (saved.components, self.unstamped[member])
            || drawn.is_some() != (draws && has.is_physical())
        {
            return false;
        }
        let ticket = last_synced.new_ticket();
        if let Some((body, body_def)) = body.zip(definitions.body) {
            *body = RigidBody { stamp: Stamp::of(ticket), body_def };
        }
        let shapes = [
            collider.zip(definitions.collider.as_ref()),
            surface.map(|it| &mut it.0).zip(definitions.surface.as_ref()),
        ];
        for (collider, collider_def) in shapes.into_iter().flatten() {
            if !Arc::ptr_eq(&collider.collider_def, collider_def) {
                collider.collider_def = collider_def.clone();
            }
            collider.stamp = Stamp::of(ticket);
        }
        let synced = has.is_physical().then(|| last_synced.ledger.entry(entity.id()));
        write_values(&SyncRecord { ticket, ..*saved }, (transform, velocity, drawn), synced);
        true
    }

    /// Gives an entity just the components that it had.
    #[cold]
    fn refit(
        &self,
        world: &mut World,
        entity: Entity,
        member: usize,
        draws: bool,
        gains: &mut EntityBuilder,
    ) {
        let Definitions { body, collider, surface } = self.definitions[member].clone();
        let Unstamped { transform, velocity } = self.unstamped[member];
        let drawn = draws && self.records[member].components.is_physical();
        let mut refit = Refit { world, entity, gains };
        refit.set(body.map(|_| RigidBody::dynamic()));
        refit.set(collider.map(Collider::from_def));
        refit.set(surface.map(Collider::from_def).map(Surface));
        refit.set(transform.then_some(Transform::<D>::IDENTITY));
        refit.set(velocity.then_some(Velocity::<D>::ZERO));
        refit.set(drawn.then_some(RenderTransform(Transform::<D>::IDENTITY)));
        // The members are alive, so this cannot fail.
        _ = world.insert(entity, gains.build());
    }

    /// The definition of each collider and surface, with repeats.
    pub fn collider_defs(&self) -> impl Iterator<Item = &Arc<ColliderDef<D>>> {
        self.definitions.iter().flat_map(|it| it.collider.iter().chain(&it.surface))
    }

    pub(super) fn to_stored(&self) -> StoredComponents<D> {
        let mut stored = StoredComponents { queue: self.queue.clone(), ..Default::default() };
        for (record, has, definitions) in izip!(&self.records, &self.unstamped, &self.definitions) {
            let row = Row {
                transform: has.transform.then(|| record.transform()),
                velocity: has.velocity.then_some(record.velocity),
                body: definitions.body.map(|body_def| stored.place(body_def)),
                collider: definitions.collider.as_ref().map(|it| stored.forms.place(it)),
                surface: definitions.surface.as_ref().map(|it| stored.forms.place(it)),
                standing: record.status,
            };
            stored.rows.push(row);
        }
        stored
    }

    /// `stored` must have passed its check.
    pub(super) fn of(stored: &StoredComponents<D>, entities: &Entities) -> Self {
        let record = |(row, &entity): (&Row<D>, &Entity)| {
            let Transform { position, rotation } = row.transform.unwrap_or_default();
            SyncRecord {
                position,
                rotation,
                velocity: row.velocity.unwrap_or_default(),
                generation: generation(entity),
                components: row.makeup(),
                status: row.standing,
                ..SyncRecord::UNUSED
            }
        };
        let unstamped = |row: &Row<D>| Unstamped {
            transform: row.transform.is_some(),
            velocity: row.velocity.is_some(),
        };
        let form = |place: u32| stored.forms.values[place as usize].clone();
        let definitions = |row: &Row<D>| Definitions {
            body: row.body.map(|place| stored.body_def[place as usize]),
            collider: row.collider.map(form),
            surface: row.surface.map(form),
        };
        let rows = || stored.rows.iter();
        Self {
            records: rows().zip(entities.members()).map(record).collect(),
            unstamped: rows().map(unstamped).collect(),
            definitions: rows().map(definitions).collect(),
            queue: stored.queue.clone(),
            waiting: rows().filter(|row| row.standing == SyncStatus::Waiting).count(),
            moment: None,
        }
    }
}

type Values<'a, D> =
    (Option<&'a mut Transform<D>>, Option<&'a mut Velocity<D>>, Option<&'a mut RenderTransform<D>>);

#[inline(always)]
fn write_values<D: Dim>(
    saved: &SyncRecord<D>,
    (transform, velocity, drawn): Values<D>,
    synced: Option<&mut SyncRecord<D>>,
) {
    if let Some(transform) = transform {
        stream(transform);
        *transform = saved.transform();
    }
    if let Some(velocity) = velocity {
        *velocity = saved.velocity;
    }
    // Export draws those that are between two poses. One that is set aside has no place.
    if let Some(drawn) = drawn.filter(|_| saved.position.is_finite()) {
        stream(drawn);
        drawn.0 = saved.transform();
    }
    if let Some(synced) = synced {
        stream(synced);
        *synced = *saved;
        if !saved.components.body {
            synced.velocity = Velocity::ZERO;
        }
    }
}

/// A column, which is empty if the archetype lacks it.
fn slice<'a, T: Component>(column: &'a Option<hecs::ArchetypeColumn<T>>) -> &'a [T] {
    column.as_deref().unwrap_or_default()
}

/// Gathers what an entity is to have, so that it changes its archetype once.
struct Refit<'a> {
    world: &'a mut World,
    entity: Entity,
    gains: &'a mut EntityBuilder,
}

impl Refit<'_> {
    fn set<T: Component>(&mut self, component: Option<T>) {
        match component {
            Some(component) => _ = self.gains.add(component),
            None => _ = self.world.remove_one::<T>(self.entity),
        }
    }
}
