//! Building and running a frame: definitions, phases, time and the executor.

mod accumulator;
mod builder;
mod bundle;
mod definition;
mod executor;
mod member;
mod pace;
mod parallel;
mod phases;
mod plan;
mod schedule;
mod time;

pub use builder::{ScheduleBuilder, SystemBundle};
pub use definition::{Group, GroupDef, Identity, SystemDef};
pub use phases::{FixedStep, Initialization, LateSimulation, Presentation, Simulation};
pub use schedule::Schedule;
pub use time::{SimulatedTime, Time, TimeError};
