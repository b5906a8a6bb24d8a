//! What a query sees.

use hecs::Entity;

use crate::bodies::Part;
use crate::settings::LayerMask;
use crate::shapes::Dim;

/// Which colliders a query sees. Start from [`SOLID`](Self::SOLID), which is also the default.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// # let (mask, shooter) = (LayerMask::ALL, Entity::DANGLING);
/// let filter = QueryFilter::SOLID.with_layers(mask).skipping(shooter);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryFilter<P = ()> {
    /// The layers that are seen. The collision matrix has no say.
    pub layers: LayerMask,
    /// Whether sensors are seen too.
    pub sensors: bool,
    /// An entity that is not seen: usually the one that asks.
    pub skip: Option<Entity>,
    /// Whether a ray or cast that starts inside a shape hits it at distance 0, or ignores it.
    pub hit_from_inside: bool,
    /// Whether a ray or cast hits a one-way platform from any side, or only from above.
    pub one_way_from_any_side: bool,
    /// Whether a compound gives one hit, its nearest, and not one for each part.
    pub one_hit_per_entity: bool,
    predicate: P,
}

/// What [`QueryFilter::with_predicate`] takes: a closure that can be copied, as any can that only
/// borrows. `()` stands for none.
pub trait QueryPredicate: Copy {
    #[doc(hidden)]
    fn function(&self) -> Option<&dyn Fn(Entity) -> bool>;
}

impl QueryPredicate for () {
    fn function(&self) -> Option<&dyn Fn(Entity) -> bool> {
        None
    }
}

impl<F: Fn(Entity) -> bool + Copy> QueryPredicate for F {
    fn function(&self) -> Option<&dyn Fn(Entity) -> bool> {
        Some(self)
    }
}

impl QueryFilter {
    /// Every collider and surface that is not a sensor.
    pub const SOLID: Self = Self {
        layers: LayerMask::ALL,
        sensors: false,
        skip: None,
        hit_from_inside: false,
        one_way_from_any_side: false,
        one_hit_per_entity: false,
        predicate: (),
    };
}

impl<P: QueryPredicate> QueryFilter<P> {
    /// Seeing only the entities for which `predicate` holds, in place of any that was given before.
    /// It is asked in no order, and also about some that are not hit.
    ///
    /// ```
    /// # use scree_physics::d3::prelude::*;
    /// # struct Enemy;
    /// fn aim(queries: &Queries, enemies: &Query<&Enemy>, from: Vec3) -> Option<QueryHit> {
    ///     let filter = QueryFilter::SOLID.with_predicate(|entity| enemies.get(entity).is_some());
    ///     queries.raycast(from, Vec3::X, 100.0, filter)
    /// }
    /// ```
    #[must_use]
    pub fn with_predicate<F: Fn(Entity) -> bool + Copy>(self, predicate: F) -> QueryFilter<F> {
        self.replace_predicate(predicate)
    }

    /// With another [`one_hit_per_entity`](Self::one_hit_per_entity).
    #[must_use]
    pub const fn with_one_hit_per_entity(self, one_hit_per_entity: bool) -> Self {
        Self { one_hit_per_entity, ..self }
    }

    /// Seeing only a layer, or a mask of them.
    #[must_use]
    pub fn with_layers(self, layers: impl Into<LayerMask>) -> Self {
        Self { layers: layers.into(), ..self }
    }

    /// With another [`sensors`](Self::sensors).
    #[must_use]
    pub const fn with_sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Not seeing `entity`, in place of any that was skipped before.
    #[must_use]
    pub const fn skipping(self, entity: Entity) -> Self {
        Self { skip: Some(entity), ..self }
    }

    /// With another [`hit_from_inside`](Self::hit_from_inside).
    #[must_use]
    pub const fn with_hit_from_inside(self, hit_from_inside: bool) -> Self {
        Self { hit_from_inside, ..self }
    }

    /// With another [`one_way_from_any_side`](Self::one_way_from_any_side).
    #[must_use]
    pub const fn with_one_way_from_any_side(self, one_way_from_any_side: bool) -> Self {
        Self { one_way_from_any_side, ..self }
    }

    /// The rest of the filter, and its predicate, in types that the search is compiled for once.
    #[inline]
    pub(super) fn split(&self) -> (QueryFilter, Option<&dyn Fn(Entity) -> bool>) {
        (self.replace_predicate(()), self.predicate.function())
    }

    #[inline]
    fn replace_predicate<Q>(self, predicate: Q) -> QueryFilter<Q> {
        let Self {
            layers,
            sensors,
            skip,
            hit_from_inside,
            one_way_from_any_side,
            one_hit_per_entity,
            ..
        } = self;
        QueryFilter {
            layers,
            sensors,
            skip,
            hit_from_inside,
            one_way_from_any_side,
            one_hit_per_entity,
            predicate,
        }
    }

    #[inline]
    pub(super) fn sees<D: Dim>(&self, part: &Part<D>) -> bool {
        self.layers.contains(part.layer) && (self.sensors || !part.sensor)
    }
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self::SOLID
    }
}
