//! Finding the entities that have changed since the last sync.

use std::hint::black_box;
use std::iter::zip;

use hecs::{Entity, Query, Satisfies, With, Without};
use itertools::izip;

use super::Syncing;
use super::drawn::follow_interpolation;
use super::generation::generation;
use super::last_synced::{BatchScan, LastSynced, Written};
use super::record::{ComponentMask, Physical, SyncRecord};
use super::rows::ROWS;
use crate::bodies::{BodyView, StepParams};
use crate::components::{Collider, RenderTransform, RigidBody, Surface, Transform, Velocity};
use crate::math::stream;
use crate::shapes::Dim;

/// How many rows of a batch tell whether its ids are in order.
const SAMPLE: u32 = 8;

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

/// The components that the game writes in place. Only a body's `Velocity` counts.
type Values<'a, D> = (&'a Transform<D>, Option<&'a Velocity<D>>);

impl<D: Dim> Syncing<'_, D> {
    /// Aligns the ledger. Lists the new and the changed entities in `changed`, but leaves in
    /// `batches` those of which only a `Transform` or a `Velocity` was written.
    pub(super) fn scan(&mut self) {
        let interpolate = self.params.interpolate;
        if self.last_synced.interpolated.replace(interpolate) == Some(!interpolate) {
            follow_interpolation::<D>(self.world, interpolate);
        }
        self.last_synced.ledger.align(self.world);
        let most = self.world.len() as usize / ROWS + self.world.archetypes().len();
        self.last_synced.batches.resize_with(most, BatchScan::default);

        let usual = self.compare::<Usual<D>>(
            0,
            #[inline(always)]
            |(body, collider, transform, velocity), record| {
                stream(body);
                stream(transform);
                let is_intact = body.stamp.is_current(record.ticket)
                    & collider.stamp.is_current(record.ticket)
                    & !record.components.surface;
                is_intact.then_some((transform, Some(velocity)))
            },
        );
        let unusual = self.compare::<Unusual<D>>(usual, |(stamped, moving), record| {
            let ((body, collider, surface), (transform, velocity)) = (stamped, moving);
            let stamps = [
                body.map(|it| &it.stamp),
                collider.map(|it| &it.stamp),
                surface.map(|it| &it.0.stamp),
            ];
            let ComponentMask { body, collider, surface } = record.components;
            let is_intact = stamps.map(|stamp| stamp.is_some()) == [body, collider, surface]
                && stamps.into_iter().flatten().all(|stamp| stamp.is_current(record.ticket))
                && (!body || velocity.is_some());
            is_intact.then_some((transform?, velocity.filter(|_| body)))
        });
        let LastSynced { batches, changed, .. } = &mut *self.last_synced;
        batches[..usual + unusual].iter_mut().for_each(|found| changed.append(&mut found.changed));
    }

    /// Compares each match of `Q` with its record. `values` gives those of an entity whose other
    /// components are as the record has them. Fills the batches from `first` on, and counts them.
    fn compare<Q: Query>(
        &mut self,
        first: usize,
        values: impl for<'a> Fn(Q::Item<'a>, &'a SyncRecord<D>) -> Option<Values<'a, D>> + Sync,
    ) -> usize
    where
        for<'a> Q::Item<'a>: Send,
    {
        let (bodies, params, pool) = (self.bodies.read(), self.params, self.select_pool());
        let LastSynced { ledger, batches, .. } = &mut *self.last_synced;
        let (ledger, interpolate) = (&*ledger, params.interpolate);
        let mut owners = self.world.query::<With<(Entity, Satisfies<&RenderTransform<D>>), Q>>();
        let mut query = self.world.query::<(Entity, Q)>();
        let mut count = 0;
        let tasks = izip!(
            owners.iter_batched(ROWS as u32).inspect(|_| count += 1),
            query.iter_batched(ROWS as u32),
            &mut batches[first..],
        );
        pool.for_each(tasks, |(mut owners, batch, found)| {
            let Some((first, is_drawn)) = owners.next() else { return };
            if is_drawn != interpolate {
                return found.changed.extend(batch.map(|(entity, _)| entity));
            }
            // hecs keeps generations by id. If those are out of order, a loop that does nothing else
            // brings them into the cache sooner.
            let mut sample = zip(1..SAMPLE, &mut owners);
            if !sample.all(|(nth, (owner, _))| owner.id().wrapping_sub(first.id()) == nth) {
                black_box(owners.fold(0, |all, (owner, _)| all ^ generation(owner)));
            }
            for (record, (entity, components)) in zip(ledger.onward_from(first.id()), batch) {
                stream(record);
                match values(components, record).filter(|_| record.is_for(entity)) {
                    Some((transform, velocity)) => {
                        let placed = record.pose_differences(transform);
                        let steered = velocity.map_or(0, |now| record.velocity_differences(now));
                        if placed | steered != 0 {
                            let values = (transform, velocity.filter(|_| steered != 0));
                            found.note_writes(entity, values, placed != 0, &bodies, params);
                        }
                    }
                    None => found.changed.push(entity),
                }
            }
        });
        count
    }
}

impl<D: Dim> BatchScan<D> {
    /// Lists the `velocity`, and the `transform` if the entity was `placed`. If there is more to do
    /// than to hand them to its body, lists the entity as changed instead.
    #[inline(never)]
    fn note_writes(
        &mut self,
        entity: Entity,
        (transform, velocity): Values<D>,
        placed: bool,
        bodies: &BodyView<D>,
        params: &StepParams,
    ) {
        let is_valid = params.holds(transform.position)
            && (!placed || params.check_pose(&transform.pose()).is_ok())
            && velocity.is_none_or(|it| params.allows_velocity::<D>(it.linear, it.angular));
        let body = bodies.geometry.index_of_id(entity.id());
        let Some(body) = body.filter(|&body| is_valid && !bodies.motion.unexported.contains(body))
        else {
            return self.changed.push(entity);
        };
        let (id, body) = (entity.id(), body as u32);
        if placed {
            self.placed.push(Written { id, body, value: *transform });
        }
        if let Some(&value) = velocity {
            self.steered.push(Written { id, body, value });
        }
    }
}
