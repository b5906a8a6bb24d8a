//! From `Joint` components to the solver, at the start of a tick.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hecs::Entity;
use scree_scheduler::Pool;

use super::both_sides::{JointSync, component};
use crate::bodies::{BadValue, StepParams};
use crate::components::Joint;
use crate::shapes::Dim;
use crate::solver::{JOINTS_PER_CHUNK, JointDef, JointReaction, JointSim};
use crate::sync::SetAside;
use crate::sync::record::Physical;

/// The buffers of an import.
#[derive(Default)]
pub struct JointScan<D: Dim> {
    /// By joint: whether its component still asks for it.
    kept: Vec<bool>,
    /// The components that are not what their joints were made from.
    others: Vec<(Entity, Arc<JointDef<D>>)>,
    arrivals: Vec<JointSim<D>>,
    faulty: Vec<Entity>,
    /// Whether the last import had more to do than to compare pointers, as this one then may.
    was_busy: bool,
}

impl<D: Dim> JointSync<'_, D> {
    /// Brings in the joints that have come, changed or gone. Every body must have its index.
    pub fn import(
        &mut self,
        scan: &mut JointScan<D>,
        params: &StepParams,
        tick_seconds: f32,
        reports: &mut Vec<SetAside>,
        pool: Pool,
    ) {
        if !scan.was_busy && self.is_unchanged(pool) {
            return self.joints.faulty.clear();
        }
        scan.was_busy = false;
        scan.kept.clear();
        scan.kept.resize(self.joints.sims.len(), false);
        for (entity, joint) in self.world.query_mut::<(Entity, &Joint<D>)>() {
            let current = self.joints.index_of(entity).filter(|&index| {
                let (sim, def) = (&mut self.joints.sims[index], &joint.def);
                if !sim.has_bodies(self.geometry) {
                    return false;
                }
                if Arc::ptr_eq(&sim.def, def) {
                    return true;
                }
                scan.was_busy = true;
                if sim.def == *def {
                    return true;
                }
                // What a game sets in every tick, such as a motor or a target, is edited in place.
                let identity = |def: &JointDef<D>| (def.ends, def.kind, def.collide, def.enabled);
                let is_edit = identity(&sim.def) == identity(def)
                    && def.is_placed()
                    && def.check(params.limit).is_ok();
                if is_edit {
                    sim.edit(def, tick_seconds);
                    sim.wake(self.geometry, self.motion);
                }
                is_edit
            });
            match current {
                Some(index) => scan.kept[index] = true,
                None => scan.others.push((entity, Arc::clone(&joint.def))),
            }
        }

        scan.was_busy |= !scan.others.is_empty();
        for (entity, def) in scan.others.drain(..) {
            if !def.ends.iter().all(|&end| self.world.contains(end)) {
                // Cannot fail: the entity came from the query above.
                let _ = self.world.remove_one::<Joint<D>>(entity);
                continue;
            }
            let mut sim = self.sim(entity, &def, params).unwrap_or_else(|fault| {
                if self.joints.faulty.binary_search(&entity).is_err() {
                    reports.push(SetAside::report(self.world, entity, fault));
                }
                scan.faulty.push(entity);
                None
            });
            let edited = sim.as_mut().and_then(|sim| self.predecessor(sim, tick_seconds));
            if let Ok(joint) = self.world.query_one_mut::<&mut Joint<D>>(entity) {
                *joint = sim
                    .as_ref()
                    .map_or(Joint { def, reaction: JointReaction::default() }, component);
            }
            let Some(sim) = sim else { continue };
            sim.wake(self.geometry, self.motion);
            match edited {
                Some(index) => (self.joints.sims[index], scan.kept[index]) = (sim, true),
                None => scan.arrivals.push(sim),
            }
        }
        scan.faulty.sort_unstable();
        std::mem::swap(&mut self.joints.faulty, &mut scan.faulty);
        scan.faulty.clear();

        let mut kept = scan.kept.iter();
        if self.retain(|_| kept.next() == Some(&true)) || !scan.arrivals.is_empty() {
            scan.arrivals.sort_unstable_by_key(|sim| (sim.serials, sim.digest, sim.entity));
            self.joints.sims.append(&mut scan.arrivals);
            self.joints.reindex(self.geometry);
        }
    }

    /// Whether each component shares the definition of its joint, and each joint has both.
    fn is_unchanged(&mut self, pool: Pool) -> bool {
        let (joints, geometry) = (&*self.joints, &*self.geometry);
        let (kept, others) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let is_kept = |(entity, joint): (Entity, &Joint<D>)| {
            let sim = joints.index_of(entity).map(|index| &joints.sims[index]);
            sim.is_some_and(|sim| Arc::ptr_eq(&sim.def, &joint.def) && sim.has_bodies(geometry))
        };
        let components = self.world.query_mut::<(Entity, &Joint<D>)>();
        pool.for_each(components.into_iter_batched(JOINTS_PER_CHUNK as u32), |mut batch| {
            match batch.try_fold(0, |count, it| is_kept(it).then_some(count + 1)) {
                Some(count) => kept.fetch_add(count, Relaxed),
                None => others.fetch_add(1, Relaxed),
            };
        });
        [kept.into_inner(), others.into_inner()] == [joints.sims.len(), 0]
    }

    /// The joint that a component asks for, or `None` while it rests.
    fn sim(
        &self,
        entity: Entity,
        joint: &Arc<JointDef<D>>,
        params: &StepParams,
    ) -> Result<Option<JointSim<D>>, BadValue> {
        if !joint.enabled {
            return Ok(None);
        }
        joint.check(params.limit)?;
        if let [Some(first), Some(second)] = joint.ends.map(|end| self.geometry.index_of(end)) {
            return Ok(Some(JointSim::new(
                entity,
                Arc::clone(joint),
                [first, second],
                self.geometry,
            )));
        }
        match joint.ends.into_iter().find(|&end| !self.world.satisfies::<Physical<D>>(end)) {
            Some(end) => {
                let problem = format!("name {end:?}, which has no RigidBody, Collider or Surface");
                Err(BadValue::new("Joint.ends", problem))
            }
            None => Ok(None),
        }
    }

    /// The place of the joint that `sim` is an edit of, which it now carries on from.
    fn predecessor(&self, sim: &mut JointSim<D>, tick_seconds: f32) -> Option<usize> {
        let identity = |sim: &JointSim<D>| (sim.serials, sim.def.kind, sim.def.collide);
        let index = self.joints.index_of(sim.entity)?;
        let old = &self.joints.sims[index];
        (identity(old) == identity(sim)).then(|| {
            sim.continue_from(old, tick_seconds);
            index
        })
    }
}
