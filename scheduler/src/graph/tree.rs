//! Who is inside whom.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::iter::successors;

use super::type_names::{short_name, split_type};
use super::{At, Declaration, Home, Label, Mention, ProblemKind, Problems, Use};

/// An index into the nodes. Declared nodes come first, in the order that breaks ties.
pub(crate) type NodeId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Declared,
    /// An unseen group that stands in the place of this node, and holds it and all that is glued
    /// to it. Whatever is ordered against the node is thereby ordered against them all.
    Cluster(NodeId),
    /// The root.
    Frame,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub role: Role,
    /// `None` for the root, and for a node whose place could not be found.
    pub parent: Option<NodeId>,
    pub members: Vec<NodeId>,
    depth: usize,
}

pub(crate) struct Tree {
    pub declarations: Vec<Declaration>,
    pub nodes: Vec<Node>,
    pub root: NodeId,
    by_label: HashMap<Label, NodeId>,
    /// The crates that internal members come from.
    libraries: Vec<&'static str>,
}

impl Tree {
    pub fn new(
        mut declarations: Vec<Declaration>,
        default: &Label,
        problems: &mut Problems,
    ) -> Self {
        declarations.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        let by_label = index_labels(&mut declarations, problems);
        let internal = declarations.iter().filter(|declared| declared.internal);
        let mut libraries: Vec<_> = internal.map(|declared| crate_of(declared.module)).collect();
        libraries.dedup();
        let (root, nodes) = (declarations.len(), Vec::new());
        let mut tree = Self { root, declarations, nodes, by_label, libraries };
        for _ in 0..tree.root {
            tree.add_node(Role::Declared);
        }
        tree.add_node(Role::Frame);
        tree.find_parents(default, problems);
        tree.cut_loops(problems);
        for node in 0..tree.nodes.len() {
            tree.nodes[node].depth = tree.ancestors(node).count();
            if let Some(parent) = tree.nodes[node].parent {
                tree.nodes[parent].members.push(node);
            }
        }
        tree
    }

    pub fn find(&self, label: &Label) -> Option<NodeId> {
        self.by_label.get(label).copied()
    }

    /// Finds the target of `by`'s option `key`, or reports that it was not added.
    pub fn resolve(
        &self,
        by: NodeId,
        key: &dyn std::fmt::Display,
        target: &Mention,
        problems: &mut Problems,
    ) -> Option<NodeId> {
        let found = self.find(&target.label);
        if found.is_none() {
            let (by, label, at) = (self.name(by), &target.label, At(target.at));
            let message = format!(
                "{by} declares `{key} = {label}` ({at}), but {label} was not added to the schedule"
            );
            problems.add(ProblemKind::MissingTarget, message);
        }
        found
    }

    /// Like `resolve`, for an option whose target may be optional.
    pub fn resolve_optional(
        &self,
        by: NodeId,
        key: &dyn std::fmt::Display,
        target: &Mention,
        problems: &mut Problems,
    ) -> Option<NodeId> {
        if target.optional {
            self.find(&target.label)
        } else {
            self.resolve(by, key, target, problems)
        }
    }

    /// `None` for the root and for clusters.
    pub fn declaration(&self, node: NodeId) -> Option<&Declaration> {
        self.declarations.get(node)
    }

    /// The declared node that `node` stands for.
    pub fn core(&self, node: NodeId) -> NodeId {
        if let Role::Cluster(core) = self.nodes[node].role { core } else { node }
    }

    pub fn name(&self, node: NodeId) -> &str {
        self.declaration(self.core(node)).map_or("the frame", |declared| &declared.name)
    }

    /// Innermost first, without `node` itself.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// The declared groups around `node`, innermost first.
    pub fn groups(&self, node: NodeId) -> impl Iterator<Item = &Declaration> {
        self.ancestors(node).filter_map(|group| self.declaration(group))
    }

    /// Its own declaration, then those of its groups.
    pub fn outwards(&self, node: NodeId) -> impl Iterator<Item = &Declaration> {
        self.declaration(node).into_iter().chain(self.groups(node))
    }

    /// The phase or transition that `node` is, or is in.
    pub fn phase(&self, node: NodeId) -> NodeId {
        self.ancestors(node).take_while(|&group| group != self.root).last().unwrap_or(node)
    }

    /// Whether their conditions keep the two from ever running in the same phase or tick.
    pub fn are_in_other_states(&self, a: NodeId, b: NodeId) -> bool {
        let states = |node| self.outwards(node).flat_map(|declared| &declared.states);
        states(a).any(|ours| states(b).any(|theirs| ours.excludes(theirs)))
    }

