//! Bodies joining, changing and leaving.

use std::ops::Range;
use std::sync::Arc;

use hecs::Entity;

use super::column::NO_BODY;
use super::hash::hash_body;
use super::{BodyProperties, Changes, Flags, Geometry, Motion};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

/// Where a body is and how it moves, as its components have it.
#[derive(Clone, Copy, Debug)]
pub struct BodyState<D: Dim> {
    pub origin: Pose<D>,
    pub linear: D::Vector,
    pub angular: D::Angular,
}

/// Who has which index, and what has changed since the last pass.
///
/// Import meets entities in the order of `hecs`' archetypes, and at the pace of frames; neither may
/// reach the simulation. So a newcomer waits past the end of the settled bodies, where queries
/// already see it, until [`Self::commit_new`] gives it its index at the start of a tick.
#[derive(Clone, Debug)]
pub struct BodySet<D: Dim> {
    /// The bodies below this index have been through a tick.
    pub committed: usize,
    /// The vacant indices among the settled.
    pub vacancies: Vec<u32>,
    /// The vacant indices among the newcomers.
    pub spare: Vec<u32>,
    /// How many bodies there are.
    pub count: usize,
    /// How many of them are dynamic or kinematic.
    pub moving: usize,
    /// The serial of the last body to join.
    pub last_serial: u64,
    pub changes: Changes<D>,
    pub(super) vacant: Arc<BodyProperties<D>>,
    order: Vec<u32>,
}

impl<D: Dim> Default for BodySet<D> {
    fn default() -> Self {
        Self {
            committed: 0,
            vacancies: Vec::new(),
            spare: Vec::new(),
            count: 0,
            moving: 0,
            last_serial: 0,
            changes: Changes::default(),
            vacant: Arc::new(BodyProperties::vacant()),
            order: Vec::new(),
        }
    }
}

/// More bodies than this joining at once are a level that is loaded, and not a game that is played:
/// the buffers that they needed are not kept.
pub const A_LEVEL: usize = 1 << 16;

impl<D: Dim> BodySet<D> {
    /// Adds a newcomer, and returns the index that it has until it settles.
    pub fn insert(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        entity: Entity,
        properties: Arc<BodyProperties<D>>,
        state: BodyState<D>,
    ) -> usize {
        let body = self.spare.pop().map_or(geometry.len(), |body| body as usize);
        motion.put(body);
        motion.set_velocity(body, &properties, state.linear, state.angular);
        self.count += 1;
        self.moving += usize::from(properties.flags.has(Flags::MOVING));
        self.changes.event_sources |= properties.flags.has(Flags::RAISES_EVENTS);
        let dropping = properties.body_def.ignore_one_way;
        geometry.put(body, entity, properties, state.origin);
        geometry.flags[body].set(Flags::DROPPING, dropping);
        self.changes.moved.push(body as u32);
        body
    }

    /// Takes a body out. Its index stays vacant at least until the next tick.
    pub fn remove(&mut self, geometry: &mut Geometry<D>, motion: &mut Motion<D>, body: usize) {
        self.disturb(geometry, body);
        if geometry.is_asleep(body) {
            self.changes.removed_sleepers.push(body as u32);
        }
        self.changes.event_sources |= geometry.flags[body].has(Flags::RAISES_EVENTS);
        self.count -= 1;
        self.moving -= usize::from(geometry.flags[body].has(Flags::MOVING));
        let entity = geometry.entities[body];
        geometry.put(body, entity, self.vacant.clone(), Pose::IDENTITY);
        geometry.link(entity, NO_BODY);
        motion.put(body);
        let vacant = if body < self.committed { &mut self.vacancies } else { &mut self.spare };
        vacant.push(body as u32);
        self.changes.moved.push(body as u32);
    }

    /// Gives a body another profile, where it stands.
    pub fn change(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        body: usize,
        properties: Arc<BodyProperties<D>>,
    ) {
        let old = geometry.flags[body];
        self.changes.event_sources |= (old | properties.flags).has(Flags::RAISES_EVENTS);
        if properties.differs_only_in_reporting(&geometry.properties[body]) {
            geometry.flags[body] =
                properties.flags | (old & (Flags::TRANSIENT | Flags::NO_COLLIDE_JOINT));
            geometry.properties[body] = properties;
            return;
        }
        self.disturb(geometry, body);
        if properties.centre != geometry.properties[body].centre {
            let pose = properties.centred(geometry.origin(body));
            geometry.set_pose(body, pose);
            geometry.blending.set(body, false);
        }
        if properties.body_def.kind != geometry.properties[body].body_def.kind {
            if geometry.is_asleep(body) {
                self.changes.removed_sleepers.push(body as u32);
            }
            geometry.set_awake(body, properties.flags.has(Flags::MOVING));
            motion.targeted.set(body, false);
            motion.target_driven.set(body, false);
        }
        self.moving += usize::from(properties.flags.has(Flags::MOVING));
        self.moving -= usize::from(old.has(Flags::MOVING));
        geometry.bounding_spheres[body].radius = properties.outer_radius;
        geometry.flags[body] =
            properties.flags | (old & (Flags::TRANSIENT | Flags::NO_COLLIDE_JOINT));
        geometry.materials[body] = properties.material;
        if properties.body_def.ignore_one_way {
            self.flag(geometry, body, Flags::DROPPING);
        }
        motion.set_velocity(body, &properties, motion.velocity(body), motion.spin(body));
        // A newcomer is marked when it settles.
        motion.stale_accelerations.set(body, body < self.committed);
        geometry.properties[body] = properties;
        self.arrive(geometry, motion, body);
    }

