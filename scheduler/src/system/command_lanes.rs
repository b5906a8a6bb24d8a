//! Stores commands without a box for each: every closure type has a deque of its own.

use std::any::{Any, TypeId, type_name};
use std::collections::VecDeque;

use hecs::{Entity, TypeIdMap, TypeInfo, World};

use super::Resources;
use crate::graph::{short_name, split_type};

/// It is given its entity when it runs, so that the queue can change which that is.
pub(super) trait Command:
    FnOnce(Entity, &mut World, &mut Resources) + Send + Sync + 'static
{
}

impl<C: FnOnce(Entity, &mut World, &mut Resources) + Send + Sync + 'static> Command for C {}

/// What the commands of one lane do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Gives a reserved entity its components.
    SpawnReserved,
    Spawn,
    Despawn,
    Insert,
    Remove,
    SendEvent,
    /// A closure of the game's.
    Custom,
}

/// An action, and what it acts on.
#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub action: Action,
    /// The name of the bundle, and the types in it. A resource or an event is a tuple of one.
    pub bundle: &'static str,
    pub types: Vec<TypeInfo>,
}

impl Effect {
    pub(super) fn on<B>(action: Action, types: Vec<TypeInfo>) -> Self {
        Self { action, bundle: type_name::<B>(), types }
    }

    pub(super) fn on_one<T: 'static>(action: Action) -> Self {
        Self::on::<(T,)>(action, vec![TypeInfo::of::<T>()])
    }

    /// The names of the types that both act on. A derived bundle stands for its fields.
    pub fn shared_with(&self, other: &Self) -> String {
        let [(_, ours), (_, theirs)] = [self.bundle, other.bundle].map(split_type);
        let shared: Vec<_> = ours.into_iter().filter(|name| theirs.contains(name)).collect();
        match shared.is_empty() {
            true => format!("in {}", short_name(self.bundle)),
            false => short_name(&shared.join(", ")),
        }
    }
}

trait Deque: Any + Send + Sync {
    fn run_next(&mut self, entity: Entity, world: &mut World, resources: &mut Resources);
    fn move_next(&mut self, effect: &Effect, to: &mut Lanes) -> u32;
    fn clear(&mut self);
}

const IN_STEP: &str = "a queue has one entry for each command in its lanes";

impl<C: Command> Deque for VecDeque<C> {
    fn run_next(&mut self, entity: Entity, world: &mut World, resources: &mut Resources) {
        self.pop_front().expect(IN_STEP)(entity, world, resources);
    }

    fn move_next(&mut self, effect: &Effect, to: &mut Lanes) -> u32 {
        let lane = to.lane_of::<C>(|| effect.clone());
        to.push(lane, self.pop_front().expect(IN_STEP));
        lane
    }

    fn clear(&mut self) {
        self.clear();
    }
}

#[derive(Default)]
pub(super) struct Lanes {
    lanes: Vec<(Effect, Box<dyn Deque>)>,
    by_type: TypeIdMap<u32>,
}

impl Lanes {
    /// The lane for commands of type `C`. A new one gets `effect`.
    pub fn lane_of<C: Command>(&mut self, effect: impl FnOnce() -> Effect) -> u32 {
        *self.by_type.entry(TypeId::of::<C>()).or_insert_with(|| {
            self.lanes.push((effect(), Box::new(VecDeque::<C>::new())));
            self.lanes.len() as u32 - 1
        })
    }

    pub fn push<C: Command>(&mut self, lane: u32, command: C) {
        let deque: &mut dyn Any = &mut *self.lanes[lane as usize].1;
        deque
            .downcast_mut::<VecDeque<C>>()
            .expect("a lane is keyed by its type")
            .push_back(command);
    }

    pub fn effect(&self, lane: u32) -> &Effect {
        &self.lanes[lane as usize].0
    }

    pub fn run_next(
        &mut self,
        lane: u32,
        entity: Entity,
        world: &mut World,
        resources: &mut Resources,
    ) {
        self.lanes[lane as usize].1.run_next(entity, world, resources);
    }

    /// Moves the first command of `lane`, and returns its lane in `to`.
    pub fn move_next(&mut self, lane: u32, to: &mut Self) -> u32 {
        let (effect, deque) = &mut self.lanes[lane as usize];
        deque.move_next(effect, to)
    }

    pub fn clear(&mut self) {
        self.lanes.iter_mut().for_each(|(_, deque)| deque.clear());
    }
}
