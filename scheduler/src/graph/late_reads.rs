//! Finds values and events that are read earlier in the frame than they are written.
//!
//! Not every such read is a lag. A simulation is a loop: steering reads the positions, and sets the
//! velocities that will change them. So a read is left alone if its system feeds the writer, for
//! then no order could give it a newer value.

use super::link::link;
use super::{Cause, Data, Declaration, Graph, Lag, LagKind, NodeId, Use};

/// One system or group, as the flow of data sees it. The whole world counts as nothing known.
struct Stage<'a> {
    node: NodeId,
    declared: &'a Declaration,
    reads: Vec<&'a Use>,
    writes: Vec<&'a Use>,
    takes_commands: bool,
}

impl Stage<'_> {
    fn writes(&self, data: &Use) -> bool {
        self.writes.iter().any(|written| written.overlaps(data))
    }

    /// A game's system may read what it borrows mutably. A library says what it reads.
    fn consumes(&self, data: &Use) -> bool {
        let changes = !self.declared.internal && !data.is_event() && self.writes(data);
        changes || self.reads.iter().any(|read| read.overlaps(data))
    }
}

/// How a reader's own results reach a later stage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Feeds {
    No,
    Indirectly,
    Directly,
}

struct Flow<'a> {
    graph: &'a Graph,
    /// In running order.
    stages: Vec<Stage<'a>>,
}

impl Graph {
    pub(super) fn late_reads(&self) -> Vec<Lag> {
        let flow = Flow::new(self);
        let mut lags = Vec::new();
        for (at, stage) in flow.stages.iter().enumerate().filter(|it| !it.1.declared.internal) {
            let mut found: Vec<(LagKind, NodeId, Vec<String>)> = Vec::new();
            for read in stage.reads.iter().filter(|read| !stage.writes(read)) {
                let (kind, writer) = match read.is_event() {
                    true => (LagKind::Event, flow.late_sender(at, read)),
                    false => (LagKind::Value, flow.late_writer(at, read)),
                };
                let (Some(writer), name) = (writer, self.tree.data_name(read)) else { continue };
                match found.iter_mut().find(|it| (it.0, it.1) == (kind, writer)) {
                    Some((.., data)) if data.contains(&name) => {}
                    Some((.., data)) => data.push(name),
                    None => found.push((kind, writer, vec![name])),
                }
            }
            lags.extend(found.into_iter().filter_map(|(kind, writer, data)| {
                self.lag(kind, [stage.node, writer], data, self.mend(stage.node, writer))
            }));
        }
        lags
    }

    fn mend(&self, reader: NodeId, writer: NodeId) -> String {
        let tree = &self.tree;
        let [from, to] = [reader, writer].map(|node| tree.phase(node));
        let (name, target) = (tree.name(reader), tree.name(self.target_for(reader, writer)));
        let is_internal = tree.declarations[writer].internal;
        if from == to {
            let (early, late) = tree.lift(reader, writer).expect("they are in one phase");
            let declared = |edge: usize| !matches!(self.edges.all[edge].cause, Cause::Anchor(..));
            return match self.edges.shortest_path(early, late, declared) {
                None => format!("declare `after = {target}` on {name}"),
                Some(path) => {
                    let link = link(tree, &self.edges.all[path[0]]);
                    format!("declare `after = {target}` on {name}, and drop {}", link.source())
                }
            };
        }
        if self.is_in_ticks(reader) && !is_internal {
            return format!("move {target} to `group = {}`", tree.name(self.next_phase(from, -1)));
        }
        match (self.is_in_ticks(writer), is_internal) {
            (true, _) => format!("move {name} to `group = {}`", tree.name(self.next_phase(to, 1))),
            (false, true) => format!("move {name} to `group = {}`", tree.name(to)),
            (false, false) => {
                format!("move {name} to `group = {}`, with `after = {target}`", tree.name(to))
            }
        }
    }

    /// A neighbour of the phase that repeats, which is neither the first nor the last.
    fn next_phase(&self, phase: NodeId, step: isize) -> NodeId {
        let phases = &self.tree.nodes[self.tree.root].members;
        let at = phases.iter().position(|&it| it == phase).expect("a phase is in the frame");
        phases[at.saturating_add_signed(step)]
    }
}

