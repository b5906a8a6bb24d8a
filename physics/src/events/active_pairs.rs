//! The pairs that stand, and the telling of each change to them.

use hecs::Entity;
use scree_scheduler::{EventWriter, Query, Res, SystemParam, Time};

use super::pair_set::{Change, PairSet};
use super::pairs::{BodyRef, Contact, Overlap, Pair};
use super::{
    CollisionEnter, CollisionExit, ContactHandler, EventDetector, TriggerEnter, TriggerExit,
};
use crate::bodies::{Flags, Geometry};
use crate::shapes::Dim;

/// All that future events depend on. No body's motion does, so it is not in the state's hash.
#[derive(Clone, Debug, Default)]
pub struct ActivePairs<D: Dim> {
    pub contacts: PairSet<Contact<D>>,
    pub overlaps: PairSet<Overlap>,
    /// What character controllers say is in their way.
    pub blocks: Vec<Contact<D>>,
    /// The bodies that report because their entity has a handler.
    pub handled: Vec<u32>,
    /// What handlers are to hear at the end of this tick, in order.
    pub notices: Vec<Notice<D>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Subject<D: Dim> {
    Contact(Contact<D>),
    Overlap(Overlap),
}

#[derive(Clone, Copy, Debug)]
pub struct Notice<D: Dim> {
    pub subject: Subject<D>,
    pub change: Change,
    /// The one side that is to hear it, if the other has already.
    pub only: Option<usize>,
}

impl<D: Dim> Notice<D> {
    /// The sides that are to hear it.
    pub fn sides(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&side| self.only.is_none_or(|only| only == side))
    }

    pub fn parties(&self) -> [BodyRef; 2] {
        match &self.subject {
            Subject::Contact(contact) => contact.parties(),
            Subject::Overlap(overlap) => overlap.parties(),
        }
    }
}

/// The queues of the four events.
#[derive(SystemParam)]
pub struct Outbox<'a, D: Dim> {
    collision_enters: EventWriter<'a, CollisionEnter<D>>,
    collision_exits: EventWriter<'a, CollisionExit<D>>,
    trigger_enters: EventWriter<'a, TriggerEnter>,
    trigger_exits: EventWriter<'a, TriggerExit>,
    time: Res<'a, Time>,
}

impl<D: Dim> Outbox<'_, D> {
    /// Sends a change as an event, and adds it to `notices` if any entity has a handler.
    pub(super) fn tell(
        &mut self,
        change: Change,
        subject: Subject<D>,
        notices: Option<&mut Vec<Notice<D>>>,
    ) {
        let tick = self.time.tick();
        match (subject, change) {
            (Subject::Contact(contact), Change::Enter) => {
                self.collision_enters.send(CollisionEnter { contact, tick });
            }
            (Subject::Contact(contact), Change::Exit) => {
                self.collision_exits.send(CollisionExit { contact, tick });
            }
            (Subject::Overlap(overlap), Change::Enter) => {
                self.trigger_enters.send(TriggerEnter { overlap, tick });
            }
            (Subject::Overlap(overlap), Change::Exit) => {
                self.trigger_exits.send(TriggerExit { overlap, tick });
            }
        }
        if let Some(notices) = notices {
            notices.push(Notice { subject, change, only: None });
        }
    }
}

impl<D: Dim> ActivePairs<D> {
    /// Starts a tick: finds who has a handler, and ends the pairs of the bodies that have left.
    pub fn begin_tick(
        &mut self,
        detector: &mut EventDetector<D>,
        geometry: &mut Geometry<D>,
        handlers: &mut Query<(Entity, &mut ContactHandler<D>)>,
        outbox: &mut Outbox<D>,
    ) {
        self.notices.clear();
        self.enrol(detector, geometry, handlers);
        let Self { contacts, overlaps, blocks, notices, .. } = self;
        let mut notices = detector.has_handlers.then_some(notices);
        contacts.prune(geometry, |change, &contact| {
            outbox.tell(change, Subject::Contact(contact), notices.as_deref_mut());
        });
        overlaps.prune(geometry, |change, &overlap| {
            outbox.tell(change, Subject::Overlap(overlap), notices.as_deref_mut());
        });
        blocks.retain(|block| block.remains(geometry));
    }

    /// Whether anything has happened in this tick that a handler might want to hear.
    pub fn has_notices(&self) -> bool {
        !self.notices.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.contacts.pairs().is_empty()
            && self.overlaps.pairs().is_empty()
            && self.blocks.is_empty()
            && self.handled.is_empty()
    }

    /// Has the body of each entity with a handler report its contacts.
    fn enrol(
        &mut self,
        detector: &mut EventDetector<D>,
        geometry: &mut Geometry<D>,
        handlers: &mut Query<(Entity, &mut ContactHandler<D>)>,
    ) {
        for body in self.handled.drain(..).map(|body| body as usize) {
            if let Some(properties) = geometry.properties.get(body) {
                geometry.flags[body].set(Flags::REPORTS, properties.flags.has(Flags::REPORTS));
            }
        }
        for (entity, serial) in detector.resumed.drain(..) {
            handlers.get_mut(entity).map(|(_, handler)| handler.follow(serial));
        }
        detector.has_handlers = false;
        for (entity, handler) in handlers.iter_mut() {
            detector.has_handlers = true;
            let body = geometry.index_of(entity).filter(|&body| geometry.serials[body] != 0);
            let is_new = handler.follow(body.map_or(0, |body| geometry.serials[body]));
            let Some(body) = body else { continue };
            geometry.flags[body].set(Flags::REPORTS, true);
            self.handled.push(body as u32);
            if is_new {
                detector.notice_reporter(geometry, body);
                detector.newly_handled.push(geometry.serials[body]);
            }
        }
        // A handler that comes in the middle of a touch will hear its exit, so it hears an enter.
        detector.newly_handled.sort_unstable();
        for serial in detector.newly_handled.drain(..) {
            let contacts = self.contacts.of(serial).map(|(&it, side)| (Subject::Contact(it), side));
            let overlaps = self.overlaps.of(serial).map(|(&it, side)| (Subject::Overlap(it), side));
            let enter =
                |(subject, side)| Notice { subject, change: Change::Enter, only: Some(side) };
            self.notices.extend(contacts.chain(overlaps).map(enter));
        }
    }
}

/// For character controllers, whose kinematic bodies have no contacts with what stops them.
impl<D: Dim> ActivePairs<D> {
    /// Forgets all that was given to [`Self::block`]. Call it before moving the characters.
    pub fn clear_blocks(&mut self) {
        self.blocks.clear();
    }

    /// Has two bodies count as touching in every pass until [`Self::clear_blocks`], whether or not
    /// they ask for reports. `normal` is from the first to the second.
    ///
    /// Calls may come in any order, and repeat a pair. Both bodies must have their serials, which
    /// they have from `BeginTick` on in a tick that holds a pass.
    pub fn block(
        &mut self,
        geometry: &Geometry<D>,
        bodies: [usize; 2],
        normal: D::Vector,
        point: D::Vector,
        impulse: f32,
    ) {
        if bodies.iter().all(|&body| geometry.serials[body] != 0) {
            let contact = Contact::new(geometry, bodies, normal, point, impulse);
            self.blocks.push(Contact { blocking: true, ..contact });
        }
    }
}
