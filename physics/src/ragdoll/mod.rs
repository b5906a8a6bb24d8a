//! Ragdolls: ordinary bodies and joints, made from a list of bones.

mod bone;
mod build;
mod doll;

pub use self::bone::Bone;
pub use self::build::RagdollError;
pub use self::doll::Ragdoll;
