//! The one way that a bad value takes, from where it is found to its report.

use hecs::Entity;
use parking_lot::Mutex;

use super::BadValue;

/// A component with no stamp to show that it was edited. It is checked again at every import, and
/// reported only when it turns bad.
#[derive(Clone, Copy, Debug)]
pub enum Rechecked {
    GravitySource,
    Character,
}

/// The bad values that are yet to be acted on or reported, and those that have been. A resource.
#[derive(Debug, Default)]
pub struct Quarantine {
    /// The bodies to set aside before the next tick. Shared by parallel jobs, so in no order.
    pub deferred: Mutex<Vec<(Entity, BadValue)>>,
    /// What is to be logged and sent as `SetAside` events.
    pub reports: Vec<(Entity, BadValue)>,
    /// By [`Rechecked`]: the entities that failed the last check, sorted.
    rejected: [Vec<Entity>; 3],
    /// Those that have failed the check that is under way.
    failing: [Vec<Entity>; 3],
}

impl Quarantine {
    /// Sets a body aside before the next tick.
    #[cold]
    pub fn defer(&self, entity: Entity, value: BadValue) {
        self.deferred.lock().push((entity, value));
    }

    /// Notes that a component fails the check under way, and reports it unless it failed the last.
    pub fn reject(&mut self, component: Rechecked, entity: Entity, value: BadValue) {
        if self.rejected(component).binary_search(&entity).is_err() {
            self.reports.push((entity, value));
        }
        self.reject_quietly(component, entity);
    }

    /// The same with no report, for a component whose body makes one as it is set aside.
    pub fn reject_quietly(&mut self, component: Rechecked, entity: Entity) {
        self.failing[component as usize].push(entity);
    }

    /// Ends a check of every such component. Those that were not rejected are mended or gone.
    pub fn finish_check(&mut self, component: Rechecked) {
        let rejected = &mut self.rejected[component as usize];
        rejected.clear();
        rejected.append(&mut self.failing[component as usize]);
        rejected.sort_unstable();
        rejected.dedup();
    }

    /// The entities whose `component` failed its last check.
    pub fn rejected(&self, component: Rechecked) -> &[Entity] {
        &self.rejected[component as usize]
    }

    /// Restores [`rejected`](Self::rejected), with no report.
    pub fn restore_rejected(&mut self, component: Rechecked, entities: &[Entity]) {
        self.failing[component as usize].extend(entities);
        self.finish_check(component);
    }
}
