//! The bodies, and the components that they came from.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::clock::COUNTABLE;
use super::components::SavedComponents;
use super::encoding::{Encode, record};
use super::section::installed;
use super::shared::Shared;
use super::slot::SavedBody;
use super::{Corrupt, Entities, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::{
    BodyDef, BodyKind, BodyProperties, BodySet, BodyViewMut, ColliderDef, Geometry, Motion,
    StepParams,
};
use crate::map::Map;
use crate::shapes::Dim;
use crate::sync::SyncStatus;

/// Other sections name a body by its index here.
#[derive(Clone, Debug, Default)]
pub struct SavedBodies<D: Dim> {
    pub components: SavedComponents<D>,
    /// By index; `None` where it is vacant.
    pub bodies: Vec<Option<SavedBody<D>>>,
    /// The bodies from this index on await their first tick.
    pub settled: u32,
    pub last_serial: u64,
    pub properties: Shared<BodyProperties<D>>,
    /// Whether it was read from format 1.
    pub is_v1: bool,
}

impl<D: Dim> Section for SavedBodies<D> {
    fn save(&mut self, from: &Saving) {
        self.components.save(from);
        let (geometry, motion) = (from.get::<Geometry<D>>(), from.get::<Motion<D>>());
        let body_set = from.get::<BodySet<D>>();
        (self.settled, self.last_serial) = (body_set.committed as u32, body_set.last_serial);
        self.properties.clear();
        self.bodies.clear();
        self.bodies.extend((0..geometry.len()).map(|body| {
            (!geometry.flags[body].is_vacant()).then(|| {
                let properties = self.properties.place(&geometry.properties[body]);
                SavedBody::of(&geometry, &motion, body, properties)
            })
        }));
    }

    fn restore(&self, to: &mut Restoring) {
        self.components.restore(to);

        let resources = &*to.resources;
        let params = installed::<StepParams>(resources);
        let (geometry, motion) = (&mut *installed(resources), &mut *installed(resources));
        let body_set = &mut *installed::<BodySet<D>>(resources);
        let bodies = &mut BodyViewMut { geometry, motion };
        body_set.begin_restore(bodies, self.bodies.len(), params.interpolate);
        (body_set.committed, body_set.last_serial) = (self.settled as usize, self.last_serial);
        for (index, body) in self.bodies.iter().enumerate() {
            let Some(body) = body else {
                body_set.restore_vacancy(bodies, index);
                continue;
            };
            let properties = &self.properties.values[body.properties as usize];
            let geometry = &*bodies.geometry;
            // A level's statics and sleepers mostly are where they were, and stay in their trees.
            let filed = !body.awake
                && geometry.properties.get(index).is_some_and(|now| Arc::ptr_eq(now, properties))
                && !geometry.awake.contains(index)
                && geometry.pose(index) == body.pose;
            body_set.changes.moved.extend((!filed).then_some(index as u32));
            body_set.restore_body(bodies, index, body.entity, properties, |bodies| {
                body.write(bodies.geometry, bodies.motion, index);
            });
        }
        let mut map = installed::<Map<D>>(resources);
        map.update_proxies(
            &mut body_set.changes.moved,
            geometry,
            motion,
            &params,
            resources.pool(),
        );
    }
}

impl<D: Dim> Stored for SavedBodies<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        self.components.check(context.entities)?;
        context.entities.check_each_once(self.bodies.iter().flatten().map(|body| body.entity))?;
        // Format 1 does not tell the default density from one that was set. In metres they are alike,
        // and in any other unit a saved body keeps the mass that it had.
        if self.is_v1 && context.metre == 1.0 {
            let forms = self.components.forms.values.iter_mut();
            for part in forms.flat_map(|form| &mut Arc::make_mut(form).parts) {
                part.default_density = part.density == 1.0;
            }
        }
        self.find_profiles(context.entities, context.metre)?;
        context.settled = self.settled as usize;
        require(context.settled <= self.bodies.len(), "more bodies are settled than there are")?;
        require(self.last_serial < COUNTABLE, "the last serial is impossible")?;

        let mut serials = Vec::new();
        for (index, body) in self.bodies.iter().enumerate() {
            let Some(body) = body else {
                context.bodies.push(None);
                continue;
            };
            let settled = index < context.settled;
            let numbered = body.serial <= self.last_serial && (body.serial > 0) == settled;
            require(numbered, "a body has a serial that it cannot have got")?;
            serials.extend(settled.then_some(body.serial));
            let kind = self.properties.values[body.properties as usize].body_def.kind;
            context.bodies.push(Some(body.check(kind)?));
        }
        serials.sort_unstable();
        require(serials.windows(2).all(|pair| pair[0] != pair[1]), "two bodies have one serial")
    }
}

impl<D: Dim> SavedBodies<D> {
    /// Works out each body's profile from its components, as import did.
    fn find_profiles(&mut self, entities: &Entities, metre: f32) -> Result<(), Corrupt> {
        let SavedComponents { body_def, forms, rows, .. } = &self.components;
        let mut simulated = vec![None; entities.id_count()];
        let mut lacking = 0;
        for (entity, row) in entities.members().iter().zip(rows) {
            if row.standing == SyncStatus::Simulated {
                simulated[entity.id() as usize] = Some((row.body, row.collider_def()));
                lacking += 1;
            }
        }

        let (mut places, shapeless) = (BTreeMap::new(), Arc::new(ColliderDef::new([])));
        for body in self.bodies.iter_mut().flatten() {
            let described = simulated[body.entity.id() as usize];
            let described =
                described.ok_or(Corrupt::new("an entity has a body that it should not"))?;
            body.properties = match places.entry(described) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let body_def = described
                        .0
                        .map_or(BodyDef::new(BodyKind::Static), |at| body_def[at as usize]);
                    let collider_def =
                        described.1.map_or(&shapeless, |at| &forms.values[at as usize]);
                    let properties = BodyProperties::new(body_def, collider_def.clone(), metre)
                        .map_err(|fault| {
                            Corrupt::new(format!("{} {}", fault.field, fault.problem))
                        })?;
                    *new.insert(self.properties.place(&Arc::new(properties)))
                }
            };
            lacking -= 1;
        }
        require(lacking == 0, "a simulated entity has no body")
    }
}

record!(SavedBodies<D: Dim> { components, bodies, settled, last_serial } skip { properties, is_v1 });
