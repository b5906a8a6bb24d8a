//! Notices a `World::clear`, after which `hecs` gives out the same handles again.
//!
//! `hecs` keeps no count of clears, and a level that is cleared and spawned anew looks just as it
//! did. So while code that might clear runs, two entities carry a private component.
#![allow(unsafe_code)]

use std::sync::Arc;

use hecs::{Entity, World};

/// The component. Its token lets a queue see, without the world, whether it has been dropped.
struct Witness {
    _token: Option<Arc<()>>,
}

/// The entities that carry a [`Witness`]. With two, one may be replaced through `spawn_at`.
#[must_use]
pub(crate) struct Witnesses([Option<Entity>; 2]);

impl Witnesses {
    pub fn mark(world: &mut World, token: Option<&Arc<()>>) -> Self {
        world.flush();
        Self([(); 2].map(|()| {
            let entity = last_unmarked(world)?;
            world.insert_one(entity, Witness { _token: token.cloned() }).ok()?;
            Some(entity)
        }))
    }

    pub fn any_left(&self, world: &World) -> bool {
        self.0.iter().flatten().any(|&entity| world.satisfies::<&Witness>(entity))
    }

    /// Takes the marks off, and says whether the world was cleared since they were made.
    pub fn release(self, world: &mut World) -> bool {
        let mut any_left = false;
        for &entity in self.0.iter().rev().flatten() {
            any_left |= world.remove_one::<Witness>(entity).is_ok();
        }
        !any_left && !self.0.iter().flatten().all(|&entity| was_despawned(world, entity))
    }
}

/// The last row of an archetype, since it can leave and come back without moving any other. The
/// archetype with no components is tried first: no query over components sees a change there.
fn last_unmarked(world: &World) -> Option<Entity> {
    let mut unmarked = world.archetypes().filter(|archetype| !archetype.has::<Witness>());
    let empty = unmarked.next()?.ids().last();
    let &id = empty.or_else(|| unmarked.filter_map(|archetype| archetype.ids().last()).last())?;
    // SAFETY: an id in an archetype is that of a live entity.
    Some(unsafe { world.find_entity_from_id(id) })
}

/// A despawn moves an id on to a later generation, where a clear starts it anew.
fn was_despawned(world: &mut World, entity: Entity) -> bool {
    let same_id = |other: &Entity| other.id() == entity.id();
    let free = world.freelist().find(same_id);
    let now = free.or_else(|| world.query_mut::<Entity>().into_iter().find(same_id));
    now.is_some_and(|now| now > entity)
}
