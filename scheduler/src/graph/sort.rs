//! Sorts the members of each group, by Kahn's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edges, NodeId, Problems, Tree, cycle};

/// Puts every group's members in running order, and reports the cycles that prevent it.
pub(super) fn sort(tree: &mut Tree, edges: &Edges, shuffle: Option<u64>, problems: &mut Problems) {
    let mut waiting_for: Vec<_> = edges.incoming.iter().map(Vec::len).collect();
    for group in 0..tree.nodes.len() {
        let ticket = |node: NodeId| {
            let rank = tree.core(node) as u64;
            Reverse((shuffle.map_or(rank, |seed| scramble(scramble(seed) ^ rank)), node))
        };
        let members = &tree.nodes[group].members;
        let free = members.iter().copied().filter(|&member| waiting_for[member] == 0);
        let mut ready: BinaryHeap<_> = free.map(ticket).collect();
        let mut sorted = Vec::with_capacity(members.len());
        while let Some(Reverse((_, node))) = ready.pop() {
            sorted.push(node);
            for next in edges.outgoing[node].iter().map(|&edge| edges.all[edge].to) {
                waiting_for[next] -= 1;
                if waiting_for[next] == 0 {
                    ready.push(ticket(next));
                }
            }
        }
        let stuck: Vec<_> = members.iter().copied().filter(|&node| waiting_for[node] > 0).collect();
        cycle::report(tree, edges, group, &stuck, problems);
        sorted.extend(stuck);
        tree.nodes[group].members = sorted;
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood, 2014).
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}
