//! What the last frame cost.

use std::time::Duration;

use scree_scheduler::__private::Stopwatch;

/// A part of the frame that is timed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Import,
    Gravity,
    Characters,
    Friction,
    Map,
    Detection,
    Solver,
    Surfaces,
    Integrate,
    Events,
    Export,
}

const STAGE_NAMES: [&str; 11] = [
    "import",
    "gravity",
    "characters",
    "friction",
    "map",
    "detection",
    "solver",
    "surfaces",
    "integrate",
    "events",
    "export",
];

/// Counts and times of the last frame, as of its export. A resource.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PhysicsStats {
    /// The simulated bodies of every kind, static colliders and surfaces included.
    pub bodies: usize,
    /// The dynamic bodies that are awake, and the kinematic ones.
    pub awake: usize,
    /// The dynamic bodies that are asleep.
    pub asleep: usize,
    /// Those among them that level of detail has frozen.
    pub frozen: usize,
    /// The awake bodies that are in a step of more than one pass.
    pub long_stepping: usize,
    /// The bodies that wait for room under `world.max_bodies`.
    pub waiting: usize,
    /// The pairs that the map found in the last pass.
    pub pairs: usize,
    /// The contacts of the last pass, those about to touch included.
    pub contacts: usize,
    /// The most bodies whose search for pairs was cut short in any pass of the frame.
    pub capped_bodies: usize,
    /// The most sensors that reached the limit on overlaps in any pass of the frame.
    pub capped_sensors: usize,
    /// The bodies that the last pass solved in finer steps than the rest.
    pub refined_bodies: usize,
    /// The bodies that needed finer steps than the size of their island allowed.
    pub limited_bodies: usize,
    /// The bodies in each tier of detail in the last pass. Without tiers, all are in the first.
    pub bodies_by_tier: [usize; 4],
    /// Those among them whose search was cut short.
    pub capped_by_tier: [usize; 4],
    /// The instruction set in use, such as `"avx2"`.
    pub simd: &'static str,
    stages: [Duration; STAGE_NAMES.len()],
}

impl PhysicsStats {
    /// The time that each stage took, over all passes of the frame. Zero on wasm, without the
    /// `web` feature.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        STAGE_NAMES.into_iter().zip(self.stages)
    }
}

/// The statistics of the frame that is under way.
#[derive(Debug, Default)]
pub(crate) struct FrameStats {
    pub stats: PhysicsStats,
    pub warned_of_caps: bool,
    warned_of_capped_sensors: bool,
}

impl FrameStats {
    /// Does `work`, and counts the time that it takes towards `stage`.
    #[inline]
    pub fn time<R>(&mut self, stage: Stage, work: impl FnOnce() -> R) -> R {
        let start = Stopwatch::start();
        let result = work();
        self.stats.stages[stage as usize] += start.elapsed();
        result
    }

    /// Counts the sensors that reached their limit in a pass, and warns the first time.
    pub fn count_capped_sensors(&mut self, capped: usize) {
        self.stats.capped_sensors = self.stats.capped_sensors.max(capped);
        if capped > 0 && !std::mem::replace(&mut self.warned_of_capped_sensors, true) {
            scree_scheduler::warn!(
                "{capped} sensors overlap so many bodies that they report only some"
            );
        }
    }

    /// Ends the frame, and gives its statistics.
    pub fn finish(&mut self) -> PhysicsStats {
        let stats = self.stats.clone();
        (self.stats.stages, self.stats.capped_bodies) = Default::default();
        self.stats.capped_sensors = 0;
        stats
    }
}
