use super::*;

mod compounds;
mod grids;
mod materials;
mod moving;
mod origin;
mod resting;
mod scale;
mod seeing;
pub mod sliding;
mod tunnelling;

/// A ball, a box and a capsule, each `size` high.
fn shapes(size: f32) -> [Collider; 3] {
    [ball(0.5 * size), cube(size), Collider::capsule(0.3 * size, size)]
}

/// A straight outline in `steps` pieces.
fn straight(from: [f32; 2], to: [f32; 2], steps: usize) -> Collider {
    let along = |axis: usize, step| from[axis] + (to[axis] - from[axis]) * step / steps as f32;
    let points = (0..=steps).map(|step| [0, 1].map(|axis| along(axis, step as f32)));
    outlined(&points.collect::<Vec<_>>())
}

/// A bowl with bumps, whose slopes are under 45°.
fn hills(x: f32, z: f32) -> f32 {
    0.01 * (x * x + z * z) + 0.3 * x.sin() * (0.8 * z).cos()
}

fn query<R>(game: &mut Game, ask: impl FnOnce(&Queries) -> R) -> R {
    game.schedule.run(&mut game.world, |queries: Queries| ask(&queries)).unwrap()
}

/// A game that goes on from this one's snapshot, by way of its bytes; and how many those are.
pub fn reloaded(game: &mut Game) -> (Game, usize) {
    let mut snapshot = Snapshot::default();
    Rollback::new().save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
    let (bytes, mut other) = (postcard::to_stdvec(&snapshot).unwrap(), Game::new(""));
    Rollback::new()
        .restore(&mut other.schedule, &mut other.world, &postcard::from_bytes(&bytes).unwrap())
        .unwrap();
    (other, bytes.len())
}

/// What a ray meets, straight down from high over `x`.
pub fn under(game: &mut Game, x: f32) -> Option<QueryHit> {
    query(game, |queries| queries.raycast(xyz(x, 50.0, 0.1), -Vector::Y, 100.0, QueryFilter::SOLID))
}

/// Where along x and z a vector is, with z = 0 in 2D.
fn over(point: Vector) -> (f32, f32) {
    (point.x, point.dot(xyz(0.0, 0.0, 1.0)))
}
