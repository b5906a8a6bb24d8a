//! What the frames of a run cost.

use std::time::Duration;

use scree_physics::PhysicsStats;

/// Times leave out the first frame, which loads the scene.
#[derive(Default)]
pub struct FrameTimes {
    started: bool,
    frames: Vec<Duration>,
    /// The total of each stage, in running order.
    stages: Vec<(&'static str, Duration)>,
    /// The most in any one frame.
    pub capped_bodies: usize,
}

impl FrameTimes {
    pub fn add_frame(&mut self, length: Duration, stats: &PhysicsStats) {
        self.capped_bodies = self.capped_bodies.max(stats.capped_bodies);
        if !std::mem::replace(&mut self.started, true) {
            self.stages = stats.stages().map(|(name, _)| (name, Duration::ZERO)).collect();
            return;
        }
        self.frames.push(length);
        for ((_, total), (_, time)) in self.stages.iter_mut().zip(stats.stages()) {
            *total += time;
        }
    }

    pub fn mean_ms(&self) -> f64 {
        self.each_frame(self.frames.iter().sum())
    }

    /// By nearest rank.
    pub fn p99_ms(&self) -> f64 {
        let mut frames = self.frames.clone();
        frames.sort_unstable();
        let rank = (frames.len() * 99).div_ceil(100);
        frames[..rank].last().map_or(0.0, |frame| frame.as_secs_f64() * 1e3)
    }

    /// The mean of each stage.
    pub fn stage_ms(&self) -> Vec<(&'static str, f64)> {
        self.stages.iter().map(|&(name, total)| (name, self.each_frame(total))).collect()
    }

    fn each_frame(&self, total: Duration) -> f64 {
        total.as_secs_f64() * 1e3 / self.frames.len().max(1) as f64
    }
}
