//! The entities that physics knows of, as they were last synced.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use hecs::Entity;

use super::ledger::Ledger;
use super::record::{SyncRecord, SyncStatus};
use super::waiting::Waiting;
use crate::bodies::{BadValue, BodyDef, BodyProperties, ColliderDef};
use crate::components::{Stamp, Transform, Velocity};
use crate::shapes::Dim;

/// How many sets of properties are kept at hand for the next bodies to share.
const RECENT_PROPERTIES: usize = 8;

/// What the scan found in one batch of rows.
#[derive(Debug, Default)]
pub(super) struct BatchScan<D: Dim> {
    /// The entities that are new, or need a closer look.
    pub changed: Vec<Entity>,
    /// Of the others, those whose `Transform` was written.
    pub placed: Vec<Written<Transform<D>>>,
    /// Likewise for `Velocity`.
    pub steered: Vec<Written<Velocity<D>>>,
}

/// A value that the game has written to a simulated entity, and that is in range.
#[derive(Debug)]
pub(super) struct Written<T> {
    pub id: u32,
    pub body: u32,
    pub value: T,
}

/// The entities that physics knows of.
#[derive(Debug)]
pub struct LastSynced<D: Dim> {
    pub ledger: Ledger<D>,
    /// The entities that wait for room, longest first, among some that no longer do.
    pub queue: VecDeque<Entity>,
    pub waiting: usize,
    pub(super) warned_of_waiting: bool,
    pub(super) batches: Vec<BatchScan<D>>,
    pub(super) changed: Vec<Entity>,
    pub(super) long_steps: Waiting<D>,
    /// The entities whose bodies this import has taken out, if any is about to be set aside.
    pub(super) withdrawn: Vec<Entity>,
    /// Whether the last import gave entities a `RenderTransform`.
    pub(super) interpolated: Option<bool>,
    last_ticket: u32,
    properties: VecDeque<Arc<BodyProperties<D>>>,
    /// The length unit that those are for. A restore can change it.
    metre: f32,
    shapeless: Arc<ColliderDef<D>>,
}

impl<D: Dim> Default for LastSynced<D> {
    fn default() -> Self {
        Self {
            ledger: Ledger::default(),
            queue: VecDeque::new(),
            waiting: 0,
            warned_of_waiting: false,
            batches: Vec::new(),
            changed: Vec::new(),
            long_steps: Waiting::default(),
            withdrawn: Vec::new(),
            interpolated: None,
            // A start of its own, so that a component moved from another world is not taken for
            // one of this. Tickets never reach the simulation.
            last_ticket: RandomState::new().hash_one(0) as u32,
            properties: VecDeque::new(),
            metre: 1.0,
            shapeless: Arc::new(ColliderDef::new([])),
        }
    }
}

impl<D: Dim> LastSynced<D> {
    /// How many bodies wait for room.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn new_ticket(&mut self) -> u32 {
        self.last_ticket = Stamp::next_ticket(self.last_ticket);
        self.last_ticket
    }

    /// The record at an entity's id, which may be unused or another entity's.
    pub(super) fn record(&mut self, entity: Entity) -> &mut SyncRecord<D> {
        self.ledger.entry(entity.id())
    }

    /// Whether an entity has a record, and this status in it.
    pub(super) fn has_status(&self, entity: Entity, status: SyncStatus) -> bool {
        self.ledger.get(entity.id()).is_some_and(|it| it.is_for(entity) && it.status == status)
    }

    pub(super) fn set_status(&mut self, entity: Entity, status: SyncStatus) {
        let old = std::mem::replace(&mut self.record(entity).status, status);
        let waits = |status| usize::from(status == SyncStatus::Waiting);
        self.waiting = self.waiting + waits(status) - waits(old);
    }

    /// The properties of a body so described, shared with a recent body that is alike.
    pub(super) fn properties(
        &mut self,
        body_def: BodyDef,
        collider_def: Option<&Arc<ColliderDef<D>>>,
        metre: f32,
    ) -> Result<Arc<BodyProperties<D>>, BadValue> {
        if std::mem::replace(&mut self.metre, metre) != metre {
            self.properties.clear();
        }
        let collider_def = collider_def.unwrap_or(&self.shapeless);
        if let Some(properties) =
            self.properties.iter().find(|properties| properties.describes(&body_def, collider_def))
        {
            return Ok(properties.clone());
        }
        let properties = Arc::new(BodyProperties::new(body_def, collider_def.clone(), metre)?);
        self.properties.truncate(RECENT_PROPERTIES - 1);
        self.properties.push_front(properties.clone());
        Ok(properties)
    }
}
