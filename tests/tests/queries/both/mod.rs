use super::*;

mod drawing;
mod filters;
mod nearness;
mod odd_input;
mod phases;
mod results;
mod touching;

const SOLID: QueryFilter = QueryFilter::SOLID;
const WEIGHTLESS: &str = "world.gravity = [0, 0]";

/// Asks between frames, without a sync.
fn ask<R>(game: &mut Game, question: impl FnOnce(&Queries) -> R) -> R {
    game.schedule.run(&mut game.world, |queries: Queries| question(&queries)).unwrap()
}

fn sync(game: &mut Game) {
    game.schedule.run_ticks(&mut game.world, 0).unwrap();
}

/// Asks about the world as it now is.
fn sync_and_ask<R>(game: &mut Game, question: impl FnOnce(&Queries) -> R) -> R {
    sync(game);
    ask(game, question)
}

/// All the hits of a query with many results.
fn all(query: impl FnOnce(&mut [QueryHit]) -> usize) -> Vec<QueryHit> {
    let mut hits = vec![QueryHit::BLANK; 4096];
    let total = query(&mut hits);
    assert!(total <= hits.len());
    hits.truncate(total);
    hits
}

fn entities(hits: &[QueryHit]) -> Vec<Entity> {
    hits.iter().map(|hit| hit.entity).collect()
}

/// A hull whose tips are 1 from its centre along each axis.
fn diamond() -> Collider {
    let tips = [xy(1.0, 0.0), xy(0.0, 1.0), xyz(0.0, 0.0, 1.0)];
    hull(&[tips, tips.map(|tip| -tip)].concat())
}

#[track_caller]
fn assert_at(found: Vector, expected: Vector) {
    assert!(found.distance(expected) < 1e-3, "{found} is not {expected}");
}
