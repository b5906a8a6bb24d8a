//! The job over bodies.

use std::iter::repeat;

use itertools::izip;

use super::Outlet;
use crate::bodies::{BitSet, CHUNK, Flags, MotionChunk, ones};
use crate::gameplay::bodies::BodyContext;
use crate::gameplay::{BodiesMut, BodyMut};
use crate::shapes::Dim;

/// A job over bodies that is yet to be run. [`BodiesMut::with_sleepers`] makes one.
#[must_use = "a job does nothing until it is run"]
pub struct BodyJob<'j, 'a, D: Dim> {
    pub(crate) bodies: &'j mut BodiesMut<'a, D>,
    pub(crate) sleepers: bool,
}

/// What a job hands to the function that works on one chunk of bodies.
pub(super) struct JobChunk<'p, 'm, D: Dim> {
    pub motion: MotionChunk<'m>,
    pub context: &'p BodyContext<'p, D>,
}

impl<D: Dim> JobChunk<'_, '_, D> {
    /// The body `at` in this chunk.
    #[inline(always)]
    pub fn body(&mut self, at: usize) -> BodyMut<'_, D> {
        let index = self.motion.first + at;
        self.context.lend(index, self.motion.slot(at))
    }
}

impl<D: Dim> BodyJob<'_, '_, D> {
    /// Calls `job` on each body, on all threads.
    pub fn par_for_each(mut self, job: impl Fn(BodyMut<'_, D>) + Sync) {
        self.visit(None, repeat(()), |body, ()| job(body));
    }

    /// Like [`par_for_each`](Self::par_for_each), with results that reach `outlet` in body order.
    pub fn par_for_each_into<O: Outlet>(
        mut self,
        outlet: O,
        job: impl Fn(BodyMut<'_, D>, &mut O::Buffer) + Sync,
    ) {
        self.buffered(outlet, |this, buffers| {
            this.visit(None, buffers.iter_mut(), |body, buffer| job(body, buffer));
        });
    }

    /// Lends `run` a buffer for each chunk of bodies, and then empties them into `outlet`.
    pub(super) fn buffered<O: Outlet>(
        &mut self,
        mut outlet: O,
        run: impl FnOnce(&mut Self, &mut [O::Buffer]),
    ) {
        let chunks = self.bodies.geometry.len().div_ceil(CHUNK);
        let mut buffers = self.bodies.memory.0.buffers.take(chunks);
        run(self, &mut buffers);
        self.bodies.memory.0.buffers.give_back(buffers, |buffer| outlet.receive(buffer));
    }

    /// Calls `visit` on each of the job's bodies, or on those that are `among` a set, with its
    /// chunk's own item of `extras`.
    pub(super) fn visit<E: Send>(
        &mut self,
        among: Option<&BitSet>,
        extras: impl Iterator<Item = E>,
        visit: impl Fn(BodyMut<'_, D>, &mut E) + Sync,
    ) {
        let sleepers = self.sleepers;
        let among = among.into_iter().flat_map(BitSet::chunks).map(Some).chain(repeat(None));
        self.chunks(among.zip(extras), |mut chunk, awake, (among, mut extra)| {
            let (first, len) = (chunk.motion.first, chunk.motion.linear.len());
            let flags = &chunk.context.geometry.flags[first..];
            let wanted =
                |&at: &usize| BitSet::read(awake, at) || sleepers && flags[at].has(Flags::DYNAMIC);
            let visit = |at| visit(chunk.body(at), &mut extra);
            match among {
                Some(among) => ones(among).filter(wanted).for_each(visit),
                None if sleepers => (0..len).filter(wanted).for_each(visit),
                None => ones(awake).for_each(visit),
            }
        });
    }

    /// Calls `work` on each chunk of bodies, with its awake bits and its own item of `extras`.
    pub(super) fn chunks<E: Send>(
        &mut self,
        extras: impl Iterator<Item = E>,
        work: impl Fn(JobChunk<'_, '_, D>, &[u64], E) + Sync,
    ) {
        let pool = self.bodies.pool;
        let (context, motion) = self.bodies.split();
        let pool = if self.sleepers { pool } else { context.geometry.select_pool(pool) };
        let awake = context.geometry.awake.chunks_with(&context.geometry.parked);
        let chunks = izip!(motion.chunks_mut(), awake, extras);
        pool.for_each(chunks, |(motion, awake, extra)| {
            work(JobChunk { motion, context: &context }, &awake, extra);
        });
    }
}
