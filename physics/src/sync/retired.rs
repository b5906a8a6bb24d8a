//! Keeping an `Entity` that a restore found dead from being given out again.
//!
//! hecs counts each id's generation up from that of its last owner. A restore brings back earlier
//! owners, so that count alone would pass through generations that have been used.

use std::num::NonZeroU32;

use hecs::{Entity, World};

use super::generation::{entity, generation};

/// The generations that stale handles may have. A resource, from the first save or restore on.
#[derive(Debug, Default)]
pub struct RetiredEntities {
    /// By id: the last generation that is retired, or 0.
    generations: Vec<u32>,
    /// What the last restore despawned, for its replay to spawn again.
    offered: Vec<Entity>,
    free: Vec<Entity>,
}

impl RetiredEntities {
    /// Retires an entity, and the earlier ones with its id.
    pub fn retire(&mut self, entity: Entity) {
        self.retire_up_to(entity.id(), generation(entity));
    }

    /// Retires only the earlier ones, unless it is still dead at the next restore.
    pub fn offer_again(&mut self, entity: Entity) {
        self.retire_before(entity);
        self.offered.push(entity);
    }

    /// Retires every entity that has been in `world`, and is not now.
    pub fn retire_the_dead(&mut self, world: &World) {
        world.freelist().for_each(|next| self.retire_before(next));
        while let Some(entity) = self.offered.pop() {
            // `contains` would search the free list for one that is still on offer.
            if world.entity(entity).is_err() {
                self.retire(entity);
            }
        }
    }

    /// `next`, or else the first entity with its id that is not retired.
    pub fn first_unretired(&self, next: Entity) -> Entity {
        match self.generations.get(next.id() as usize) {
            Some(&last) if last >= generation(next) => {
                entity(next.id(), NonZeroU32::MIN.saturating_add(last))
            }
            _ => next,
        }
    }

    /// Has later spawns skip the retired entities, after one that was brought back has died.
    pub fn skip_in(&mut self, world: &mut World) {
        world.flush();
        if world.freelist().any(|next| self.first_unretired(next) != next) {
            let mut free = std::mem::take(&mut self.free);
            free.extend(world.freelist().map(|next| self.first_unretired(next)));
            world.set_freelist(&free);
            free.clear();
            self.free = free;
        }
    }

    fn retire_before(&mut self, entity: Entity) {
        self.retire_up_to(entity.id(), generation(entity) - 1);
    }

    fn retire_up_to(&mut self, id: u32, generation: u32) {
        let id = id as usize;
        if self.generations.len() <= id {
            self.generations.resize(id + 1, 0);
        }
        self.generations[id] = self.generations[id].max(generation);
    }
}
