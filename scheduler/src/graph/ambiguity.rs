//! Under-constraint: systems in conflict that nothing orders.

use std::collections::HashMap;
use std::fmt;

use fixedbitset::FixedBitSet;

use super::{Access, Data, Declaration, Graph, NodeId};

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
                let settled =
                    rival == node || self.accepts(node, rival) || self.accepts(rival, node);
                if !settled && !visit(ambiguity(&self.tree.declarations[rival], declared)) {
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

    fn accepts(&self, node: NodeId, rival: NodeId) -> bool {
        let declarations = self.tree.declaration(node).into_iter().chain(self.tree.groups(node));
        let accepted = declarations.flat_map(|declared| &declared.ambiguous_with);
        accepted.filter_map(|it| self.tree.find(&it.label)).any(|it| self.tree.is_within(rival, it))
    }
}

/// The access of a node and its predicates. A predicate that takes everything says nothing about
/// what it looks at, and would be in conflict with every system, so it is left out.
fn reported_access(declared: &Declaration) -> Access {
    let precise = |access: &&Access| access.visible().all(|claim| claim.data.is_single_type());
    let mut reported = Access::default();
    for access in
        std::iter::once(&declared.access).chain(declared.predicates.iter().filter(precise))
    {
        let claims = access.claims.iter().filter(|claim| claim.data.needs_declared_order());
        claims.for_each(|&claim| reported.include(claim));
    }
    reported
}

fn ambiguity(first: &Declaration, second: &Declaration) -> Ambiguity {
    let [a, b] = [first, second].map(reported_access);
    // Against a system that takes everything, name what the other one takes.
    let covered_by = |whole: &Access, data: Data| match data {
        Data::Component(_) => whole.writes(Data::AllComponents),
        Data::Resource(_) | Data::Events(_) => whole.writes(Data::AllResources),
        _ => false,
    };
    let of_a = a.visible().filter(|claim| {
        covered_by(&b, claim.data)
            || b.conflicts_with(*claim) && (claim.data.is_single_type() || b.writes(claim.data))
    });
    let of_b = b.visible().filter(|claim| covered_by(&a, claim.data));
    let mut data: Vec<_> = of_a.chain(of_b).map(|claim| claim.data.to_string()).collect();
    if data.is_empty() {
        // A query that borrows no component still sees which entities exist.
        data.push(Data::Entities.to_string());
    }
    data.sort();
    data.dedup();
    Ambiguity {
        first: first.name.to_string(),
        second: second.name.to_string(),
        data,
        located: [first.to_string(), second.to_string()],
    }
}
