//! A `hecs` query as a parameter.
//!
//! `hecs` offers iteration, and random access without allocation, through two types that cannot be
//! held at once. A `Query` keeps the first, whose run-time borrow then covers the second.
#![allow(unsafe_code)]

use std::mem::transmute;

use hecs::{Entity, PreparedQuery, PreparedView, QueryBorrow, QueryIter, QueryShared, World};

use super::{ParamError, ParamSetup, ParamSource, QueryView, SystemParam, query_names};
use crate::Pool;
use crate::graph::{Data, Filter};

/// Entities in one item of `par_for_each`: enough to outweigh handing it to another thread.
const ENTITIES_PER_BATCH: u32 = 1024;

/// The entities that match the `hecs` query `Q`. Put `Entity` in `Q` to get their ids.
///
/// It can be shared with the pool's workers, which may then call [`get`](Self::get).
pub struct Query<'a, Q: hecs::Query> {
    world: &'a World,
    pool: Pool<'a>,
    /// Holds the run-time borrow of every column that `Q` matches, from fetch to drop.
    borrow: QueryBorrow<'a, Q>,
    view: QueryView<'a, Q>,
}

impl<'a, Q: hecs::Query> Query<'a, Q> {
    /// Visits every match of a query that only reads.
    pub fn iter(&self) -> QueryIter<'_, Q>
    where
        Q: QueryShared,
    {
        let mut second = self.world.query::<Q>();
        // SAFETY: the iterator points into the world, not into `second`. The columns it reads stay
        // borrowed by `self.borrow`, which outlives it, and `Q` writes none of them.
        unsafe { transmute::<QueryIter<'_, Q>, QueryIter<'_, Q>>(second.iter()) }
    }

    /// Visits every match.
    pub fn iter_mut(&mut self) -> QueryIter<'_, Q> {
        self.borrow.iter()
    }

    /// The components of one entity, for a query that only reads.
    pub fn get(&self, entity: Entity) -> Option<Q::Item<'_>>
    where
        Q: QueryShared,
    {
        self.view.get(entity)
    }

    /// The components of one entity.
    pub fn get_mut(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        self.view.get_mut(entity)
    }

    /// The components of several entities at once. Panics if two are the same.
    #[track_caller]
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> [Option<Q::Item<'_>>; N] {
        self.view.get_disjoint_mut(entities)
    }

    /// Whether the entity exists and matches.
    pub fn contains(&self, entity: Entity) -> bool {
        self.view.contains(entity)
    }

    /// How many entities match. It takes a step for each archetype.
    pub fn len(&self) -> usize {
        let matching = self.world.archetypes().filter(|archetype| archetype.satisfies::<Q>());
        matching.map(|archetype| archetype.len() as usize).sum()
    }

    /// The `Entity::id` of each match, without touching its components.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        let matching = self.world.archetypes().filter(|archetype| archetype.satisfies::<Q>());
        matching.flat_map(|archetype| archetype.ids()).copied()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The view behind [`get`](Self::get).
    // Never `&mut`: a view swapped out of its query would outlive the borrow that covers it.
    pub fn view(&self) -> &QueryView<'a, Q> {
        &self.view
    }

    /// Calls `f` on every match, spread over the pool. A small query stays on this thread.
    pub fn par_for_each(&mut self, f: impl Fn(Q::Item<'_>) + Sync)
    where
        for<'q> Q::Item<'q>: Send,
    {
        let small = self.len() <= ENTITIES_PER_BATCH as usize;
        let pool = if small { Pool::serial() } else { self.pool };
        pool.for_each(self.borrow.iter_batched(ENTITIES_PER_BATCH), |batch| batch.for_each(&f));
    }
}

impl<'q, Q: hecs::Query + QueryShared> IntoIterator for &'q Query<'_, Q> {
    type Item = Q::Item<'q>;
    type IntoIter = QueryIter<'q, Q>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'q, Q: hecs::Query> IntoIterator for &'q mut Query<'_, Q> {
    type Item = Q::Item<'q>;
    type IntoIter = QueryIter<'q, Q>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

pub struct QueryState<Q: hecs::Query>(PreparedQuery<Q>);

// SAFETY: a `PreparedQuery` is `!Send` only for its cached column pointers. It owns nothing behind
// them, and overwrites them all before each use.
unsafe impl<Q: hecs::Query> Send for QueryState<Q> {}

impl<Q: hecs::Query + 'static> SystemParam for Query<'_, Q> {
    type State = QueryState<Q>;
    type Item<'a> = Query<'a, Q>;

    fn init(setup: &mut ParamSetup<'_>) -> Self::State {
        setup.access.read(Data::Entities);
        setup.access.read(Data::AllComponents);
        let filter = Filter::of_query(std::any::type_name::<Q>());
        for (component, writes) in query_names::components::<Q>() {
            setup.access.claim(Data::Component(component), writes, &filter);
        }
        setup.access.queries.push(filter);
        QueryState(PreparedQuery::new())
    }

    fn fetch<'a>(
        state: &'a mut Self::State,
        source: &mut ParamSource<'a>,
    ) -> Result<Query<'a, Q>, ParamError> {
        let world = source.world.share()?;
        let mut prepared = state.0.query(world);
        // SAFETY: the view points into `world` and `state`, both borrowed for `'a`, and not into
        // `prepared`. It is used only through the `Query`, after `borrow` has taken over the same
        // run-time borrows; and `&self` and `&mut self` keep its items apart from the iterators'.
        let view =
            unsafe { transmute::<PreparedView<'_, Q>, PreparedView<'a, Q>>(prepared.view()) };
        drop(prepared);
        let mut borrow = world.query::<Q>();
        // A `QueryBorrow` takes its borrows at its first use.
        let _ = borrow.iter();
        Ok(Query { world, pool: source.pool, borrow, view: QueryView::new(view, world) })
    }
}
