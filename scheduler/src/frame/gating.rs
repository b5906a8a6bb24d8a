//! Decides whether a member runs, and moves the event readers of one that does not.

use hecs::World;
use parking_lot::Mutex;

use super::condition::{Evaluator, Predicate};
use super::executor::Frame;
use super::member::{Member, guarded};
use super::trace::{self, EventCounts, Skip};
use crate::error::Fault;
use crate::graph::NodeId;
use crate::system::{Caller, Lend, Reader};
use crate::{CommandQueue, ParamSource, Pool, Resources};

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn pass_gate(&mut self, node: NodeId) -> bool {
        if self.members[node].applies_commands_before {
            self.apply_commands("before", node);
        }
        if self.members[node].awaits_sync {
            let (mirrors, stores) = self.mirrors_and_stores();
            if let Err(fault) = mirrors.before(node, stores) {
                self.fail(node, fault);
            }
        }
        let closed = self.members[node].gate.why_closed(self.resources);
        let Some(why) = closed.or_else(|| self.false_condition(node)) else {
            let gate = &mut self.members[node].gate;
            gate.spent = gate.once;
            self.mirrors.admit(node);
            return true;
        };
        if self.debugs {
            trace::skipped(&self.graph.tree.declarations[node], why);
        }
        self.skip_own_readers(node);
        false
    }

    fn false_condition(&mut self, node: NodeId) -> Option<Skip> {
        let Member { task, groups, readers, .. } = &mut self.members[node];
        let mut asker = Asker {
            world: self.world,
            resources: self.resources,
            commands: self.commands,
            pool: self.pool,
            caller: Caller { node: node as u32, groups },
            readers,
        };
        let outcomes = task.get_mut().conditions.iter_mut().map(|it| it.evaluate(&mut asker));
        let (at, outcome) = outcomes.enumerate().find(|(_, it)| !matches!(it, Ok(true)))?;
        if let Err(fault) = outcome {
            self.fail(node, fault);
        }
        Some(Skip::Condition(at))
    }

    pub(super) fn skip_own_readers(&mut self, node: NodeId) {
        let (readers, resources) = (&self.members[node].readers, &mut *self.resources);
        let logged = self.graph.tree.declaration(node).filter(|_| self.debugs);
        let counts = logged.map(|declared| EventCounts::new(declared, readers, resources));
        readers.iter().for_each(|reader| resources.events.skip(reader));
        if let Some((counts, declared)) = counts.zip(logged) {
            counts.log("misses", declared, readers, resources);
        }
    }

    pub(super) fn skip_readers(&mut self, node: NodeId) {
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
    pub(super) fn skip_dormant_readers(&mut self, group: NodeId) {
        if self.members[group].holds_readers {
            for &node in &self.graph.subtree(group)[1..] {
                let member = &self.members[node];
                if member.holds_readers && member.gate.why_closed(self.resources).is_some() {
                    self.skip_readers(node);
                }
            }
        }
    }
}

/// Lends each predicate of one member its parameters.
struct Asker<'a> {
    world: &'a mut World,
    resources: &'a mut Resources,
    commands: &'a Mutex<CommandQueue>,
    pool: Pool<'a>,
    caller: Caller<'a>,
    readers: &'a [Reader],
}

impl Evaluator for Asker<'_> {
    type Error = Fault;

    fn ask(&mut self, predicate: &mut Predicate) -> Result<bool, Fault> {
        let source = &mut ParamSource {
            world: Lend::Exclusive(self.world),
            resources: Lend::Exclusive(self.resources),
            commands: self.commands,
            pool: self.pool,
            caller: self.caller,
        };
        let code = &mut predicate.code;
        guarded(move || code.run(source))
    }

    fn pass_over(&mut self, predicate: &Predicate) {
        let readers = &self.readers[predicate.readers.clone()];
        readers.iter().for_each(|reader| self.resources.events.skip(reader));
    }
}
