//! Putting a scene's entities into the world, and taking them out.

use hecs::{Entity, EntityBuilder, World};
use scree_scheduler::DefaultFloats;

use super::components::SceneId;
use super::contents::Scene;
use super::entry::{Entry, Template};
use super::hook::HookEdits;
use crate::components::RenderTransform;
use crate::shapes::Dim;

impl<D: Dim> Scene<D> {
    /// Adds the scene's entities to `world`, and returns them in creation order. Each has a
    /// [`Name`](crate::Name) and a [`SceneId`], and an [`Extra`](crate::Extra) if the file gives it one.
    pub fn spawn(&self, world: &mut World) -> Vec<Entity> {
        DefaultFloats::around(|| self.spawn_with_edits(world, std::iter::empty()))
    }

    /// `edits` has one item for each entity with extra data, or none at all.
    pub(super) fn spawn_with_edits(
        &self,
        world: &mut World,
        mut edits: impl Iterator<Item = HookEdits>,
    ) -> Vec<Entity> {
        let interpolate = self.settings.time.interpolate;
        let mut spawned = Vec::with_capacity(self.entity_count());
        let mut components = EntityBuilder::new();
        for entry in &self.entries {
            if spawn_batch(entry, interpolate, world, &mut spawned) {
                continue;
            }
            for place in entry.places.lattice().iter() {
                let edit = entry.extra.as_ref().and_then(|_| edits.next()).unwrap_or_default();
                let HookEdits { left_out: false, components: mut added } = edit else {
                    spawned.push(None);
                    continue;
                };
                entry.add_components(
                    &mut components,
                    SceneId::new(spawned.len()),
                    place,
                    interpolate,
                );
                spawned.push(Some(world.spawn(components.add_bundle(added.build()).build())));
            }
        }
        self.deferred.iter().for_each(|step| step(world, &spawned));
        // Unlike `flatten`, this collects in place.
        #[expect(clippy::filter_map_identity)]
        spawned.into_iter().filter_map(|entity| entity).collect()
    }
}

/// Spawns plain bodies as one batch, which sizes their columns once. False for anything else.
fn spawn_batch<D: Dim>(
    entry: &Entry<D>,
    interpolate: bool,
    world: &mut World,
    spawned: &mut Vec<Option<Entity>>,
) -> bool {
    let (Template::Body(body, collider), None) = (&*entry.template, &entry.extra) else {
        return false;
    };
    let (name, places, first) = (&entry.name, entry.places.lattice(), spawned.len());
    let bodies = places.iter().enumerate().map(|(index, (transform, velocity))| {
        let id = SceneId::new(first + index);
        (id, name.clone(), transform, velocity, body.clone(), collider.clone())
    });
    if interpolate {
        let drawn = bodies.map(|(id, name, transform, velocity, body, collider)| {
            (id, name, transform, velocity, body, collider, RenderTransform(transform))
        });
        spawned.extend(world.spawn_batch(drawn).map(Some));
    } else {
        spawned.extend(world.spawn_batch(bodies).map(Some));
    }
    true
}

/// Goes by the mark, not by a list of entities: after `World::clear`, a stranger may have the id.
pub(super) fn despawn_scene(world: &mut World) {
    let marked = world.query_mut::<hecs::With<Entity, &SceneId>>();
    for entity in marked.into_iter().collect::<Vec<_>>() {
        // Cannot fail: the entity came from the query above.
        let _ = world.despawn(entity);
    }
}
