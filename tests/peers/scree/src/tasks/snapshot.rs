//! Frames of which each is run twice, from a snapshot, as a rollback would.

use std::time::{Duration, Instant};

use protocol::{Engine, Figures, Result, State};
use scree_physics::Snapshot;
use scree_physics::d3::Rollback;

use crate::Scree;

pub struct Replay {
    scree: Scree,
    rollback: Rollback,
    snapshot: Snapshot,
    save: Duration,
    restore: Duration,
}

impl Replay {
    pub fn new(scree: Scree) -> Self {
        let (rollback, snapshot, save, restore) = Default::default();
        Self { scree, rollback, snapshot, save, restore }
    }
}

impl Engine for Replay {
    /// A frame lies between the save and the restore, so that there is something to undo.
    fn prepare(&mut self) -> Result<()> {
        let Self { scree, rollback, snapshot, .. } = self;
        let start = Instant::now();
        rollback.save(&mut scree.schedule, &mut scree.world, snapshot)?;
        self.save = start.elapsed();
        scree.tick()?;
        let start = Instant::now();
        rollback.restore(&mut scree.schedule, &mut scree.world, snapshot)?;
        self.restore = start.elapsed();
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.scree.tick()
    }

    fn note(&mut self, figures: &mut Figures) {
        figures.note_time("save", self.save);
        figures.note_time("restore", self.restore);
    }

    fn states(&mut self) -> Result<Vec<State>> {
        self.scree.states()
    }
}
