//! Under-constraint: systems in conflict that nothing orders.

use std::collections::HashMap;
use std::fmt;

use fixedbitset::FixedBitSet;

use super::{Access, Data, Declaration, Graph, NodeId, Use};

/// Two systems that conflict, and whose order is left to their names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ambiguity {
    /// The one that happens to run first. A group stands for its `run_if` predicate.
    pub first: String,
    /// The other.
    pub second: String,
    /// What they conflict over, such as `resource Score`.
    pub data: Vec<String>,
    located: [String; 2],
}

impl fmt::Display for Ambiguity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([first, second], data) = (&self.located, self.data.join(", "));
        write!(
            f,
            "{first} and {second} conflict over {data}, and nothing orders them; \
             declare `before` or `after`, or accept it with `ambiguous_with`"
        )
    }
}

/// The positions of the nodes seen so far that use one piece of data.
struct Users {
    all: FixedBitSet,
    writers: FixedBitSet,
}

impl Graph {
    /// Visits the pairs in running order, until `visit` returns false.
    pub(crate) fn for_each_ambiguity(&self, mut visit: impl FnMut(Ambiguity) -> bool) {
        let count = self.order.len();
        let empty = || FixedBitSet::with_capacity(count);
        let mut users = HashMap::new();
        let mut earlier = None;
        for (position, &node) in self.order.iter().enumerate() {
            let Some(declared) = self.tree.declaration(node) else { continue };
            let access = reported_access(declared);
            let mut rivals = FixedBitSet::new();
            for claim in &access.claims {
                let users: &mut Users = (users.entry(claim.data))
                    .or_insert_with(|| Users { all: empty(), writers: empty() });
                rivals.union_with(if claim.writes { &users.all } else { &users.writers });
                users.all.insert(position);
                users.writers.set(position, claim.writes);
            }
            if rivals.is_clear() {
                continue;
            }
            rivals.difference_with(&earlier.get_or_insert_with(|| self.ordered_earlier())[node]);
            for rival in rivals.ones().map(|position| self.order[position]) {
                let settled = rival == node
                    || self.accepts(node, rival)
                    || self.accepts(rival, node)
                    || self.tree.are_in_other_states(node, rival);
                if settled {
                    continue;
                }
                let theirs = reported_access(&self.tree.declarations[rival]);
                if theirs.conflicts(&access)
                    && !visit(self.ambiguity([rival, node], self.contested(&theirs, &access)))
                {
                    return;
                }
            }
        }
    }

    /// For each node, the positions of all that is certain to start before it.
    fn ordered_earlier(&self) -> Vec<FixedBitSet> {
        let mut earlier = vec![FixedBitSet::new(); self.tree.nodes.len()];
        for (position, &node) in self.order.iter().enumerate() {
            let mut set = FixedBitSet::with_capacity(position);
            if let Some(parent) = self.tree.nodes[node].parent {
                set.union_with(&earlier[parent]);
                set.insert(self.position(parent));
            }
            for from in self.predecessors(node) {
                // The members of a cycle, which is reported too, are in no valid order.
                set.grow(self.spans[from].end);
                set.union_with(&earlier[from]);
                set.insert_range(self.spans[from].clone());
            }
            earlier[node] = set;
        }
        earlier
    }

    /// Whether nothing orders two systems, and neither accepts that.
    pub(crate) fn leaves_open(&self, earlier: NodeId, later: NodeId) -> bool {
        let ends = self.tree.lift(earlier, later);
        let path = ends.and_then(|(from, to)| self.edges.shortest_path(from, to, |_| true));
        path.is_none() && !self.accepts(earlier, later) && !self.accepts(later, earlier)
    }

    pub(crate) fn ambiguity(&self, pair: [NodeId; 2], data: Vec<String>) -> Ambiguity {
        let [first, second] = pair.map(|node| &self.tree.declarations[node]);
        Ambiguity {
            first: first.name.to_string(),
            second: second.name.to_string(),
            data,
            located: [first.to_string(), second.to_string()],
        }
    }

    fn accepts(&self, node: NodeId, rival: NodeId) -> bool {
        let accepted = self.tree.outwards(node).flat_map(|declared| &declared.ambiguous_with);
        self.tree.is_within_any(rival, accepted)
    }

    /// The names of what two systems in conflict share.
    fn contested(&self, a: &Access, b: &Access) -> Vec<String> {
        let wholes = [Data::AllComponents, Data::AllResources];
        let wholes = wholes.into_iter().filter(|&whole| a.writes(whole) && b.writes(whole));
        let mut data: Vec<_> = wholes.map(|whole| whole.to_string()).collect();
        for (ours, theirs) in [(a, b), (b, a)] {
            // Against a system that takes everything, name what the other one takes.
            let is_covered = |used: &Use| match used.claim.data {
                Data::Component(_) => theirs.writes(Data::AllComponents),
                Data::Mirrored(_) => false,
                _ => theirs.writes(Data::AllResources),
            };
            let is_contested =
                |used: &Use| used.claim.writes && theirs.uses.iter().any(|it| it.overlaps(used));
            let named = ours.uses.iter().filter(|used| is_covered(used) || is_contested(used));
            data.extend(named.map(|used| self.tree.data_name(used)));
        }
        if data.is_empty() {
            // A query that borrows no component still sees which entities exist.
            data.push(Data::Entities.to_string());
        }
        data.sort();
        data.dedup();
        data
    }
}

/// The access of a node and its predicates. A predicate that takes everything says nothing about
/// what it looks at, and would be in conflict with every system, so it is left out.
fn reported_access(declared: &Declaration) -> Access {
    let precise = |access: &&Access| access.visible().all(|claim| claim.data.is_single_type());
    let own = [&declared.access, &declared.mirrored];
    Access::to_order(own.into_iter().chain(declared.predicates.iter().filter(precise)))
}
