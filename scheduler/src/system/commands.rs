//! The schedule's own command queue, as a parameter.

use std::ops::{Deref, DerefMut};

use hecs::{DynamicBundle, Entity, World};
use parking_lot::MutexGuard;

use super::{CommandQueue, ParamError, ParamSetup, ParamSource, SystemParam};
use crate::graph::Data;

enum Queue<'a> {
    Schedule(MutexGuard<'a, CommandQueue>),
    Given(&'a mut CommandQueue),
}

/// Defers changes to the end of the phase or tick. It has every method of [`CommandQueue`].
///
/// Systems that take it run one at a time, in sorted order, so entities get the same ids at any
/// thread count. It reserves those ids in the world, and so cannot be combined with `&mut World`:
/// take `&World`, or use [`Deferred`].
pub struct Commands<'a> {
    world: &'a World,
    queue: Queue<'a>,
}

impl<'a> Commands<'a> {
    /// Commands that go to `queue`, which must later be applied to `world`.
    pub fn new(world: &'a World, queue: &'a mut CommandQueue) -> Self {
        Self { world, queue: Queue::Given(queue) }
    }

    /// Spawns an entity. The id is real at once; the components arrive with the other commands.
    pub fn spawn(&mut self, components: impl DynamicBundle + Send + Sync + 'static) -> Entity {
        let entity = self.world.reserve_entity();
        self.spawn_reserved(entity, components);
        entity
    }

    /// The same commands for a shorter time, to hand on by value.
    pub fn reborrow(&mut self) -> Commands<'_> {
        Commands::new(self.world, self)
    }
}

impl Deref for Commands<'_> {
    type Target = CommandQueue;

    fn deref(&self) -> &CommandQueue {
        match &self.queue {
            Queue::Schedule(queue) => queue,
            Queue::Given(queue) => queue,
        }
    }
}

impl DerefMut for Commands<'_> {
    fn deref_mut(&mut self) -> &mut CommandQueue {
        match &mut self.queue {
            Queue::Schedule(queue) => queue,
            Queue::Given(queue) => queue,
        }
    }
}

impl SystemParam for Commands<'_> {
    type State = ();
    type Item<'a> = Commands<'a>;

    fn init(setup: &mut ParamSetup<'_>) {
        Deferred::init(setup);
        setup.access.read(Data::Entities);
    }

    fn fetch<'a>(_: &'a mut (), source: &mut ParamSource<'a>) -> Result<Commands<'a>, ParamError> {
        Ok(Commands { world: source.world.share()?, queue: Queue::Schedule(lock_queue(source)?) })
    }
}

/// The queue behind [`Commands`], for a system that also takes `&mut World`.
///
/// `Commands::new(world, &mut deferred)` turns it into `Commands` for a while.
pub struct Deferred<'a>(MutexGuard<'a, CommandQueue>);

impl Deref for Deferred<'_> {
    type Target = CommandQueue;

    fn deref(&self) -> &CommandQueue {
        &self.0
    }
}

impl DerefMut for Deferred<'_> {
    fn deref_mut(&mut self) -> &mut CommandQueue {
        &mut self.0
    }
}

impl SystemParam for Deferred<'_> {
    type State = ();
    type Item<'a> = Deferred<'a>;

    fn init(setup: &mut ParamSetup<'_>) {
        setup.access.write(Data::Commands);
    }

    fn fetch<'a>(_: &'a mut (), source: &mut ParamSource<'a>) -> Result<Deferred<'a>, ParamError> {
        lock_queue(source).map(Deferred)
    }
}

fn lock_queue<'a>(source: &ParamSource<'a>) -> Result<MutexGuard<'a, CommandQueue>, ParamError> {
    let mut queue = source.commands.try_lock().ok_or_else(ParamError::borrowed::<CommandQueue>)?;
    queue.author = source.caller.node;
    Ok(queue)
}
