//! Events as `--events` prints them.

use scree_physics::generic::{CollisionEnter, CollisionExit, Impact};
use scree_physics::hecs::Entity;
use scree_physics::scheduler::prelude::*;
use scree_physics::{Dim, Name, TriggerEnter, TriggerExit};
use serde::Serialize;

#[derive(Serialize)]
pub struct EventRecord {
    tick: u64,
    #[serde(rename = "type")]
    kind: EventKind,
    a: Option<Name>,
    b: Option<Name>,
}

/// Enters come first, for a body that crosses a sensor within one tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum EventKind {
    CollisionEnter,
    Impact,
    TriggerEnter,
    CollisionExit,
    TriggerExit,
}

/// Every event of the run.
#[derive(Default)]
pub struct EventLog(Vec<EventRecord>);

impl EventLog {
    /// In an order that does not depend on how ticks fell into frames.
    pub fn into_records(mut self) -> Vec<EventRecord> {
        self.0.sort_by_key(|event| (event.tick, event.kind));
        self.0
    }
}

/// Fills the [`EventLog`].
#[system(group = Presentation, requires = EventLog)]
pub fn log_events<D: Dim>(
    mut log: ResMut<EventLog>,
    names: Query<&Name>,
    mut collision_enters: Events<CollisionEnter<D>>,
    mut collision_exits: Events<CollisionExit<D>>,
    mut impacts: Events<Impact<D>>,
    mut trigger_enters: Events<TriggerEnter>,
    mut trigger_exits: Events<TriggerExit>,
) {
    let mut note = |kind, tick, pair: [Entity; 2]| {
        let [a, b] = pair.map(|entity| names.get(entity).cloned());
        log.0.push(EventRecord { tick, kind, a, b });
    };
    for event in collision_enters.read() {
        note(EventKind::CollisionEnter, event.tick(), event.entities());
    }
    for event in collision_exits.read() {
        note(EventKind::CollisionExit, event.tick(), event.entities());
    }
    for event in impacts.read() {
        note(EventKind::Impact, event.tick(), event.entities());
    }
    for event in trigger_enters.read() {
        note(EventKind::TriggerEnter, event.tick(), [event.sensor(), event.other()]);
    }
    for event in trigger_exits.read() {
        note(EventKind::TriggerExit, event.tick(), [event.sensor(), event.other()]);
    }
}
