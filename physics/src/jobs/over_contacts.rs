//! The job over contacts.

use std::iter::repeat;

use scree_scheduler::{Local, Pool, Res, SystemParam};

use super::contact::visit_block;
use super::pushes::QueuedPush;
use super::{MidPass, Outlet, PassContact, Pushes};
use crate::bodies::{Geometry, StepParams};
use crate::contacts::Contacts;
use crate::gameplay::job_memory::Buffers;
use crate::gameplay::{BodiesMut, PhysicsTime};
use crate::shapes::Dim;

/// The solved contacts of the current pass. A parameter for systems in `PhysicsUserGroup`.
///
/// They are those of every awake body, whether or not it asks for events. Their order is the same
/// on every run, and means nothing else.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// struct Crash([Entity; 2]);
///
/// #[system(group = PhysicsUserGroup)]
/// fn find_crashes(mut contacts: PassContacts, mut crashes: EventWriter<Crash>) {
///     contacts.par_for_each_into(&mut crashes, |contact, crashes| {
///         if contact.impulse() > 50.0 {
///             crashes.push(Crash(contact.entities()));
///         }
///     });
/// }
/// ```
#[derive(SystemParam)]
pub struct PassContacts<'a, D: Dim> {
    source: ContactSource<'a, D>,
    buffers: Local<'a, Buffers>,
}

#[derive(SystemParam)]
struct ContactSource<'a, D: Dim> {
    contacts: Res<'a, Contacts<D>>,
    geometry: Res<'a, Geometry<D>>,
    params: Res<'a, StepParams>,
    time: Res<'a, PhysicsTime>,
    pool: Pool<'a>,
    _mid_pass: Res<'a, MidPass>,
}

impl<D: Dim> PassContacts<'_, D> {
    /// Calls `job` on each contact, on all threads.
    pub fn par_for_each(&self, job: impl Fn(PassContact<'_, D>) + Sync) {
        self.source.visit(repeat(()), |contact, ()| job(contact));
    }

    /// Like [`par_for_each`](Self::par_for_each), with results that reach `outlet` in the order of
    /// the contacts.
    pub fn par_for_each_into<O: Outlet>(
        &mut self,
        mut outlet: O,
        job: impl Fn(PassContact<'_, D>, &mut O::Buffer) + Sync,
    ) {
        let mut buffers = self.buffers.take(self.source.blocks());
        self.source.visit(buffers.iter_mut(), |contact, buffer| job(contact, buffer));
        self.buffers.give_back(buffers, |buffer| outlet.receive(buffer));
    }

    /// Like [`par_for_each`](Self::par_for_each), for a job that reads and pushes bodies.
    ///
    /// Every call of `job` sees the bodies as they were before the first. The pushes are applied
    /// afterwards, in the order of the contacts.
    pub fn par_push(
        &mut self,
        bodies: &mut BodiesMut<D>,
        job: impl Fn(PassContact<'_, D>, &mut Pushes<'_, D>) + Sync,
    ) {
        let mut queues = self.buffers.take::<Vec<QueuedPush<D>>>(self.source.blocks());
        let columns = bodies.columns();
        self.source.visit(queues.iter_mut().map(|queue| Pushes { columns, queue }), job);
        self.buffers.give_back(queues, |queue| queue.drain(..).for_each(|push| push.apply(bodies)));
    }
}

impl<D: Dim> ContactSource<'_, D> {
    /// Between frames there is no pass, and so there are no contacts.
    fn blocks(&self) -> usize {
        if self.time.in_pass() { self.contacts.blocks().len() } else { 0 }
    }

    /// Calls `visit` on each contact, with its block's own item of `extras`.
    fn visit<E: Send>(
        &self,
        extras: impl Iterator<Item = E>,
        visit: impl Fn(PassContact<'_, D>, &mut E) + Sync,
    ) {
        let (contacts, geometry, params) = (&*self.contacts, &*self.geometry, &*self.params);
        geometry.select_pool(self.pool).for_each(
            (0..self.blocks()).zip(extras),
            |(block, mut extra)| {
                visit_block(contacts, geometry, params, block, |contact| {
                    visit(contact, &mut extra)
                });
            },
        );
    }
}
