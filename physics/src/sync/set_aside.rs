//! Bodies that cannot be simulated as they are.

use std::fmt;

use hecs::{Entity, World};

use super::Syncing;
use super::record::SyncStatus;
use crate::bodies::{BadValue, Quarantine};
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
    pub(crate) entity: Entity,
    pub(crate) name: Option<Name>,
    pub(crate) bad: BadValue,
}

impl SetAside {
    /// Logs a bad value, and gives its event.
    pub(super) fn report(world: &World, entity: Entity, bad: BadValue) -> Self {
        let name = world.get::<&Name>(entity).ok().map(|name| Name::clone(&name));
        Self::warn(entity, name, bad)
    }

    /// The same, for a system that has no `World`.
    pub(crate) fn warn(entity: Entity, name: Option<Name>, bad: BadValue) -> Self {
        let event = Self { entity, name, bad };
        scree_scheduler::warn!("{event}");
        event
    }

    /// Logs what `quarantine` has to report, and gives the events.
    pub(crate) fn drain<'a>(
        world: &'a World,
        quarantine: &'a mut Quarantine,
    ) -> impl Iterator<Item = Self> + 'a {
        quarantine.reports.drain(..).map(|(entity, bad)| Self::report(world, entity, bad))
    }

    /// The body's entity.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Where the bad value is, such as `"Velocity.linear"` or `"force"`.
    pub fn field(&self) -> &'static str {
        self.bad.field
    }
}

impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {:?}", self.entity)?;
        if let Some(name) = &self.name {
            write!(f, " (\"{name}\")")?;
        }
        write!(f, " is set aside: {} {}", self.bad.field, self.bad.problem)
    }
}

impl<D: Dim> Syncing<'_, D> {
    pub(super) fn set_aside(&mut self, entity: Entity, bad: BadValue) {
        self.withdraw(entity, SyncStatus::Idle);
        self.quarantine.reports.push((entity, bad));
    }

    /// Sets aside the bodies in which a job or a pass has found a bad value, and gives their room to
    /// those that wait.
    pub fn set_aside_deferred(&mut self) {
        if self.quarantine.deferred.get_mut().is_empty() {
            return;
        }
        let mut deferred = std::mem::take(self.quarantine.deferred.get_mut());
        deferred.sort_by_key(|(entity, bad)| (self.bodies.geometry.index_of(*entity), bad.field));
        for (entity, bad) in deferred.drain(..) {
            if let Some(body) = self.bodies.geometry.index_of(entity)
                && !(bad.out_of_bounds && self.is_back(body))
            {
                // Its components must show where it was, however many ticks this frame has held.
                self.export_body(body, 1.0);
                self.set_aside(entity, bad);
            }
        }
        *self.quarantine.deferred.get_mut() = deferred;
        self.admit(&mut Vec::new());
    }

    /// Whether the game has fetched back a body that left the world, and it is fit to go on.
    fn is_back(&self, body: usize) -> bool {
        let (linear, angular) = (self.bodies.motion.velocity(body), self.bodies.motion.spin(body));
        self.params.check_pose(&self.bodies.geometry.pose(body)).is_ok()
            && self.params.check_velocity::<D>(linear, angular).is_ok()
    }

    /// Drops the bad values of bodies that have left, which a new body with the same `Entity` would
    /// answer for, and repeats, which would pile up while no tick runs.
    pub(super) fn prune_deferred(&mut self) {
        let (deferred, withdrawn) =
            (self.quarantine.deferred.get_mut(), &mut self.last_synced.withdrawn);
        withdrawn.sort_unstable();
        deferred.retain(|(entity, _)| withdrawn.binary_search(entity).is_err());
        withdrawn.clear();
        deferred.sort_by_key(|(entity, bad)| (*entity, bad.field));
        deferred.dedup_by_key(|(entity, bad)| (*entity, bad.field));
    }
}
