//! Rays, overlaps and shape casts.

mod filter;
mod hit;
mod lines;
mod log;
mod search;

use scree_scheduler::{Pool, Res, SystemParam};

pub use self::filter::QueryFilter;
pub use self::hit::QueryHit;
pub use self::lines::LineCast;
pub use self::log::{QueryKind, RecordedQuery};
pub(crate) use self::log::{QueryLog, QueryRecorder};
use self::search::{QueryRequest, QueryShape, QueryWorld};
use crate::bodies::{Geometry, StepParams};
use crate::components::{Collider, Transform};
use crate::map::Map;
use crate::math::Pose;
use crate::shapes::{Dim, Shape};

/// Asks what is where. A system parameter, which any number of threads may share.
///
/// It sees the world as it has been stepped, with what import last brought in;
/// `Schedule::run_ticks` with no ticks brings in later changes. No query allocates.
///
/// A query with many results fills the front of the caller's buffer with the nearest, in order,
/// and returns how many there are in all, which may be more than fit. Each part of a compound is a
/// result of its own. Of two that are equally near, the older body comes first.
///
/// A direction may have any length, and a distance may be infinite. A query finds nothing if its
/// direction is zero, its distance is not above zero, or a position, rotation or size is impossible.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// # struct Player(Entity);
/// #[system(group = FixedStep)]
/// fn jump(player: Res<Player>, queries: Queries, mut bodies: BodiesMut) {
///     let Some(mut body) = bodies.get_mut(player.0) else { return };
///     let others = QueryFilter::SOLID.skipping(player.0);
///     if queries.raycast(body.position(), Vec3::NEG_Y, 1.0, others).is_some() {
///         body.apply_impulse(Vec3::Y * 5.0);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Queries<'a, D: Dim> {
    geometry: Res<'a, Geometry<D>>,
    map: Res<'a, Map<D>>,
    params: Res<'a, StepParams>,
    recorder: Res<'a, QueryRecorder<D>>,
    pool: Pool<'a>,
}

impl<D: Dim> Queries<'_, D> {
    /// The first thing that a ray meets within `distance`.
    pub fn raycast(
        &self,
        origin: D::Vector,
        direction: D::Vector,
        distance: f32,
        filter: QueryFilter,
    ) -> Option<QueryHit<D>> {
        self.first(QueryShape::Point, Pose::at(origin), (direction, distance), filter)
    }

    /// Where a ray first enters each part that it meets within `distance`.
    pub fn raycast_all(
        &self,
        origin: D::Vector,
        direction: D::Vector,
        distance: f32,
        filter: QueryFilter,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.all(QueryShape::Point, Pose::at(origin), Some((direction, distance)), filter, hits)
    }

    /// The parts that hold a point. A mesh, height field or chain has no inside; a grid has.
    pub fn overlap_point(
        &self,
        point: D::Vector,
        filter: QueryFilter,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.all(QueryShape::Point, Pose::at(point), None, filter, hits)
    }

    /// The parts that reach into a sphere, or in 2D a circle.
    pub fn overlap_ball(
        &self,
        centre: D::Vector,
        radius: f32,
        filter: QueryFilter,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.all(ball(&Shape::Ball { radius }), Pose::at(centre), None, filter, hits)
    }

    /// The parts that reach into a box with the full extents `size`.
    pub fn overlap_cuboid(
        &self,
        transform: Transform<D>,
        size: D::Vector,
        filter: QueryFilter,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        let shape = Shape::Box { half_size: size * 0.5 };
        self.all(QueryShape::Shape(&shape), transform.pose(), None, filter, hits)
    }

    /// The parts that reach into a convex collider, or a compound of them. Only its shapes and
    /// their offsets count.
    pub fn overlap_collider(
        &self,
        transform: Transform<D>,
        collider: &Collider<D>,
        filter: QueryFilter,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.all(
            QueryShape::Parts(&collider.collider_def.parts),
            transform.pose(),
            None,
            filter,
            hits,
        )
    }

    /// The first thing that a moving sphere, or in 2D a circle, meets within `distance`.
    pub fn cast_ball(
        &self,
        centre: D::Vector,
        radius: f32,
        direction: D::Vector,
        distance: f32,
        filter: QueryFilter,
    ) -> Option<QueryHit<D>> {
        self.first(ball(&Shape::Ball { radius }), Pose::at(centre), (direction, distance), filter)
    }

    /// The first thing that a convex collider, or a compound of them, meets as it moves without
    /// turning. Only its shapes and their offsets count.
    pub fn cast_collider(
        &self,
        transform: Transform<D>,
        collider: &Collider<D>,
        direction: D::Vector,
        distance: f32,
        filter: QueryFilter,
    ) -> Option<QueryHit<D>> {
        let shape = QueryShape::Parts(&collider.collider_def.parts);
        self.first(shape, transform.pose(), (direction, distance), filter)
    }

    /// A copy of the record of this frame's queries so far, which is empty unless
    /// `debug.show_queries` is set. Those made on different threads are in no order.
    pub fn recorded(&self) -> Vec<RecordedQuery<D>> {
        self.recorder.record.lock().queries.clone()
    }

    fn first(
        &self,
        shape: QueryShape<D>,
        pose: Pose<D>,
        motion: (D::Vector, f32),
        filter: QueryFilter,
    ) -> Option<QueryHit<D>> {
        let mut hit = [QueryHit::BLANK];
        let request = QueryRequest { shape, pose, motion: Some(motion), filter, counts: false };
        (self.ask(&request, &mut hit) > 0).then_some(hit[0])
    }

    fn all(
        &self,
        shape: QueryShape<D>,
        pose: Pose<D>,
        motion: Option<(D::Vector, f32)>,
        filter: QueryFilter,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.ask(&QueryRequest { shape, pose, motion, filter, counts: true }, hits)
    }

    fn ask(&self, request: &QueryRequest<D>, hits: &mut [QueryHit<D>]) -> usize {
        let search = QueryWorld { geometry: &self.geometry, map: &self.map, params: &self.params };
        self.recorder.ask(&search, request, hits)
    }
}

/// A ball of no size is a point.
fn ball<D: Dim>(shape: &Shape<D>) -> QueryShape<'_, D> {
    if let Shape::Ball { radius: 0.0 } = shape {
        QueryShape::Point
    } else {
        QueryShape::Shape(shape)
    }
}
