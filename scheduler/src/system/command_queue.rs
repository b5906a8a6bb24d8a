//! Changes that wait for a point where nothing else runs.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hecs::{Bundle, Component, DynamicBundle, Entity, TypeIdMap, World};

use super::{Resource, Resources, panic_message};

trait Command: FnOnce(&mut World, &mut Resources) + Send + Sync + 'static {}

impl<C: FnOnce(&mut World, &mut Resources) + Send + Sync + 'static> Command for C {}

/// The waiting commands of one closure type. Keeping each type in a deque of its own spares a box
/// for each command.
trait Lane: Any + Send + Sync {
    fn run_next(&mut self, world: &mut World, resources: &mut Resources);
    fn move_next(&mut self, to: &mut CommandQueue);
    fn clear(&mut self);
}

impl<C: Command> Lane for VecDeque<C> {
    fn run_next(&mut self, world: &mut World, resources: &mut Resources) {
        if let Some(command) = self.pop_front() {
            command(world, resources);
        }
    }

    fn move_next(&mut self, to: &mut CommandQueue) {
        if let Some(command) = self.pop_front() {
            to.push(command);
        }
    }

    fn clear(&mut self) {
        self.clear();
    }
}

struct Entry {
    lane: u32,
    author: u32,
}

/// A list of deferred changes, as a plain value. Once it has grown, reusing it allocates nothing.
///
/// Give each chunk of a parallel job its own, then [`append`](Self::append) them to
/// [`Commands`](crate::Commands) in order. A command on an entity that is gone does nothing.
#[derive(Default)]
pub struct CommandQueue {
    order: Vec<Entry>,
    lanes: Vec<Box<dyn Lane>>,
    lane_of: TypeIdMap<u32>,
    despawns: Vec<Entity>,
    /// The system that is filling the queue, to be named if one of its commands panics.
    pub(super) author: u32,
}

impl CommandQueue {
    /// Spawns an entity, which gets its id when the queue is applied.
    pub fn spawn(&mut self, components: impl DynamicBundle + Send + Sync + 'static) {
        self.push(move |world, _| _ = world.spawn(components));
    }

    /// Despawns an entity. Doing so twice is harmless.
    pub fn despawn(&mut self, entity: Entity) {
        self.despawns.push(entity);
        self.push(move |world, _| _ = world.despawn(entity));
    }

    /// The entities given to [`despawn`](Self::despawn) since the queue was last empty, in order.
    pub fn despawns(&self) -> &[Entity] {
        &self.despawns
    }

    /// Adds or replaces components.
    pub fn insert(
        &mut self,
        entity: Entity,
        components: impl DynamicBundle + Send + Sync + 'static,
    ) {
        self.push(move |world, _| _ = world.insert(entity, components));
    }

    /// Adds or replaces one component.
    pub fn insert_one(&mut self, entity: Entity, component: impl Component) {
        self.insert(entity, (component,));
    }

    /// Removes a bundle of components, if the entity has them all.
    pub fn remove<B: Bundle + 'static>(&mut self, entity: Entity) {
        self.push(move |world, _| _ = world.remove::<B>(entity));
    }

    /// Removes one component.
    pub fn remove_one<T: Component>(&mut self, entity: Entity) {
        self.remove::<(T,)>(entity);
    }

    /// Inserts or replaces a resource.
    pub fn insert_resource<T: Resource>(&mut self, resource: T) {
        self.push(move |_, resources| _ = resources.insert(resource));
    }

    /// Removes a resource.
    pub fn remove_resource<T: Resource>(&mut self) {
        self.push(|_, resources| _ = resources.remove::<T>());
    }

    /// Sends an event when the queue is applied.
    pub fn send_event<T: Resource>(&mut self, event: T) {
        self.push(move |_, resources| resources.send_event(event));
    }

    /// Queues any change.
    pub fn push<C>(&mut self, command: C)
    where
        C: FnOnce(&mut World, &mut Resources) + Send + Sync + 'static,
    {
        let lane = *self.lane_of.entry(TypeId::of::<C>()).or_insert_with(|| {
            self.lanes.push(Box::new(VecDeque::<C>::new()));
            self.lanes.len() as u32 - 1
        });
        let commands: &mut dyn Any = &mut *self.lanes[lane as usize];
        let commands = commands.downcast_mut::<VecDeque<C>>().expect("a lane is keyed by its type");
        commands.push_back(command);
        self.order.push(Entry { lane, author: self.author });
    }

    /// Moves all of `other` to the end of this queue. `other` keeps its memory.
    pub fn append(&mut self, other: &mut Self) {
        self.despawns.append(&mut other.despawns);
        for entry in other.order.drain(..) {
            other.lanes[entry.lane as usize].move_next(self);
        }
    }

    /// How many commands wait.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether no command waits.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Drops the waiting commands.
    pub fn clear(&mut self) {
        self.order.clear();
        self.despawns.clear();
        self.lanes.iter_mut().for_each(|lane| lane.clear());
    }

    /// Runs every command now, in order. If one panics, the later ones stay in the queue.
    pub fn apply(&mut self, world: &mut World, resources: &mut Resources) {
        if let Err((_, panic)) = self.apply_until_panic(world, resources) {
            std::panic::resume_unwind(panic);
        }
    }

    /// Runs every command, and tells `panicked` the author and message of each that panics.
    pub(crate) fn apply_all(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
        mut panicked: impl FnMut(u32, String),
    ) {
        while let Err((author, panic)) = self.apply_until_panic(world, resources) {
            panicked(author, panic_message(&*panic));
        }
    }

    fn apply_until_panic(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), (u32, Box<dyn Any + Send>)> {
        let mut started = 0;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for entry in &self.order {
                started += 1;
                self.lanes[entry.lane as usize].run_next(world, resources);
            }
        }));
        let outcome = outcome.map_err(|panic| (self.order[started - 1].author, panic));
        self.order.drain(..started);
        if self.order.is_empty() {
            self.despawns.clear();
        }
        outcome
    }
}

impl fmt::Debug for CommandQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CommandQueue").field("len", &self.len()).finish_non_exhaustive()
    }
}
