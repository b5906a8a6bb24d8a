//! Finds, at build, the members before which a mirror's sync can be due.
//!
//! Nothing runs beside such a member, so the fewer the better: of ten readers in a row, only the
//! first has to wait.

use super::member::Member;
use super::mirror::{Mirror, Part, Syncs};
use crate::Graph;
use crate::graph::{Data, NodeId};

/// Each node's part, awaiting only what can be due there.
pub(super) fn parts(mirror: &Mirror, graph: &Graph, members: &[Member]) -> Vec<Part> {
    let tree = &graph.tree;
    let part_of = |node| tree.declaration(node).map(|it| mirror.part_of(it)).unwrap_or_default();
    let parts: Vec<Part> = (0..tree.nodes.len()).map(part_of).collect();
    let mut games = tree.declarations.iter().filter(|declared| !declared.internal);
    let has_commands = games.any(|declared| declared.access.writes(Data::Commands));
    let outermost = tree.nodes[tree.root].members.iter();
    let (phases, transitions): (Vec<NodeId>, Vec<NodeId>) =
        outermost.partition(|&&node| members[node].is_phase);
    let in_transitions = transitions.iter().flat_map(|&group| graph.subtree(group));

    let mut walk = Walk {
        graph,
        members,
        parts: &parts,
        awaited: vec![Syncs::empty(); parts.len()],
        by_commands: if has_commands { Syncs::PULL } else { Syncs::empty() },
        by_transitions: in_transitions.map(|&node| parts[node].causes).collect(),
        ticks_only: false,
    };
    for &group in &transitions {
        walk.visit(group, Syncs::all());
    }
    for ticks_only in [false, true] {
        walk.ticks_only = ticks_only;
        // The game may have written components between frames.
        walk.visit_each(&phases, Syncs::PULL | walk.by_transitions);
    }
    parts.iter().zip(&walk.awaited).map(|(&part, &awaits)| Part { awaits, ..part }).collect()
}

/// Follows the syncs that may be due through a frame.
struct Walk<'a> {
    graph: &'a Graph,
    members: &'a [Member],
    parts: &'a [Part],
    awaited: Vec<Syncs>,
    by_commands: Syncs,
    by_transitions: Syncs,
    ticks_only: bool,
}

impl Walk<'_> {
    fn visit_each(&mut self, nodes: &[NodeId], due: Syncs) -> Syncs {
        nodes.iter().fold(due, |due, &node| self.visit(node, due))
    }

    fn visit(&mut self, node: NodeId, mut due: Syncs) -> Syncs {
        let (tree, member, part) = (&self.graph.tree, &self.members[node], self.parts[node]);
        if self.ticks_only && !member.in_run_ticks {
            return due;
        }
        if member.applies_commands_before {
            due |= self.by_commands;
        }
        self.awaited[node] |= due & part.awaits;
        due -= part.awaits;

        let if_skipped = due;
        due = due.difference(part.performs) | part.causes;
        // A second round finds all that one repetition leaves due for the next.
        for _ in 0..if member.repeat.is_some() { 2 } else { 1 } {
            due = self.visit_each(&tree.nodes[node].members, due);
            if member.applies_commands_after {
                due |= self.by_commands;
            }
            if member.is_phase {
                due |= self.by_transitions;
            }
        }
        let is_certain = tree.declaration(node).is_none_or(|declared| {
            let is_gated = declared.repeats || !declared.conditions.is_empty();
            !is_gated && (declared.internal || member.is_phase)
        });
        if is_certain { due } else { due | if_skipped }
    }
}
