//! Building and running a frame: definitions, phases, states, time and the executor.

mod accumulator;
mod audit;
mod builder;
mod bundle;
mod chain;
mod condition;
mod definition;
mod executor;
mod gating;
mod member;
mod mirror;
mod mirror_plan;
mod mirroring;
mod pace;
mod parallel;
mod phases;
mod plan;
mod schedule;
mod state;
mod state_machine;
mod states;
mod time;
mod trace;
mod transitions;

pub use builder::{ScheduleBuilder, SystemBundle};
pub use chain::{Chain, chain};
pub use condition::{Condition, IntoCondition, not};
pub use definition::{Group, GroupDef, Identity, SystemDef};
pub use mirror::Mirror;
pub use phases::{FixedStep, Initialization, LateSimulation, Presentation, Simulation};
pub use schedule::Schedule;
pub use state::{During, NextState, OnEnter, OnExit, State, StateType, in_state};
pub use states::States;
pub use time::{SimulatedTime, Time, TimeError};
