//! Spawning a scene's entities in random order.

use std::path::Path;

use protocol::Result;
use scree_physics::Random;
use scree_physics::hecs::{Entity, World};

/// Whether the scene's first line asks for it.
pub fn is_random(scene: &Path) -> Result<bool> {
    let text = std::fs::read_to_string(scene)?;
    Ok(text.lines().next().is_some_and(|line| line.contains("in random order")))
}

/// Moves the entities to a new world, so that neighbours in space are no neighbours in memory.
pub fn shuffle(world: &mut World, entities: &mut [Entity]) -> Result<()> {
    draw(entities, entities.len(), &mut Random::new(0));
    let mut shuffled = World::new();
    for entity in entities {
        *entity = shuffled.spawn(world.take(*entity)?);
    }
    *world = shuffled;
    Ok(())
}

/// Brings `count` of the items, chosen at random, to the front (Fisher and Yates).
pub fn draw<T>(items: &mut [T], count: usize, random: &mut Random) {
    for at in 0..count {
        let left = (items.len() - at) as u64;
        items.swap(at, at + (random.next_u64() % left) as usize);
    }
}
