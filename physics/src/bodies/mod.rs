//! Bodies as columns.
//!
//! A body keeps one index, in every column, from the tick that it joins at until it leaves. The
//! indices are handed out in an order that depends only on the simulated state (see [`Roster`]),
//! so anything that walks the columns is deterministic without further care. A bit set says which
//! bodies are awake, so sleeping and waking move nothing.

mod bit_set;
mod column;
mod description;
mod fault;
mod fields;
mod flags;
mod geometry;
mod hash;
mod motion;
mod profile;
mod reinstate;
mod roster;
mod slot;
mod steering;
mod tuning;

pub use bit_set::{BitSet, ones};
pub use column::{CHUNK, NO_BODY};
pub use description::{BodyKind, Dynamics, Form, Locks, Part};
pub use fault::Fault;
pub use fields::{Fields, Source};
pub use flags::Flags;
pub use geometry::{Geometry, GeometryChunk};
pub use hash::{BodyDigests, fold_quad, hash_body};
pub use motion::{Hold, Motion, MotionChunk};
pub use profile::{Profile, check_rotation};
pub use roster::{A_LEVEL, Roster, State};
pub use slot::Slot;
pub use tuning::Tuning;
