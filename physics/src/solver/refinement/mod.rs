//! More effort, only for the islands that need it.
//!
//! A contact's spring is as stiff as its sub-step allows, and its arms stay as they are for a whole
//! pass. That does not do for what is small, thin, heavily loaded or turning fast. Such a contact
//! [demands](judge) a *level* n for its island, which is then solved apart, in 2ⁿ times as many
//! sub-steps: 4ⁿ times as stiff. An island that turns fast takes them in 2ⁿ short passes, each with
//! fresh manifolds.
//!
//! Levels follow from the simulated state alone. The [planner](planner) bounds the effort,
//! and a [crowd](crowds) gets only a little.

mod crowds;
mod demand;
mod judge;
mod planner;
mod refiner;
mod simulation;
mod summary;

pub use self::planner::Planner;
pub use self::refiner::Refiner;
pub use self::simulation::Simulation;
