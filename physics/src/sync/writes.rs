//! What a written `Transform` or `Velocity` does to a body.

use scree_scheduler::Pool;

use super::Syncing;
use super::last_synced::{BatchScan, Written};
use super::rows::ROWS;
use crate::bodies::{Flags, Motion};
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
        }
        if any {
            self.steer(&batches);
            batches.iter_mut().for_each(|found| found.steered.clear());
        }
        self.last_synced.batches = batches;
        any
    }

    /// A game may steer a whole crowd, so the records, the velocities and the marks are each written
    /// by a task of their own.
    fn steer(&mut self, batches: &[BatchScan<D>]) {
        let (pool, ledger) = (self.select_pool(), &mut self.last_synced.ledger);
        let Motion { linear, angular, sleep_time, target_driven, written, unexported, .. } =
            &mut *self.bodies.motion;
        let all = || batches.iter().flat_map(|found| &found.steered);
        let tasks: [&mut (dyn FnMut() + Send); 3] = [
            &mut || all().for_each(|it| ledger.entry(it.id).velocity = it.value.written),
            &mut || {
                for it in all() {
                    if let Some(allowed) = it.value.allowed {
                        linear[it.body as usize].velocity.set(allowed.linear);
                        angular[it.body as usize].velocity.set(allowed.angular);
                    }
                }
            },
            &mut || {
                for body in all().filter(|it| it.value.allowed.is_some()).map(|it| it.body as usize)
                {
                    sleep_time[body] = 0.0;
                    target_driven.set(body, false);
                    written.set(body, true);
                    unexported.set(body, true);
                }
            },
        ];
        let is_crowd = batches.iter().map(|found| found.steered.len()).sum::<usize>() > ROWS;
        if is_crowd { pool } else { Pool::serial() }.for_each(tasks, |task| task());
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
