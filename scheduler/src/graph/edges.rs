//! Turns declarations into edges between siblings.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{At, Home, Location, NodeId, ProblemKind, Problems, Role, Side, Tree};

/// The declaration behind an edge. The side is the one that the declaring node takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Phases,
    Order(Side, Location),
    Chain(Location),
    Glue(Side, Location),
    Pin(Side, Location),
    Anchor(Side, Location),
}

impl Cause {
    /// Whether it names both ends, where the others order a member against all its siblings.
    pub fn is_declared(self) -> bool {
        matches!(self, Self::Order(..) | Self::Chain(_) | Self::Glue(..))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// The siblings that it orders.
    pub from: NodeId,
    pub to: NodeId,
    /// The nodes as they were declared: `from` and `to`, or nodes inside them.
    pub early: NodeId,
    pub late: NodeId,
    pub cause: Cause,
}

pub(crate) type EdgeId = usize;

pub(crate) struct Edges {
    pub all: Vec<Edge>,
    pub outgoing: Vec<Vec<EdgeId>>,
    pub incoming: Vec<Vec<EdgeId>>,
}

impl Edges {
    pub fn new(tree: &Tree, problems: &mut Problems) -> Self {
        let none = vec![Vec::new(); tree.nodes.len()];
        let mut edges = Self { all: Vec::new(), outgoing: none.clone(), incoming: none };
        edges.add_phases(tree);
        for node in 0..tree.declarations.len() {
            edges.add_declared(tree, node, problems);
        }
        for group in 0..tree.nodes.len() {
            edges.add_pins(tree, group);
        }
        // Last, because an anchor orders only what all the rest has left free.
        for group in 0..tree.declarations.len() {
            edges.add_anchor(tree, group, problems);
        }
        edges
    }

    /// The fewest edges that lead from `start` to `goal`, at least one, using only `allowed` ones.
    pub fn shortest_path(
        &self,
        start: NodeId,
        goal: NodeId,
        allowed: impl Fn(EdgeId) -> bool,
    ) -> Option<Vec<EdgeId>> {
        let mut reached_by = HashMap::new();
        let mut frontier = VecDeque::from([start]);
        while let Some(node) = frontier.pop_front() {
            for &edge in self.outgoing[node].iter().filter(|&&edge| allowed(edge)) {
                let to = self.all[edge].to;
                if to == goal {
                    let previous = |&edge: &EdgeId| reached_by.get(&self.all[edge].from).copied();
                    let mut path: Vec<_> = std::iter::successors(Some(edge), previous).collect();
                    path.reverse();
                    return Some(path);
                }
                if to != start && !reached_by.contains_key(&to) {
                    reached_by.insert(to, edge);
                    frontier.push_back(to);
                }
            }
        }
        None
    }

    /// The siblings that edges put on `side` of `start`, and `start` itself.
    pub fn reachable(&self, start: NodeId, side: Side) -> HashSet<NodeId> {
        let mut reached = HashSet::from([start]);
        let mut frontier = vec![start];
        while let Some(node) = frontier.pop() {
            let edges = if side == Side::After { &self.outgoing } else { &self.incoming };
            let ends =
                edges[node].iter().flat_map(|&edge| [self.all[edge].from, self.all[edge].to]);
            frontier.extend(ends.filter(|&end| reached.insert(end)));
        }
        reached
    }

    fn push(&mut self, edge: Edge) {
        self.outgoing[edge.from].push(self.all.len());
        self.incoming[edge.to].push(self.all.len());
        self.all.push(edge);
    }

    /// Puts `node` on `side` of its sibling `other`.
    fn place(&mut self, tree: &Tree, node: NodeId, side: Side, other: NodeId, cause: Cause) {
        let (from, to) = in_order(node, side, other);
        self.push(Edge { from, to, early: tree.core(from), late: tree.core(to), cause });
    }

    fn add_phases(&mut self, tree: &Tree) {
        let mut phases = tree.nodes[tree.root].members.clone();
        phases.sort_by_key(|&phase| phase_number(tree, phase));
        for pair in phases.windows(2) {
            self.place(tree, pair[0], Side::Before, pair[1], Cause::Phases);
        }
    }

