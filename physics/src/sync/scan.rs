//! Finding the entities that have changed since the last sync.

use hecs::{Entity, Query, Satisfies, With, Without, World};
use scree_scheduler::Pool;

use super::last_synced::{BatchScan, LastSynced};
use super::record::{ComponentMask, Physical, SyncRecord, SyncStatus};
use super::rows::ROWS;
use crate::components::{Collider, RenderTransform, RigidBody, Surface, Transform, Velocity};
use crate::shapes::Dim;

/// The components of nearly all of a crowd, which has a loop that need not ask what it has.
type Usual<'a, D> =
    Without<(&'a RigidBody, &'a Collider<D>, &'a Transform<D>, &'a Velocity<D>), &'a Surface<D>>;

/// Those of any other physical entity.
type Unusual<'a, D> = Without<
    With<
        (
            (Option<&'a RigidBody>, Option<&'a Collider<D>>, Option<&'a Surface<D>>),
            (Option<&'a Transform<D>>, Option<&'a Velocity<D>>),
        ),
        Physical<'a, D>,
    >,
    Usual<'a, D>,
>;

impl<D: Dim> LastSynced<D> {
    /// Lists the new and the changed entities in `self.changed`, and tells whether any that had a
    /// record is gone.
    pub(super) fn scan(&mut self, world: &World, interpolate: bool, pool: Pool) -> bool {
        let pool = if self.known > ROWS { pool } else { Pool::serial() };
        let usual = self.compare::<Usual<D>>(
            world,
            interpolate,
            pool,
            #[inline(always)]
            |(body, collider, transform, velocity), record| {
                let stamps =
                    body.stamp.is_current(record.ticket) & collider.stamp.is_current(record.ticket);
                let differences =
                    record.pose_differences(transform) | record.velocity_differences(velocity);
                stamps && differences == 0 && record.components == ComponentMask::BODY
            },
        );
        let unusual =
            self.compare::<Unusual<D>>(world, interpolate, pool, |(stamped, moving), record| {
                let ((body, collider, surface), (transform, velocity)) = (stamped, moving);
                let stamps = [
                    body.map(|it| &it.stamp),
                    collider.map(|it| &it.stamp),
                    surface.map(|it| &it.0.stamp),
                ];
                let ComponentMask { body, collider, surface } = record.components;
                stamps.map(|stamp| stamp.is_some()) == [body, collider, surface]
                    && stamps.into_iter().flatten().all(|stamp| stamp.is_current(record.ticket))
                    && transform.is_some_and(|now| record.pose_differences(now) == 0)
                    && (!body || velocity.is_some_and(|now| record.velocity_differences(now) == 0))
            });
        usual + unusual < self.known
    }

    /// Lists each match of `Q`, unless it has a record that is `unchanged` and is drawn as it
    /// should be. Tells how many had a record at their id.
    fn compare<Q: Query>(
        &mut self,
        world: &World,
        interpolate: bool,
        pool: Pool,
        unchanged: impl Fn(Q::Item<'_>, &SyncRecord<D>) -> bool + Sync,
    ) -> usize
    where
        for<'a> Q::Item<'a>: Send,
    {
        let most_batches = world.len() as usize / ROWS + world.archetypes().len();
        self.batches.resize_with(most_batches, BatchScan::default);
        let records = &self.records[..];
        let mut query = world.query::<(Entity, Satisfies<&RenderTransform<D>>, Q)>();
        let mut batches = 0;
        let tasks =
            query.iter_batched(ROWS as u32).inspect(|_| batches += 1).zip(&mut self.batches);
        pool.for_each(tasks, |(batch, found)| {
            let mut known = 0;
            for (entity, is_drawn, components) in batch {
                let record = records.get(entity.id() as usize);
                let is_same =
                    |record: &SyncRecord<D>| record.is_for(entity) && unchanged(components, record);
                if is_drawn == interpolate && record.is_some_and(is_same) {
                    known += 1;
                } else {
                    found.changed.push(entity);
                    known += usize::from(record.is_some_and(|it| it.status != SyncStatus::Unused));
                }
            }
            found.known = known;
        });
        let gather = |found: &mut BatchScan| {
            self.changed.append(&mut found.changed);
            found.known
        };
        self.batches[..batches].iter_mut().map(gather).sum()
    }

    /// Marks in `self.present` the id of each entity that has a physics component.
    pub(super) fn mark_present(&mut self, world: &World) {
        self.present.clear();
        self.present.resize(self.records.len(), false);
        for archetype in
            world.archetypes().filter(|archetype| ComponentMask::of::<D>(archetype).is_physical())
        {
            for &id in archetype.ids() {
                if let Some(present) = self.present.get_mut(id as usize) {
                    *present = true;
                }
            }
        }
    }
}
