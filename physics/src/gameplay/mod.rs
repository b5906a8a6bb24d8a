//! What a game's systems use: bodies, time and statistics.

pub(crate) mod bodies;
mod body;
mod body_mut;
mod columns;
mod copies;
pub(crate) mod job_memory;
mod state_hash;
mod stats;
mod streams;
mod teleports;
mod time;

pub(crate) use self::time::is_only_a_sync;
pub use bodies::{Bodies, BodiesMut};
pub use body::Body;
pub use body_mut::BodyMut;
pub use columns::{Column, Columns};
pub(crate) use copies::{BodyPoses, BodyVelocities};
pub use state_hash::{StateHashes, StatePart};
pub use stats::PhysicsStats;
pub(crate) use stats::{FrameStats, Stage};
pub use teleports::Teleports;
pub use time::PhysicsTime;
