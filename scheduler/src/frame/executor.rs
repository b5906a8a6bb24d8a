//! Runs the tree, in sorted order.

use std::sync::Arc;
use std::time::Duration;

use hecs::World;
use parking_lot::Mutex;
use tracing::level_filters::{LevelFilter, STATIC_MAX_LEVEL};
use tracing::{Level, Span};

use super::definition::Code;
use super::member::{Member, guarded, members};
use super::pace::Pace;
use super::plan::{Plan, Step};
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
    plan: Plan,
    paces: Vec<Pace>,
    always_parallel: bool,
}

impl Executor {
    pub fn new(
        graph: Graph,
        code: Vec<(Code, Vec<Reader>)>,
        workers: Arc<WorkerPool>,
        always_parallel: bool,
    ) -> Self {
        let members = members(&graph, code);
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
            always_parallel,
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
            always_parallel: self.always_parallel,
        };
        frame.run_members(self.graph.tree.root);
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
    plan: &'a Plan,
    pub members: &'a mut [Member],
    pub paces: &'a mut [Pace],
    pub world: &'a mut World,
    pub resources: &'a mut Resources,
    pub commands: &'a mut Mutex<CommandQueue>,
    pub pool: Pool<'a>,
    faults: Vec<(NodeId, Fault)>,
    ticks_only: bool,
    pub timed: bool,
    pub traced: bool,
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

    pub fn skip_own_readers(&mut self, node: NodeId) {
        self.members[node].readers.iter().for_each(|reader| self.resources.events.skip(reader));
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
        if self.members[group].applies_commands_before {
            self.apply_commands();
        }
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
            self.apply_commands();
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
        let Member { task, groups, watch, .. } = &mut self.members[node];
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
        if let Err(fault) = outcome {
            self.fail(node, fault);
        }
    }

    #[inline(never)]
    fn pass_gate(&mut self, node: NodeId) -> bool {
        let passes = self.members[node].gate.is_open(self.resources) && self.predicates_hold(node);
        let gate = &mut self.members[node].gate;
        if passes {
            gate.spent = gate.once;
        } else {
            self.skip_own_readers(node);
        }
        passes
    }

    fn predicates_hold(&mut self, node: NodeId) -> bool {
        let member = &mut self.members[node];
        for predicate in &mut member.task.get_mut().predicates {
            let mut source = ParamSource {
                world: Lend::Exclusive(self.world),
                resources: Lend::Exclusive(self.resources),
                commands: self.commands,
                pool: self.pool,
                caller: Caller { node: node as u32, groups: &member.groups },
            };
            let source = &mut source;
            match guarded(move || predicate.run(source)) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(fault) => record(&mut self.faults, node, fault),
            }
            return false;
        }
        true
    }

    fn skip_readers(&mut self, node: NodeId) {
        if self.members[node].holds_readers {
            for &inner in self.graph.subtree(node) {
                if !self.leaves_out(inner) {
                    self.skip_own_readers(inner);
                }
            }
        }
    }

    /// A group that did not repeat even once keeps its members' events for them, except for
    /// members that would have been skipped anyway.
    fn skip_dormant_readers(&mut self, group: NodeId) {
        if self.members[group].holds_readers {
            for &node in &self.graph.subtree(group)[1..] {
                let member = &self.members[node];
                if member.holds_readers && !member.gate.is_open(self.resources) {
                    self.skip_readers(node);
                }
            }
        }
    }

    fn apply_commands(&mut self) {
        let commands = self.commands.get_mut();
        if !commands.is_empty() {
            commands.apply_all(self.world, self.resources, |author, message| {
                record(&mut self.faults, author as NodeId, Fault::CommandPanic(message));
            });
        }
    }

    fn finish(mut self) -> Result<(), ScheduleError> {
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
