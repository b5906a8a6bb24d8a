//! Contacts and joints, solved in sub-steps.
//!
//! Most islands are solved together by one [soft step](soft_step). Those that it would leave soft
//! or wrong are [refined](refinement): solved apart, in finer steps.

mod block;
mod colour;
mod context;
mod flight;
mod general;
mod integration;
mod inverse_mass;
mod joints;
mod outcome;
mod pass;
mod phases;
mod portions;
mod precession;
mod refinement;
mod restitution;
mod round;
mod soft_step;
mod softness;
mod solver_bodies;
mod stage;
mod twists;

pub use self::joints::{
    Anchors, AxisMode, Drive, JOINTS_PER_CHUNK, JointAxis, JointDef, JointKind, JointReaction,
    JointSim, Joints, Load, Motor, Orientation, Spring, WarmStart, from_x,
};
pub use self::outcome::Suspects;
pub use self::pass::Solver;
pub use self::refinement::Simulation;
