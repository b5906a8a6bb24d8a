//! What a written `Transform` or `Velocity` does to a body.

use super::Syncing;
use super::last_synced::Written;
use crate::bodies::Flags;
use crate::components::{Transform, Velocity};
use crate::math::Pose;
use crate::shapes::Dim;

impl<D: Dim> Syncing<'_, D> {
    /// Hands to their bodies the values that the scan has listed. Tells whether there were any.
    pub(super) fn import_writes(&mut self) -> bool {
        let mut batches = std::mem::take(&mut self.last_synced.batches);
        let mut any = false;
        for found in batches.iter_mut().filter(|it| it.placed.len() + it.steered.len() > 0) {
            any = true;
            // The scan compares bits, so a zero may only have changed its sign.
            for Written { id, body, value } in found.placed.drain(..) {
                let record = self.last_synced.ledger.entry(id);
                let differs = record.transform() != value;
                (record.position, record.rotation) = (value.position, value.rotation);
                if differs {
                    self.write_pose(body as usize, value, true);
                }
            }
            for Written { id, body, value } in found.steered.drain(..) {
                let record = self.last_synced.ledger.entry(id);
                if std::mem::replace(&mut record.velocity, value) != value {
                    self.write_velocity(body as usize, value);
                }
            }
        }
        self.last_synced.batches = batches;
        any
    }

    /// Teleports a body, or gives a kinematic one its target if it `may_aim`.
    pub(super) fn write_pose(&mut self, body: usize, transform: Transform<D>, may_aim: bool) {
        let Self { bodies, body_set, .. } = self;
        let origin =
            Pose { position: transform.position, rotation: D::normalize(transform.rotation) };
        if may_aim && bodies.geometry.flags[body].has(Flags::KINEMATIC) {
            bodies.motion.set_target(body, bodies.geometry.properties[body].centred(origin));
        } else {
            body_set.teleport(bodies, body, origin);
        }
    }

    #[inline(always)]
    pub(super) fn write_velocity(&mut self, body: usize, velocity: Velocity<D>) {
        let (properties, motion) =
            (&self.bodies.geometry.properties[body], &mut *self.bodies.motion);
        let (linear, angular) = properties.allowed(velocity.linear, velocity.angular);
        motion.linear[body].velocity.set(linear);
        motion.angular[body].velocity.set(angular);
        motion.target_driven.set(body, false);
        motion.mark_written(body);
    }
}
