//! Joints, eight at a time, in the same sub-steps and blocks as contacts.
//!
//! Every kind of joint is a few [`Line`](line::Line)s, each one degree of freedom: first those that
//! it locks, then those that a [`Drive`](drive::Drive) limits, springs or motors. Each line is made
//! orthogonal to the locked ones before it, so that one visit solves a whole joint exactly, however
//! long its arms and however light its bodies.

mod agenda;
mod description;
mod drive;
mod layout;
mod line;
mod pack;
mod placing;
mod row;
mod table;

pub(super) use self::agenda::Agenda;
pub use self::description::{Anchors, Bearing, Description, JointKind, Motor, Spring};
pub(super) use self::row::JointRows;
pub use self::table::{Joints, Link, Reading};
