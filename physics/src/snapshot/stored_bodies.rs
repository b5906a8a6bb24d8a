//! The bodies, and the components that they came from, as they are stored.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::clock::COUNTABLE;
use super::encoding::{Encode, record};
use super::shared::Shared;
use super::slot::SavedBody;
use super::stored_components::StoredComponents;
use super::{Corrupt, Entities, ValidationContext, require};
use crate::bodies::{BodyDef, BodyKind, BodyProperties, ColliderDef};
use crate::shapes::Dim;
use crate::sync::SyncStatus;

#[derive(Clone, Debug, Default)]
pub struct StoredBodies<D: Dim> {
    pub components: StoredComponents<D>,
    /// By index; `None` where it is vacant.
    pub bodies: Vec<Option<SavedBody<D>>>,
    /// The bodies from this index on await their first tick.
    pub settled: u32,
    pub last_serial: u64,
    pub properties: Shared<BodyProperties<D>>,
    /// Whether it was read from format 1.
    pub is_v1: bool,
}

impl<D: Dim> StoredBodies<D> {
    pub fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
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

    /// Works out each body's profile from its components, as import did.
    fn find_profiles(&mut self, entities: &Entities, metre: f32) -> Result<(), Corrupt> {
        let StoredComponents { body_def, forms, rows, .. } = &self.components;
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

record!(StoredBodies<D: Dim> { components, bodies, settled, last_serial } skip { properties, is_v1 });
