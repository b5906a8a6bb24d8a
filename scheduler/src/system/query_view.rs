//! Random access to a query's matches, with any handle.
//!
//! A `hecs` view compares only the generation. An id that is free or reserved is filed under the
//! archetype with no components, at row `u32::MAX`, so a handle with that id's next generation gets
//! an item from far out of bounds. Only a query that needs no component matches that archetype.
#![allow(unsafe_code)]

use hecs::{Entity, PreparedView, QueryShared, World};

/// Looks entities up in a [`Query`](crate::Query). A handle that is stale, or only reserved,
/// matches nothing.
pub struct QueryView<'a, Q: hecs::Query> {
    view: PreparedView<'a, Q>,
    /// The world, if handles must be checked against it.
    checked_in: Option<&'a World>,
}

impl<'a, Q: hecs::Query> QueryView<'a, Q> {
    pub(super) fn new(view: PreparedView<'a, Q>, world: &'a World) -> Self {
        let matches_empty = world.archetypes().next().is_some_and(|empty| empty.satisfies::<Q>());
        Self { view, checked_in: matches_empty.then_some(world) }
    }

    /// The components of one entity, for a query that only reads.
    pub fn get(&self, entity: Entity) -> Option<Q::Item<'_>>
    where
        Q: QueryShared,
    {
        self.view.get(self.checked(entity)?)
    }

    /// Whether the entity exists and matches.
    pub fn contains(&self, entity: Entity) -> bool {
        self.checked(entity).is_some_and(|entity| self.view.contains(entity))
    }

    /// The components of one entity, for any query.
    ///
    /// # Safety
    /// If `Q` writes, no other item of this entity may be alive at the same time.
    pub unsafe fn get_unchecked(&self, entity: Entity) -> Option<Q::Item<'_>> {
        let entity = self.checked(entity)?;
        // SAFETY: the handle has a row or matches nothing, and the caller keeps the items apart.
        unsafe { self.view.get_unchecked(entity) }
    }

    pub(super) fn get_mut(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        self.view.get_mut(self.checked(entity)?)
    }

    #[track_caller]
    pub(super) fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> [Option<Q::Item<'_>>; N] {
        let mut sorted = entities;
        sorted.sort_unstable();
        if let Some(twins) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            panic!("get_disjoint_mut was given {:?} twice", twins[0]);
        }
        // SAFETY: the view is borrowed uniquely, and distinct handles never share a row.
        entities.map(|entity| unsafe { self.get_unchecked(entity) })
    }

    /// `World::entity` refuses every id without a row, but for those reserved past the end of its
    /// table, which the view refuses.
    #[inline]
    fn checked(&self, entity: Entity) -> Option<Entity> {
        self.checked_in.is_none_or(|world| world.entity(entity).is_ok()).then_some(entity)
    }
}
