//! Bodies that cannot be simulated as they are.

use std::fmt;

use hecs::{Entity, World};

use super::Syncing;
use super::last_synced::SyncStatus;
use crate::bodies::BadValue;
use crate::components::Name;
use crate::shapes::Dim;

/// A body has a value that cannot be simulated, or has left the world's limit.
///
/// It is now as if disabled. It rejoins once one of its physics components is written and all are
/// in order; after a bad force or impulse, `RigidBody::set_enabled(true)` is enough. A `Joint`
/// with a bad value is reported in the same way, and rests until it is mended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SetAside {
    entity: Entity,
    name: Option<Name>,
    fault: BadValue,
}

impl SetAside {
    /// Warns of a fault, and gives its event.
    pub(super) fn report(world: &World, entity: Entity, fault: BadValue) -> Self {
        let name = world.get::<&Name>(entity).ok().map(|name| Name::clone(&name));
        let event = Self { entity, name, fault };
        tracing::warn!("{event}");
        event
    }

    /// The body's entity.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Where the bad value is, such as `"Velocity.linear"` or `"force"`.
    pub fn field(&self) -> &'static str {
        self.fault.field
    }
}

impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {:?}", self.entity)?;
        if let Some(name) = &self.name {
            write!(f, " (\"{name}\")")?;
        }
        write!(f, " is set aside: {} {}", self.fault.field, self.fault.problem)
    }
}

impl<D: Dim> Syncing<'_, D> {
    pub(super) fn set_aside(&mut self, entity: Entity, fault: BadValue) {
        self.withdraw(entity, SyncStatus::Idle);
        self.last_synced.set_aside.push(SetAside::report(self.world, entity, fault));
    }

    /// Sets aside the bodies in which a job or a pass has found a fault, and gives their room to
    /// those that wait.
    pub fn set_aside_the_faulty(&mut self) {
        if self.motion.faults.get_mut().is_empty() {
            return;
        }
        let mut faults = std::mem::take(self.motion.faults.get_mut());
        faults.sort_by_key(|(entity, fault)| (self.geometry.index_of(*entity), fault.field));
        for (entity, fault) in faults.drain(..) {
            if let Some(body) = self.geometry.index_of(entity)
                && !(fault.is_beyond_the_limit() && self.is_back(body))
            {
                // Its components must show where it was, however many ticks this frame has held.
                self.export_body(body, 1.0);
                self.set_aside(entity, fault);
            }
        }
        *self.motion.faults.get_mut() = faults;
        self.admit(&mut Vec::new());
    }

    /// Whether the game has fetched back a body that left the world, and it is fit to go on.
    fn is_back(&self, body: usize) -> bool {
        let (linear, angular) = (self.motion.velocity(body), self.motion.spin(body));
        self.params.check_pose(&self.geometry.pose(body)).is_ok()
            && self.params.check_velocity::<D>(linear, angular).is_ok()
    }

    /// Drops the faults of the bodies that have left, which a newcomer with the same `Entity` would
    /// answer for, and repeats, which would pile up while no tick runs.
    pub(super) fn prune_faults(&mut self) {
        let (faults, withdrawn) = (self.motion.faults.get_mut(), &mut self.last_synced.withdrawn);
        withdrawn.sort_unstable();
        faults.retain(|(entity, _)| withdrawn.binary_search(entity).is_err());
        withdrawn.clear();
        faults.sort_by_key(|(entity, fault)| (*entity, fault.field));
        faults.dedup_by_key(|(entity, fault)| (*entity, fault.field));
    }
}