    fn add_declared(&mut self, tree: &Tree, node: NodeId, problems: &mut Problems) {
        let declared = &tree.declarations[node];
        if let Home::Beside(side, mention) = &declared.home
            && let Some(core) = tree.find(&mention.label)
            && let Some((glued, _)) = tree.lift(node, core).filter(|&(a, b)| a != b && b == core)
        {
            self.place(tree, glued, *side, core, Cause::Glue(*side, mention.at));
        }
        for (side, mention) in &declared.orders {
            let Some(target) = tree.resolve_optional(node, side, mention, problems) else {
                continue;
            };
            let (early, late) = in_order(node, *side, target);
            let Some((from, to)) = tree.lift(early, late) else { continue };
            let declares = || {
                format!(
                    "{} declares `{side} = {}` ({})",
                    declared.name,
                    tree.name(target),
                    At(mention.at)
                )
            };
            if from == to {
                let why =
                    if node == target { "they are the same" } else { "one is inside the other" };
                problems.add(ProblemKind::Misplaced, format!("{}, but {why}", declares()));
            } else if [from, to].iter().any(|&it| tree.declarations[tree.core(it)].is_transition())
            {
                let [from, to] = [from, to].map(|node| tree.name(node));
                let message = format!("{}, but nothing can order {from} against {to}", declares());
                problems.add(ProblemKind::AgainstPhases, message);
            } else if tree.nodes[from].parent == Some(tree.root)
                && phase_number(tree, from) > phase_number(tree, to)
            {
                let [early, from, late, to] = [early, from, late, to].map(|node| tree.name(node));
                let message = format!(
                    "{}, but {early} runs in {from} and {late} in {to}, an earlier phase; \
                     move one of them with `group`",
                    declares()
                );
                problems.add(ProblemKind::AgainstPhases, message);
            } else {
                let at = mention.at;
                let cause =
                    if mention.chained { Cause::Chain(at) } else { Cause::Order(*side, at) };
                self.push(Edge { from, to, early, late, cause });
            }
        }
    }

    fn add_pins(&mut self, tree: &Tree, group: NodeId) {
        // The pin of a node with glued neighbours holds for their whole cluster, not within it.
        let pin = |member: NodeId| {
            let is_core = tree.nodes[group].role == Role::Cluster(member);
            tree.declaration(tree.core(member)).filter(|_| !is_core)?.pin
        };
        let members = &tree.nodes[group].members;
        for &member in members {
            let Some((side, at)) = pin(member) else { continue };
            for &other in members {
                if pin(other).is_none_or(|(other_side, _)| other_side != side) {
                    self.place(tree, member, side, other, Cause::Pin(side, at));
                }
            }
        }
    }

    fn add_anchor(&mut self, tree: &Tree, group: NodeId, problems: &mut Problems) {
        let name = tree.name(group);
        let (side, mention) = match &tree.declarations[group].anchors[..] {
            [] => return,
            [(side, mention)] => (*side, mention),
            several => {
                let mut all: Vec<_> =
                    several.iter().map(|(_, it)| format!("{} ({})", it.label, At(it.at))).collect();
                all.sort();
                let message = format!("{name} has more than one anchor: {}", all.join(", "));
                return problems.add(ProblemKind::Misplaced, message);
            }
        };
        let Some(target) = tree.resolve(group, &"anchor", mention, problems) else { return };
        let mut outwards = std::iter::once(target).chain(tree.ancestors(target));
        let Some(anchor) = outwards.find(|&node| tree.nodes[node].parent == Some(group)) else {
            let (target, at) = (tree.name(target), At(mention.at));
            let message = format!(
                "{name} declares `anchor = {target}` ({at}), but {target} is not inside it"
            );
            return problems.add(ProblemKind::Misplaced, message);
        };
        let ordered = [Side::Before, Side::After].map(|side| self.reachable(anchor, side));
        for member in &tree.nodes[group].members {
            if !ordered.iter().any(|nodes| nodes.contains(member)) {
                self.place(tree, *member, side, anchor, Cause::Anchor(side, mention.at));
            }
        }
    }
}

fn in_order(node: NodeId, side: Side, other: NodeId) -> (NodeId, NodeId) {
    if side == Side::Before { (node, other) } else { (other, node) }
}

fn phase_number(tree: &Tree, node: NodeId) -> Option<u8> {
    match tree.declaration(tree.core(node))?.home {
        Home::Phase(number) => Some(number),
        // They overlap nothing, so any place will do.
        Home::Transition => Some(u8::MAX),
        _ => None,
    }
}
