//! The rows of an archetype.

#![allow(unsafe_code)]

use hecs::{Archetype, Entity, World};

/// The rows in one piece of parallel work.
pub const ROWS: usize = 512;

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
}

/// The chunks of a column, or endless empty ones if there is no such column.
pub fn chunks_or_empty<T>(column: Option<&mut [T]>) -> impl Iterator<Item = &mut [T]> {
    column.unwrap_or_default().chunks_mut(ROWS).chain(std::iter::repeat_with(Default::default))
}
