//! Snapshots of recent frames, to step back by.

use std::collections::VecDeque;

use scree_physics::generic::Rollback;
use scree_physics::scheduler::prelude::*;
use scree_physics::{Dim, PhysicsStats, Snapshot};

use super::grab::Grab;
use crate::error::Result;
use crate::games::{Caption, Controls, Follow, Tint};

const MOST_FRAMES: usize = 600;
/// Bounds the memory: the bodies in all snapshots together.
const MOST_BODIES: usize = 1_000_000;

/// The state at the start of each frame that held a tick, with what the player did in that frame.
/// So playing on from one repeats any tick of its frame.
#[derive(Default)]
pub struct History {
    /// Oldest first, each at a later tick than the last.
    frames: VecDeque<(u64, Snapshot)>,
}

impl History {
    /// Adds what the window keeps to the game's own `Rollback`, if it has one.
    pub fn install<D: Dim>(resources: &mut Resources) {
        let rollback = resources.remove::<Rollback<D>>().unwrap_or_default();
        resources.insert(
            rollback
                .with_unstored_component::<Tint>()
                .with_unstored_component::<Follow>()
                .with_unstored_resource::<Caption>()
                .with_unstored_resource::<Controls>()
                .with_unstored_resource::<Grab>(),
        );
    }

    /// The earliest tick that can be gone back to.
    pub fn first_tick(&self) -> Option<u64> {
        self.frames.front().map(|&(tick, _)| tick)
    }

    pub fn record<D: Dim>(&mut self, schedule: &mut Schedule, world: &mut World) -> Result {
        let tick = schedule.resource::<Time>().tick();
        let room =
            (MOST_BODIES / schedule.resource::<PhysicsStats>().bodies.max(1)).min(MOST_FRAMES);
        // Saving into a used snapshot reuses its memory.
        let repeats = self.frames.back().is_some_and(|&(last, _)| last == tick);
        let mut spare = if repeats { self.frames.pop_back() } else { None };
        let surplus = (self.frames.len() + 1).saturating_sub(room).min(self.frames.len());
        spare = spare.or(self.frames.drain(..surplus).next());
        if room > 0 {
            let (_, mut snapshot) = spare.unwrap_or_default();
            with_rollback::<D>(schedule, |it, schedule| {
                Ok(it.save(schedule, world, &mut snapshot)?)
            })?;
            self.frames.push_back((tick, snapshot));
        }
        Ok(())
    }

    /// Goes back to the last frame that began before `tick`, or else to the first.
    pub fn rewind<D: Dim>(
        &mut self,
        tick: u64,
        schedule: &mut Schedule,
        world: &mut World,
    ) -> Result {
        self.frames.truncate(self.frames.partition_point(|&(start, _)| start < tick).max(1));
        let Some((_, snapshot)) = self.frames.back() else { return Ok(()) };
        with_rollback::<D>(schedule, |it, schedule| {
            Ok(it.restore(schedule, world, snapshot).map(drop)?)
        })
    }
}

/// A `Rollback` needs the whole schedule, so it leaves the resources while it works.
fn with_rollback<D: Dim>(
    schedule: &mut Schedule,
    work: impl FnOnce(&mut Rollback<D>, &mut Schedule) -> Result,
) -> Result {
    let mut rollback = schedule.resources_mut().remove().ok_or("the history is not installed")?;
    let outcome = work(&mut rollback, schedule);
    schedule.resources_mut().insert(rollback);
    outcome
}
