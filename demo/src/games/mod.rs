//! The samples that have code. Each is a file that uses only the public API, and `game`.

mod car;
mod casts;
mod game;
mod harbour;
mod joints;
mod pachinko;
mod platformer;
mod ragdoll;
#[cfg(test)]
mod tests;
mod zones;

#[cfg(feature = "window")]
pub use game::{Caption, Controls, Follow, Tint};
pub use game::{Game, bodies};

pub const GAMES: &[Game] = &[
    pachinko::GAME,
    zones::GAME,
    casts::GAME,
    joints::GAME,
    platformer::GAME,
    harbour::GAME,
    car::GAME,
    ragdoll::GAME,
];