    /// Puts a body's `Transform` at `origin` without passing through what lies between.
    pub fn teleport(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        body: usize,
        origin: Pose<D>,
    ) {
        self.disturb(geometry, body);
        let flags = geometry.flags[body];
        self.changes.event_sources |= flags.has(Flags::SENSOR) && flags.has(Flags::STATIC);
        let only_turned = origin.position == geometry.origin(body).position;
        let pose = geometry.properties[body].centred(origin);
        let swing = pose.position - geometry.centre(body);
        if let Some(previous) = geometry.previous.get_mut(body) {
            let position = if only_turned { previous.position + swing } else { pose.position };
            *previous = Pose { position, rotation: pose.rotation };
        }
        geometry.set_pose(body, pose);
        if !only_turned {
            self.flag(geometry, body, Flags::FRESH);
        }
        motion.targeted.set(body, false);
        self.arrive(geometry, motion, body);
    }

    /// The indices of the newcomers.
    pub fn newcomers(&self, geometry: &Geometry<D>) -> Range<usize> {
        self.committed..geometry.len()
    }

    /// Gives each newcomer its serial and its lasting index, in the order of their states.
    pub fn commit_new(&mut self, geometry: &mut Geometry<D>, motion: &mut Motion<D>) {
        let newcomers = self.newcomers(geometry);
        if newcomers.is_empty() {
            return;
        }
        let joining = newcomers.len() - self.spare.len();
        self.spare.clear();
        self.sort(geometry, motion, newcomers.clone());
        self.order.clear();
        self.order.shrink_to(A_LEVEL);

        // The last few fill the lowest vacancies, and the rest stay where they are.
        self.vacancies.sort_unstable_by(|a, b| b.cmp(a));
        let staying = joining - joining.min(self.vacancies.len());
        for (nth, from) in newcomers.clone().take(joining).enumerate() {
            let mut body = from;
            if nth >= staying
                && let Some(vacancy) = self.vacancies.pop()
            {
                body = vacancy as usize;
                swap(geometry, motion, from, body);
                self.changes.moved.push(vacancy);
            }
            self.last_serial += 1;
            geometry.serials[body] = self.last_serial;
            geometry.link(geometry.entities[body], body as u32);
            geometry.flags[body].set(Flags::FRESH, true);
            self.changes.flagged.push(body as u32);
            motion.stale_accelerations.set(body, true);
            if !geometry.flags[body].has(Flags::DYNAMIC) {
                self.disturb_around(geometry, body);
            }
        }
        self.changes.moved.extend(newcomers.map(|body| body as u32));
        self.committed += staying;
        for column in geometry.columns().into_iter().chain(motion.columns()) {
            column.truncate(self.committed);
        }
    }

    /// Clears the flags that last for one pass.
    pub fn end_pass(&mut self, geometry: &mut Geometry<D>) {
        for body in self.changes.flagged.drain(..) {
            geometry.flags[body as usize].set(Flags::TRANSIENT, false);
        }
    }

    /// Orders the newcomers by position, last axis first, and then by all the rest of their state.
    fn sort(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        newcomers: Range<usize>,
    ) {
        let first = newcomers.start;
        self.order.clear();
        self.order.extend(0..newcomers.len() as u32);
        self.order.sort_unstable_by(|&a, &b| {
            let (a, b) = (first + a as usize, first + b as usize);
            let along =
                |axis| geometry.centre(a).axis(axis).total_cmp(&geometry.centre(b).axis(axis));
            let vacant = geometry.flags[a].is_vacant().cmp(&geometry.flags[b].is_vacant());
            (0..D::AXES)
                .rfold(vacant, |order, axis| order.then_with(|| along(axis)))
                .then_with(|| hash_body(geometry, motion, a).cmp(&hash_body(geometry, motion, b)))
                .then_with(|| geometry.entities[a].cmp(&geometry.entities[b]))
        });
        // Walks each cycle of the permutation, so that no column is copied.
        for start in 0..self.order.len() {
            let mut to = start;
            loop {
                let from = std::mem::replace(&mut self.order[to], to as u32) as usize;
                if from == start || from == to {
                    break;
                }
                swap(geometry, motion, first + to, first + from);
                to = from;
            }
        }
    }

    fn flag(&mut self, geometry: &mut Geometry<D>, body: usize, flag: Flags) {
        // A newcomer is listed when it settles.
        if body < self.committed && !geometry.flags[body].has(Flags::TRANSIENT) {
            self.changes.flagged.push(body as u32);
        }
        geometry.flags[body].set(flag, true);
    }

    fn arrive(&mut self, geometry: &mut Geometry<D>, motion: &mut Motion<D>, body: usize) {
        self.flag(geometry, body, Flags::EDITED);
        self.disturb(geometry, body);
        motion.mark_written(body);
        self.changes.moved.push(body as u32);
    }

    fn disturb(&mut self, geometry: &Geometry<D>, body: usize) {
        // What rests on a dynamic body is in its island, and wakes with it.
        if body < self.committed && !geometry.flags[body].has(Flags::DYNAMIC) {
            self.disturb_around(geometry, body);
        }
    }

    fn disturb_around(&mut self, geometry: &Geometry<D>, body: usize) {
        if self.moving == geometry.awake_count || !geometry.flags[body].has(Flags::SOLID) {
            return;
        }
        self.changes.wake_around(geometry.aabb(body));
    }
}

fn swap<D: Dim>(geometry: &mut Geometry<D>, motion: &mut Motion<D>, a: usize, b: usize) {
    for column in geometry.columns().into_iter().chain(motion.columns()) {
        column.swap(a, b);
    }
}
