//! Looking, in each pass, at what the game has asked to hear of.

use hecs::Entity;
use scree_scheduler::Pool;

use super::active_pairs::Subject;
use super::sensors::Sensors;
use super::touches::Touches;
use super::{ActivePairs, Outbox};
use crate::bodies::{Flags, Geometry, Motion};
use crate::contacts::{CollisionContext, Contacts};
use crate::shapes::Dim;

/// Who watches, and room to work in. All of it follows from the bodies and the [`ActivePairs`].
#[derive(Default)]
pub struct EventDetector<D: Dim> {
    pub(super) has_handlers: bool,
    /// The serials of the bodies that a handler has come to since the last tick.
    pub(super) newly_handled: Vec<u64>,
    /// From a stored snapshot: the entities that had a handler, and the serial that it followed.
    /// One that the game puts back before the next tick carries on where that left off.
    pub resumed: Vec<(Entity, u64)>,
    /// Whether any collider asks for reports.
    has_reporters: bool,
    /// Whether a body that may touch sleepers has begun to report since the last pass.
    pub recalls_sleepers: bool,
    touches: Touches<D>,
    pub sensors: Sensors<D>,
}

impl<D: Dim> EventDetector<D> {
    /// Finds the sensors and the colliders that ask for reports, after one of them has changed.
    pub fn survey(&mut self, geometry: &Geometry<D>) {
        self.has_reporters = false;
        self.sensors.clear();
        let flags = geometry.flags.iter().enumerate();
        for (body, flags) in flags.filter(|(_, flags)| flags.has(Flags::RAISES_EVENTS)) {
            if flags.has(Flags::SENSOR) {
                self.sensors.add(geometry, body);
            }
            if flags.has(Flags::REPORTS) {
                self.has_reporters |= geometry.properties[body].flags.has(Flags::REPORTS);
                self.notice_reporter(geometry, body);
            }
        }
    }

    pub(super) fn notice_reporter(&mut self, geometry: &Geometry<D>, body: usize) {
        self.recalls_sleepers |= !is_solved(geometry, body);
    }

    /// Reports the contacts that have begun and ended. The bodies have been solved, not moved.
    pub fn report_contacts(
        &mut self,
        (context, motion, contacts): (&CollisionContext<D>, &Motion<D>, &Contacts<D>),
        active_pairs: &mut ActivePairs<D>,
        outbox: &mut Outbox<D>,
        pool: Pool,
    ) {
        let geometry = context.geometry;
        self.sensors.note_movers(geometry);
        if self.has_reporters || !active_pairs.handled.is_empty() {
            self.touches.gather(context, motion, contacts, pool);
            if std::mem::take(&mut self.recalls_sleepers) {
                self.touches.recall_sleepers(context, motion, contacts);
            }
        }
        let mut notices = self.has_handlers.then_some(&mut active_pairs.notices);
        active_pairs.contacts.renew(
            self.touches.finish(&active_pairs.blocks),
            |contact| {
                let [a, b] = contact.parties.map(|party| party.index as usize);
                !contact.blocking
                    && (geometry.flags[a] | geometry.flags[b]).has(Flags::REPORTS)
                    && (geometry.is_asleep(a) || geometry.is_asleep(b))
                    && !(is_solved(geometry, a) || is_solved(geometry, b))
            },
            |change, &it| outbox.tell(change, Subject::Contact(it), notices.as_deref_mut()),
        );
    }

    /// Reports the overlaps that have begun and ended. The bodies have moved.
    pub fn report_overlaps(
        &mut self,
        (context, motion): (&CollisionContext<D>, &Motion<D>),
        step: Option<u64>,
        active_pairs: &mut ActivePairs<D>,
        outbox: &mut Outbox<D>,
        pool: Pool,
    ) {
        self.sensors.test(context, motion, step, active_pairs.overlaps.pairs(), pool);
        let mut notices = self.has_handlers.then_some(&mut active_pairs.notices);
        active_pairs.overlaps.renew(
            self.sensors.findings(),
            |overlap| !self.sensors.has_tested(overlap.sensor.index),
            |change, &it| outbox.tell(change, Subject::Overlap(it), notices.as_deref_mut()),
        );
    }

    /// Whether this pass can neither begin nor end a contact, nor has a sensor to test.
    pub fn is_idle(&self, active_pairs: &ActivePairs<D>) -> bool {
        !(self.has_reporters || self.has_handlers || self.has_sensors())
            && active_pairs.is_empty()
            && self.resumed.is_empty()
    }

    pub fn has_sensors(&self) -> bool {
        !self.sensors.is_empty()
    }
}

/// Whether all of a body's contacts are found anew in this pass.
fn is_solved<D: Dim>(geometry: &Geometry<D>, body: usize) -> bool {
    geometry.flags[body].has(Flags::DYNAMIC) && geometry.awake.contains(body)
}
