//! Bodies beyond `world.max_bodies`, which wait for room.

use hecs::Entity;

use super::Syncing;
use super::record::{SyncRecord, SyncStatus};
use crate::math::Coordinates;
use crate::shapes::Dim;

impl<D: Dim> Syncing<'_, D> {
    /// Queues `arrivals`, and lets in as many as there is room for, those that came first first.
    pub(super) fn admit(&mut self, arrivals: &mut Vec<Entity>) {
        let last_synced = &mut *self.last_synced;
        let place = |entity: &Entity| {
            let record = last_synced.ledger.get(entity.id()).copied();
            let SyncRecord { position, velocity, .. } = record.unwrap_or(SyncRecord::UNUSED);
            position.numbers().chain(velocity.linear.numbers())
        };
        arrivals.sort_unstable_by(|a, b| {
            let by_axis = place(a).zip(place(b)).map(|(a, b)| a.total_cmp(&b));
            by_axis.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then).then(a.cmp(b))
        });
        last_synced.queue.extend(arrivals.drain(..));

        while self.body_set.count < self.params.max_bodies
            && let Some(entity) = self.last_synced.queue.pop_front()
        {
            if self.last_synced.has_status(entity, SyncStatus::Waiting)
                && let Some(read) = self.read(entity)
                && let Ok(Some(properties)) = read.properties.clone()
            {
                *self.last_synced.record(entity) = read.record;
                self.insert(entity, properties, read.state());
            }
        }

        let last_synced = &mut *self.last_synced;
        if last_synced.queue.len() > 2 * last_synced.waiting {
            let mut queue = std::mem::take(&mut last_synced.queue);
            queue.retain(|&entity| last_synced.has_status(entity, SyncStatus::Waiting));
            last_synced.queue = queue;
        }
        if last_synced.waiting > 0 && !std::mem::replace(&mut last_synced.warned_of_waiting, true) {
            scree_scheduler::warn!(
                "{} bodies wait for room, unsimulated: world.max_bodies is {}",
                last_synced.waiting,
                self.params.max_bodies
            );
        }
    }
}
