//! What `tracing` is told at the `debug` level. None of it runs unless someone listens.

use std::fmt;

use crate::Resources;
use crate::graph::{Data, Declaration, NodeId, Tree, TypeKey};
use crate::system::Reader;

/// Why a member did not run.
#[derive(Clone, Copy)]
pub(super) enum Skip {
    Disabled,
    Spent,
    /// The index of the resource in `requires`.
    Requires(usize),
    /// The index of the condition.
    Condition(usize),
}

#[cold]
pub(super) fn skipped(declared: &Declaration, why: Skip) {
    let why = match why {
        Skip::Disabled => "it is switched off".into(),
        Skip::Spent => "it is `once`, and has run".into(),
        Skip::Requires(at) => {
            format!("it requires {}, which does not exist", declared.requires[at])
        }
        Skip::Condition(at) => format!("`run_if = {}` is false", declared.conditions[at]),
    };
    tracing::debug!(target: "scree_scheduler", "{} is skipped: {why}", declared.name);
}

/// `authors` has the system behind each waiting command.
#[cold]
pub(super) fn applying(tree: &Tree, when: fmt::Arguments, authors: impl Iterator<Item = u32>) {
    let authors: Vec<_> = authors.collect();
    let count = |run: &[u32]| format!("{} from {}", run.len(), tree.name(run[0] as NodeId));
    let counts: Vec<_> = authors.chunk_by(u32::eq).map(count).collect();
    tracing::debug!(target: "scree_scheduler", "commands are applied {when}: {}", counts.join(", "));
}

/// How many events of each type one member has sent, or passed, so far.
pub(super) struct EventCounts(Vec<(TypeKey, bool, u64)>);

impl EventCounts {
    #[cold]
    pub fn new(declared: &Declaration, readers: &[Reader], resources: &Resources) -> Self {
        let mut counts = Vec::new();
        for claim in declared.accesses().flat_map(|access| &access.claims) {
            let Data::Events(event) = claim.data else { continue };
            let passed = readers.iter().map(Reader::position).filter(|it| it.0 == event.id);
            let count = match claim.writes {
                true => resources.events.sent(event.id).unwrap_or(0),
                false => passed.map(|(_, position)| position).sum(),
            };
            if !counts.contains(&(event, claim.writes, count)) {
                counts.push((event, claim.writes, count));
            }
        }
        Self(counts)
    }

    /// Logs what has been sent since `new`, and what has been `passed`: "read" or "misses".
    #[cold]
    pub fn log(self, passed: &str, declared: &Declaration, readers: &[Reader], now: &Resources) {
        let later = Self::new(declared, readers, now);
        for ((event, sends, before), (.., after)) in self.0.into_iter().zip(later.0) {
            if let count @ 1.. = after.saturating_sub(before) {
                let (name, verb) = (&declared.name, if sends { "sent" } else { passed });
                tracing::debug!(target: "scree_scheduler", "{name} {verb} {count} of the event {event}");
            }
        }
    }
}
