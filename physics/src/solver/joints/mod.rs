//! Joints, eight at a time, in the same sub-steps and blocks as contacts.
//!
//! Every kind of joint is a few [`ConstraintRow`](constraint_row::ConstraintRow)s, each one degree
//! of freedom: first those that it locks, then those that an [`AxisDrive`](drive::AxisDrive)
//! limits, springs or motors. Each row is made orthogonal to the locked ones before it, so that one
//! visit solves a whole joint exactly, however long its arms and however light its bodies.

mod active;
mod batch;
mod constraint_row;
mod def;
mod drive;
mod frames;
mod kind;
mod local_frames;
mod prepare;
mod set;

pub(super) use self::active::ActiveJoints;
pub(super) use self::batch::JointRows;
pub use self::def::{Anchors, JointAxis, JointDef, Motor, Spring};
pub use self::kind::JointKind;
pub use self::set::{JointReaction, JointSim, Joints, WarmStart};
