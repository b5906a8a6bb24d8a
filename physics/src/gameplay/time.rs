//! Time as the physics pipeline sees it.

use scree_scheduler::Time;
use serde::{Deserialize, Serialize};

use crate::settings::TimeScale;

/// The time scale, and the time within a pass. A resource.
///
/// A tick holds scale × substeps passes, each as long as at scale 1: hastening the simulation
/// does not change its results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhysicsTime {
    scale: TimeScale,
    pub(crate) substeps: u32,
    /// The length of a pass.
    seconds: f64,
    elapsed: f64,
    passes: u64,
    /// How many passes the current tick holds.
    planned: u32,
    in_pass: bool,
}

impl PhysicsTime {
    pub(crate) fn new() -> Self {
        Self {
            scale: TimeScale::Normal,
            substeps: 1,
            seconds: 0.0,
            elapsed: 0.0,
            passes: 0,
            planned: 0,
            in_pass: false,
        }
    }

    /// How many times as fast as the ticks physics runs.
    pub fn scale(&self) -> TimeScale {
        self.scale
    }

    /// Sets the [`scale`](Self::scale), from the next tick on.
    pub fn set_scale(&mut self, scale: TimeScale) {
        self.scale = scale;
    }

    /// The passes in a tick at scale 1: the setting `time.substeps`.
    pub fn substeps(&self) -> u32 {
        self.substeps
    }

    /// The length of the current pass in seconds, whatever the scale; 0 outside a pass.
    pub fn delta(&self) -> f32 {
        if self.in_pass { self.seconds as f32 } else { 0.0 }
    }

    /// The seconds simulated so far, the current pass included.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// The passes run so far, the current one included.
    pub fn passes(&self) -> u64 {
        self.passes
    }

    /// Goes back to a saved moment between two ticks.
    pub(crate) fn restore(&mut self, scale: TimeScale, passes: u64, elapsed: f64) {
        (self.scale, self.passes, self.elapsed) = (scale, passes, elapsed);
    }

    /// Plans a tick that lasts `fixed_delta`, and gives the length of its passes.
    pub(crate) fn begin_tick(&mut self, fixed_delta: f64) -> f32 {
        self.seconds = fixed_delta / f64::from(self.substeps);
        self.planned = self.scale.factor() * self.substeps;
        self.seconds as f32
    }

    pub(crate) fn in_pass(&self) -> bool {
        self.in_pass
    }

    /// How many passes the current tick holds.
    pub(crate) fn planned(&self) -> u32 {
        self.planned
    }

    /// The scale that the current tick was planned with.
    pub(crate) fn scale_in_tick(&self) -> TimeScale {
        TimeScale::from_factor(self.planned / self.substeps).unwrap_or(self.scale)
    }

    /// Starts another pass, if the tick holds more than `done`.
    pub(crate) fn next_pass(&mut self, done: u32) -> bool {
        self.in_pass = done < self.planned;
        if self.in_pass {
            self.elapsed += self.seconds;
            self.passes += 1;
        }
        self.in_pass
    }
}

/// Whether `run_ticks` is running with no ticks. That is no system's turn, so it neither begins nor
/// ends a force.
pub(crate) fn is_only_a_sync(time: &Time) -> bool {
    time.is_stepping() && time.delta_f64() == 0.0
}
