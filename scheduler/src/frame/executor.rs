//! Runs the tree, in sorted order.

use std::sync::Arc;
use std::time::Duration;

use hecs::World;
use parking_lot::Mutex;
use tracing::level_filters::{LevelFilter, STATIC_MAX_LEVEL};
use tracing::{Level, Span};

use super::audit::{Audit, Overwrite};
use super::definition::Code;
use super::member::{Member, guarded, members};
use super::mirror::Mirror;
use super::mirroring::{Mirrors, Stores};
use super::pace::Pace;
use super::plan::{Plan, Step};
use super::state_machine::StateMachine;
use super::trace::{self, EventCounts};
use crate::error::{Fault, ScheduleError, SystemFailure};
use crate::graph::NodeId;
use crate::system::{Caller, Lend, Reader};
use crate::{CommandQueue, DefaultFloats, Graph, ParamSource, Pool, Resources, WorkerPool};

pub(super) struct Executor {
    pub graph: Graph,
    pub members: Vec<Member>,
    pub commands: Mutex<CommandQueue>,
    pub workers: Arc<WorkerPool>,
    pub records_timings: bool,
    pub always_parallel: bool,
    pub audit: Audit,
    pub mirrors: Mirrors,
    machines: Vec<Box<dyn StateMachine>>,
    plan: Plan,
    paces: Vec<Pace>,
}

impl Executor {
    pub fn new(
        graph: Graph,
        code: Vec<(Code, Vec<Reader>)>,
        machines: Vec<Box<dyn StateMachine>>,
        mirrors: Vec<Mirror>,
        resources: &mut Resources,
        workers: Arc<WorkerPool>,
    ) -> Self {
        let mut members = members(&graph, code);
        let mirrors = Mirrors::new(mirrors, &graph, &mut members, resources);
        let plan = Plan::new(&graph, &members, workers.handle().threads());
        let paces = vec![Pace::default(); plan.batches];
        let commands = Mutex::default();
        Self {
            graph,
            members,
            commands,
            workers,
            records_timings: false,
            plan,
            paces,
            always_parallel: false,
            audit: Audit::default(),
            mirrors,
            machines,
        }
    }

    /// Runs the five phases, or with `ticks_only` what `run_ticks` runs of them.
    pub fn run(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
        ticks_only: bool,
    ) -> Result<(), ScheduleError> {
        if self.records_timings {
            self.clear_timings();
        }
        let mut frame = Frame {
            graph: &self.graph,
            plan: &self.plan,
            members: &mut self.members,
            paces: &mut self.paces,
            world,
            resources,
            commands: &mut self.commands,
            pool: self.workers.handle(),
            faults: Vec::new(),
            ticks_only,
            timed: self.records_timings,
            traced: Level::INFO <= STATIC_MAX_LEVEL && Level::INFO <= LevelFilter::current(),
            debugs: tracing::enabled!(target: "scree_scheduler", Level::DEBUG),
            audit: &mut self.audit,
            mirrors: &mut self.mirrors,
            machines: &self.machines,
            always_parallel: self.always_parallel,
        };
        frame.mirrors.doubt_components();
        frame.change_states();
        frame.run_serially(&self.plan.phases);
        frame.finish()
    }

    pub fn clear_timings(&mut self) {
        self.members
            .iter_mut()
            .for_each(|member| member.task.get_mut().this_frame = Duration::ZERO);
    }
}

/// Everything that one frame works with.
pub(super) struct Frame<'a> {
    pub graph: &'a Graph,
    pub plan: &'a Plan,
    pub machines: &'a [Box<dyn StateMachine>],
    audit: &'a mut Audit,
    pub mirrors: &'a mut Mirrors,
    pub members: &'a mut [Member],
    pub paces: &'a mut [Pace],
    pub world: &'a mut World,
    pub resources: &'a mut Resources,
    pub commands: &'a mut Mutex<CommandQueue>,
    pub pool: Pool<'a>,
    faults: Vec<(NodeId, Fault)>,
    ticks_only: bool,
    pub timed: bool,
    /// Whether anyone may listen at `info`; and whether someone does, to us, at `debug`.
    pub traced: bool,
    pub debugs: bool,
    pub always_parallel: bool,
}

