use super::*;

mod detail;
mod freezing;
mod long_steps;
mod pairs;
mod strained;

/// A game with full detail within 3 of its one camera, which is at `eye`, and the keys `far` elsewhere.
fn seen_from(eye: Vector, toml: &str, far: &str) -> (Game, Entity) {
    let mut game = Game::new(&format!("{toml}\n[[lod]]\nrange = 3\n[[lod]]\n{far}"));
    let camera = game.spawn((LodCamera::perspective(eye, Vector::X),));
    (game, camera)
}
