//! Puts edges into words.

use std::fmt;

use super::{At, Cause, Edge, Location, NodeId, Role, Side, Tree};

/// One step of an order, with the declaration behind it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The system or group that runs earlier, as the declaration names it.
    pub earlier: String,
    /// The one that runs later.
    pub later: String,
    /// The declaration, such as `after = aim` or `first`.
    pub declaration: String,
    /// Where it was made. The order of the phases is declared nowhere.
    pub location: Option<&'static std::panic::Location<'static>>,
    /// The two names, each with the group through which the step acts.
    ends: [String; 2],
}

impl Link {
    pub(super) fn source(&self) -> String {
        match self.location {
            Some(at) => format!("({}, {})", self.declaration, At(at)),
            None => format!("({})", self.declaration),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} runs before {} {}", self.ends[0], self.ends[1], self.source())
    }
}

pub(super) fn link(tree: &Tree, edge: &Edge) -> Link {
    let (declaration, location) = declaration(tree, edge);
    Link {
        earlier: tree.name(edge.early).into(),
        later: tree.name(edge.late).into(),
        declaration,
        location,
        ends: [end(tree, edge.early, edge.from), end(tree, edge.late, edge.to)],
    }
}

fn declaration(tree: &Tree, edge: &Edge) -> (String, Option<Location>) {
    let target = |side| tree.name(if side == Side::Before { edge.late } else { edge.early });
    match edge.cause {
        Cause::Phases => ("the order of the phases".into(), None),
        Cause::Order(side, at) => (format!("{side} = {}", target(side)), Some(at)),
        Cause::Chain(at) => ("chain".into(), Some(at)),
        Cause::Glue(side, at) => (format!("just_{side} = {}", target(side)), Some(at)),
        Cause::Pin(Side::Before, at) => ("first".into(), Some(at)),
        Cause::Pin(Side::After, at) => ("last".into(), Some(at)),
        Cause::Anchor(side, at) => (format!("anchor = {}, side = {side}", target(side)), Some(at)),
    }
}

/// Names `node`, and the `holder` whose place it shares.
pub(super) fn end(tree: &Tree, node: NodeId, holder: NodeId) -> String {
    let (name, core) = (tree.name(node), tree.core(holder));
    match tree.nodes[holder].role {
        _ if node == core => name.into(),
        Role::Cluster(_) if !tree.is_within(node, core) => {
            format!("{name} (glued to {})", tree.name(core))
        }
        _ => format!("{name} (in {})", tree.name(core)),
    }
}

/// Prints each link on a new line, in columns.
pub(super) struct Table<'a>(pub &'a [Link]);

impl fmt::Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |end: usize| self.0.iter().map(|link| link.ends[end].chars().count()).max();
        let (left, right) = (width(0).unwrap_or(0), width(1).unwrap_or(0));
        self.0.iter().try_for_each(|link| {
            let [earlier, later] = &link.ends;
            write!(f, "\n  {earlier:left$} runs before  {later:right$}   {}", link.source())
        })
    }
}
