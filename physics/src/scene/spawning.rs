//! Putting a scene's entities into the world, and taking them out.

use hecs::{Entity, EntityBuilder, World};

use super::entry::{Entry, Role};
use super::hook::Plan;
use super::{Scene, SceneId};
use crate::components::RenderTransform;
use crate::shapes::Dim;

impl<D: Dim> Scene<D> {
    /// `plans` has one item for each entity with extra data, or none at all.
    pub(super) fn spawn_as_planned(
        &self,
        world: &mut World,
        mut plans: impl Iterator<Item = Plan>,
    ) -> Vec<Entity> {
        let interpolate = self.settings.time.interpolate;
        let mut spawned = Vec::with_capacity(self.entity_count());
        let mut components = EntityBuilder::new();
        for entry in &self.entries {
            if spawn_crowd(entry, interpolate, world, &mut spawned) {
                continue;
            }
            for place in entry.places.iter() {
                let plan = entry.extra.as_ref().and_then(|_| plans.next()).unwrap_or_default();
                let Plan { left_out: false, components: mut added } = plan else {
                    spawned.push(None);
                    continue;
                };
                entry.gather(&mut components, SceneId::new(spawned.len()), place, interpolate);
                spawned.push(Some(world.spawn(components.add_bundle(added.build()).build())));
            }
        }
        self.links.iter().for_each(|link| link(world, &spawned));
        // Unlike `flatten`, this collects in place.
        #[expect(clippy::filter_map_identity)]
        spawned.into_iter().filter_map(|entity| entity).collect()
    }
}

/// Spawns plain bodies as one batch, which sizes their columns once. False for anything else.
fn spawn_crowd<D: Dim>(
    entry: &Entry<D>,
    interpolate: bool,
    world: &mut World,
    spawned: &mut Vec<Option<Entity>>,
) -> bool {
    let Entry { name, extra: None, role: Role::Body(body, collider), places } = entry else {
        return false;
    };
    let first = spawned.len();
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
        // It was alive a moment ago.
        let _ = world.despawn(entity);
    }
}
