//! Which entities there were, and bringing them back under their old ids.

use std::any::TypeId;
use std::num::NonZeroU32;

use hecs::{Archetype, Entity, EntityBuilder, World};

use super::encoding::{Encode, record, variants};
use super::lineage::{Lineage, Moment};
use super::{Corrupt, require};
use crate::bodies::BitSet;
use crate::sync::{RetiredEntities, Rows, entity, generation};

/// A batch of this many rows is a whole archetype.
const WHOLE: u32 = u32::MAX;

/// On every entity that has been in a snapshot. `Entity` values repeat after a restore, so this is
/// what tells an entity that has lost its physics from a stranger that has taken its id.
struct Tracked;

/// An unrelated entity that held the id of one that a restore brought back, and so has a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// Its old id, which now is or was another entity's.
    pub from: Entity,
    /// Its new id. It has all of its components.
    pub to: Entity,
}

/// Why a snapshot is restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The entities that it despawns are about to be spawned again, and get the same ids.
    Rollback,
    /// They are gone for good.
    Load,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// No entity had the id. The generation is that of the next to get it.
    Free,
    Member,
    Bystander,
}

/// Every id of a world. Listing them all keeps what a stored snapshot can make a world allocate in
/// proportion to its length.
#[derive(Clone, Debug, Default)]
pub struct Entities {
    /// The role and the generation, by `Entity::id`.
    pub ids: Vec<(Role, NonZeroU32)>,
    /// The free ids, the next to be given out last.
    pub free: Vec<u32>,
    /// The simulated entities, in the order of their archetypes.
    pub members: Vec<Entity>,
    /// Known only while it stays in memory. In another simulation, the bystanders' ids mean nothing.
    pub moment: Option<Moment>,
}

/// The buffers of saving and restoring [`Entities`], and what the last restore did.
#[derive(Debug, Default)]
pub struct EntityScratch {
    /// The entities that had to make way.
    pub moved: Vec<Moved>,
    /// The entities that have become simulated since the snapshot, and are to stop.
    pub dismissed: Vec<Entity>,
    entities: Vec<Entity>,
    free: Vec<Entity>,
    /// The ids that no entity has.
    vacant: BitSet,
}

fn has_any(archetype: &Archetype, types: &[TypeId]) -> bool {
    types.iter().any(|&component| archetype.has_dynamic(component))
}

impl Entities {
    /// The simulated entities.
    pub fn members(&self) -> &[Entity] {
        &self.members
    }

    /// Every id is below this.
    pub fn id_count(&self) -> usize {
        self.ids.len()
    }

    /// Whether an entity is among the simulated.
    #[inline]
    pub fn has(&self, entity: Entity) -> bool {
        self.plays(entity, Role::Member)
    }

    /// Whether a simulated entity has this id. At a save, and once the entities are restored, no
    /// other can have it.
    #[inline]
    pub fn has_id(&self, id: u32) -> bool {
        self.ids.get(id as usize).is_some_and(|id| id.0 == Role::Member)
    }

    /// Whether these are the ids of the members from the `first` on, in their order.
    pub fn are_members_from(&self, first: usize, ids: &[u32]) -> bool {
        self.members.get(first..first + ids.len()).is_some_and(|members| {
            members.iter().zip(ids).fold(true, |same, (member, &id)| same & (member.id() == id))
        })
    }

    /// Fills `by_id` with the place of each member among them.
    pub fn number_members(&self, by_id: &mut Vec<u32>) {
        by_id.resize(self.id_count(), 0);
        (0..).zip(&self.members).for_each(|(nth, entity)| by_id[entity.id() as usize] = nth);
    }

