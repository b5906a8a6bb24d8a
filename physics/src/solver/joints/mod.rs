//! Joints, eight at a time, in the same sub-steps and blocks as contacts.
//!
//! Every kind of joint is a few [`ConstraintRow`](line::ConstraintRow)s, each one degree of freedom: first those that
//! it locks, then those that a [`Drive`](drive::Drive) limits, springs or motors. Each line is made
//! orthogonal to the locked ones before it, so that one visit solves a whole joint exactly, however
//! long its arms and however light its bodies.

mod active;
mod def;
mod drive;
mod layout;
mod line;
mod placing;
mod prepare;
mod row;
mod table;

pub(super) use self::active::ActiveJoints;
pub use self::def::{Anchors, JointAxis, JointDef, JointKind, Motor, Spring};
pub(super) use self::row::JointRows;
pub use self::table::{JointReaction, JointSim, Joints};
