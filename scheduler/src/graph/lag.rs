//! A read that comes too early, and so sees the last frame's value.

use std::fmt;

use super::{Graph, NodeId};

/// What it is that a [`Lag`] sees late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LagKind {
    /// A component or resource that is written later in the frame.
    Value,
    /// Commands that are queued earlier, and applied later.
    Commands,
    /// An event that is sent later in the frame.
    Event,
}

/// A system that sees something a frame or a tick late. Print it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lag {
    /// Whether it is a value, commands or an event.
    pub kind: LagKind,
    /// The system that is late. A group stands for its `run_if` predicate.
    pub reader: String,
    /// The one whose work it misses.
    pub writer: String,
    /// What it misses, such as `component Position`.
    pub data: Vec<String>,
    /// The change that ends the lag.
    pub mend: String,
    /// The target to give `accepts_lag`, and the places of the reader and the writer.
    accept: String,
    places: [String; 2],
    within_ticks: bool,
}

impl fmt::Display for Lag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reader, mend, accept, places: [read, written], .. } = self;
        let (unit, data) = (if self.within_ticks { "tick" } else { "frame" }, self.data.join(", "));
        writeln!(f, "late: {reader} sees {data} a {unit} late")?;
        match self.kind {
            LagKind::Value => writeln!(f, "  read by     {read}\n  written by  {written}")?,
            LagKind::Event => writeln!(f, "  read by     {read}\n  sent by     {written}")?,
            LagKind::Commands => writeln!(f, "  queued by   {written}\n  missed by   {read}")?,
        }
        write!(f, "  mend        {mend}\n  or accept   `accepts_lag = {accept}` on {reader}")
    }
}

impl Graph {
    /// `None` if the reader accepts it.
    pub(super) fn lag(
        &self,
        kind: LagKind,
        [reader, writer]: [NodeId; 2],
        data: Vec<String>,
        mend: String,
    ) -> Option<Lag> {
        let tree = &self.tree;
        let target = self.target_for(reader, writer);
        let accepted = || tree.outwards(reader).flat_map(|declared| &declared.accepts_lag);
        if [writer, target].into_iter().any(|node| tree.is_within_any(node, accepted())) {
            return None;
        }
        let place = |node: NodeId| match &tree.declarations[node] {
            declared if !declared.internal => {
                format!("{declared} in {}", tree.name(tree.phase(node)))
            }
            _ if node != target && tree.is_within(node, target) => {
                format!("{} in {}", tree.name(node), tree.name(target))
            }
            _ => format!("{} in {}", tree.name(target), tree.name(tree.phase(node))),
        };
        let shown = if tree.is_within(writer, target) { writer } else { target };
        Some(Lag {
            kind,
            reader: tree.name(reader).into(),
            writer: tree.name(shown).into(),
            data,
            mend,
            accept: tree.name(target).into(),
            places: [reader, writer].map(place),
            within_ticks: self.is_in_ticks(reader) && self.is_in_ticks(writer),
        })
    }

    /// What `reader` can name in place of `writer`. A library's systems are private, so for one of
    /// those it is the outermost group that does not hold the reader too.
    pub(super) fn target_for(&self, reader: NodeId, writer: NodeId) -> NodeId {
        let tree = &self.tree;
        let outwards = tree.ancestors(writer).take_while(|&group| {
            tree.declarations.get(tree.core(group)).is_some_and(|declared| declared.internal)
                && !tree.is_within(reader, tree.core(group))
        });
        let outermost = outwards.last().filter(|_| tree.declarations[writer].internal);
        outermost.map_or(writer, |group| tree.core(group))
    }

    /// Whether it is in the phase that repeats.
    pub(super) fn is_in_ticks(&self, node: NodeId) -> bool {
        self.tree.declarations[self.tree.phase(node)].repeats
    }
}
