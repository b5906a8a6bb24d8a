//! The character controller.
//!
//! At the start of each pass every character works out, against the world as it stands, where it
//! will end the pass, and takes the velocity that leads there. From then on it is a kinematic body
//! like any other, to the solver, to sensors and to queries. No character reads what another has
//! decided, so all of them can move at once.
//!
//! One with a mass also [weighs](weight) on its ground, and is [lent](lending) to the solver when a
//! body or a joint may move it.

mod blocks;
mod controller;
mod crushing;
mod digest;
mod glide;
mod ground;
mod lending;
mod moves;
mod neighbours;
mod obstacles;
mod pass;
mod plan;
mod planes;
mod walker;
mod walking;
mod weight;

pub use self::controller::Controller;
pub use self::digest::CharacterDigest;
pub use self::lending::Masses;
