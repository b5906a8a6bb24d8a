//! Why a snapshot was refused.

use std::borrow::Cow;

use scree_scheduler::ScheduleError;

/// Why a snapshot could not be saved, read or restored. The running state is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The schedule has no physics of this dimension, or it still awaits its settings.
    #[error("the schedule has no {0}D physics, or it still awaits its settings")]
    NotReady(usize),
    /// Starting physics, or bringing in the game's last changes, failed.
    #[error(transparent)]
    Schedule(#[from] ScheduleError),
    /// Nothing has been saved in the snapshot.
    #[error("the snapshot is empty: nothing has been saved in it")]
    Empty,
    /// It was written by a later Scree.
    #[error("the snapshot has format version {found}; this build reads up to version {newest}")]
    Newer {
        /// Its version.
        found: u32,
        /// The last that this build knows.
        newest: u32,
    },
    /// It is of the other dimension.
    #[error("the snapshot is of a {found}D simulation, and this one is {running}D")]
    Dimension {
        /// Its dimension.
        found: usize,
        /// That of the schedule.
        running: usize,
    },
    /// It holds something that is not registered here, and would be lost.
    #[error(
        "the snapshot holds {0:?}, which is not registered with this Rollback; register it, \
         migrate it or drop it"
    )]
    Unregistered(String),
    /// It lacks a part that every snapshot has.
    #[error("the snapshot lacks {0:?}, which every snapshot has")]
    Lacks(String),
    /// A saved game has a collider on a layer that the running settings do not name.
    #[error("the saved game has a collider on the layer {0:?}; add that to layers.names")]
    UnknownLayer(String),
    /// It cannot be what was saved.
    #[error("the snapshot is damaged: in {part}, {problem}")]
    Damaged {
        /// Where.
        part: String,
        /// What is wrong there.
        problem: String,
    },
}

/// What is wrong with a stored section.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Corrupt(Cow<'static, str>);

impl Corrupt {
    pub fn new(problem: impl Into<Cow<'static, str>>) -> Self {
        Self(problem.into())
    }

    pub fn because(error: impl ToString) -> Self {
        Self::new(error.to_string())
    }

    pub fn within(self, part: &str) -> SnapshotError {
        SnapshotError::Damaged { part: part.into(), problem: self.0.into() }
    }
}

/// Fails with `problem` unless something `holds`.
pub fn require(holds: bool, problem: &'static str) -> Result<(), Corrupt> {
    if holds { Ok(()) } else { Err(Corrupt::new(problem)) }
}
