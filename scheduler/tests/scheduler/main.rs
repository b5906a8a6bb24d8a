//! The scheduler's promises, through its public API. One binary, to link once.

mod allocation;
mod build_errors;
mod clearing;
mod commands;
mod conditions;
mod diagnostics;
mod events;
mod failures;
mod float_modes;
mod handles;
mod macro_misuse;
mod order;
mod parallel;
mod params;
mod pool;
mod pool_model;
mod random_graphs;
mod random_systems;
mod support;
mod time;
mod tracing_output;
