//! Bodies beyond `world.max_bodies`, which wait for room.

use hecs::Entity;

use super::Syncing;
use super::ledger::{Record, Standing};
use crate::math::Coordinates;
use crate::shapes::Dim;

impl<D: Dim> Syncing<'_, D> {
    /// Queues `arrivals`, and lets in as many as there is room for, those that came first first.
    pub(super) fn admit(&mut self, arrivals: &mut Vec<Entity>) {
        let ledger = &mut *self.ledger;
        let place = |entity: &Entity| {
            let Record { position, velocity, .. } = ledger.records[entity.id() as usize];
            position.numbers().chain(velocity.linear.numbers())
        };
        arrivals.sort_unstable_by(|a, b| {
            let by_axis = place(a).zip(place(b)).map(|(a, b)| a.total_cmp(&b));
            by_axis.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then).then(a.cmp(b))
        });
        ledger.queue.extend(arrivals.drain(..));

        let waits = |records: &[Record<D>], entity: Entity| {
            let record = &records[entity.id() as usize];
            record.is_for(entity) && record.standing == Standing::Waiting
        };
        while self.roster.count < self.tuning.max_bodies
            && let Some(entity) = self.ledger.queue.pop_front()
        {
            if waits(&self.ledger.records, entity)
                && let Some(reading) = self.read(entity)
                && let Ok(Some(profile)) = reading.profile.clone()
            {
                *self.ledger.record(entity) = reading.record;
                self.join(entity, profile, reading.state());
            }
        }

        let ledger = &mut *self.ledger;
        if ledger.queue.len() > 2 * ledger.waiting {
            ledger.queue.retain(|&entity| waits(&ledger.records, entity));
        }
        if ledger.waiting > 0 && !std::mem::replace(&mut ledger.warned_of_waiting, true) {
            tracing::warn!(
                "{} bodies wait for room, unsimulated: world.max_bodies is {}",
                ledger.waiting,
                self.tuning.max_bodies
            );
        }
    }
}
