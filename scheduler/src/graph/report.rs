//! Where the order is declared too little, or too much.

use std::fmt;

use super::link::{Table, link};
use super::{Ambiguity, Cause, Edge, EdgeId, Graph, Link};

/// A `before` or `after` that other declarations already ensure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImpliedEdge {
    /// The declaration that could go.
    pub link: Link,
    /// The chain that gives the same order without it.
    pub implied_by: Vec<Link>,
}

/// The findings of [`Graph::report`]. Print it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Systems in conflict that nothing orders.
    pub ambiguities: Vec<Ambiguity>,
    /// Declarations that others imply.
    pub implied: Vec<ImpliedEdge>,
    /// Declarations between two systems of which neither writes what the other uses. Unless they
    /// share something outside the schedule, such an order only keeps them from running together.
    pub unrelated: Vec<Link>,
}

impl Graph {
    /// Lists under- and over-constraint.
    pub fn report(&self) -> Report {
        let mut report = Report::default();
        self.for_each_ambiguity(|ambiguity| {
            report.ambiguities.push(ambiguity);
            true
        });
        let describe = |edge: EdgeId| link(&self.tree, &self.edges.all[edge]);
        for (id, edge) in self.edges.all.iter().enumerate() {
            if !matches!(edge.cause, Cause::Order(..)) {
                continue;
            }
            if let Some(path) = self.path_without(id) {
                let implied_by = path.into_iter().map(describe).collect();
                report.implied.push(ImpliedEdge { link: describe(id), implied_by });
            }
            if self.joins_unrelated_systems(edge) {
                report.unrelated.push(describe(id));
            }
        }
        report
    }

    /// Another way between the ends of an edge. Of twin declarations the first is kept, so that
    /// every edge that has such a path can be removed at once.
    pub(super) fn path_without(&self, id: EdgeId) -> Option<Vec<EdgeId>> {
        let Edge { from, to, .. } = self.edges.all[id];
        let rank = |id: EdgeId| (matches!(self.edges.all[id].cause, Cause::Order(..)), id);
        self.edges.shortest_path(from, to, |other| {
            let edge = &self.edges.all[other];
            let is_twin = (edge.from, edge.to) == (from, to);
            self.position(edge.to) <= self.position(to) && (!is_twin || rank(other) < rank(id))
        })
    }

    fn joins_unrelated_systems(&self, edge: &Edge) -> bool {
        let [early, late] = [edge.early, edge.late].map(|node| &self.tree.declarations[node]);
        let mut claims = early.accesses().flat_map(|access| &access.claims);
        let conflict = claims.any(|&claim| late.accesses().any(|it| it.conflicts_with(claim)));
        !early.is_group && !late.is_group && !conflict
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return writeln!(f, "no order is missing, and none is needless");
        }
        for ambiguity in &self.ambiguities {
            writeln!(f, "unordered: {ambiguity}")?;
        }
        for edge in &self.implied {
            writeln!(f, "implied: {}, already ensured by:{}", edge.link, Table(&edge.implied_by))?;
        }
        for link in &self.unrelated {
            writeln!(f, "no shared data: {link}")?;
        }
        Ok(())
    }
}
