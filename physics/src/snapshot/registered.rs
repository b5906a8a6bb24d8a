//! Sections for any type of component or resource.

use hecs::{Component, Entity};
use scree_scheduler::Resource;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
        let mut query = from.world.query::<(Entity, &T)>();
        let mut len = 0;
        for (entity, value) in query.iter().filter(|(entity, _)| from.entities.has(*entity)) {
            match self.0.get_mut(len) {
                Some(row) => {
                    row.0 = entity;
                    row.1.clone_from(value);
                }
                None => self.0.push((entity, value.clone())),
            }
            len += 1;
        }
        self.0.truncate(len);
    }

    fn restore(&self, to: &mut Restoring) {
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
