//! Finds, in each pass, the contacts and overlaps that began or ended.

use hecs::Entity;
use scree_scheduler::{Pool, Query};

use super::active_pairs::{AnyPair, PairEvent};
use super::contact_scan::ContactScan;
use super::pair_set::Transition;
use super::pairs::Pair;
use super::sensors::Sensors;
use super::{ActivePairs, ContactHandler, PairEventWriters};
use crate::bodies::{BodyView, Changes, Flags, Geometry, Motion};
use crate::contacts::{CollisionContext, Contacts};
use crate::shapes::Dim;

/// The sensors and reporting bodies, and scratch buffers. All of it follows from the bodies and the [`ActivePairs`].
#[derive(Default)]
pub struct EventDetector<D: Dim> {
    has_handlers: bool,
    /// Whether any body reports because of another component than its collider.
    has_handled: bool,
    /// The serials of the bodies that a handler has come to since the last tick.
    newly_handled: Vec<u64>,
    /// From a stored snapshot: the entities that had a handler, and the serial that it followed.
    /// One that the game puts back before the next tick carries on where that left off.
    pub resumed: Vec<(Entity, u64)>,
    /// Whether any collider asks for reports or impacts.
    has_reporters: bool,
    /// Whether a body that may touch sleepers has begun to report since the last pass.
    pub scans_sleepers: bool,
    contact_scan: ContactScan<D>,
    pub sensors: Sensors<D>,
}

impl<D: Dim> EventDetector<D> {
    /// Starts a tick: finds who has a handler, and ends the pairs of the bodies that have left.
    pub fn begin_tick(
        &mut self,
        active_pairs: &mut ActivePairs<D>,
        (geometry, changes): (&mut Geometry<D>, &mut Changes<D>),
        handlers: &mut Query<(Entity, &mut ContactHandler<D>)>,
        characters: impl Iterator<Item = Entity>,
        writers: &mut PairEventWriters<D>,
    ) {
        active_pairs.handler_events.clear();
        self.register_handlers(active_pairs, geometry, handlers);
        for entity in characters {
            if let Some(body) =
                geometry.index_of(entity).filter(|&body| geometry.serials[body] != 0)
            {
                geometry.flags[body].set(Flags::REPORTS, true);
                active_pairs.handled.push(body as u32);
            }
        }
        self.has_handled = !active_pairs.handled.is_empty();
        if !std::mem::take(&mut changes.lost_parts) {
            return;
        }
        let ActivePairs { contacts, overlaps, blocks, handler_events, .. } = active_pairs;
        let mut handler_events = self.has_handlers.then_some(handler_events);
        contacts.prune(geometry, |transition, &contact| {
            writers.send(transition, AnyPair::Contact(contact), handler_events.as_deref_mut());
        });
        overlaps.prune(geometry, |transition, &overlap| {
            writers.send(transition, AnyPair::Overlap(overlap), handler_events.as_deref_mut());
        });
        blocks.retain(|block| block.remains(geometry));
    }

    /// Has the body of each entity with a handler report its contacts.
    fn register_handlers(
        &mut self,
        active_pairs: &mut ActivePairs<D>,
        geometry: &mut Geometry<D>,
        handlers: &mut Query<(Entity, &mut ContactHandler<D>)>,
    ) {
        for body in active_pairs.handled.drain(..).map(|body| body as usize) {
            if let Some(properties) = geometry.properties.get(body) {
                geometry.flags[body].set(Flags::REPORTS, properties.flags.has(Flags::REPORTS));
            }
        }
        for (entity, serial) in self.resumed.drain(..) {
            handlers.get_mut(entity).map(|(_, handler)| handler.follow(serial));
        }
        self.has_handlers = false;
        for (entity, handler) in handlers.iter_mut() {
            self.has_handlers = true;
            let body = geometry.index_of(entity).filter(|&body| geometry.serials[body] != 0);
            let is_new = handler.follow(body.map_or(0, |body| geometry.serials[body]));
            let Some(body) = body else { continue };
            geometry.flags[body].set(Flags::REPORTS, true);
            active_pairs.handled.push(body as u32);
            if is_new {
                self.note_reporter(geometry, body);
                self.newly_handled.push(geometry.serials[body]);
            }
        }
        // A handler that comes in the middle of a contact will hear its exit, so it hears an enter.
        self.newly_handled.sort_unstable();
        for serial in self.newly_handled.drain(..) {
            let contacts =
                active_pairs.contacts.of(serial).map(|(&it, side)| (AnyPair::Contact(it), side));
            let overlaps =
                active_pairs.overlaps.of(serial).map(|(&it, side)| (AnyPair::Overlap(it), side));
            let enter =
                |(pair, side)| PairEvent { pair, transition: Transition::Enter, only: Some(side) };
            active_pairs.handler_events.extend(contacts.chain(overlaps).map(enter));
        }
    }

