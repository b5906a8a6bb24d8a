//! An archetype's rows, each with its own record of a table that is indexed by `Entity::id`.
//!
//! hecs guarantees that no two rows share an id, which is what lets threads write the table.

#![allow(unsafe_code)]

use std::marker::PhantomData;

use hecs::{Archetype, Entity, World};

/// The rows in one piece of parallel work.
pub const ROWS: usize = 2048;

/// One archetype of a world.
#[derive(Clone, Copy)]
pub struct Rows<'w> {
    world: &'w World,
    archetype: &'w Archetype,
}

impl<'w> Rows<'w> {
    /// The archetypes that hold an entity.
    pub fn of(world: &'w World) -> impl Iterator<Item = Self> {
        let filled = world.archetypes().filter(|archetype| !archetype.is_empty());
        filled.map(move |archetype| Self { world, archetype })
    }

    pub fn archetype(self) -> &'w Archetype {
        self.archetype
    }

    /// The entity of each row.
    pub fn entities(self) -> impl Iterator<Item = Entity> {
        // SAFETY: each id is that of a row of this world, so its entity is alive.
        self.archetype.ids().iter().map(move |&id| unsafe { self.world.find_entity_from_id(id) })
    }

    /// Lends `table` to each run of [`ROWS`] rows.
    pub fn records<'t, T: Send>(self, table: &'t mut [T]) -> impl Iterator<Item = Records<'t, T>>
    where
        'w: 't,
    {
        let (first, len) = (table.as_mut_ptr(), table.len());
        self.archetype.ids().chunks(ROWS).map(move |ids| Records {
            ids,
            first,
            len,
            table: PhantomData,
        })
    }
}

/// The records of some rows.
pub struct Records<'t, T> {
    ids: &'t [u32],
    first: *mut T,
    len: usize,
    table: PhantomData<&'t mut [T]>,
}

// SAFETY: this stands for `&mut T`s that no other `Records` can reach.
unsafe impl<T: Send> Send for Records<'_, T> {}

impl<T> Records<'_, T> {
    pub fn ids(&self) -> &[u32] {
        self.ids
    }

    /// The record of the `row`th of these rows, if the table reaches that far.
    #[inline(always)]
    pub fn get(&mut self, row: usize) -> Option<&mut T> {
        let id = self.ids[row] as usize;
        // SAFETY: the id is within the table, which is borrowed for as long as `self` lives; no
        // other row has this id, and `&mut self` keeps this row from being lent twice.
        (id < self.len).then(|| unsafe { &mut *self.first.add(id) })
    }
}