    /// The library's parameter that holds `used`, if there is one.
    pub fn library_param(&self, used: &Use) -> Option<&'static str> {
        used.via.iter().copied().find(|param| self.libraries.contains(&crate_of(param)))
    }

    /// A library's resources are private, so they go by the parameter through which they are used.
    pub fn data_name(&self, used: &Use) -> String {
        let param = self.library_param(used).map(|param| short_name(split_type(param).0));
        param.unwrap_or_else(|| used.claim.data.to_string())
    }

    pub fn is_within_any<'a>(
        &self,
        node: NodeId,
        groups: impl Iterator<Item = &'a Mention>,
    ) -> bool {
        groups.filter_map(|it| self.find(&it.label)).any(|group| self.is_within(node, group))
    }

    pub fn is_within(&self, node: NodeId, group: NodeId) -> bool {
        node == group || self.ancestors(node).any(|ancestor| ancestor == group)
    }

    /// The two siblings that hold `a` and `b`, or one node twice if one holds the other.
    /// `None` if they are not in one tree, which has been reported.
    pub fn lift(&self, mut a: NodeId, mut b: NodeId) -> Option<(NodeId, NodeId)> {
        while self.nodes[a].depth > self.nodes[b].depth {
            a = self.nodes[a].parent?;
        }
        while self.nodes[b].depth > self.nodes[a].depth {
            b = self.nodes[b].parent?;
        }
        while a != b && self.nodes[a].parent? != self.nodes[b].parent? {
            (a, b) = (self.nodes[a].parent?, self.nodes[b].parent?);
        }
        Some((a, b))
    }

    fn add_node(&mut self, role: Role) -> NodeId {
        self.nodes.push(Node { role, parent: None, members: Vec::new(), depth: 0 });
        self.nodes.len() - 1
    }

    fn find_parents(&mut self, default: &Label, problems: &mut Problems) {
        let default = self.find(default);
        let mut clusters = vec![None; self.root];
        for node in 0..self.root {
            self.nodes[node].parent = match &self.declarations[node].home {
                Home::Default => default,
                Home::Phase(_) | Home::Transition => Some(self.root),
                Home::Group(group) => self.resolve_group(node, group, problems),
                Home::Beside(side, core) => {
                    let core = self.resolve(node, &format_args!("just_{side}"), core, problems);
                    core.map(|core| {
                        *clusters[core].get_or_insert_with(|| self.add_node(Role::Cluster(core)))
                    })
                }
            };
        }
        for (core, cluster) in clusters.into_iter().enumerate() {
            if let Some(cluster) = cluster {
                self.nodes[cluster].parent = self.nodes[core].parent.replace(cluster);
            }
        }
    }

    fn resolve_group(
        &self,
        by: NodeId,
        group: &Mention,
        problems: &mut Problems,
    ) -> Option<NodeId> {
        let found = self.resolve(by, &"group", group, problems)?;
        if !self.declarations[found].is_group {
            let (by, name, at) = (self.name(by), self.name(found), At(group.at));
            let message = format!("{by} declares `group = {name}` ({at}), but {name} is a system");
            problems.add(ProblemKind::Misplaced, message);
            return None;
        }
        Some(found)
    }

    /// Reports nodes that are, through their groups, inside themselves, and frees one of each loop.
    fn cut_loops(&mut self, problems: &mut Problems) {
        let mut reached_from = vec![None; self.nodes.len()];
        for start in 0..self.nodes.len() {
            let mut next = Some(start);
            while let Some(node) = next.filter(|&node| reached_from[node].is_none()) {
                reached_from[node] = Some(start);
                next = self.nodes[node].parent;
            }
            let Some(entry) = next.filter(|&node| reached_from[node] == Some(start)) else {
                continue;
            };
            let others = self.ancestors(entry).take_while(|&node| node != entry);
            let names: Vec<_> = (std::iter::once(entry).chain(others))
                .map(|node| self.declarations[self.core(node)].to_string())
                .collect();
            let message = format!(
                "`group`, `just_before` and `just_after` place these in a loop: {}",
                names.join(", ")
            );
            problems.add(ProblemKind::Misplaced, message);
            self.nodes[entry].parent = None;
        }
    }
}

fn crate_of(path: &str) -> &str {
    path.split_once("::").map_or(path, |(name, _)| name)
}

/// Drops and reports duplicates, and gives each label its index.
fn index_labels(
    declarations: &mut Vec<Declaration>,
    problems: &mut Problems,
) -> HashMap<Label, NodeId> {
    let mut by_label = HashMap::with_capacity(declarations.len());
    declarations.retain(|declared| {
        let index = by_label.len();
        match by_label.entry(declared.label.clone()) {
            Entry::Vacant(entry) => _ = entry.insert(index),
            Entry::Occupied(_) => {
                let message = format!(
                    "{declared} was added more than once; share a bundle with `require`, \
                     or give a second copy its own name with `named`"
                );
                problems.add(ProblemKind::Duplicate, message);
                return false;
            }
        }
        true
    });
    for (index, declared) in declarations.iter().enumerate() {
        if let Some(alias) = &declared.alias {
            by_label.entry(alias.clone()).or_insert(index);
        }
    }
    by_label
}
