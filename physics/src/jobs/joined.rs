//! The job over bodies, joined with their components.
//!
//! The job walks the bodies, since its results must come in their order, and looks up each one's
//! components. `hecs` has no safe way for several threads to do that with `&mut` components.

#![allow(unsafe_code)]

use std::iter::repeat;

use scree_scheduler::Query;

use super::{BodyJob, Outlet};
use crate::gameplay::BodyMut;
use crate::shapes::Dim;

/// With fewer than one match for this many bodies, it is quicker to mark the matches first.
const SPARSE: usize = 4;

/// A job over the bodies whose entities match a query. `BodiesMut::join` makes one.
#[must_use = "a job does nothing until it is run"]
pub struct JoinedJob<'j, 'a, 'q, D: Dim, Q: hecs::Query> {
    pub(super) job: BodyJob<'j, 'a, D>,
    pub(super) query: &'j mut Query<'q, Q>,
}

impl<'j, 'a, D: Dim> BodyJob<'j, 'a, D> {
    /// Narrows the job to the bodies whose entities match `query`, and gives it their components.
    pub fn join<'q, Q: hecs::Query>(
        self,
        query: &'j mut Query<'q, Q>,
    ) -> JoinedJob<'j, 'a, 'q, D, Q> {
        JoinedJob { job: self, query }
    }
}

impl<'j, 'a, 'q, D: Dim, Q: hecs::Query> JoinedJob<'j, 'a, 'q, D, Q>
where
    for<'item> Q::Item<'item>: Send,
{
    /// Calls `job` on each body and its components, on all threads.
    pub fn par_for_each(mut self, job: impl Fn(BodyMut<'_, D>, Q::Item<'_>) + Sync) {
        visit(&mut self.job, self.query, repeat(()), |body, item, ()| job(body, item));
    }

    /// Like [`par_for_each`](Self::par_for_each), with results that reach `outlet` in body order.
    pub fn par_for_each_into<O: Outlet>(
        mut self,
        outlet: O,
        job: impl Fn(BodyMut<'_, D>, Q::Item<'_>, &mut O::Buffer) + Sync,
    ) {
        self.job.buffered(outlet, |bodies, buffers| {
            visit(bodies, self.query, buffers.iter_mut(), |body, item, buffer| {
                job(body, item, buffer);
            });
        });
    }
}

fn visit<D: Dim, Q: hecs::Query, E: Send>(
    job: &mut BodyJob<D>,
    query: &mut Query<Q>,
    extras: impl Iterator<Item = E>,
    visit: impl Fn(BodyMut<'_, D>, Q::Item<'_>, &mut E) + Sync,
) where
    for<'item> Q::Item<'item>: Send,
{
    let geometry = &job.bodies.geometry;
    let candidates = if job.sleepers { geometry.len() } else { geometry.active_count() };
    let sparse = query.len() * SPARSE < candidates;
    let mut matching = std::mem::take(&mut job.bodies.memory.0.matching);
    if sparse {
        matching.clear();
        // Grows the set, so that every chunk has its share.
        matching.set(geometry.len() - 1, false);
        for body in query.ids().filter_map(|id| geometry.index_of_id(id)) {
            matching.set(body, true);
        }
    }

    let view = query.view();
    job.visit(sparse.then_some(&matching), extras, |body, extra| {
        let entity = body.entity();
        if body.geometry.index_of_id(entity.id()) != Some(body.index) {
            return;
        }
        // SAFETY: the query is borrowed uniquely, so only this job holds its items. The job visits
        // an index once, and the test above lets only one index through for each entity.
        if let Some(item) = unsafe { view.get_unchecked(entity) } {
            visit(body, item, extra);
        }
    });
    job.bodies.memory.0.matching = matching;
}
