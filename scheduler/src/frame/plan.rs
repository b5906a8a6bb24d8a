//! Finds, at build, which systems may run at the same time.
//!
//! A group's members are cut into batches at each barrier: a member that repeats, applies
//! commands, awaits a mirror's sync or takes all resources. Within a batch, every node gets the
//! first wave that comes after all that it is ordered behind, and after every earlier node that it
//! conflicts with. So running wave by wave gives the result of running in sorted order.

use std::collections::HashMap;

use super::member::Member;
use crate::Graph;
use crate::graph::{Claim, Data, Filter, NodeId};

pub(super) enum Step {
    /// These members, one after another.
    Serial(Vec<NodeId>),
    Batch(Batch),
}

/// Consecutive members among which some systems could overlap.
pub(super) struct Batch {
    /// Its index among all batches.
    pub number: usize,
    pub members: Vec<NodeId>,
    pub waves: Vec<Wave>,
}

#[derive(Default)]
pub(super) struct Wave {
    /// The systems of the wave and the groups that start in it, in sorted order.
    pub nodes: Vec<NodeId>,
    /// Its systems that any thread may run, and those that the calling thread must.
    pub free: Vec<NodeId>,
    pub pinned: Vec<NodeId>,
}

impl Wave {
    pub fn can_overlap(&self) -> bool {
        self.free.len() + usize::from(!self.pinned.is_empty()) >= 2
    }
}

pub(super) struct Plan {
    /// For each node, how its members run.
    pub steps: Vec<Vec<Step>>,
    pub batches: usize,
    pub phases: Vec<NodeId>,
    /// The groups that run when a state changes.
    pub transitions: Vec<NodeId>,
}

impl Plan {
    pub fn new(graph: &Graph, members: &[Member], threads: usize) -> Self {
        let serial = |node: &crate::graph::Node| match node.members.is_empty() {
            true => Vec::new(),
            false => vec![Step::Serial(node.members.clone())],
        };
        let outermost = graph.tree.nodes[graph.tree.root].members.iter();
        let (phases, transitions) = outermost.partition(|&&node| members[node].is_phase);
        let steps = graph.tree.nodes.iter().map(serial).collect();
        let mut plan = Self { steps, batches: 0, phases, transitions };
        if threads > 1 {
            let mut planner = Planner::new(graph, members);
            for &group in &graph.order {
                if planner.barriers[group] {
                    plan.steps[group] = planner.steps(group, &mut plan.batches);
                }
            }
        }
        plan
    }
}

/// The first waves in which a piece of data may next be read, and written.
#[derive(Default)]
struct FreeFrom {
    read: usize,
    write: usize,
}

struct Planner<'a> {
    graph: &'a Graph,
    members: &'a [Member],
    /// Whether each node is a barrier or holds one.
    barriers: Vec<bool>,
    /// For each node of the current batch, the first wave after it. 0 for all others.
    ends: Vec<usize>,
    /// Queries whose filters keep them apart do not wait for each other.
    data: HashMap<Data, Vec<(&'a Filter, FreeFrom)>>,
    waves: Vec<Wave>,
}

impl<'a> Planner<'a> {
    fn new(graph: &'a Graph, members: &'a [Member]) -> Self {
        let mut barriers = vec![false; members.len()];
        for &node in graph.order.iter().rev() {
            let member = &members[node];
            barriers[node] |= member.repeat.is_some()
                || member.applies_commands_before
                || member.applies_commands_after
                || member.awaits_sync
                || claims(graph, node)
                    .any(|(claim, _)| claim.data == Data::AllResources && claim.writes);
            if let Some(parent) = graph.tree.nodes[node].parent {
                barriers[parent] |= barriers[node];
            }
        }
        let ends = vec![0; members.len()];
        Self { graph, members, barriers, ends, data: HashMap::new(), waves: Vec::new() }
    }

    fn steps(&mut self, group: NodeId, batches: &mut usize) -> Vec<Step> {
        let members = &self.graph.tree.nodes[group].members;
        let runs: Vec<_> =
            members.chunk_by(|&a, &b| !self.barriers[a] && !self.barriers[b]).collect();
        let mut steps = Vec::new();
        for run in runs {
            let waves = if self.barriers[run[0]] { Vec::new() } else { self.waves(run) };
            if waves.iter().any(Wave::can_overlap) {
                steps.push(Step::Batch(Batch { number: *batches, members: run.to_vec(), waves }));
                *batches += 1;
            } else if let Some(Step::Serial(earlier)) = steps.last_mut() {
                earlier.extend(run);
            } else {
                steps.push(Step::Serial(run.to_vec()));
            }
        }
        steps
    }

    fn waves(&mut self, batch: &[NodeId]) -> Vec<Wave> {
        batch.iter().for_each(|&node| self.place(node, 0));
        batch.iter().for_each(|&node| self.ends[node] = 0);
        self.data.clear();
        std::mem::take(&mut self.waves)
    }

    fn place(&mut self, node: NodeId, earliest: usize) {
        let graph = self.graph;
        let by_order = graph.predecessors(node).map(|earlier| self.ends[earlier]);
        let by_data = claims(graph, node).flat_map(|(claim, filter)| {
            let held = self.data.get(&claim.data).into_iter().flatten();
            let overlapping = held.filter(|(other, _)| other.overlaps(filter));
            overlapping.map(move |(_, free)| if claim.writes { free.write } else { free.read })
        });
        let number = by_order.chain(by_data).fold(earliest, usize::max);
        for (claim, filter) in claims(graph, node) {
            let held = self.data.entry(claim.data).or_default();
            let at = held.iter().position(|(other, _)| *other == filter).unwrap_or(held.len());
            if at == held.len() {
                held.push((filter, FreeFrom::default()));
            }
            let free = &mut held[at].1;
            free.write = free.write.max(number + 1);
            if claim.writes {
                free.read = free.read.max(number + 1);
            }
        }

        if self.waves.len() <= number {
            self.waves.resize_with(number + 1, Wave::default);
        }
        let (wave, member) = (&mut self.waves[number], &self.members[node]);
        wave.nodes.push(node);
        if member.is_system {
            let pinned = member.calling_thread || member.takes_world;
            if pinned { &mut wave.pinned } else { &mut wave.free }.push(node);
        }
        self.ends[node] = number + usize::from(member.is_system);
        for &inner in &graph.tree.nodes[node].members {
            self.place(inner, number);
            self.ends[node] = self.ends[node].max(self.ends[inner]);
        }
    }
}

/// The claims of a node and its predicates. `&World` can reserve entities, so towards other
/// systems it counts as `&mut World`; and that can clear the world, which affects the commands.
fn claims(graph: &Graph, node: NodeId) -> impl Iterator<Item = (Claim, &Filter)> {
    let accesses =
        graph.tree.declaration(node).into_iter().flat_map(|declared| declared.accesses());
    let widened = |claim| match claim {
        Claim { data: Data::AllComponents, writes: true } => {
            Claim { data: Data::Entities, ..claim }
        }
        Claim { data: Data::Entities, writes: true } => Claim { data: Data::Commands, ..claim },
        _ => claim,
    };
    accesses
        .flat_map(|access| access.filtered())
        .map(move |(claim, filter)| (widened(claim), filter))
}