    /// Finds the sensors and the colliders that ask for reports, after one of them has changed.
    pub fn find_reporters(&mut self, geometry: &Geometry<D>) {
        self.has_reporters = false;
        self.sensors.clear();
        let flags = geometry.flags.iter().enumerate();
        for (body, flags) in flags.filter(|(_, flags)| flags.has(Flags::RAISES_EVENTS)) {
            if flags.has(Flags::SENSOR) {
                self.sensors.add(geometry, body);
            }
            self.has_reporters |= flags.has(Flags::IMPACTS);
            if flags.has(Flags::REPORTS) {
                self.has_reporters |= geometry.properties[body].flags.has(Flags::REPORTS);
                self.note_reporter(geometry, body);
            }
        }
    }

    fn note_reporter(&mut self, geometry: &Geometry<D>, body: usize) {
        self.scans_sleepers |= !is_solved(geometry, body);
    }

    /// Notes the velocities before the solver, if a body reports or `may_have_begun` to.
    pub fn note_velocities(&mut self, bodies: BodyView<D>, may_have_begun: bool, pool: Pool) {
        let raises_events = |flags: &Flags| flags.has(Flags::RAISES_EVENTS);
        let has_begun = may_have_begun && bodies.geometry.flags.iter().any(raises_events);
        if has_begun || self.has_reporters || self.has_handled {
            self.contact_scan.start_velocities.note(bodies.geometry, bodies.motion, pool);
        }
    }

    /// Reports the contacts that have begun and ended. The bodies have been solved, not moved.
    pub fn report_contacts(
        &mut self,
        (context, motion, contacts): (&CollisionContext<D>, &Motion<D>, &Contacts<D>),
        active_pairs: &mut ActivePairs<D>,
        writers: &mut PairEventWriters<D>,
        pool: Pool,
    ) {
        let geometry = context.geometry;
        self.sensors.note_movers(geometry);
        if self.has_reporters || !active_pairs.handled.is_empty() {
            self.contact_scan.gather(context, motion, contacts, pool);
            if std::mem::take(&mut self.scans_sleepers) {
                self.contact_scan.scan_sleepers(context, motion, contacts);
            }
        }
        let mut handler_events = self.has_handlers.then_some(&mut active_pairs.handler_events);
        let found = self.contact_scan.finish(
            geometry,
            [&active_pairs.blocks, &active_pairs.near_misses],
            |it| writers.send_impact(it),
        );
        active_pairs.contacts.update(
            found.map(|(found, _)| found),
            |contact| {
                let [a, b] = contact.bodies.map(|body_ref| body_ref.index as usize);
                !contact.blocking
                    && (geometry.flags[a] | geometry.flags[b]).has(Flags::REPORTS)
                    && (geometry.is_asleep(a) || geometry.is_asleep(b))
                    && !(is_solved(geometry, a) || is_solved(geometry, b))
            },
            |transition, &it| {
                writers.send(transition, AnyPair::Contact(it), handler_events.as_deref_mut())
            },
        );
    }

    /// Reports the overlaps that have begun and ended. The bodies have moved.
    pub fn report_overlaps(
        &mut self,
        (context, motion): (&CollisionContext<D>, &Motion<D>),
        (teleported, step): (&[u32], Option<u64>),
        active_pairs: &mut ActivePairs<D>,
        writers: &mut PairEventWriters<D>,
        pool: Pool,
    ) {
        self.sensors.test((context, motion), teleported, step, &active_pairs.overlaps, pool);
        if self.sensors.confirms(context.geometry, &active_pairs.overlaps) {
            return;
        }
        let mut handler_events = self.has_handlers.then_some(&mut active_pairs.handler_events);
        active_pairs.overlaps.update(
            self.sensors.detections(context.geometry),
            |overlap| !self.sensors.has_tested(overlap),
            |transition, &it| {
                writers.send(transition, AnyPair::Overlap(it), handler_events.as_deref_mut())
            },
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
