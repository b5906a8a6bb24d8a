//! Where the order is declared too little, too much, or so that something is seen late.

use std::fmt;

use super::link::{Table, link};
use super::{Ambiguity, Cause, Data, Edge, EdgeId, Graph, Lag, Link, Side};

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
    /// Reads that see the last frame's value, or the last tick's.
    pub lags: Vec<Lag>,
    /// Systems in conflict that nothing orders, with those whose commands have been seen to be.
    pub ambiguities: Vec<Ambiguity>,
    /// Declarations that others imply.
    pub implied: Vec<ImpliedEdge>,
    /// Declarations between two systems of which neither writes what the other uses. Unless they
    /// share something outside the schedule, such an order only keeps them from running together.
    pub unrelated: Vec<Link>,
}

impl Report {
    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Graph {
    /// Lists lag, and order that is missing or needless, among the game's own declarations.
    ///
    /// What commands do shows only as they run, so a report after some frames may know more.
    pub fn report(&self) -> Report {
        let lags = [self.late_reads(), self.late_commands()].concat();
        let mut report = Report { lags, ..Report::default() };
        self.for_each_ambiguity(|ambiguity| {
            report.ambiguities.push(ambiguity);
            true
        });
        for (&(earlier, later), data) in &self.observed.lock().overwrites {
            let ambiguity = |data: &String| self.ambiguity([earlier, later], vec![data.clone()]);
            report.ambiguities.extend(data.as_ref().map(ambiguity));
        }
        let describe = |edge: EdgeId| link(&self.tree, &self.edges.all[edge]);
        for (id, edge) in self.edges.all.iter().enumerate() {
            let Cause::Order(side, _) = edge.cause else { continue };
            let declarer = if side == Side::Before { edge.early } else { edge.late };
            if self.tree.declarations[declarer].internal {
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
        let conflict = early.accesses().any(|ours| late.accesses().any(|it| it.conflicts(ours)));
        let awaits_commands =
            early.access.writes(Data::Commands) && (late.sees_entities() || late.applies_commands);
        let is_mirrored = early.uses_mirror
            && late.uses_mirror
            && [early, late].iter().any(|it| !it.mirrored.claims.is_empty());
        !early.is_group && !late.is_group && !conflict && !awaits_commands && !is_mirrored
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return writeln!(f, "no order is missing, and none is needless");
        }
        self.lags.iter().try_for_each(|lag| writeln!(f, "{lag}"))?;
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
