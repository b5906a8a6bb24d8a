//! The two searches that answer every query.

use hecs::Entity;

use super::hit::NearestHits;
use super::{QueryFilter, QueryHit};
use crate::bodies::{BoundingSphere, Geometry, Part, StepParams};
use crate::contacts::LANDING_COSINE;
use crate::map::{Beam, Map};
use crate::math::{Aabb, Coordinates, Pose, clamp, max, min, with_lanes};
use crate::shapes::{Dim, Hit, Placed, Shape, Start, cast, raycast, separation, split};

/// No ray or cast goes further, in world units: the square of a length must fit an `f32`.
const FURTHEST: f32 = 1e15;
/// What the map's search is widened by, as a share of a length. The exact tests round otherwise
/// than the map's do, and which of two equal hits wins must not depend on that.
const SLACK: f32 = 1e-4;
/// A shape only touches what it overlaps by this share of its size, within these bounds in metres.
const SLOP_OVER_SIZE: f32 = 2e-3;
const SLOPS: [f32; 2] = [2e-5, 1e-3];
/// What is added to that for the rounding of its place, over the distance from the origin.
const SLOP_OVER_DISTANCE: f32 = 8.0 * f32::EPSILON;

/// The overlap up to which `shape` only touches `other`.
#[inline]
pub(super) fn slop<D: Dim>(shape: Placed<D>, other: Placed<D>, metre: f32) -> f32 {
    let far = |placed: Placed<D>| placed.pose.position.numbers().map(f32::abs).fold(0.0, max);
    clamp(SLOP_OVER_SIZE * shape.shape.inner_radius(), SLOPS[0] * metre, SLOPS[1] * metre)
        + SLOP_OVER_DISTANCE * max(far(shape), far(other))
}

/// The shape that a query asks with.
#[derive(Clone, Copy)]
pub enum QueryShape<'a, D: Dim> {
    Point,
    Shape(&'a Shape<D>),
    Parts(&'a [Part<D>]),
}

/// One query.
#[derive(Clone, Copy)]
pub struct QueryRequest<'a, D: Dim> {
    pub shape: QueryShape<'a, D>,
    pub pose: Pose<D>,
    /// The direction and the distance as they were given, unless this is an overlap.
    pub motion: Option<(D::Vector, f32)>,
    pub filter: QueryFilter,
    pub predicate: Option<&'a dyn Fn(Entity) -> bool>,
    /// Whether hits beyond those that fit the buffer are counted.
    pub counts: bool,
}

/// The world that queries search.
#[derive(Clone, Copy)]
pub struct QueryWorld<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub map: &'a Map<D>,
    pub params: &'a StepParams,
}

impl<'a, D: Dim> QueryRequest<'a, D> {
    /// Visits each convex part of the query, where it starts.
    #[inline]
    pub fn shapes(&self, mut visit: impl FnMut(Placed<D>)) {
        let pose = self.pose;
        match self.shape {
            QueryShape::Point => visit(Placed { shape: &Shape::Ball { radius: 0.0 }, pose }),
            QueryShape::Shape(shape) => visit(Placed { shape, pose }),
            QueryShape::Parts(parts) => parts.iter().for_each(|part| visit(part.placed(&pose))),
        }
    }

    /// The unit direction and the length of a ray or cast that goes somewhere.
    #[inline]
    pub fn line(&self) -> Option<(D::Vector, f32)> {
        let (direction, distance) = self.motion.filter(|&(_, distance)| distance > 0.0)?;
        Some((split(direction)?.0, min(distance, FURTHEST)))
    }

    /// The box round the shape, unless it is not convex or has an impossible size or pose.
    #[inline]
    pub fn bounds(&self) -> Option<Aabb<D>> {
        let position = Some(self.pose.position).filter(|position| position.is_finite())?;
        if let QueryShape::Point = self.shape {
            return Some(Aabb::of_ball(position, 0.0));
        }
        let (mut bounds, mut valid) = (Aabb::empty(), true);
        self.shapes(|Placed { shape, pose }| {
            if !shape.is_convex() {
                scree_scheduler::warn!(
                    "a query with a mesh, height field, chain or grid finds nothing"
                );
            }
            let turn: f32 = D::rotation_numbers(pose.rotation).iter().map(|x| x * x).sum();
            valid &= shape.is_convex() && shape.check().is_ok();
            valid &= pose.position.is_finite() && (0.9..=1.1).contains(&turn);
            bounds = bounds.union(&shape.aabb(&pose));
        });
        valid.then_some(bounds)
    }

    /// The radius of a ball about `centre` that holds the shape.
    #[inline]
    fn radius(&self, centre: D::Vector) -> f32 {
        let mut radius = 0.0;
        if !matches!(self.shape, QueryShape::Point) {
            self.shapes(|Placed { shape, pose }| {
                radius = max(shape.outer_radius(pose.local_point(centre)), radius);
            });
        }
        radius
    }

    /// Where the moving shape first meets a part.
    #[inline]
    fn first_hit(
        &self,
        travel: D::Vector,
        part: &Part<D>,
        other: Placed<D>,
        params: &StepParams,
    ) -> Option<Hit<D>> {
        let start = |shape: Placed<D>| match self.filter.hit_from_inside {
            true => Start::Hit,
            false => Start::Touch(slop(shape, other, params.metre)),
        };
        let counts = |hit: &Hit<D>| {
            !part.one_way
                || self.filter.one_way_from_any_side
                || hit.normal.dot(params.top::<D>(other.pose.rotation)) > LANDING_COSINE
        };
        if let QueryShape::Point = self.shape {
            let point = Placed { shape: &Shape::Ball { radius: 0.0 }, pose: self.pose };
            return raycast(self.pose.position, travel, other, start(point)).filter(counts);
        }
        let mut first: Option<Hit<D>> = None;
        self.shapes(|shape| {
            let sooner = |hit: &Hit<D>| first.is_none_or(|first| hit.fraction < first.fraction);
            first = cast(shape, travel, other, 0.0, start(shape))
                .filter(counts)
                .filter(sooner)
                .or(first);
        });
        first
    }
}

