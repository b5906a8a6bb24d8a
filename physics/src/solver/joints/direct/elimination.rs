//! An order in which to eliminate a mechanism's bodies, by minimum degree (Tinney and Walker, 1967).

use std::collections::BTreeSet;
use std::ops::Range;

/// The most neighbours that a body may have left when its turn comes. A tree needs 1, a ring 2 and
/// a ladder 3. A net needs about as many as it is wide, and the cost grows with the square.
const MAX_DEGREE: usize = 6;

/// Where a sparse matrix and its Cholesky factor have blocks. A *node* is a place in the order.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// By node, and one more: where its part of `later` starts.
    starts: Vec<u32>,
    /// The later nodes that each is coupled to, ascending. A block has the same index.
    later: Vec<u32>,
}

impl Pattern {
    pub fn copy_from(&mut self, other: &Self) {
        self.starts.clone_from(&other.starts);
        self.later.clone_from(&other.later);
    }

    pub fn nodes(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub fn blocks(&self) -> usize {
        self.later.len()
    }

    /// The blocks that couple a node to later ones.
    #[inline]
    pub fn blocks_of(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// The later node of a block.
    #[inline]
    pub fn later(&self, block: usize) -> usize {
        self.later[block] as usize
    }

    #[inline]
    pub fn block(&self, node: usize, later: usize) -> usize {
        let found = self.blocks_of(node).find(|&block| self.later(block) == later);
        found.expect("the pattern has every joint, and all that elimination fills in")
    }
}

#[derive(Clone, Debug)]
pub struct Elimination {
    /// The body of each node.
    pub bodies: Vec<u32>,
    /// The node of each body, sorted by body.
    nodes: Vec<(u32, u32)>,
    pub pattern: Pattern,
}

impl Elimination {
    /// `links` are the bodies of each joint, or one twice. Gives `None` for too many loops.
    pub fn new(links: impl Iterator<Item = [u32; 2]> + Clone) -> Option<Self> {
        let mut sorted: Vec<u32> = links.clone().flatten().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let mut neighbours = vec![BTreeSet::new(); sorted.len()];
        for link in links.filter(|[a, b]| a != b) {
            let [a, b] = link.map(|body| sorted.partition_point(|&it| it < body));
            neighbours[a].insert(b);
            neighbours[b].insert(a);
        }

        let mut queue: BTreeSet<_> = neighbours.iter().map(BTreeSet::len).zip(0..).collect();
        let (mut order, mut nodes) = (Vec::new(), vec![0; sorted.len()]);
        while let Some((degree, next)) = queue.pop_first() {
            if degree > MAX_DEGREE {
                return None;
            }
            let own = std::mem::take::<BTreeSet<usize>>(&mut neighbours[next]);
            for &other in &own {
                queue.remove(&(neighbours[other].len(), other));
                neighbours[other].remove(&next);
                neighbours[other].extend(own.iter().filter(|&&it| it != other));
                queue.insert((neighbours[other].len(), other));
            }
            nodes[next] = order.len() as u32;
            order.push((sorted[next], own));
        }

        let mut pattern = Pattern { starts: vec![0], later: Vec::new() };
        for (_, own) in &order {
            let start = pattern.later.len();
            pattern.later.extend(own.iter().map(|&other| nodes[other]));
            pattern.later[start..].sort_unstable();
            pattern.starts.push(pattern.later.len() as u32);
        }
        let bodies = order.into_iter().map(|(body, _)| body).collect();
        Some(Self { bodies, nodes: sorted.into_iter().zip(nodes).collect(), pattern })
    }

    /// `None` for a body that the mechanism does not move.
    pub fn node_of(&self, body: u32) -> Option<usize> {
        let found = self.nodes.binary_search_by_key(&body, |&(body, _)| body);
        found.ok().map(|at| self.nodes[at].1 as usize)
    }
}
