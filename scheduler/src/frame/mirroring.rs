//! Keeps each mirror's components and their copy in step, as systems run.

use hecs::World;
use parking_lot::Mutex;

use super::member::{Member, guarded};
use super::mirror::{Mirror, Part, Syncs};
use super::mirror_plan::parts;
use crate::error::Fault;
use crate::graph::{Access, NodeId};
use crate::system::{Caller, Lend};
use crate::{CommandQueue, Graph, ParamSetup, ParamSource, Pool, Resources};

/// All that a sync may borrow.
pub(super) struct Stores<'a> {
    pub world: &'a mut World,
    pub resources: &'a mut Resources,
    pub commands: &'a Mutex<CommandQueue>,
    pub pool: Pool<'a>,
}

struct Tracked {
    mirror: Mirror,
    /// By node.
    parts: Vec<Part>,
    due: Syncs,
}

/// The mirrors of one schedule.
pub(super) struct Mirrors {
    all: Vec<Tracked>,
    /// The last member to write a copy, which answers for the push at the end of the frame.
    pub last_writer: NodeId,
}

impl Mirrors {
    /// Also marks the members that have a part in any.
    pub fn new(
        mirrors: Vec<Mirror>,
        graph: &Graph,
        members: &mut [Member],
        resources: &mut Resources,
    ) -> Self {
        let mut all = Vec::new();
        for mut mirror in mirrors {
            for function in [&mut mirror.pull, &mut mirror.push] {
                let access = &mut Access::default();
                function.init(&mut ParamSetup { access, resources, readers: None });
            }
            let parts = parts(&mirror, graph, members);
            for (member, part) in members.iter_mut().zip(&parts) {
                member.gate.can_close |= *part != Part::default();
                member.awaits_sync |= !part.awaits.is_empty();
            }
            all.push(Tracked { mirror, parts, due: Syncs::empty() });
        }
        Self { all, last_writer: 0 }
    }

    /// Notes that any component may have been written.
    pub fn doubt_components(&mut self) {
        self.all.iter_mut().for_each(|tracked| tracked.due |= Syncs::PULL);
    }

    /// Makes the syncs that `node` awaits.
    pub fn before(&mut self, node: NodeId, mut stores: Stores<'_>) -> Result<(), Fault> {
        self.all.iter_mut().try_for_each(|it| it.sync(it.parts[node].awaits, &mut stores))
    }

    /// Notes that `node` is going to run.
    pub fn admit(&mut self, node: NodeId) {
        for tracked in &mut self.all {
            let Part { performs, causes, .. } = tracked.parts[node];
            tracked.due = tracked.due.difference(performs) | causes;
            if causes.contains(Syncs::PUSH) {
                self.last_writer = node;
            }
        }
    }

    /// Pulls before a closure that writes a copy between frames. One that only reads gets none,
    /// since a pull may cost as much as the world is large.
    pub fn before_closure(&mut self, access: &Access, mut stores: Stores<'_>) -> Result<(), Fault> {
        for tracked in self.all.iter_mut().filter(|it| it.mirror.writes_copy(access)) {
            tracked.due = Syncs::all();
            tracked.sync(Syncs::PULL, &mut stores)?;
        }
        Ok(())
    }

    /// Leaves the components current, for the game to read and write as it likes.
    pub fn finish(&mut self, mut stores: Stores<'_>) -> Result<(), Fault> {
        self.all.iter_mut().try_for_each(|tracked| tracked.sync(Syncs::PUSH, &mut stores))
    }
}

impl Tracked {
    fn sync(&mut self, awaited: Syncs, stores: &mut Stores<'_>) -> Result<(), Fault> {
        for sync in self.due & awaited {
            self.due -= sync;
            let Mirror { pull, push, .. } = &mut self.mirror;
            let function = if sync == Syncs::PULL { pull } else { push };
            let source = &mut ParamSource {
                world: Lend::Exclusive(stores.world),
                resources: Lend::Exclusive(stores.resources),
                commands: stores.commands,
                pool: stores.pool,
                caller: Caller::default(),
            };
            guarded(move || function.run(source))?;
        }
        Ok(())
    }
}
