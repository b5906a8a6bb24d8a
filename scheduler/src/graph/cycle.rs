//! Finds the shortest loop of each tangle.

use std::collections::HashSet;

use super::link::{Table, link};
use super::{Edges, NodeId, ProblemKind, Problems, Side, Tree};

/// Reports one loop for each strongly connected set among the members that could not be sorted.
pub(super) fn report(
    tree: &Tree,
    edges: &Edges,
    group: NodeId,
    stuck: &[NodeId],
    problems: &mut Problems,
) {
    let mut covered = HashSet::new();
    for &node in stuck {
        if covered.contains(&node) {
            continue;
        }
        let tangle = &edges.reachable(node, Side::After) & &edges.reachable(node, Side::Before);
        let inside = |edge: usize| tangle.contains(&edges.all[edge].to);
        let starts = stuck.iter().filter(|start| tangle.contains(start));
        let loops = starts.filter_map(|&start| edges.shortest_path(start, start, inside));
        // A member that is merely downstream of a loop lies on none.
        if let Some(shortest) = loops.min_by_key(Vec::len) {
            let links: Vec<_> = shortest.iter().map(|&edge| link(tree, &edges.all[edge])).collect();
            let message = format!("ordering cycle in {}:{}", tree.name(group), Table(&links));
            problems.add(ProblemKind::Cycle, message);
        }
        covered.extend(tangle);
    }
}
