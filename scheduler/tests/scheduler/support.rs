//! Shared by the tests.

use scree_scheduler::prelude::*;

/// Runs one frame of 20 ms: one tick, at the default rate.
pub fn frame(schedule: &mut Schedule, world: &mut World) {
    schedule.update(world, 0.02).unwrap();
}
