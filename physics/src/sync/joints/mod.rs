//! Keeping `Joint` components and the solver's joints in step.
//!
//! This happens at the two ends of every tick, not with the import of bodies: a joint needs its
//! bodies' lasting indices, and what a tick finds must not depend on how many frames came before it.

mod both_sides;
mod export;
mod import;

pub use self::both_sides::JointSync;
pub use self::export::JointBroken;
pub use self::import::JointScan;
