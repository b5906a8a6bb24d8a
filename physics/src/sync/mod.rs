//! Keeping the `hecs` world and the columns of bodies in step.
//!
//! The [`LastSynced`] holds each entity's components as they were last synced. Import compares them
//! with the world, in parallel, and looks closer only at what differs; export writes only what
//! moved, and leaves alone what the game has written since.

mod admit;
mod character_checks;
mod character_teleports;
mod drawn;
mod export;
mod generation;
mod import;
mod joints;
mod last_synced;
mod ledger;
mod record;
mod retired;
mod rows;
mod scan;
mod set_aside;
mod sources;
mod waiting;
mod writes;

use hecs::World;
use scree_scheduler::Pool;

pub use self::drawn::add_render_transforms;
pub use self::generation::{entity, generation};
pub use self::joints::{JointBroken, JointScan, JointSync};
pub use self::last_synced::LastSynced;
pub use self::record::{ComponentMask, SyncRecord, SyncStatus};
pub use self::retired::RetiredEntities;
pub use self::rows::{ROWS, Rows, chunks_or_empty};
pub use self::set_aside::SetAside;
pub use self::sources::import_sources;
use crate::bodies::{BodySet, BodyViewMut, Quarantine, StepParams};
use crate::shapes::Dim;

/// Both sides of a sync.
pub struct Syncing<'a, D: Dim> {
    pub world: &'a mut World,
    pub last_synced: &'a mut LastSynced<D>,
    pub bodies: BodyViewMut<'a, D>,
    pub quarantine: &'a mut Quarantine,
    pub body_set: &'a mut BodySet<D>,
    pub params: &'a StepParams,
    pub pool: Pool<'a>,
}

impl<'a, D: Dim> Syncing<'a, D> {
    /// The pool, or the calling thread alone if a sync is not worth waking a worker for.
    fn select_pool(&self) -> Pool<'a> {
        const SERIAL_BODIES: usize = 2048;
        match self.body_set.count > SERIAL_BODIES {
            true => self.pool,
            false => self.bodies.geometry.select_pool(self.pool),
        }
    }
}
