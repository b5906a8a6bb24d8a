//! Runs a batch: on the calling thread while it is quick, wave by wave on the pool when not.

use std::time::Duration;

use hecs::World;
use tracing::{Dispatch, Span, dispatcher};

use super::executor::Frame;
use super::member::Member;
use super::pace::Work;
use super::plan::{Batch, Wave};
use super::trace::EventCounts;
use crate::graph::NodeId;
use crate::stopwatch::Stopwatch;
use crate::system::{Caller, Lend};
use crate::{DefaultFloats, ParamSource};

impl Frame<'_> {
    pub(super) fn run_batch(&mut self, batch: &Batch) {
        let pace = self.paces[batch.number];
        if !self.always_parallel && !pace.times_systems() {
            let stopwatch = Stopwatch::start();
            self.run_serially(&batch.members);
            return self.paces[batch.number].record_total(stopwatch.elapsed());
        }

        let nodes = || batch.waves.iter().flat_map(|wave| &wave.nodes);
        nodes().for_each(|&node| self.members[node].task.get_mut().last_run = Duration::ZERO);
        let was_timed = std::mem::replace(&mut self.timed, true);
        if self.always_parallel || pace.is_parallel() {
            let group = self.graph.tree.nodes[batch.members[0]].parent;
            batch.waves.iter().for_each(|wave| self.run_wave(wave, group));
            nodes().rev().for_each(|&node| self.members[node].admitted = None);
        } else {
            self.run_serially(&batch.members);
        }
        self.timed = was_timed;

        let mut work = Work::default();
        for wave in &batch.waves {
            let mut last_run = |&node: &NodeId| self.members[node].task.get_mut().last_run;
            let on_caller = wave.pinned.iter().map(&mut last_run).sum();
            work.add_wave(on_caller, wave.free.iter().map(last_run));
        }
        self.paces[batch.number].record(work);
    }

    /// `outer` is the group that holds the batch.
    fn run_wave(&mut self, wave: &Wave, outer: Option<NodeId>) {
        for &node in &wave.nodes {
            self.members[node].admitted = self.admit_to_wave(node, outer);
        }
        self.run_admitted(wave);
        for &node in wave.pinned.iter().chain(&wave.free) {
            self.members[node].admitted = None;
            if let Some(fault) = self.members[node].task.get_mut().fault.take() {
                self.fail(node, fault);
            }
        }
    }

    /// The span of a node that is to run, made inside the span of its group.
    fn admit_to_wave(&mut self, node: NodeId, outer: Option<NodeId>) -> Option<Span> {
        if self.leaves_out(node) {
            return None;
        }
        let group_span = match self.graph.tree.nodes[node].parent {
            Some(parent) if Some(parent) != outer => self.members[parent].admitted.clone(),
            _ => Some(Span::none()),
        };
        let Some(group_span) = group_span else {
            self.skip_own_readers(node);
            return None;
        };
        let span = |frame: &Self| group_span.in_scope(|| frame.span(node));
        self.admit(node).then(|| if self.traced { span(self) } else { Span::none() })
    }

    fn run_admitted(&mut self, wave: &Wave) {
        let (members, resources, commands) = (&*self.members, &*self.resources, &*self.commands);
        let (pool, tree) = (self.pool, &self.graph.tree);
        // A worker does not know a subscriber that was set for the calling thread alone.
        let subscriber = self.debugs.then(|| dispatcher::get_default(Dispatch::clone));
        let run = |node: NodeId, world: Lend<'_, World>| {
            let Member { admitted: Some(span), task, groups, readers, .. } = &members[node] else {
                return;
            };
            let (_span, _mode) = (span.enter(), DefaultFloats::enter());
            let caller = Caller { node: node as u32, groups };
            let mut task = task.lock();
            let declared = &tree.declarations[node];
            let counts =
                subscriber.as_ref().map(|_| EventCounts::new(declared, readers, resources));
            let fault = {
                let resources = Lend::Shared(resources);
                task.run_timed(&mut ParamSource { world, resources, commands, pool, caller }).err()
            };
            task.fault = fault;
            if let Some((counts, subscriber)) = counts.zip(subscriber.as_ref()) {
                dispatcher::with_default(subscriber, || {
                    counts.log("read", declared, readers, resources)
                });
            }
        };

        // A system that takes the whole world shares its wave only with those that take none of it.
        let (mut whole, shared) = match wave.pinned.iter().any(|&node| members[node].takes_world) {
            true => (Some(&mut *self.world), None),
            false => (None, Some(&*self.world)),
        };
        let share = || shared.map_or(Lend::Gone, Lend::Shared);
        let run_free = |index: usize| run(wave.free[index], share());
        let mut run_pinned = || {
            for &node in &wave.pinned {
                match &mut whole {
                    Some(world) if members[node].admitted.is_some() => {
                        let run = |world: &mut World| run(node, Lend::Exclusive(world));
                        members[node].watch.around(commands, world, run);
                    }
                    Some(_) => {}
                    None => run(node, share()),
                }
            }
        };

        let admitted = |nodes: &[NodeId]| {
            nodes.iter().filter(|&&node| members[node].admitted.is_some()).count()
        };
        match (admitted(&wave.pinned), admitted(&wave.free)) {
            (0, 2..) => pool.for_each_index(wave.free.len(), run_free),
            (1.., 1..) => pool.for_each_index_beside(wave.free.len(), run_free, run_pinned),
            _ => {
                run_pinned();
                (0..wave.free.len()).for_each(run_free);
            }
        }
    }
}
