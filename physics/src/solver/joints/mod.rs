//! Joints, eight at a time, in the same sub-steps and blocks as contacts.
//!
//! A joint has eight [coordinates](coordinate), each of which is free, locked or driven; a
//! [kind](kind) only says which. Each that is not free is a [row](constraint_row), made orthogonal
//! to the locked rows before it, so that one visit solves a whole joint exactly, however long its
//! arms and however light its bodies. Joints that only hold two [points](point) together, and
//! [welds](weld), take shorter ways.
//!
//! Every impulse acts along the rows as they stand when it is applied. That makes a sub-step a soft
//! form of SHAKE (Ryckaert, Ciccotti and Berendsen, 1977), which keeps the energy of a swing. What
//! is loaded or turns too fast for its sub-step [asks for shorter ones](effort), and
//! [geometric stiffness](stiffening) keeps it stable where it cannot have them. What is loaded far
//! beyond the mass of its links is solved [directly](direct). What all this still takes from a
//! frictionless mechanism is [given back](energy).

mod active;
mod axis;
mod batch;
mod check;
mod constraint_row;
mod coordinate;
mod def;
mod direct;
mod drive;
mod effort;
mod ends;
mod energy;
mod frames;
mod gyroscopic;
mod kind;
mod local_frames;
mod lock;
mod matrix;
mod point;
mod rows;
mod set;
mod sim;
mod solver_data;
mod stiffening;
mod weld;

pub(super) use self::active::ActiveJoints;
pub use self::axis::{AxisMode, Drive, JointAxis, Motor, Spring};
pub use self::def::{Anchors, JointDef, Orientation};
pub(super) use self::effort::shortening_for_blow;
pub(super) use self::energy::EnergyBalance;
pub(super) use self::gyroscopic::Gyroscopic;
pub use self::kind::JointKind;
pub use self::local_frames::from_x;
pub(super) use self::rows::JointRows;
pub use self::set::{JOINTS_PER_CHUNK, Joints};
pub use self::sim::{JointReaction, JointSim, Load, WarmStart};
pub(super) use self::stiffening::Stiffening;
