//! Inserting and removing bodies.

use std::sync::Arc;

use hecs::Entity;

use super::column::NO_BODY;
use super::{BodyProperties, BodyViewMut, Changes, Flags, Geometry};
use crate::math::Pose;
use crate::shapes::Dim;

/// More insertions than this at once load a level: the buffers that they needed are not kept.
pub const BULK_INSERTION: usize = 1 << 16;

/// Where a body is and how it moves, as its components have it.
#[derive(Clone, Copy, Debug)]
pub struct BodyState<D: Dim> {
    pub origin: Pose<D>,
    pub linear: D::Vector,
    pub angular: D::Angular,
}

/// Which indices hold a body, and what has changed since the last pass.
///
/// Import meets entities in the order of `hecs`' archetypes, and at the pace of frames; neither may
/// reach the simulation. So a new body waits past the end of the committed ones, where queries
/// already see it, until [`Self::commit_new`] gives it its index at the start of a tick.
#[derive(Clone, Debug)]
pub struct BodySet<D: Dim> {
    /// The bodies below this index have been through a tick.
    pub committed: usize,
    /// The vacant indices below `committed`.
    pub(super) vacancies: Vec<u32>,
    /// The vacant indices among the new bodies.
    pub(super) new_vacancies: Vec<u32>,
    /// How many bodies there are.
    pub count: usize,
    /// How many of them are dynamic or kinematic.
    pub moving: usize,
    /// The serial of the last body to be committed.
    pub last_serial: u64,
    pub changes: Changes<D>,
    /// Whether any tier of detail freezes bodies.
    pub freezes: bool,
    /// What a vacant index holds.
    vacant: Arc<BodyProperties<D>>,
    /// The buffer of [`Self::commit_new`].
    pub(super) order: Vec<u32>,
}

impl<D: Dim> Default for BodySet<D> {
    fn default() -> Self {
        Self {
            committed: 0,
            vacancies: Vec::new(),
            new_vacancies: Vec::new(),
            count: 0,
            moving: 0,
            last_serial: 0,
            changes: Changes::default(),
            freezes: false,
            vacant: Arc::new(BodyProperties::vacant()),
            order: Vec::new(),
        }
    }
}

impl<D: Dim> BodySet<D> {
    /// Adds a body, and returns the index that it has until it is committed.
    pub fn insert(
        &mut self,
        bodies: &mut BodyViewMut<D>,
        entity: Entity,
        properties: Arc<BodyProperties<D>>,
        state: BodyState<D>,
    ) -> usize {
        let body = self.new_vacancies.pop().map_or(bodies.geometry.len(), |body| body as usize);
        self.changes.event_sources |= properties.flags.has(Flags::RAISES_EVENTS);
        let dropping = properties.body_def.ignore_one_way;
        self.occupy(bodies, body, entity, properties, state);
        bodies.geometry.flags[body].set(Flags::DROPPING, dropping);
        self.changes.moved.push(body as u32);
        body
    }

    /// Takes a body out. Its index stays vacant at least until the next tick.
    pub fn remove(&mut self, bodies: &mut BodyViewMut<D>, body: usize) {
        let geometry = &mut *bodies.geometry;
        self.wake_supported(geometry, body);
        if geometry.is_asleep(body) {
            self.changes.removed_sleepers.push(body as u32);
        }
        self.changes.event_sources |= geometry.flags[body].has(Flags::RAISES_EVENTS);
        self.changes.lost_parts = true;
        self.count -= 1;
        self.moving -= usize::from(geometry.flags[body].has(Flags::MOVING));
        let entity = geometry.entities[body];
        geometry.link(entity, NO_BODY);
        self.vacate(bodies, body, entity);
    }

    #[inline]
    fn occupy(
        &mut self,
        bodies: &mut BodyViewMut<D>,
        body: usize,
        entity: Entity,
        properties: Arc<BodyProperties<D>>,
        state: BodyState<D>,
    ) {
        self.count += 1;
        self.moving += usize::from(properties.flags.has(Flags::MOVING));
        bodies.motion.put(body);
        bodies.motion.set_velocity(body, &properties, state.linear, state.angular);
        bodies.geometry.place(body, entity, properties, state.origin);
        bodies.geometry.link(entity, body as u32);
    }

    /// Lists an index as vacant. `entity` is what its column is left holding.
    fn vacate(&mut self, bodies: &mut BodyViewMut<D>, body: usize, entity: Entity) {
        bodies.geometry.place(body, entity, self.vacant.clone(), Pose::IDENTITY);
        bodies.motion.put(body);
        let list =
            if body < self.committed { &mut self.vacancies } else { &mut self.new_vacancies };
        list.push(body as u32);
        self.changes.moved.push(body as u32);
    }

    /// Wakes what may rest on a committed body.
    pub(super) fn wake_supported(&mut self, geometry: &Geometry<D>, body: usize) {
        if body < self.committed {
            self.wake_around(geometry, body);
        }
    }

    pub(super) fn wake_around(&mut self, geometry: &Geometry<D>, body: usize) {
        let (flags, any_asleep) = (geometry.flags[body], self.moving != geometry.awake_count);
        self.changes.waters |= flags.has(Flags::WATER);
        // What rests on a dynamic body is in its island, and wakes with it, unless either is frozen.
        let supports = flags.has(Flags::SOLID) && (self.freezes || !flags.has(Flags::DYNAMIC));
        if any_asleep && (supports || flags.has(Flags::WATER)) {
            self.changes.wake_around(geometry.aabb(body));
        }
    }
}
