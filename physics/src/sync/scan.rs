//! Finding the entities that have changed since the last sync.

use hecs::{Archetype, Entity, World};
use itertools::izip;
use scree_scheduler::Pool;

use super::ledger::{Ledger, Makeup, Record, Standing};
use super::rows::{AHEAD, ROWS, Rows};
use crate::components::{Collider, RenderTransform, RigidBody, Surface, Transform, Velocity};
use crate::math::prefetch;
use crate::shapes::Dim;

/// What one run of rows held.
#[derive(Debug, Default)]
pub struct Findings {
    changed: Vec<Entity>,
    /// How many of the changed had no record at their id.
    unknown: usize,
}

/// Whether an archetype has just the components that import adds or takes away.
pub fn is_furnished<D: Dim>(archetype: &Archetype, interpolate: bool) -> bool {
    archetype.has::<Transform<D>>()
        && (archetype.has::<Velocity<D>>() || !archetype.has::<RigidBody>())
        && archetype.has::<RenderTransform<D>>() == interpolate
}

impl<D: Dim> Ledger<D> {
    /// Lists the new and the changed entities in `self.changed`, and tells whether any that had a
    /// record is gone.
    pub(super) fn scan(&mut self, world: &World, interpolate: bool, pool: Pool) -> bool {
        let mut known = 0;
        for rows in Rows::of(world) {
            let (archetype, makeup) = (rows.archetype(), Makeup::of::<D>(rows.archetype()));
            if !makeup.is_physical() {
                continue;
            }
            let (bodies, colliders) =
                (archetype.get::<&RigidBody>(), archetype.get::<&Collider<D>>());
            let (surfaces, transforms) =
                (archetype.get::<&Surface<D>>(), archetype.get::<&Transform<D>>());
            let velocities = archetype.get::<&Velocity<D>>().filter(|_| makeup.body);
            let columns = Columns {
                makeup,
                furnished: is_furnished::<D>(archetype, interpolate),
                bodies: bodies.as_deref().unwrap_or_default(),
                colliders: colliders.as_deref().unwrap_or_default(),
                surfaces: surfaces.as_deref().unwrap_or_default(),
                transforms: transforms.as_deref().unwrap_or_default(),
                velocities: velocities.as_deref().unwrap_or_default(),
            };

            let (ids, records) = (archetype.ids(), &self.records[..]);
            let chunks = ids.len().div_ceil(ROWS);
            self.findings.resize_with(chunks.max(self.findings.len()), Findings::default);
            pool.for_each(
                rows.entities().zip(&mut self.findings).enumerate(),
                |(chunk, (entities, findings))| {
                    let soon = ids[chunk * ROWS..].iter().skip(AHEAD);
                    let mut soon = soon.map(|&id| records.get(id as usize));
                    let entities = entities.inspect(|_| prefetch(soon.next().flatten()));
                    columns.scan(chunk * ROWS, entities, records, findings)
                },
            );
            known += ids.len();
            for findings in &mut self.findings[..chunks] {
                self.changed.append(&mut findings.changed);
                known -= findings.unknown;
            }
        }
        known < self.known
    }

    /// Marks in `self.present` the id of each entity that has a physics component.
    pub(super) fn mark_present(&mut self, world: &World) {
        self.present.clear();
        self.present.resize(self.records.len(), false);
        for archetype in
            world.archetypes().filter(|archetype| Makeup::of::<D>(archetype).is_physical())
        {
            for &id in archetype.ids() {
                if let Some(present) = self.present.get_mut(id as usize) {
                    *present = true;
                }
            }
        }
    }
}

/// The columns of one archetype. Those that it lacks are empty.
struct Columns<'a, D: Dim> {
    makeup: Makeup,
    furnished: bool,
    bodies: &'a [RigidBody],
    colliders: &'a [Collider<D>],
    surfaces: &'a [Surface<D>],
    transforms: &'a [Transform<D>],
    velocities: &'a [Velocity<D>],
}

impl<D: Dim> Columns<'_, D> {
    /// Compares the rows from `first` on, which hold `entities`, with their records.
    fn scan(
        &self,
        first: usize,
        entities: impl Iterator<Item = Entity>,
        records: &[Record<D>],
        findings: &mut Findings,
    ) {
        findings.unknown = 0;
        // A crowd is nearly always of this makeup, and has a loop that need not ask what it has.
        if self.furnished && self.makeup == Makeup::BODY {
            let rows = izip!(
                &self.bodies[first..],
                &self.colliders[first..],
                &self.transforms[first..],
                &self.velocities[first..]
            );
            for (entity, (body, collider, transform, velocity)) in entities.zip(rows) {
                findings.note(entity, records, |record| {
                    (record.makeup == Makeup::BODY)
                        & body.stamp.is_current(record.ticket)
                        & collider.stamp.is_current(record.ticket)
                        & transform.same_bits(&record.transform())
                        & velocity.same_bits(&record.velocity)
                });
            }
        } else {
            for (row, entity) in (first..).zip(entities) {
                findings.note(entity, records, |record| self.matches(row, record));
            }
        }
    }

    #[inline(always)]
    fn matches(&self, row: usize, record: &Record<D>) -> bool {
        let (Record { ticket, ref velocity, .. }, transform) = (*record, &record.transform());
        self.furnished
            & (self.makeup == record.makeup)
            & self.bodies.get(row).is_none_or(|body| body.stamp.is_current(ticket))
            & self.colliders.get(row).is_none_or(|collider| collider.stamp.is_current(ticket))
            & self.surfaces.get(row).is_none_or(|surface| surface.0.stamp.is_current(ticket))
            & self.transforms.get(row).is_none_or(|now| now.same_bits(transform))
            & self.velocities.get(row).is_none_or(|now| now.same_bits(velocity))
    }
}

impl Findings {
    /// Lists `entity` unless it has a record that is `unchanged`.
    #[inline(always)]
    fn note<D: Dim>(
        &mut self,
        entity: Entity,
        records: &[Record<D>],
        unchanged: impl Fn(&Record<D>) -> bool,
    ) {
        let record = records.get(entity.id() as usize);
        if !record.is_some_and(|record| record.is_for(entity) & unchanged(record)) {
            self.changed.push(entity);
            self.unknown +=
                usize::from(record.is_none_or(|record| record.standing == Standing::Unused));
        }
    }
}
