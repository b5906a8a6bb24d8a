//! Sections for any type of component or resource.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hecs::{Component, Entity};
use itertools::izip;
use scree_scheduler::Resource;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::columns::piece_len;
use super::encoding::{Encode, record};
use super::stored_entity::StoredEntity;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext};

const NO_ROW: u32 = u32::MAX;

/// One component of every simulated entity that has it.
#[derive(Clone)]
pub struct SavedComponent<T>(pub Vec<(Entity, T)>);

record!(SavedComponent<T: Encode> { 0 });

impl<T: Serialize> Serialize for SavedComponent<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|row| (StoredEntity::from(row.0), &row.1)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for SavedComponent<T> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let rows = Vec::<(StoredEntity, T)>::deserialize(deserializer)?;
        Ok(Self(rows.into_iter().map(|(entity, value)| (entity.into(), value)).collect()))
    }
}

impl<T> Default for SavedComponent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Component + Clone> Section for SavedComponent<T> {
    fn save(&mut self, from: &Saving) {
        let (mut len, mut members) = (0, from.entities.members());
        for (_, archetype) in from.entities.archetypes(from.world) {
            let entities = members.split_off(..archetype.len() as usize).unwrap_or_default();
            let Some(values) = archetype.get::<&T>() else { continue };
            let (rows, piece) = (&mut self.0[len..], piece_len::<(Entity, T)>());
            let reused = rows.len().min(values.len());
            let chunks = izip!(
                rows[..reused].chunks_mut(piece),
                entities.chunks(piece),
                values.chunks(piece)
            );
            from.resources.pool().for_each(chunks, |(rows, entities, values)| {
                for (row, &entity, value) in izip!(rows, entities, values) {
                    row.0 = entity;
                    row.1.clone_from(value);
                }
            });
            self.0.extend(entities[reused..].iter().copied().zip(values[reused..].iter().cloned()));
            len += values.len();
        }
        self.0.truncate(len);
    }

    fn restore(&self, to: &mut Restoring) {
        if !self.restore_in_order(to) {
            self.restore_by_id(to);
        }
    }
}

impl<T: Component + Clone> SavedComponent<T> {
    /// Writes whole columns, for as long as their rows are as they were. Tells whether all were.
    fn restore_in_order(&self, to: &Restoring) -> bool {
        let (mut rest, piece) = (&self.0[..], piece_len::<(Entity, T)>());
        for archetype in to.world.archetypes().filter(|archetype| !archetype.is_empty()) {
            let Some(mut values) = archetype.get::<&mut T>() else { continue };
            let ids = archetype.ids();
            if !ids.iter().any(|&id| to.entities.has_id(id)) {
                continue;
            }
            let Some(rows) = rest.split_off(..ids.len()) else { return false };
            let is_in_order = AtomicBool::new(true);
            let chunks = izip!(values.chunks_mut(piece), ids.chunks(piece), rows.chunks(piece));
            to.resources.pool().for_each(chunks, |(values, ids, rows)| {
                for (value, &id, (entity, saved)) in izip!(values, ids, rows) {
                    if entity.id() != id {
                        return is_in_order.store(false, Relaxed);
                    }
                    value.clone_from(saved);
                }
            });
            if !is_in_order.into_inner() {
                return false;
            }
        }
        rest.is_empty()
    }

    fn restore_by_id(&self, to: &mut Restoring) {
        // By id, the rows that have yet to be written.
        let rows = &mut *to.rows;
        rows.clear();
        if !self.0.is_empty() {
            rows.resize(to.entities.id_count(), NO_ROW);
        }
        for (row, (entity, _)) in (0..).zip(&self.0) {
            rows[entity.id() as usize] = row;
        }

        let mut gained = Vec::new();
        for (entity, value) in to.world.query_mut::<(Entity, &mut T)>() {
            if to.entities.has(entity) {
                let row =
                    rows.get_mut(entity.id() as usize).map(|row| std::mem::replace(row, NO_ROW));
                match row.and_then(|row| self.0.get(row as usize)) {
                    Some((_, saved)) => value.clone_from(saved),
                    None => gained.push(entity),
                }
            }
        }
        // The members are alive, so neither can fail.
        gained.into_iter().for_each(|entity| _ = to.world.remove_one::<T>(entity));
        for (entity, saved) in self.0.iter().filter(|row| rows[row.0.id() as usize] != NO_ROW) {
            _ = to.world.insert_one(*entity, saved.clone());
        }
    }
}

impl<T: Component + Clone> Stored for SavedComponent<T> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        context.entities.check_each_once(self.0.iter().map(|row| row.0))
    }
}

/// A resource, or that there was none.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedResource<T>(pub Option<T>);

impl<T> Default for SavedResource<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Resource + Clone> Section for SavedResource<T> {
    fn save(&mut self, from: &Saving) {
        match (&mut self.0, from.resources.get::<T>()) {
            (Some(saved), Some(running)) => saved.clone_from(&running),
            (saved, running) => *saved = running.map(|running| T::clone(&running)),
        }
    }

    fn restore(&self, to: &mut Restoring) {
        let Some(saved) = &self.0 else { return drop(to.resources.remove::<T>()) };
        if to
            .resources
            .get_mut::<T>()
            .map(|mut running| T::clone_from(&mut running, saved))
            .is_none()
        {
            to.resources.insert(saved.clone());
        }
    }
}

impl<T: Resource + Clone> Stored for SavedResource<T> {
    fn validate(&mut self, _: &mut ValidationContext) -> Result<(), Corrupt> {
        Ok(())
    }
}