impl<'a> Flow<'a> {
    fn new(graph: &'a Graph) -> Self {
        let tree = &graph.tree;
        let recurs = |&&node: &&NodeId| {
            tree.declaration(node).is_some()
                && !tree.outwards(node).any(|declared| declared.once || declared.is_transition())
        };
        let stage = |&node: &NodeId| {
            let declared = &tree.declarations[node];
            // Of a library's own parameters, only events mean anything to a game.
            let borrowed = declared.accesses().flat_map(|access| &access.uses);
            let uses = (borrowed.filter(|it| !declared.internal || it.is_event()))
                .chain(declared.acts_on.iter().flat_map(|access| &access.uses))
                .filter(|it| Some(it.claim.data) != graph.clock);
            let (writes, reads) = uses.partition(|it| it.claim.writes);
            let takes_commands = !declared.internal && declared.access.writes(Data::Commands);
            Stage { node, declared, reads, writes, takes_commands }
        };
        Self { graph, stages: graph.order.iter().filter(recurs).map(stage).collect() }
    }

    /// The other stages that write what `reader` reads, and can run in the same frame.
    fn writers(&self, reader: usize, read: &Use) -> impl Iterator<Item = (usize, &Stage<'a>)> {
        let (tree, node) = (&self.graph.tree, self.stages[reader].node);
        self.stages.iter().enumerate().filter(move |(_, stage)| {
            stage.writes(read)
                && !tree.is_within(stage.node, node)
                && !tree.are_in_other_states(stage.node, node)
        })
    }

    fn late_sender(&self, reader: usize, read: &Use) -> Option<NodeId> {
        let (library, game): (Vec<_>, _) =
            self.writers(reader, read).partition(|(_, stage)| stage.declared.internal);
        if let Some((_, last)) = game.last().filter(|(at, _)| *at > reader) {
            return Some(last.node);
        }
        // A library sends from several places. To follow the first is the best that a game can do,
        // and one that is pinned to the end of the frame cannot be followed.
        let (at, first) = library.first()?;
        let ends_frame = first.declared.is_last() && self.is_in_last_phase(first);
        (*at > reader && !ends_frame).then_some(first.node)
    }

    fn late_writer(&self, reader: usize, read: &Use) -> Option<NodeId> {
        let node = self.stages[reader].node;
        let (library, game): (Vec<_>, _) =
            self.writers(reader, read).partition(|(_, stage)| stage.declared.internal);
        if let Some(&(at, last)) = library.last() {
            // A library keeps its data current for the systems of a tick.
            if at < reader || self.graph.is_in_ticks(node) {
                return None;
            }
            let is_loop = self.loops(reader, read);
            return (!library.iter().any(|&(at, _)| is_loop(at))).then_some(last.node);
        }
        if game.first()?.0 < reader || self.graph.tree.library_param(read).is_some() {
            return None;
        }
        let is_loop = self.loops(reader, read);
        game.iter().rfind(|&&(at, _)| !is_loop(at)).map(|(_, stage)| stage.node)
    }

    /// Says of a writer whether its value is as new as it can be, since the reader feeds it.
    ///
    /// A camera may feed the simulation too, through controls that are relative to it. It differs
    /// in that it runs before the ticks, and its own results are drawn.
    fn loops(&self, reader: usize, read: &Use) -> impl Fn(usize) -> bool {
        let (graph, node) = (self.graph, self.stages[reader].node);
        let inside =
            self.stages[reader..].iter().take_while(|it| graph.tree.is_within(it.node, node));
        let takes_commands = inside.clone().any(|stage| stage.takes_commands);
        let results = inside.clone().flat_map(|stage| stage.writes.iter().copied());
        let results: Vec<_> = results.filter(|it| it.claim.data != read.claim.data).collect();

        let mut feeds = vec![Feeds::No; self.stages.len()];
        let (mut derived, mut library_is_fed) = (Vec::<&Use>::new(), false);
        for (at, stage) in self.stages.iter().enumerate().skip(reader + inside.count()) {
            let is_internal = stage.declared.internal;
            if results.iter().any(|it| stage.consumes(it)) || is_internal && takes_commands {
                feeds[at] = Feeds::Directly;
            } else if derived.iter().any(|it| stage.consumes(it)) || is_internal && library_is_fed {
                feeds[at] = Feeds::Indirectly;
            } else {
                continue;
            }
            derived.extend(stage.writes.iter().copied());
            library_is_fed |= is_internal || stage.takes_commands;
        }

        let is_drawn = self.stages.iter().zip(&feeds).any(|(stage, &feeds)| {
            feeds == Feeds::Directly && !stage.declared.internal && self.is_in_last_phase(stage)
        });
        let precedes_ticks = self.stages[reader..].iter().any(|it| graph.is_in_ticks(it.node));
        let is_camera = is_drawn && precedes_ticks && !graph.is_in_ticks(node);
        move |at| feeds[at] == Feeds::Directly || feeds[at] == Feeds::Indirectly && !is_camera
    }

    fn is_in_last_phase(&self, stage: &Stage) -> bool {
        let tree = &self.graph.tree;
        self.stages.last().is_some_and(|last| tree.phase(last.node) == tree.phase(stage.node))
    }
}
