//! Rays, overlaps and shape casts.

mod distance;
mod filter;
mod fit;
mod hit;
mod lines;
mod log;
mod search;

use hecs::Entity;
use scree_scheduler::{Pool, Res, SystemParam};

pub use self::distance::ColliderDistance;
pub use self::filter::{QueryFilter, QueryPredicate};
pub use self::hit::QueryHit;
pub use self::lines::LineCast;
pub use self::log::{QueryKind, RecordedQuery};
pub(crate) use self::log::{QueryLog, QueryRecorder};
pub(crate) use self::search::QueryWorld;
use self::search::{QueryRequest, QueryShape};
use crate::bodies::{Geometry, StepParams};
use crate::components::{Collider, Transform};
use crate::map::Map;
use crate::math::{Pose, min};
use crate::shapes::{Dim, Shape};

/// The largest radius that a shape can have.
const LARGEST_BALL: f32 = 1e7;

/// Asks what is where. A system parameter, which any number of threads may share.
///
/// It sees the world as it has been stepped, with what import last brought in;
/// `Schedule::run_ticks` with no ticks brings in later changes. No query allocates.
///
/// A query with many results fills the front of the caller's buffer with the nearest, in order,
/// and returns how many there are in all, which may be more than fit. Each part of a compound is a
/// result of its own, unless the filter asks for one hit for each entity. Of two that are equally
/// near, the older body comes first.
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
        filter: QueryFilter<impl QueryPredicate>,
    ) -> Option<QueryHit<D>> {
        self.first(QueryShape::Point, Pose::at(origin), (direction, distance), filter)
    }

    /// Where a ray first enters each part that it meets within `distance`.
    pub fn raycast_all(
        &self,
        origin: D::Vector,
        direction: D::Vector,
        distance: f32,
        filter: QueryFilter<impl QueryPredicate>,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.all(QueryShape::Point, Pose::at(origin), Some((direction, distance)), filter, hits)
    }

    /// The parts that hold a point. A mesh, height field or chain has no inside; a grid has.
    pub fn overlap_point(
        &self,
        point: D::Vector,
        filter: QueryFilter<impl QueryPredicate>,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.all(QueryShape::Point, Pose::at(point), None, filter, hits)
    }

    /// The parts that reach into a sphere, or in 2D a circle.
    pub fn overlap_ball(
        &self,
        centre: D::Vector,
        radius: f32,
        filter: QueryFilter<impl QueryPredicate>,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        self.all(ball(&Shape::Ball { radius }), Pose::at(centre), None, filter, hits)
    }

    /// The parts that reach into a box with the full extents `size`.
    pub fn overlap_cuboid(
        &self,
        transform: Transform<D>,
        size: D::Vector,
        filter: QueryFilter<impl QueryPredicate>,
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
        filter: QueryFilter<impl QueryPredicate>,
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
        filter: QueryFilter<impl QueryPredicate>,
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
        filter: QueryFilter<impl QueryPredicate>,
    ) -> Option<QueryHit<D>> {
        let shape = QueryShape::Parts(&collider.collider_def.parts);
        self.first(shape, transform.pose(), (direction, distance), filter)
    }

    /// Where a moving sphere, or in 2D a circle, first meets each part within `distance`.
    pub fn cast_ball_all(
        &self,
        centre: D::Vector,
        radius: f32,
        direction: D::Vector,
        distance: f32,
        filter: QueryFilter<impl QueryPredicate>,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        let motion = Some((direction, distance));
        self.all(ball(&Shape::Ball { radius }), Pose::at(centre), motion, filter, hits)
    }

    /// Like [`cast_collider`](Self::cast_collider), for each part that it meets within `distance`.
    pub fn cast_collider_all(
        &self,
        transform: Transform<D>,
        collider: &Collider<D>,
        direction: D::Vector,
        distance: f32,
        filter: QueryFilter<impl QueryPredicate>,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        let shape = QueryShape::Parts(&collider.collider_def.parts);
        self.all(shape, transform.pose(), Some((direction, distance)), filter, hits)
    }

    /// The part that is nearest a point, within `distance`, with the nearest point of its skin.
    pub fn closest_point(
        &self,
        point: D::Vector,
        distance: f32,
        filter: QueryFilter<impl QueryPredicate>,
    ) -> Option<QueryHit<D>> {
        let furthest = Some(distance).filter(|&it| it >= 0.0).map(|it| min(it, LARGEST_BALL))?;
        let (mut radius, mut hit) = (min(self.params.metre, furthest), [QueryHit::BLANK]);
        // Searching ever wider keeps a generous `distance` from trying every body.
        while self.overlap_ball(point, radius, filter, &mut hit) == 0 {
            if radius >= furthest {
                return None;
            }
            radius = min(2.0 * radius, furthest);
        }
        Some(hit[0])
    }

    /// The distance or depth between the colliders or surfaces of two entities, sensors included.
    ///
    /// `None` if they are further apart than `within`, or either is not simulated, or neither has
    /// a convex part.
    pub fn distance_between(
        &self,
        entities: [Entity; 2],
        within: f32,
    ) -> Option<ColliderDistance<D>> {
        let [a, b] = entities.map(|entity| {
            let body = self.geometry.index_of(entity)?;
            Some((self.geometry.properties[body].parts(), self.geometry.origin(body)))
        });
        ColliderDistance::between(a?, b?, within)
    }

    /// Whether an entity would be clear of all that it collides with, if it had this `collider` at
    /// this `transform`: what to ask before a character stands up. Touching is clear.
    ///
    /// The collision matrix and ignore lists apply. Sensors and one-way platforms are never in the
    /// way. A collider that is not made of convex parts, or has an impossible size, fits nowhere.
    pub fn fits(&self, entity: Entity, transform: Transform<D>, collider: &Collider<D>) -> bool {
        self.world().fits(entity, transform.pose(), &collider.collider_def)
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
        filter: QueryFilter<impl QueryPredicate>,
    ) -> Option<QueryHit<D>> {
        let mut hit = [QueryHit::BLANK];
        let (filter, predicate) = filter.split();
        let request =
            QueryRequest { shape, pose, motion: Some(motion), filter, predicate, counts: false };
        (self.ask(&request, &mut hit) > 0).then_some(hit[0])
    }

    fn all(
        &self,
        shape: QueryShape<D>,
        pose: Pose<D>,
        motion: Option<(D::Vector, f32)>,
        filter: QueryFilter<impl QueryPredicate>,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        let (filter, predicate) = filter.split();
        self.ask(&QueryRequest { shape, pose, motion, filter, predicate, counts: true }, hits)
    }

    fn ask(&self, request: &QueryRequest<D>, hits: &mut [QueryHit<D>]) -> usize {
        self.recorder.ask(&self.world(), request, hits)
    }

    fn world(&self) -> QueryWorld<'_, D> {
        QueryWorld { geometry: &self.geometry, map: &self.map, params: &self.params }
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
