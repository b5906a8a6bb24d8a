//! Changes that wait for a point where nothing else runs.

use std::fmt;
use std::sync::Arc;

use hecs::{Bundle, Component, DynamicBundle, Entity, World};

use super::command_lanes::{Action, Command, Effect, Lanes};
use super::witness::Witnesses;
use super::{Resource, Resources};

/// The entity of a command that names none.
pub(crate) const NO_ENTITY: Entity = Entity::DANGLING;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub entity: Entity,
    pub lane: u32,
    pub author: u32,
    /// The world has been cleared since it was queued.
    pub orphaned: bool,
}

/// A list of deferred changes, as a plain value. Once it has grown, reusing it allocates nothing.
///
/// Give each chunk of a parallel job its own, then [`append`](Self::append) them to
/// [`Commands`](crate::Commands) in order. A command on an entity that is gone does nothing.
#[derive(Default)]
pub struct CommandQueue {
    pub(super) order: Vec<Entry>,
    pub(super) lanes: Lanes,
    pub(super) despawns: Vec<Entity>,
    /// The system that is filling the queue, to be named in reports.
    pub(super) author: u32,
    /// Shared with the witnesses of `watch`.
    token: Option<Arc<()>>,
    /// How many entries there were when a witness was last seen.
    pub(super) witnessed: usize,
}

impl CommandQueue {
    /// Spawns an entity, which gets its id when the queue is applied.
    pub fn spawn(&mut self, components: impl DynamicBundle + Send + Sync + 'static) {
        self.enqueue_bundle(NO_ENTITY, Action::Spawn, components, |_, world, components| {
            world.spawn(components);
        });
    }

    /// Despawns an entity. Doing so twice is harmless.
    pub fn despawn(&mut self, entity: Entity) {
        self.despawns.push(entity);
        let effect = || Effect::on::<()>(Action::Despawn, Vec::new());
        self.enqueue(entity, effect, |entity, world, _| _ = world.despawn(entity));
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
        self.enqueue_bundle(entity, Action::Insert, components, |entity, world, components| {
            _ = world.insert(entity, components);
        });
    }

    /// Adds or replaces one component.
    pub fn insert_one(&mut self, entity: Entity, component: impl Component) {
        self.insert(entity, (component,));
    }

    /// Removes a bundle of components, if the entity has them all.
    pub fn remove<B: Bundle + 'static>(&mut self, entity: Entity) {
        let effect = || Effect::on::<B>(Action::Remove, B::with_static_type_info(<[_]>::to_vec));
        self.enqueue(entity, effect, |entity, world, _| _ = world.remove::<B>(entity));
    }

    /// Removes one component.
    pub fn remove_one<T: Component>(&mut self, entity: Entity) {
        self.remove::<(T,)>(entity);
    }

    /// Inserts or replaces a resource.
    pub fn insert_resource<T: Resource>(&mut self, resource: T) {
        let effect = || Effect::on_one::<T>(Action::Insert);
        self.enqueue(NO_ENTITY, effect, move |_, _, resources| _ = resources.insert(resource));
    }

    /// Removes a resource.
    pub fn remove_resource<T: Resource>(&mut self) {
        let effect = || Effect::on_one::<T>(Action::Remove);
        self.enqueue(NO_ENTITY, effect, |_, _, resources| _ = resources.remove::<T>());
    }

    /// Sends an event when the queue is applied.
    pub fn send_event<T: Resource>(&mut self, event: T) {
        let effect = || Effect::on_one::<T>(Action::SendEvent);
        self.enqueue(NO_ENTITY, effect, move |_, _, resources| resources.send_event(event));
    }

    /// Queues any change. If a system clears the world meanwhile, it is given an empty one.
    pub fn push<C>(&mut self, command: C)
    where
        C: FnOnce(&mut World, &mut Resources) + Send + Sync + 'static,
    {
        let effect = || Effect::on::<()>(Action::Custom, Vec::new());
        self.enqueue(NO_ENTITY, effect, move |_, world, resources| command(world, resources));
    }

    /// Moves all of `other` to the end of this queue. `other` keeps its memory.
    pub fn append(&mut self, other: &mut Self) {
        self.despawns.append(&mut other.despawns);
        for entry in other.order.drain(..) {
            let lane = other.lanes.move_next(entry.lane, &mut self.lanes);
            self.order.push(Entry { lane, author: self.author, ..entry });
        }
        other.witnessed = 0;
        self.note_witness();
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
        self.lanes.clear();
        self.witnessed = 0;
    }

    pub(super) fn spawn_reserved(
        &mut self,
        entity: Entity,
        components: impl DynamicBundle + Send + Sync + 'static,
    ) {
        self.enqueue_bundle(
            entity,
            Action::SpawnReserved,
            components,
            |entity, world, components| {
                _ = world.insert(entity, components);
            },
        );
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.order
    }

    pub(crate) fn effect(&self, lane: u32) -> &Effect {
        self.lanes.effect(lane)
    }

    /// Starts to watch for a clear of `world`, before that is lent mutably.
    pub(crate) fn watch(&mut self, world: &mut World) -> Witnesses {
        self.witnessed = self.order.len();
        Witnesses::mark(world, Some(self.token.get_or_insert_default()))
    }

    /// If the world was cleared, keeps the commands queued before that from reaching it.
    pub(crate) fn end_watch(&mut self, world: &mut World, witnesses: Witnesses) {
        if !witnesses.release(world) {
            return;
        }
        // A world that was swapped out may hold the old one for good.
        self.token = None;
        self.order.iter_mut().take(self.witnessed).for_each(|entry| entry.orphaned = true);
        let is_despawn = |entry: &&Entry| self.lanes.effect(entry.lane).action == Action::Despawn;
        let despawns = self.order.iter().filter(|entry| !entry.orphaned).filter(is_despawn);
        self.despawns = despawns.map(|entry| entry.entity).collect();
    }

    fn enqueue_bundle<B: DynamicBundle + Send + Sync + 'static>(
        &mut self,
        entity: Entity,
        action: Action,
        bundle: B,
        apply: impl FnOnce(Entity, &mut World, B) + Send + Sync + 'static,
    ) {
        // A bundle with no key has other types each time.
        let types = |bundle: &B| bundle.key().map_or(Vec::new(), |_| bundle.type_info());
        let effect = |bundle: &B| Effect::on::<B>(action, types(bundle));
        let command = |bundle| {
            move |entity, world: &mut World, _: &mut Resources| apply(entity, world, bundle)
        };
        self.enqueue_with(entity, bundle, effect, command);
    }

    fn enqueue(&mut self, entity: Entity, effect: impl FnOnce() -> Effect, command: impl Command) {
        self.enqueue_with(entity, command, |_| effect(), |command| command);
    }

    /// Queues `command(value)`. Only the first command of its type has its `effect` worked out.
    fn enqueue_with<T, C: Command>(
        &mut self,
        entity: Entity,
        value: T,
        effect: impl FnOnce(&T) -> Effect,
        command: impl FnOnce(T) -> C,
    ) {
        let lane = self.lanes.lane_of::<C>(|| effect(&value));
        self.lanes.push(lane, command(value));
        self.order.push(Entry { entity, lane, author: self.author, orphaned: false });
        self.note_witness();
    }

    #[inline]
    fn note_witness(&mut self) {
        if self.token.as_ref().is_some_and(|token| Arc::strong_count(token) > 1) {
            self.witnessed = self.order.len();
        }
    }
}

impl fmt::Debug for CommandQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CommandQueue").field("len", &self.len()).finish_non_exhaustive()
    }
}
