use super::*;

mod collisions;
mod filters;
mod handlers;
mod heaps;
mod heard;
mod impacts;
mod layers;
mod one_way;
mod program;
mod random_play;
mod removal;
mod sameness;
mod sensors;
mod sweeps;

use heard::Listening;

const WEIGHTLESS: &str = "world.gravity = [0, 0, 0]";

fn reporting(collider: Collider) -> Collider {
    collider.with_report_contacts(true)
}

fn sensor(collider: Collider) -> Collider {
    collider.with_sensor(true)
}

/// The entities that one is listed as touching.
fn contacts_of(game: &mut Game, entity: Entity) -> Vec<Entity> {
    let list = |touching: Touching| touching.contacts(entity).map(|it| it.other_id()).collect();
    game.schedule.run(&mut game.world, list).unwrap()
}

/// The entities that one is listed as overlapping.
fn overlaps_of(game: &mut Game, entity: Entity) -> Vec<Entity> {
    let list = |touching: Touching| touching.overlaps(entity).map(|it| it.other_id()).collect();
    game.schedule.run(&mut game.world, list).unwrap()
}

fn layer(game: &Game, name: &str) -> Layer {
    game.schedule.resource::<Settings>().layers.layer(name).unwrap()
}
