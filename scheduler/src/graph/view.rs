//! Read-only views of systems and groups.

use std::any::TypeId;
use std::fmt;
use std::panic::Location;

use super::{Data, Declaration, GroupTarget, Label, NodeId, Role, Target, Tree, TypeKey};

/// What is known about one system or group.
#[derive(Clone, Copy)]
pub struct SystemInfo<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) node: NodeId,
}

impl<'a> SystemInfo<'a> {
    pub(super) fn declared(&self) -> &'a Declaration {
        &self.tree.declarations[self.node]
    }

    /// Its name in reports.
    pub fn name(&self) -> &'a str {
        &self.declared().name
    }

    /// The path of the module that declared it.
    pub fn module(&self) -> &'static str {
        self.declared().module
    }

    /// Where it was declared.
    pub fn location(&self) -> &'static Location<'static> {
        self.declared().at
    }

    /// Whether it is a group and not a system.
    pub fn is_group(&self) -> bool {
        self.declared().is_group
    }

    /// A group's direct members: in running order, once the schedule is built.
    pub fn members(&self) -> Vec<SystemInfo<'a>> {
        members(self.tree, self.node)
    }

    /// How many groups are around it; 0 for a phase.
    pub fn depth(&self) -> usize {
        self.tree.groups(self.node).count()
    }

    /// Whether it is inside `G`, at any depth.
    pub fn is_in<G: GroupTarget + 'static>(&self) -> bool {
        self.tree.groups(self.node).any(|group| group.label.type_id() == Some(TypeId::of::<G>()))
    }

    /// Whether one of its queries borrows `T`, mutably or not.
    pub fn reads_component<T: 'static>(&self) -> bool {
        self.uses(Data::Component(TypeKey::of::<T>()))
    }

    /// Whether one of its queries borrows `T` mutably.
    pub fn writes_component<T: 'static>(&self) -> bool {
        self.writes(Data::Component(TypeKey::of::<T>()))
    }

    /// Whether one of its parameters borrows the resource `T`, mutably or not.
    pub fn reads_resource<T: 'static>(&self) -> bool {
        self.uses(Data::Resource(TypeKey::of::<T>()))
    }

    /// Whether one of its parameters borrows the resource `T` mutably.
    pub fn writes_resource<T: 'static>(&self) -> bool {
        self.writes(Data::Resource(TypeKey::of::<T>()))
    }

    /// Whether it takes `Commands` or `Deferred`.
    pub fn takes_commands(&self) -> bool {
        self.writes(Data::Commands)
    }

    /// Whether it takes `&World` or `&mut World`.
    pub fn takes_world(&self) -> bool {
        self.writes(Data::AllComponents)
    }

    /// Whether it takes `&Resources` or `&mut Resources`.
    pub fn takes_resources(&self) -> bool {
        self.writes(Data::AllResources)
    }

    fn uses(&self, data: Data) -> bool {
        self.declared().accesses().any(|access| access.uses(data))
    }

    fn writes(&self, data: Data) -> bool {
        self.declared().accesses().any(|access| access.writes(data))
    }
}

/// The members of `group`, with each cluster opened up.
pub(super) fn members(tree: &Tree, group: NodeId) -> Vec<SystemInfo<'_>> {
    let open = |&node: &NodeId| match tree.nodes[node].role {
        Role::Cluster(_) => members(tree, node),
        _ => vec![SystemInfo { tree, node }],
    };
    tree.nodes[group].members.iter().flat_map(open).collect()
}

impl Target for SystemInfo<'_> {
    fn label(&self) -> Label {
        self.declared().label.clone()
    }
}

/// Prints as `name (file:line)`.
impl fmt::Display for SystemInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declared().fmt(f)
    }
}

impl fmt::Debug for SystemInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
