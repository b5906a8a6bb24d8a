//! Solving all the joints of a mechanism at once.
//!
//! Sweeps pass a pull along a chain one joint at a time, and each joint is only as stiff as its
//! lighter body allows. So a [mechanism](mechanisms) that is long, or holds a heavy body by light
//! ones, gets one linear [system] instead. For a tree, that costs time in proportion to the joints
//! (Baraff, "Linear-time dynamics using Lagrange multipliers", 1996); so it does here for a bridge
//! or a linkage, whose few loops the [elimination] takes in.

mod aims;
mod elimination;
mod flywheel;
mod link;
mod matrix;
mod mechanisms;
mod node;
mod pivoting;
mod sweeps;
mod system;
mod term;

pub use self::mechanisms::{Mechanism, Mechanisms};
pub use self::system::DirectSystem;