impl Frame<'_> {
    pub fn run_serially(&mut self, nodes: &[NodeId]) {
        for &node in nodes {
            if self.leaves_out(node) {
                continue;
            }
            if !self.members[node].is_system {
                self.run_group(node);
            } else if !self.admit(node) {
                continue;
            } else if self.traced || self.members[node].is_wrapped {
                self.run_wrapped(node);
            } else {
                self.run_system(node);
            }
        }
    }

    /// Unlike a member that is skipped, one that is left out keeps its unread events.
    #[inline]
    pub fn leaves_out(&self, node: NodeId) -> bool {
        self.ticks_only && !self.members[node].in_run_ticks
    }

    /// Decides whether a member runs now. If not, it misses the events sent so far.
    #[inline]
    pub fn admit(&mut self, node: NodeId) -> bool {
        !self.members[node].gate.can_close || self.pass_gate(node)
    }

    #[cold]
    pub fn span(&self, node: NodeId) -> Span {
        match (self.members[node].span, self.graph.tree.declaration(node)) {
            (Some(span), _) => span(),
            (None, Some(declared)) if declared.is_group => {
                tracing::info_span!(target: "scree_scheduler", "group", name = &*declared.name)
            }
            (None, Some(declared)) => {
                tracing::info_span!(target: "scree_scheduler", "system", name = &*declared.name)
            }
            (None, None) => Span::current(),
        }
    }

    /// Keeps the first fault of each member, so a system that fails every tick is named once.
    #[cold]
    pub fn fail(&mut self, node: NodeId, fault: Fault) {
        record(&mut self.faults, node, fault);
    }

    fn run_members(&mut self, group: NodeId) {
        let plan = self.plan;
        for step in &plan.steps[group] {
            match step {
                Step::Serial(nodes) => self.run_serially(nodes),
                Step::Batch(batch) => self.run_batch(batch),
            }
        }
    }

    #[inline(never)]
    fn run_group(&mut self, group: NodeId) {
        let _mode = DefaultFloats::enter();
        if !self.admit(group) {
            return self.skip_readers(group);
        }
        let Some(again) = self.members[group].repeat else { return self.run_group_once(group) };
        let mut runs = 0u32;
        loop {
            match guarded(|| Ok(again(self.resources, runs))) {
                Ok(true) => self.run_group_once(group),
                Ok(false) => break,
                Err(fault) => break self.fail(group, fault),
            }
            runs = runs.saturating_add(1);
        }
        if runs == 0 {
            self.skip_dormant_readers(group);
        }
    }

    fn run_group_once(&mut self, group: NodeId) {
        let _span = self.traced.then(|| self.span(group).entered());
        self.run_members(group);
        if self.members[group].applies_commands_after {
            self.apply_commands("at the end of", group);
        }
        if self.members[group].is_phase {
            self.change_states();
        }
    }

    #[inline(always)]
    fn run_system(&mut self, node: NodeId) {
        let member = &mut self.members[node];
        let mut source = ParamSource {
            world: Lend::Exclusive(self.world),
            resources: Lend::Exclusive(self.resources),
            commands: self.commands,
            pool: self.pool,
            caller: Caller { node: node as u32, groups: &member.groups },
        };
        let task = member.task.get_mut();
        let outcome = if self.timed { task.run_timed(&mut source) } else { task.run(&mut source) };
        if let Err(fault) = outcome {
            self.fail(node, fault);
        }
    }

    #[inline(never)]
    fn run_wrapped(&mut self, node: NodeId) {
        let _span = self.traced.then(|| self.span(node).entered());
        // An earlier system may have changed the mode.
        let _mode = DefaultFloats::enter();
        let Member { task, groups, watch, readers, .. } = &mut self.members[node];
        let declared = &self.graph.tree.declarations[node];
        let counts = self.debugs.then(|| EventCounts::new(declared, readers, self.resources));
        let (task, commands) = (task.get_mut(), &*self.commands);
        let outcome = watch.around(commands, self.world, |world| {
            let mut source = ParamSource {
                world: Lend::Exclusive(world),
                resources: Lend::Exclusive(self.resources),
                commands,
                pool: self.pool,
                caller: Caller { node: node as u32, groups },
            };
            if self.timed { task.run_timed(&mut source) } else { task.run(&mut source) }
        });
        if let Some(counts) = counts {
            counts.log("read", declared, readers, self.resources);
        }
        if let Err(fault) = outcome {
            self.fail(node, fault);
        }
    }

    /// `when` and `node` say where in the frame this is, for the log.
    pub fn apply_commands(&mut self, when: &str, node: NodeId) {
        let (commands, tree) = (self.commands.get_mut(), &self.graph.tree);
        if commands.is_empty() {
            return;
        }
        if self.debugs {
            let authors = commands.entries().iter().map(|entry| entry.author);
            trace::applying(tree, format_args!("{when} {}", tree.name(node)), authors);
        }
        self.mirrors.doubt_components();
        let strict = self.audit.strict;
        self.audit.run(commands, self.graph, |Overwrite { later, ambiguity }| match strict {
            true => record(&mut self.faults, later, Fault::Error(ambiguity.to_string().into())),
            false => crate::warn!(target: "scree_scheduler", "{ambiguity}"),
        });
        commands.apply_all(self.world, self.resources, |author, message| {
            record(&mut self.faults, author as NodeId, Fault::CommandPanic(message));
        });
    }

    pub fn mirrors_and_stores(&mut self) -> (&mut Mirrors, Stores<'_>) {
        let Self { mirrors, world, resources, commands, pool, .. } = self;
        (mirrors, Stores { world, resources, commands, pool: *pool })
    }

    fn finish(mut self) -> Result<(), ScheduleError> {
        let (mirrors, stores) = self.mirrors_and_stores();
        if let Err(fault) = mirrors.finish(stores) {
            self.fail(self.mirrors.last_writer, fault);
        }
        if self.faults.is_empty() {
            return Ok(());
        }
        self.faults.sort_by_key(|&(node, _)| self.graph.position(node));
        let failure = |(node, fault): (NodeId, Fault)| {
            let declared = &self.graph.tree.declarations[node];
            SystemFailure { name: declared.name.to_string(), location: declared.at, fault }
        };
        Err(ScheduleError::Systems(self.faults.into_iter().map(failure).collect()))
    }
}

fn record(faults: &mut Vec<(NodeId, Fault)>, node: NodeId, fault: Fault) {
    if faults.iter().all(|&(failed, _)| failed != node) {
        faults.push((node, fault));
    }
}
