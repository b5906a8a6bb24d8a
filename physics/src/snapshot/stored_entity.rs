//! An entity as every format stores it.

use std::num::NonZeroU32;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::sync::{entity, generation};

/// One number: the generation times 2³², plus the id. Format 1 fixed that, whatever hecs does.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct StoredEntity {
    id: u32,
    generation: NonZeroU32,
}

impl TryFrom<u64> for StoredEntity {
    type Error = &'static str;

    fn try_from(number: u64) -> Result<Self, Self::Error> {
        let generation = NonZeroU32::new((number >> 32) as u32);
        Ok(Self { id: number as u32, generation: generation.ok_or("an entity has generation 0")? })
    }
}

impl From<StoredEntity> for u64 {
    fn from(stored: StoredEntity) -> Self {
        Self::from(stored.generation.get()) << 32 | Self::from(stored.id)
    }
}

impl From<Entity> for StoredEntity {
    fn from(entity: Entity) -> Self {
        let generation = NonZeroU32::new(generation(entity)).unwrap_or(NonZeroU32::MIN);
        Self { id: entity.id(), generation }
    }
}

impl From<StoredEntity> for Entity {
    fn from(stored: StoredEntity) -> Self {
        entity(stored.id, stored.generation)
    }
}
