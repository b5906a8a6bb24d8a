//! An entity's generation, which hecs shows only among bits whose layout it does not promise.
//!
//! So the layout is not assumed. hecs is asked, at compile time, which half is the id.

use std::num::NonZeroU32;

use hecs::Entity;

const ID_SHIFT: u32 = match Entity::from_bits(1 << 32 | 2).expect("neither half is zero").id() {
    2 => 0,
    1 => 32,
    _ => panic!("hecs no longer keeps the id in one half of an entity's bits"),
};
const GENERATION_SHIFT: u32 = 32 - ID_SHIFT;

/// The entity with this id and generation.
#[inline(always)]
pub const fn entity(id: u32, generation: NonZeroU32) -> Entity {
    let bits = (generation.get() as u64) << GENERATION_SHIFT | (id as u64) << ID_SHIFT;
    Entity::from_bits(bits).expect("no generation is zero")
}

/// 1 for the first entity with its id, and one more for each after.
#[inline(always)]
pub const fn generation(entity: Entity) -> u32 {
    (entity.to_bits().get() >> GENERATION_SHIFT) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generations_are_those_that_a_world_gives_out() {
        let mut world = hecs::World::new();
        for id in 0..3 {
            for count in (1..300).filter_map(NonZeroU32::new) {
                let spawned = world.spawn(());
                assert_eq!((spawned, generation(spawned)), (entity(id, count), count.get()));
                world.despawn(spawned).unwrap();
            }
            world.spawn(());
        }
    }
}
