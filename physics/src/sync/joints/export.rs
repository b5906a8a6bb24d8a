//! From the solver to `Joint` components, at the end of a tick.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hecs::Entity;
use scree_scheduler::Pool;

use super::both_sides::{JointSync, component};
use crate::components::Joint;
use crate::shapes::Dim;
use crate::solver::JOINTS_PER_CHUNK;

/// A joint has borne more than its `break_force` or `break_torque`, and its component is gone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroken<D: Dim> {
    pub(crate) entity: Entity,
    pub(crate) joint: Joint<D>,
    pub(crate) tick: u64,
}

impl<D: Dim> JointBroken<D> {
    /// The entity that had the component.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The joint, with the force and torque that broke it. Inserting a clone mends it.
    pub fn joint(&self) -> &Joint<D> {
        &self.joint
    }

    /// The tick in which it broke.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

impl<D: Dim> JointSync<'_, D> {
    /// Writes each joint's reaction, and removes those that broke in this `tick`.
    pub fn export(&mut self, tick: u64, pool: Pool, mut report: impl FnMut(JointBroken<D>)) {
        if self.joints.sims.is_empty() {
            return;
        }
        let (joints, any_broken) = (&*self.joints, AtomicBool::new(false));
        let components = self.world.query_mut::<(Entity, &mut Joint<D>)>();
        pool.for_each(components.into_iter_batched(JOINTS_PER_CHUNK as u32), |batch| {
            for (entity, joint) in batch {
                let Some(sim) = joints.index_of(entity).map(|it| &joints.sims[it]) else {
                    continue;
                };
                joint.reaction = sim.reaction;
                if sim.broken {
                    any_broken.store(true, Relaxed);
                }
            }
        });
        self.joints.end_tick(pool);
        if !any_broken.into_inner() {
            return;
        }
        for sim in self.joints.sims.iter().filter(|sim| sim.broken) {
            // Cannot fail: no system has had the world since the tick began.
            let _ = self.world.remove_one::<Joint<D>>(sim.entity);
            report(JointBroken { entity: sim.entity, joint: component(sim), tick });
        }
        self.retain(|sim| !sim.broken);
        self.joints.reindex(self.geometry);
    }
}
