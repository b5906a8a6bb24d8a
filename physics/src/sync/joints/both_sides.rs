//! What import and export share.

use std::sync::Arc;

use hecs::World;

use crate::bodies::{Geometry, Motion};
use crate::components::Joint;
use crate::shapes::Dim;
use crate::solver::{JointSim, Joints};

/// Both sides of a sync of joints.
pub struct JointSync<'a, D: Dim> {
    pub world: &'a mut World,
    pub joints: &'a mut Joints<D>,
    pub geometry: &'a mut Geometry<D>,
    pub motion: &'a mut Motion<D>,
}

impl<D: Dim> JointSync<'_, D> {
    /// Ends the joints that `keep` refuses, and tells whether there were any.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(&JointSim<D>) -> bool) -> bool {
        let before = self.joints.sims.len();
        self.joints.sims.retain(|sim| {
            let kept = keep(sim);
            if !kept {
                sim.wake(self.geometry, self.motion);
            }
            kept
        });
        self.joints.sims.len() < before
    }
}

pub(super) fn component<D: Dim>(sim: &JointSim<D>) -> Joint<D> {
    Joint { def: Arc::clone(&sim.def), reaction: sim.reaction }
}
