//! Bodies as columns.
//!
//! A body keeps one index, in every column, from its first tick until it is removed. The
//! indices are handed out in an order that depends only on the simulated state (see [`BodySet`]),
//! so anything that walks the columns is deterministic without further care. A bit set says which
//! bodies are awake, so sleeping and waking move nothing.

mod bad_value;
mod bit_set;
mod body_set;
mod buoyancy;
mod changes;
mod collider_material;
mod column;
mod commit;
mod declare;
mod defs;
mod derive;
mod differences;
mod digest;
mod edit;
mod flags;
mod force_fields;
mod forces;
mod geometry;
mod hash;
mod invariant;
mod kind;
mod kinematic_targets;
mod long_step_poses;
mod long_steps;
mod mix_rule;
mod motion;
mod pair_filter;
mod part_tree;
mod properties;
mod quarantine;
mod records;
mod refinement;
mod restore;
mod step_params;
mod touched_part;
mod validate;
mod view;
mod water;

pub use bad_value::{BadValue, check_rotation};
pub use bit_set::{BitSet, WORD, eights, ones};
pub use body_set::{BULK_INSERTION, BodySet, BodyState};
pub use changes::Changes;
pub use collider_material::ColliderMaterial;
pub use column::{BodyColumn, CHUNK, NO_BODY};
pub use defs::{BodyDef, ColliderDef, Part};
pub use differences::Differences;
pub use digest::fold_quad;
pub use flags::Flags;
pub use force_fields::{ForceFields, RadialSource};
pub use forces::ForceDuration;
pub use geometry::{Geometry, GeometryChunk};
pub use hash::BodyDigests;
pub use invariant::{BrokenInvariant, ensure};
pub use kind::{BodyKind, Locks};
pub use long_step_poses::LongMove;
pub use long_steps::{LongStep, LongStepWord, LongSteps};
pub use mix_rule::MixRule;
pub use motion::{Motion, MotionChunk, MotionSlot};
pub use part_tree::placed_box;
pub use properties::BodyProperties;
pub use quarantine::{Quarantine, Rechecked};
pub use records::{
    Acceleration, AngularVelocity, BoundingSphere, LinearVelocity, Material, Obb, Swing,
};
pub use refinement::Refinement;
pub use step_params::StepParams;
pub use touched_part::TouchedPart;
pub use view::{BodyView, BodyViewMut};
pub use water::Water;
