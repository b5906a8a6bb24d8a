//! Keeping `Joint` components and the solver's links in step.
//!
//! This happens at the two ends of every tick, not with the import: a link needs its bodies' lasting
//! indices, and what a tick finds does not depend on how many frames came before it.

use hecs::{Entity, World};

use super::SetAside;
use super::last_synced::Physical;
use crate::bodies::{BadValue, Geometry, Motion, StepParams};
use crate::components::Joint;
use crate::shapes::Dim;
use crate::solver::{JointDef, JointReaction, JointSim, Joints};

/// A joint has borne more than its `break_force` or `break_torque`, and its component is gone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroken<D: Dim> {
    entity: Entity,
    joint: Joint<D>,
    tick: u64,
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

/// Both sides of a sync of joints.
pub struct JointSync<'a, D: Dim> {
    pub world: &'a mut World,
    pub joints: &'a mut Joints<D>,
    pub geometry: &'a mut Geometry<D>,
    pub motion: &'a mut Motion<D>,
}

/// The buffers of an import. Nothing in them outlives it.
#[derive(Default)]
pub struct JointScan<D: Dim> {
    /// By link: whether its component still asks for it.
    kept: Vec<bool>,
    /// The components that are not what their links were made from.
    others: Vec<(Entity, JointDef<D>)>,
    arrivals: Vec<JointSim<D>>,
    faulty: Vec<Entity>,
}

impl<D: Dim> JointSync<'_, D> {
    /// Brings in the joints that have come, changed or gone. Every body must have settled.
    pub fn import(
        &mut self,
        scan: &mut JointScan<D>,
        params: &StepParams,
        reports: &mut Vec<SetAside>,
    ) {
        scan.kept.clear();
        scan.kept.resize(self.joints.links.len(), false);
        for (entity, joint) in self.world.query_mut::<(Entity, &Joint<D>)>() {
            let current = self.joints.index_of(entity).filter(|&index| {
                let link = &self.joints.links[index];
                link.description == joint.description && link.holds(self.geometry)
            });
            match current {
                Some(index) => scan.kept[index] = true,
                None => scan.others.push((entity, joint.description)),
            }
        }

        for (entity, description) in scan.others.drain(..) {
            if !description.ends.iter().all(|&end| self.world.contains(end)) {
                // It was there a moment ago.
                let _ = self.world.remove_one::<Joint<D>>(entity);
                continue;
            }
            let mut link = self.link(entity, description, params).unwrap_or_else(|fault| {
                if self.joints.faulty.binary_search(&entity).is_err() {
                    reports.push(SetAside::report(self.world, entity, fault));
                }
                scan.faulty.push(entity);
                None
            });
            let edited = link.as_mut().and_then(|link| self.predecessor(link));
            if let Ok(joint) = self.world.query_one_mut::<&mut Joint<D>>(entity) {
                *joint = link
                    .as_ref()
                    .map_or(Joint { description, reading: JointReaction::default() }, component);
            }
            let Some(link) = link else { continue };
            link.wake(self.geometry, self.motion);
            match edited {
                Some(index) => (self.joints.links[index], scan.kept[index]) = (link, true),
                None => scan.arrivals.push(link),
            }
        }
        scan.faulty.sort_unstable();
        std::mem::swap(&mut self.joints.faulty, &mut scan.faulty);
        scan.faulty.clear();

        let mut kept = scan.kept.iter();
        if self.retain(|_| kept.next() == Some(&true)) || !scan.arrivals.is_empty() {
            scan.arrivals.sort_unstable_by_key(|link| (link.serials, link.digest, link.entity));
            self.joints.links.append(&mut scan.arrivals);
            self.joints.reindex(self.geometry);
        }
    }

    /// The link that a component asks for, or `None` while it rests.
    fn link(
        &self,
        entity: Entity,
        joint: JointDef<D>,
        params: &StepParams,
    ) -> Result<Option<JointSim<D>>, BadValue> {
        if !joint.enabled {
            return Ok(None);
        }
        joint.check(params.limit)?;
        if let [Some(first), Some(second)] = joint.ends.map(|end| self.geometry.index_of(end)) {
            return Ok(Some(JointSim::new(entity, joint, [first, second], self.geometry)));
        }
        match joint.ends.into_iter().find(|&end| !self.world.satisfies::<Physical<D>>(end)) {
            Some(end) => {
                let problem = format!("name {end:?}, which has no RigidBody, Collider or Surface");
                Err(BadValue::new("Joint.ends", problem))
            }
            None => Ok(None),
        }
    }

    /// The place of the link that `link` is an edit of, which it now carries on from.
    fn predecessor(&self, link: &mut JointSim<D>) -> Option<usize> {
        let identity =
            |link: &JointSim<D>| (link.serials, link.description.kind, link.description.collide);
        let index = self.joints.index_of(link.entity)?;
        let old = &self.joints.links[index];
        (identity(old) == identity(link)).then(|| {
            link.succeed(old);
            index
        })
    }

    /// Ends the links that `keep` refuses, and tells whether there were any.
    fn retain(&mut self, mut keep: impl FnMut(&JointSim<D>) -> bool) -> bool {
        let before = self.joints.links.len();
        self.joints.links.retain(|link| {
            let kept = keep(link);
            if !kept {
                link.wake(self.geometry, self.motion);
            }
            kept
        });
        self.joints.links.len() < before
    }

    /// Writes each joint's reading, and removes those that broke in this `tick`.
    pub fn export(&mut self, tick: u64, mut report: impl FnMut(JointBroken<D>)) {
        if self.joints.links.is_empty() {
            return;
        }
        let mut any_broken = false;
        for (entity, joint) in self.world.query_mut::<(Entity, &mut Joint<D>)>() {
            if let Some(link) = self.joints.index_of(entity).map(|index| &self.joints.links[index])
            {
                joint.reading = link.reading;
                any_broken |= link.broken;
            }
        }
        if !any_broken {
            return;
        }
        for link in self.joints.links.iter().filter(|link| link.broken) {
            // Nothing can have touched the world since the tick began.
            let _ = self.world.remove_one::<Joint<D>>(link.entity);
            report(JointBroken { entity: link.entity, joint: component(link), tick });
        }
        self.retain(|link| !link.broken);
        self.joints.reindex(self.geometry);
    }
}

fn component<D: Dim>(link: &JointSim<D>) -> Joint<D> {
    Joint { description: link.description, reading: link.reading }
}
