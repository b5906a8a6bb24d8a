//! Runs a queue's commands, and keeps those meant for a cleared world away from the new one.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hecs::World;

use super::command_lanes::Action;
use super::command_queue::{Entry, NO_ENTITY};
use super::witness::Witnesses;
use super::{CommandQueue, Resources, panic_message};

/// How far an application has got. It outlives a command's panic.
#[derive(Default)]
struct Progress {
    started: usize,
    /// Present while closures of the game's run, which may clear the world.
    witnesses: Option<Witnesses>,
}

impl CommandQueue {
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
        let mut progress = Progress::default();
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(&mut progress, world, resources)));
        self.release(&mut progress, world);
        let outcome = outcome.map_err(|panic| (self.order[progress.started - 1].author, panic));
        self.order.drain(..progress.started);
        self.witnessed = self.witnessed.saturating_sub(progress.started);
        if self.order.is_empty() {
            self.despawns.clear();
        }
        outcome
    }

    fn run(&mut self, progress: &mut Progress, world: &mut World, resources: &mut Resources) {
        let last_with_entity = self.order.iter().rposition(|entry| entry.entity != NO_ENTITY);
        // An orphan still has its effect on the resources.
        let mut stand_in = None;
        while let Some(&Entry { lane, orphaned, .. }) = self.order.get(progress.started) {
            let is_watched = !orphaned
                && self.lanes.effect(lane).action == Action::Custom
                && Some(progress.started) < last_with_entity;
            if progress.witnesses.as_ref().is_some_and(|it| !is_watched || !it.any_left(world)) {
                self.release(progress, world);
            }
            if is_watched && progress.witnesses.is_none() {
                progress.witnesses = Some(Witnesses::mark(world, None));
            }
            let entity = self.order[progress.started].entity;
            let world =
                if orphaned { stand_in.get_or_insert_with(World::new) } else { &mut *world };
            progress.started += 1;
            self.lanes.run_next(lane, entity, world, resources);
        }
    }

    fn release(&mut self, progress: &mut Progress, world: &mut World) {
        if progress.witnesses.take().is_some_and(|witnesses| witnesses.release(world)) {
            self.retarget(progress.started, world);
        }
    }

    /// After a command has cleared the world, the entries from `first` on name nothing, but for
    /// the entities that they spawn themselves. Each of those keeps its id, if that is still free.
    #[cold]
    fn retarget(&mut self, first: usize, world: &mut World) {
        let rest = &mut self.order[first..];
        let spawns = |entry: &&Entry| self.lanes.effect(entry.lane).action == Action::SpawnReserved;
        let mut reserved: Vec<_> = rest.iter().filter(spawns).map(|entry| entry.entity).collect();
        world.flush();
        let taken: HashSet<u32> = world.archetypes().flat_map(|it| it.ids()).copied().collect();
        // In rising order, `spawn_at` has no list of free ids to search.
        reserved.sort_by_key(|entity| (taken.contains(&entity.id()), entity.id()));

        let mut renamed = HashMap::new();
        for entity in reserved {
            if taken.contains(&entity.id()) {
                renamed.insert(entity, world.spawn(()));
            } else {
                world.spawn_at(entity, ());
                renamed.insert(entity, entity);
            }
        }
        for entry in rest {
            entry.entity = renamed.get(&entry.entity).copied().unwrap_or(NO_ENTITY);
        }
    }
}
