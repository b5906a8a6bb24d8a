//! The five groups that every frame consists of.

use super::{Group, GroupDef, Time};
use crate::graph::Home;
use crate::{Resources, group};

/// The first phase: read input here. Its systems run on the calling thread.
#[group(calling_thread)]
#[derive(Clone, Copy, Debug)]
pub struct Initialization;

/// The second phase: the last word before the ticks.
#[group]
#[derive(Clone, Copy, Debug)]
pub struct LateSimulation;

/// The third phase. It runs once for each tick, which may be never in a frame, or many times.
#[group(repeat = next_tick, in_run_ticks)]
#[derive(Clone, Copy, Debug)]
pub struct FixedStep;

/// The fourth phase, and the home of every system and group that names none.
#[group]
#[derive(Clone, Copy, Debug)]
pub struct Simulation;

/// The last phase: draw here. Its systems run on the calling thread.
#[group(calling_thread)]
#[derive(Clone, Copy, Debug)]
pub struct Presentation;

fn next_tick(resources: &mut Resources, _: u32) -> bool {
    resources.exclusive::<Time>().is_some_and(Time::next_tick)
}

pub(super) fn definitions() -> [GroupDef; 5] {
    let mut phases = [
        Initialization::definition(),
        LateSimulation::definition(),
        FixedStep::definition(),
        Simulation::definition(),
        Presentation::definition(),
    ];
    for (phase, number) in phases.iter_mut().zip(0..) {
        phase.0.declared.home = Home::Phase(number);
    }
    phases
}