    /// The archetypes of the members, each with its place among all, in the world that is being saved.
    pub fn archetypes<'w>(&self, world: &'w World) -> impl Iterator<Item = (usize, &'w Archetype)> {
        let is_simulated = |ids: &[u32]| ids.first().is_some_and(|&id| self.has_id(id));
        world.archetypes().enumerate().filter(move |(_, archetype)| is_simulated(archetype.ids()))
    }

    /// Checks that each of `entities` is a member, and none is listed twice.
    pub fn check_each_once(&self, entities: impl Iterator<Item = Entity>) -> Result<(), Corrupt> {
        let mut seen = vec![false; self.ids.len()];
        for entity in entities {
            require(self.has(entity), "an entity is not among the simulated")?;
            let again = std::mem::replace(&mut seen[entity.id() as usize], true);
            require(!again, "an entity is listed twice")?;
        }
        Ok(())
    }

    #[inline]
    fn plays(&self, entity: Entity, role: Role) -> bool {
        let id = self.ids.get(entity.id() as usize);
        id.is_some_and(|id| id.0 == role && id.1.get() == generation(entity))
    }

    /// Lists the world's ids. The members are the entities that have one of `simulated`.
    pub(super) fn save(
        &mut self,
        world: &mut World,
        simulated: &[TypeId],
        lineage: &Lineage,
        scratch: &mut EntityScratch,
    ) {
        world.flush();
        let untracked = |rows: &Rows| {
            !rows.archetype().has::<Tracked>() && has_any(rows.archetype(), simulated)
        };
        scratch.entities.extend(Rows::of(world).filter(untracked).flat_map(Rows::entities));
        scratch.entities.drain(..).for_each(|entity| track(world, entity));

        self.moment = Some(lineage.now());
        self.ids.clear();
        self.members.clear();
        self.free.clear();
        self.ids.resize(world.len() as usize, (Role::Bystander, NonZeroU32::MIN));
        for entity in world.freelist() {
            self.note(entity, Role::Free);
            self.free.push(entity.id());
        }
        let mut all = world.query::<Entity>();
        for (rows, entities) in Rows::of(world).zip(all.iter_batched(WHOLE)) {
            if has_any(rows.archetype(), simulated) {
                entities.for_each(|entity| self.members.push(entity));
            } else {
                entities.for_each(|entity| self.note(entity, Role::Bystander));
            }
        }
        for nth in 0..self.members.len() {
            self.note(self.members[nth], Role::Member);
        }
    }

    #[inline]
    fn note(&mut self, entity: Entity, role: Role) {
        let id = entity.id() as usize;
        if self.ids.len() <= id {
            self.ids.resize(id + 1, (Role::Bystander, NonZeroU32::MIN));
        }
        self.ids[id] = (role, NonZeroU32::new(generation(entity)).unwrap_or(NonZeroU32::MIN));
    }

    pub(super) fn validate(&self) -> Result<(), Corrupt> {
        self.check_each_once(self.members.iter().copied())?;
        let members = self.ids.iter().filter(|id| id.0 == Role::Member).count();
        require(members == self.members.len(), "a simulated entity is not listed")?;
        let mut roles: Vec<Role> = self.ids.iter().map(|id| id.0).collect();
        for &id in &self.free {
            let role = roles.get_mut(id as usize).map(|role| std::mem::replace(role, Role::Member));
            require(role == Some(Role::Free), "a free id is in use, or listed twice")?;
        }
        require(!roles.contains(&Role::Free), "a free id is not listed")
    }

    /// Leaves the members alive under their ids, and no other simulated entity but the dismissed.
    pub(super) fn restore(
        &self,
        world: &mut World,
        lineage: &mut Lineage,
        retired: &mut RetiredEntities,
        simulated: &[TypeId],
        purpose: Purpose,
        scratch: &mut EntityScratch,
    ) {
        world.flush();
        retired.retire_the_dead(world);
        let strangers = self.clear_the_way(world, simulated, lineage, scratch);
        strangers.iter().for_each(|(entity, _)| retired.retire(*entity));
        for entity in scratch.entities.drain(..) {
            match purpose {
                Purpose::Rollback => retired.offer_again(entity),
                Purpose::Load => retired.retire(entity),
            }
        }
        self.respawn(world, lineage, retired, scratch);
        scratch.moved.clear();
        for (from, mut components) in strangers {
            scratch.moved.push(Moved { from, to: world.spawn(components.build()) });
        }
    }

    /// Despawns what is simulated and came later, and takes out what is not and is in the way.
    /// Leaves the despawned in `scratch.entities`.
    fn clear_the_way(
        &self,
        world: &mut World,
        simulated: &[TypeId],
        lineage: &Lineage,
        scratch: &mut EntityScratch,
    ) -> Vec<(Entity, EntityBuilder)> {
        let EntityScratch { dismissed, entities: despawned, free: untracked, .. } = scratch;
        let mut strangers = Vec::new();
        dismissed.clear();
        let moment = self.moment.as_ref().filter(|moment| lineage.includes(moment));
        let stood_by = |entity: Entity| {
            self.plays(entity, Role::Bystander)
                && moment.is_some_and(|moment| lineage.has_kept(entity.id(), moment))
        };
        let (mut members, mut all) = (&self.members[..], world.query::<Entity>());
        for (rows, entities) in Rows::of(world).zip(all.iter_batched(WHOLE)) {
            let (simulated, tracked) =
                (has_any(rows.archetype(), simulated), rows.archetype().has::<Tracked>());
            // Most are just as they were.
            if let Some((same, rest)) = members.split_at_checked(rows.archetype().len() as usize)
                && tracked
                && entities.zip(same).all(|(now, then)| now == *then)
            {
                members = rest;
                continue;
            }
            for entity in rows.entities() {
                if (simulated || tracked) && self.has(entity) {
                    untracked.extend((!tracked).then_some(entity));
                } else if stood_by(entity) {
                    dismissed.extend(simulated.then_some(entity));
                } else if simulated || tracked && moment.is_some() {
                    despawned.push(entity);
                } else if self.has_id(entity.id()) {
                    strangers.push((entity, EntityBuilder::new()));
                }
            }
        }
        drop(all);
        // All of these have just been listed, so nothing here can fail.
        untracked.drain(..).for_each(|entity| track(world, entity));
        despawned.iter().for_each(|&entity| _ = world.despawn(entity));
        for (entity, components) in &mut strangers {
            _ = world.take(*entity).map(|taken| components.add_bundle(taken));
        }
        strangers
    }

    /// Spawns the members that are gone, and has later spawns get the ids that they got before,
    /// under generations that no stale handle has.
    fn respawn(
        &self,
        world: &mut World,
        lineage: &mut Lineage,
        retired: &RetiredEntities,
        scratch: &mut EntityScratch,
    ) {
        let EntityScratch { vacant, free, .. } = scratch;
        let known = self.ids.len();
        let in_world = world.len() as usize + world.freelist().len();
        let freed = world.freelist().map(|entity| entity.id() as usize);
        (in_world..known).chain(freed).for_each(|id| vacant.set(id, true));
        let is_vacant = |id: usize| vacant.contains(id);
        lineage.rewind(vacant.iter());

        // Ids are given out from the end of this list. Last of all go those of bystanders that have
        // died, which do not come back; before them, those that the world had yet to grow to.
        let of_role = |role| vacant.iter().filter(move |&id| id < known && self.ids[id].0 == role);
        let successor = |id: usize| entity(id as u32, self.ids[id].1.saturating_add(1));
        free.extend(of_role(Role::Bystander).map(successor));
        let bystanders = free.len();
        let unborn = vacant.iter().filter(|&id| id >= known);
        free.extend(unborn.map(|id| entity(id as u32, NonZeroU32::MIN)));
        free[bystanders..].reverse();
        let unused = self.free.iter().filter(|&&id| is_vacant(id as usize));
        free.extend(unused.map(|&id| entity(id, self.ids[id as usize].1)));
        free.iter_mut().for_each(|entity| *entity = retired.first_unretired(*entity));

        // Not by `spawn_at`, which searches the whole free list each time.
        let staying = free.len();
        if of_role(Role::Member).next().is_some() {
            free.extend(self.members.iter().rev().filter(|member| is_vacant(member.id() as usize)));
        }
        world.set_freelist(free);
        for _ in staying..free.len() {
            world.spawn((Tracked,));
        }
        vacant.clear();
        free.clear();
    }
}

fn track(world: &mut World, entity: Entity) {
    // The entity has just been listed, so this cannot fail.
    _ = world.insert_one(entity, Tracked);
}

record!(Entities { ids, free, members } skip { moment });
variants!(Role { 0 => Free, 1 => Member, 2 => Bystander });
