//! A system or group as the executor holds it.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use hecs::World;
use parking_lot::Mutex;
use tracing::Span;

use super::condition::Formula;
use super::definition::{Code, Repeat};
use super::trace::Skip;
use crate::error::Fault;
use crate::graph::{Data, Declaration, Home, NodeId};
use crate::stopwatch::Stopwatch;
use crate::system::{Reader, Runnable, panic_message};
use crate::{CommandQueue, Graph, ParamSource, Resources};

pub(super) struct Member {
    /// Never contended: it lets a worker reach the one task that it was given.
    pub task: Mutex<Task>,
    pub gate: Gate,
    /// The declared groups around it, for `Placement`.
    pub groups: Box<[TypeId]>,
    pub readers: Vec<Reader>,
    /// Whether it, or anything inside it, reads events.
    pub holds_readers: bool,
    /// Whether `run_ticks` visits it.
    pub in_run_ticks: bool,
    pub is_system: bool,
    pub calling_thread: bool,
    /// It takes `&World` or `&mut World`.
    pub takes_world: bool,
    /// When a `World::clear` in it could leave commands with stale handles.
    pub watch: Watch,
    /// It is watched or internal, and so has more done round it than a call.
    pub is_wrapped: bool,
    pub repeat: Option<Repeat>,
    pub applies_commands_before: bool,
    pub applies_commands_after: bool,
    /// A mirror may have to be synced before it.
    pub awaits_sync: bool,
    /// States change at its end.
    pub is_phase: bool,
    pub span: Option<fn() -> Span>,
    /// In a batch that runs in parallel: its span, from when it passes its gate.
    pub admitted: Option<Span>,
}

pub(super) struct Task {
    pub system: Option<Box<dyn Runnable<()>>>,
    pub conditions: Vec<Formula>,
    /// Left by a worker, for the calling thread to collect.
    pub fault: Option<Fault>,
    /// The length of its last timed run, and of all in this frame.
    pub last_run: Duration,
    pub this_frame: Duration,
}

impl Task {
    // The source is passed by reference, and the timed path kept apart, because a small system
    // takes less time than copying the one or stepping round the other.
    #[inline]
    pub fn run<'a>(&'a mut self, source: &mut ParamSource<'a>) -> Result<(), Fault> {
        run_guarded(&mut self.system, source)
    }

    pub fn run_timed<'a>(&'a mut self, source: &mut ParamSource<'a>) -> Result<(), Fault> {
        let stopwatch = Stopwatch::start();
        let outcome = run_guarded(&mut self.system, source);
        self.last_run = stopwatch.elapsed();
        self.this_frame += self.last_run;
        outcome
    }
}

#[inline]
fn run_guarded<'a>(
    system: &'a mut Option<Box<dyn Runnable<()>>>,
    source: &mut ParamSource<'a>,
) -> Result<(), Fault> {
    system.as_mut().map_or(Ok(()), |system| guarded(move || system.run(source)))
}

/// Runs a user's code, and turns its error or panic into a value.
#[inline]
pub(super) fn guarded<T>(
    code: impl FnOnce() -> Result<T, crate::system::Failure>,
) -> Result<T, Fault> {
    match catch_unwind(AssertUnwindSafe(code)) {
        Ok(outcome) => outcome.map_err(Fault::Error),
        Err(panic) => Err(Fault::Panic(panic_message(&*panic))),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Watch {
    Never,
    IfCommandsWait,
    Always,
}

impl Watch {
    /// Runs the system, through `run`, so that a clear of the world orphans the waiting commands.
    pub fn around<R>(
        self,
        commands: &Mutex<CommandQueue>,
        world: &mut World,
        run: impl FnOnce(&mut World) -> R,
    ) -> R {
        if self == Self::Never || self == Self::IfCommandsWait && commands.lock().is_empty() {
            return run(world);
        }
        let witnesses = commands.lock().watch(world);
        let result = run(world);
        commands.lock().end_watch(world, witnesses);
        result
    }

    fn of(declared: &Declaration) -> Self {
        match [Data::Entities, Data::Commands].map(|data| declared.access.writes(data)) {
            [true, true] => Self::Always,
            [true, false] if !declared.internal => Self::IfCommandsWait,
            _ => Self::Never,
        }
    }
}

/// The reasons to skip a member, other than its predicates.
pub(super) struct Gate {
    /// False while there can be no such reason, no condition and nothing to apply, which spares
    /// the checks.
    pub can_close: bool,
    pub enabled: bool,
    pub once: bool,
    pub spent: bool,
    requires: Box<[TypeId]>,
}

impl Gate {
    pub fn why_closed(&self, resources: &Resources) -> Option<Skip> {
        if !self.enabled || self.spent {
            return Some(if self.enabled { Skip::Spent } else { Skip::Disabled });
        }
        self.requires.iter().position(|&id| !resources.contains_id(id)).map(Skip::Requires)
    }
}

/// One member for each node of the graph.
pub(super) fn members(graph: &Graph, mut code: Vec<(Code, Vec<Reader>)>) -> Vec<Member> {
    let tree = &graph.tree;
    let mut members: Vec<_> = (0..tree.nodes.len())
        .map(|node| {
            let own =
                tree.declaration(node).map(|declared| std::mem::take(&mut code[declared.origin]));
            let (code, readers) = own.unwrap_or_default();
            Member::new(graph, node, code, readers)
        })
        .collect();
    for &node in graph.order.iter().rev() {
        if let Some(parent) = tree.nodes[node].parent {
            members[parent].holds_readers |= members[node].holds_readers;
            members[parent].in_run_ticks |= members[node].in_run_ticks;
        }
    }
    members
}

impl Member {
    fn new(graph: &Graph, node: NodeId, code: Code, readers: Vec<Reader>) -> Self {
        let declared = graph.tree.declaration(node);
        let outwards = || graph.tree.outwards(node);
        let requires = declared.iter().flat_map(|it| &it.requires).map(|resource| resource.id);
        let requires: Box<[_]> = requires.collect();
        let once = declared.is_some_and(|it| it.once);
        let applies_commands_before = declared.is_some_and(|it| it.applies_commands);
        let can_close =
            once || applies_commands_before || !requires.is_empty() || !code.conditions.is_empty();
        let is_phase = declared.is_some_and(|it| matches!(it.home, Home::Phase(_)));
        let watch = declared.map_or(Watch::Never, Watch::of);
        Self {
            watch,
            is_wrapped: watch != Watch::Never || declared.is_some_and(|it| it.internal),
            gate: Gate { can_close, enabled: true, once, spent: false, requires },
            groups: graph.tree.groups(node).filter_map(|group| group.label.type_id()).collect(),
            holds_readers: !readers.is_empty(),
            readers,
            in_run_ticks: outwards().any(|it| it.in_run_ticks),
            is_system: code.system.is_some(),
            calling_thread: declared.is_some_and(|it| it.access.needs_calling_thread)
                || outwards().find_map(|it| it.calling_thread) == Some(true),
            takes_world: declared.is_some_and(|it| it.access.writes(Data::AllComponents)),
            repeat: code.repeat,
            applies_commands_before,
            applies_commands_after: is_phase || declared.is_some_and(Declaration::is_transition),
            awaits_sync: false,
            is_phase,
            span: code.span,
            admitted: None,
            task: Mutex::new(Task {
                system: code.system,
                conditions: code.conditions,
                fault: None,
                last_run: Duration::ZERO,
                this_frame: Duration::ZERO,
            }),
        }
    }
}