impl<D: Dim> QueryWorld<'_, D> {
    /// Fills `hits` with the nearest, in order, and tells how many were found.
    pub fn answer(&self, request: &QueryRequest<D>, hits: &mut [QueryHit<D>]) -> usize {
        let Some(bounds) = request.bounds() else { return 0 };
        let mut nearest = NearestHits::new(self.geometry, hits, request.filter.one_hit_per_entity);
        if request.motion.is_none() {
            self.overlap(request, &bounds, &mut nearest);
        } else if let Some((direction, length)) = request.line() {
            let (origin, half_size) = (bounds.centre(), bounds.half_size());
            let radius = request.radius(origin);
            let beam = Beam { origin, direction, length, half_size, radius };
            self.cast(request, &beam.padded(SLACK * (radius + self.params.metre)), &mut nearest);
        }
        nearest.finish()
    }

    fn cast(&self, request: &QueryRequest<D>, beam: &Beam<D>, nearest: &mut NearestHits<D>) {
        let travel = beam.direction * beam.length;
        let limit = |nearest: &NearestHits<D>| match request.counts {
            true => f32::MAX,
            false => nearest.max_distance() * (1.0 + SLACK) + SLACK * self.params.metre,
        };
        let visit: &mut dyn FnMut(u32) -> f32 = &mut |body| {
            let body = body as usize;
            let passes =
                |ball: &BoundingSphere| beam.enters(ball.centre.get(), ball.radius).is_none();
            if !self.geometry.bounding_spheres.get(body).is_some_and(passes)
                && let Some(entity) = self.entity(body, request)
            {
                let (origin, aabb) =
                    (self.geometry.origin(body), Aabb::around(beam.origin, beam.half_size));
                self.geometry.properties[body].parts_along(
                    &origin,
                    &aabb,
                    travel,
                    |index, part| {
                        if request.filter.sees(part)
                            && let Some(hit) =
                                request.first_hit(travel, part, part.placed(&origin), self.params)
                        {
                            let found = (hit.point, hit.normal, hit.fraction * beam.length);
                            let element = part.shape.as_mesh().map(|_| hit.element);
                            nearest.offer(query_hit(entity, index, part, element, found));
                        }
                        limit(nearest) / beam.length
                    },
                );
            }
            limit(nearest)
        };
        with_lanes!(self.params.isa, |lanes| self.map.along(lanes, beam, &mut *visit));
    }

    fn overlap(&self, request: &QueryRequest<D>, bounds: &Aabb<D>, nearest: &mut NearestHits<D>) {
        let position = request.pose.position;
        let point = Placed { shape: &Shape::Ball { radius: 0.0 }, pose: Pose::at(position) };
        let reach = request.radius(position) * (1.0 + SLACK);
        let gap = |placed: Placed<D>| match request.shape {
            QueryShape::Point => separation(point, placed, 0.0),
            QueryShape::Shape(&Shape::Ball { radius }) => separation(point, placed, radius),
            _ => {
                let mut touch = None;
                request.shapes(|shape| touch = touch.or_else(|| separation(shape, placed, 0.0)));
                touch.map(|touch| separation(point, placed, reach).unwrap_or(touch))
            }
        };
        let bounds = bounds.grown(SLACK * self.params.metre);
        let visit: &mut dyn FnMut(u32) = &mut |body| {
            let Some(entity) = self.entity(body as usize, request) else { return };
            let origin = self.geometry.origin(body as usize);
            self.geometry.properties[body as usize].parts_near(
                &origin,
                || bounds,
                |index, part| {
                    let placed = part.placed(&origin);
                    if request.filter.sees(part)
                        && let Some(gap) = gap(placed)
                    {
                        let element = placed.element_near(position);
                        nearest.offer(query_hit(
                            entity,
                            index,
                            part,
                            element,
                            (gap.point, -gap.normal, gap.distance),
                        ));
                    }
                },
            );
        };
        self.map.surfaces.iter().for_each(|&surface| visit(surface));
        with_lanes!(self.params.isa, |lanes| {
            self.map.statics(lanes, &bounds, &mut *visit);
            self.map.sleepers(lanes, &bounds, &mut *visit);
            self.map.awake(lanes, &bounds, &mut *visit);
        });
    }

    /// A body's entity, unless the filter skips it.
    #[inline]
    fn entity(&self, body: usize, request: &QueryRequest<D>) -> Option<Entity> {
        self.geometry.entities.get(body).copied().filter(|&entity| {
            Some(entity) != request.filter.skip && request.predicate.is_none_or(|sees| sees(entity))
        })
    }
}

#[inline]
fn query_hit<D: Dim>(
    entity: Entity,
    index: usize,
    part: &Part<D>,
    element: Option<u32>,
    (point, normal, distance): (D::Vector, D::Vector, f32),
) -> QueryHit<D> {
    QueryHit {
        entity,
        part: index,
        element: element.map(|element| element as usize),
        material: element.map_or(0, |element| part.material_number(element)),
        layer: part.layer,
        point,
        normal,
        distance: max(distance, 0.0),
    }
}
