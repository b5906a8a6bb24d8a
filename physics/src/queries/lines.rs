//! The job over a batch of line casts.

use super::{Queries, QueryFilter, QueryHit};
use crate::shapes::{Dim, split};

/// The lines in one piece of parallel work: tens of microseconds, which is worth waking a worker.
const LINES_PER_CHUNK: usize = 64;

/// A ray from one point to another, for [`Queries::par_line_casts`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LineCast<D: Dim> {
    /// Where it starts.
    pub from: D::Vector,
    /// Where it ends.
    pub to: D::Vector,
    /// What it sees.
    pub filter: QueryFilter,
}

impl<D: Dim> LineCast<D> {
    /// The line between two points.
    pub fn new(from: D::Vector, to: D::Vector, filter: QueryFilter) -> Self {
        Self { from, to, filter }
    }
}

impl<D: Dim> Queries<'_, D> {
    /// The first thing between two points.
    pub fn line_cast(&self, line: LineCast<D>) -> Option<QueryHit<D>> {
        let travel = line.to - line.from;
        let length = split(travel).map_or(0.0, |(_, length)| length);
        self.raycast(line.from, travel, length, line.filter)
    }

    /// Casts the `line` of each of `items`, on all threads, and gives `job` the item and its hit.
    ///
    /// ```
    /// # use scree_physics::d3::prelude::*;
    /// struct Tracer { position: Vec3, velocity: Vec3, struck: Option<Entity> }
    /// struct Tracers(Vec<Tracer>);
    ///
    /// #[system(group = PhysicsUserGroup)]
    /// fn fly(queries: Queries, time: Res<PhysicsTime>, mut tracers: ResMut<Tracers>) {
    ///     let next = |tracer: &Tracer| tracer.position + tracer.velocity * time.delta();
    ///     queries.par_line_casts(
    ///         &mut tracers.0,
    ///         |tracer| LineCast::new(tracer.position, next(tracer), QueryFilter::SOLID),
    ///         |tracer, hit| {
    ///             tracer.position = hit.map_or(next(tracer), |hit| hit.point);
    ///             tracer.struck = hit.map(|hit| hit.entity);
    ///         },
    ///     );
    /// }
    /// ```
    pub fn par_line_casts<T: Send>(
        &self,
        items: &mut [T],
        line: impl Fn(&T) -> LineCast<D> + Sync,
        job: impl Fn(&mut T, Option<QueryHit<D>>) + Sync,
    ) {
        self.pool.for_each(items.chunks_mut(LINES_PER_CHUNK), |items| {
            for item in items {
                job(item, self.line_cast(line(item)));
            }
        });
    }
}
