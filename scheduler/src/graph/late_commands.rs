//! Finds systems that are ordered after others, yet run before those others' commands are applied.
//!
//! What a system queues cannot be told from its parameters. So there are two kinds of evidence: an
//! order that has no other reason, and commands that have been seen to touch what the reader uses.

use std::collections::BTreeMap;

use super::observed::{Change, Observed};
use super::type_names::{short_name, split_type};
use super::{Access, Data, Edge, Filter, Graph, Lag, LagKind, NodeId};

impl Graph {
    pub(super) fn late_commands(&self) -> Vec<Lag> {
        let observed = self.observed.lock();
        // By position, for an order that is the same on every run.
        let mut found = BTreeMap::<_, (NodeId, Vec<String>)>::new();
        let key = |reader, author| [reader, author].map(|node| self.position(node));
        for edge in &self.edges.all {
            if let Some((author, reader)) = self.waits_in_vain(edge, &observed) {
                found.entry(key(reader, author)).or_insert((edge.late, Vec::new()));
            }
        }
        for change in &observed.changes {
            for reader in self.of_the_game(self.tree.phase(change.author)) {
                let seen = self.seen_by(reader, change);
                if !seen.is_empty() && self.misses_commands(reader, change.author) {
                    let entry = found.entry(key(reader, change.author));
                    entry.or_insert((reader, Vec::new())).1.extend(seen);
                }
            }
        }
        let lag = |(positions, (late, mut types)): ([usize; 2], (NodeId, Vec<String>))| {
            let nodes @ [_, author] = positions.map(|position| self.order[position]);
            types.sort();
            types.dedup();
            let mut data = format!("the commands of {}", self.tree.name(author));
            if !types.is_empty() {
                data += &format!(" ({})", types.join(", "));
            }
            let mend = format!("declare `apply_commands` on {}", self.tree.name(late));
            self.lag(LagKind::Commands, nodes, vec![data], mend)
        };
        found.into_iter().filter_map(lag).collect()
    }

    /// The author and the reader, if the edge can only be there for commands that it does not bring.
    fn waits_in_vain(&self, edge: &Edge, observed: &Observed) -> Option<(NodeId, NodeId)> {
        if !edge.cause.is_declared() {
            return None;
        }
        let access = |node: NodeId| &self.tree.declarations[node].access;
        let authors = self.of_the_game(edge.early).filter(|&it| access(it).writes(Data::Commands));
        let author = authors.last()?;
        let sees_entities = |&node: &NodeId| self.tree.declarations[node].sees_entities();
        let reader = self.of_the_game(edge.late).find(sees_entities)?;
        let has_reason = self.access_within(edge.early).conflicts(&self.access_within(edge.late))
            || observed.overwrites.keys().any(|&(first, second)| {
                self.tree.is_within(first, edge.early) && self.tree.is_within(second, edge.late)
            });
        (!has_reason && self.misses_commands(reader, author)).then_some((author, reader))
    }

    /// Whether `reader` is declared to follow `author`, and no commands are applied in between.
    fn misses_commands(&self, reader: NodeId, author: NodeId) -> bool {
        let tree = &self.tree;
        let Some(between) = self.order.get(self.position(author) + 1..=self.position(reader))
        else {
            return false;
        };
        let applies = |&node: &NodeId| tree.declaration(node).is_some_and(|it| it.applies_commands);
        let declared = |edge: usize| self.edges.all[edge].cause.is_declared();
        tree.phase(reader) == tree.phase(author)
            && !tree.declarations[author].internal
            && !between.iter().any(applies)
            && !tree.are_in_other_states(reader, author)
            && (tree.lift(author, reader))
                .is_some_and(|(from, to)| self.edges.shortest_path(from, to, declared).is_some())
    }

    /// The names of the types in `change` that `reader` would notice.
    fn seen_by(&self, reader: NodeId, change: &Change) -> Vec<String> {
        let declared = &self.tree.declarations[reader];
        let (_, types) = split_type(change.bundle);
        let queries = || declared.accesses().flat_map(|access| &access.queries);
        let notices = |name: &str| {
            let mut uses = declared.accesses().flat_map(|access| &access.uses);
            let applies = |filter: &Filter| !change.spawns || filter.matches(&types);
            queries().any(|filter| filter.mentions(name) && applies(filter))
                || uses.any(|it| it.type_name() == name && applies(&it.filter))
                || declared.requires.iter().any(|resource| resource.name == name)
        };
        types.iter().filter(|name| notices(name)).map(|name| short_name(name)).collect()
    }

    /// The game's own declarations in `node`, itself included.
    fn of_the_game(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let is_games = |&node: &NodeId| self.tree.declaration(node).is_some_and(|it| !it.internal);
        self.subtree(node).iter().copied().filter(is_games)
    }

    fn access_within(&self, node: NodeId) -> Access {
        let declarations = self.subtree(node).iter().filter_map(|&it| self.tree.declaration(it));
        Access::to_order(declarations.flat_map(|declared| declared.accesses()))
    }
}
