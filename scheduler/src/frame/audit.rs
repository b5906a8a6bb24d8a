//! Looks at the waiting commands for two systems that change the same thing in no declared order.
//!
//! Which command wins would then rest on the systems' names. No parameter tells what a system will
//! queue, so this can be found only as it happens.

use std::any::TypeId;
use std::ops::Range;

use hecs::Entity;

use crate::graph::{Change, NodeId, Observed};
use crate::system::{Action, NO_ENTITY};
use crate::{Ambiguity, CommandQueue, Graph};

/// The commands of one type that one system queued in one run.
struct Source {
    author: u32,
    lane: u32,
    entries: Range<usize>,
}

/// Two systems that have just overwritten each other.
pub(super) struct Overwrite {
    pub later: NodeId,
    pub ambiguity: Ambiguity,
}

/// Room to work in, kept from frame to frame.
#[derive(Default)]
pub(super) struct Audit {
    /// In strict mode each overwrite is an error. Otherwise each pair is warned of once.
    pub strict: bool,
    sources: Vec<Source>,
    /// Each type that is inserted or removed, with the index of a source and whether it is a tag.
    types: Vec<(TypeId, usize, bool)>,
    targets: Vec<(Entity, usize)>,
}

impl Audit {
    pub fn run(&mut self, queue: &CommandQueue, graph: &Graph, mut found: impl FnMut(Overwrite)) {
        let mut observed = graph.observed.lock();
        self.find_sources(queue);
        self.types.clear();
        for (index, source) in self.sources.iter().enumerate() {
            let (effect, author) = (queue.effect(source.lane), source.author as NodeId);
            let spawns = matches!(effect.action, Action::Spawn | Action::SpawnReserved);
            observed.changes.insert(Change { author, spawns, bundle: effect.bundle });
            if matches!(effect.action, Action::Insert | Action::Remove) {
                let types = effect.types.iter();
                self.types.extend(types.map(|it| (it.id(), index, it.layout().size() == 0)));
            }
        }
        self.types.sort_unstable();

        let Self { sources, types, targets, strict } = self;
        for writers in types.chunk_by(|a, b| a.0 == b.0) {
            let (_, first, is_tag) = writers[0];
            if writers.iter().all(|it| sources[it.1].author == sources[first].author) {
                continue;
            }
            targets.clear();
            for &(_, index, _) in writers {
                let Source { lane, entries, .. } = &sources[index];
                let entries = queue.entries()[entries.clone()].iter();
                let own = entries.filter(|entry| entry.lane == *lane && !entry.orphaned);
                targets.extend(own.map(|entry| (entry.entity, index)));
            }
            targets.sort_unstable();
            targets.dedup();
            for same_target in targets.chunk_by(|a, b| a.0 == b.0) {
                for (at, &(entity, later)) in same_target.iter().enumerate() {
                    for &(_, earlier) in &same_target[..at] {
                        let pair = [&sources[earlier], &sources[later]];
                        let case = Case { queue, graph, pair, entity, is_tag };
                        case.judge(&mut observed, *strict).into_iter().for_each(&mut found);
                    }
                }
            }
        }
    }

    fn find_sources(&mut self, queue: &CommandQueue) {
        self.sources.clear();
        for (at, entry) in queue.entries().iter().enumerate() {
            let mut own = self.sources.iter_mut().rev().take_while(|it| it.author == entry.author);
            match own.find(|source| source.lane == entry.lane) {
                Some(source) => source.entries.end = at + 1,
                None => {
                    let (author, lane) = (entry.author, entry.lane);
                    self.sources.push(Source { author, lane, entries: at..at + 1 });
                }
            }
        }
    }
}

/// Two sources that have changed one type on one entity.
struct Case<'a> {
    queue: &'a CommandQueue,
    graph: &'a Graph,
    pair: [&'a Source; 2],
    entity: Entity,
    is_tag: bool,
}

impl Case<'_> {
    fn judge(&self, observed: &mut Observed, strict: bool) -> Option<Overwrite> {
        let [first, second] = self.pair.map(|source| self.queue.effect(source.lane));
        let mut authors = self.pair.map(|source| source.author as NodeId);
        authors.sort_by_key(|&node| self.graph.position(node));
        // Two removals commute, and so do two insertions of a type that has only one value.
        let commute =
            first.action == second.action && (first.action == Action::Remove || self.is_tag);
        if commute || authors[0] == authors[1] {
            return None;
        }
        let [earlier, later] = authors;
        let mut is_new = false;
        let data = observed.overwrites.entry((earlier, later)).or_insert_with(|| {
            is_new = true;
            let names = first.shared_with(second);
            self.graph.leaves_open(earlier, later).then(|| match self.entity {
                NO_ENTITY => format!("resource {names} (through commands)"),
                entity => format!("component {names} of entity {entity:?} (through commands)"),
            })
        });
        let data = data.as_ref().filter(|_| is_new || strict)?;
        Some(Overwrite { later, ambiguity: self.graph.ambiguity(authors, vec![data.clone()]) })
    }
}
