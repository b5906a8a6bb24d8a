//! The tree with its edges, sorted.

use std::any::TypeId;
use std::ops::Range;

use parking_lot::Mutex;

use super::{
    Data, Edges, NodeId, Observed, Problems, SystemInfo, Target, Tree, checks, sort, view,
};

/// The sorted tree of a schedule. It prints as [`to_text`](Self::to_text).
pub struct Graph {
    pub(crate) tree: Tree,
    pub(super) edges: Edges,
    /// Every node, each group before its members, in running order.
    pub(crate) order: Vec<NodeId>,
    /// For each node, its part of `order`: itself and all inside it.
    pub(super) spans: Vec<Range<usize>>,
    pub(super) shuffled: bool,
    /// The resource that the schedule itself keeps current, and that so is never late.
    pub(crate) clock: Option<Data>,
    pub(crate) observed: Mutex<Observed>,
}

impl Graph {
    /// If it adds to `problems`, the graph is good for finding more of them and for nothing else.
    pub(crate) fn new(
        mut tree: Tree,
        has_resource: &dyn Fn(TypeId) -> bool,
        shuffle: Option<u64>,
        problems: &mut Problems,
    ) -> Self {
        checks::check(&tree, has_resource, problems);
        let edges = Edges::new(&tree, problems);
        sort::sort(&mut tree, &edges, shuffle, problems);
        let spans = vec![0..0; tree.nodes.len()];
        let mut graph = Self {
            tree,
            edges,
            order: Vec::new(),
            spans,
            shuffled: shuffle.is_some(),
            clock: None,
            observed: Mutex::default(),
        };
        graph.flatten(graph.tree.root);
        graph
    }

    /// The five phases, in order.
    pub fn phases(&self) -> Vec<SystemInfo<'_>> {
        let mut phases = view::members(&self.tree, self.tree.root);
        phases.retain(|member| !member.declared().is_transition());
        phases
    }

    /// Every system and group in running order, each group before its members. Those that run
    /// when a state changes come last.
    pub fn iter(&self) -> impl Iterator<Item = SystemInfo<'_>> {
        let declared = self.order.iter().filter(|&&node| self.tree.declaration(node).is_some());
        declared.map(|&node| SystemInfo { tree: &self.tree, node })
    }

    /// Every system in running order.
    pub fn systems(&self) -> impl Iterator<Item = SystemInfo<'_>> {
        self.iter().filter(|member| !member.is_group())
    }

    /// One system or group, if it was added.
    pub fn get(&self, target: impl Target) -> Option<SystemInfo<'_>> {
        self.tree.find(&target.label()).map(|node| SystemInfo { tree: &self.tree, node })
    }

    pub(crate) fn position(&self, node: NodeId) -> usize {
        self.spans[node].start
    }

    /// `node` and everything inside it, in running order.
    pub(crate) fn subtree(&self, node: NodeId) -> &[NodeId] {
        &self.order[self.spans[node].clone()]
    }

    /// The siblings with an edge to `node`.
    pub(crate) fn predecessors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.edges.incoming[node].iter().map(|&edge| self.edges.all[edge].from)
    }

    fn flatten(&mut self, node: NodeId) {
        let start = self.order.len();
        self.order.push(node);
        for index in 0..self.tree.nodes[node].members.len() {
            self.flatten(self.tree.nodes[node].members[index]);
        }
        self.spans[node] = start..self.order.len();
    }
}
