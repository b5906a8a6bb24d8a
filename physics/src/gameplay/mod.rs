//! What a game's systems use: bodies, time and statistics.

mod bodies;
mod body;
mod body_mut;
pub(crate) mod character;
mod debug;
pub(crate) mod events;
pub mod jobs;
mod queries;
mod state_hash;
mod stats;
mod teleports;
mod time;

pub(crate) use self::time::is_only_a_sync;
pub use bodies::{Bodies, BodiesMut};
pub use body::Body;
pub use body_mut::BodyMut;
pub use debug::{DebugDraw, DebugLine, DebugView};
pub(crate) use queries::Answers;
pub use queries::{LineCast, Queries, QueryFilter, QueryHit, QueryKind, RecordedQuery};
pub use state_hash::{StateHashes, StatePart};
pub use stats::PhysicsStats;
pub(crate) use stats::{Stage, Tally};
pub use teleports::Teleports;
pub use time::PhysicsTime;
