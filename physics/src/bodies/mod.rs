//! Bodies as columns.
//!
//! A body keeps one index, in every column, from the tick that it joins at until it leaves. The
//! indices are handed out in an order that depends only on the simulated state (see [`BodySet`]),
//! so anything that walks the columns is deterministic without further care. A bit set says which
//! bodies are awake, so sleeping and waking move nothing.

mod bad_value;
mod bit_set;
mod body_set;
mod changes;
mod column;
mod defs;
mod fields;
mod flags;
mod geometry;
mod hash;
mod invariant;
mod kinematic_targets;
mod motion;
mod properties;
mod records;
mod reinstate;
mod slot;
mod step_params;
mod validate;

pub use bad_value::BadValue;
pub use bit_set::{BitSet, ones};
pub use body_set::{A_LEVEL, BodySet, BodyState};
pub use changes::Changes;
pub use column::{CHUNK, NO_BODY};
pub use defs::{BodyDef, BodyKind, ColliderDef, Locks, Part};
pub use fields::{ForceFields, RadialSource};
pub use flags::Flags;
pub use geometry::{Geometry, GeometryChunk};
pub use hash::{BodyDigests, fold_quad, hash_body};
pub use invariant::{BrokenInvariant, ensure};
pub use motion::{ForceDuration, Motion, MotionChunk};
pub use properties::{BodyProperties, check_rotation};
pub use records::{Acceleration, AngularVelocity, BoundingSphere, LinearVelocity, Material, Obb};
pub use slot::Slot;
pub use step_params::StepParams;
