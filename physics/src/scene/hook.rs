//! The game's say in what a scene spawns.

use hecs::{Component, EntityBuilder};

use super::components::{Extra, SceneId};
use super::contents::Scene;
use super::session::Session;
use crate::components::Name;
use crate::config::ConfigError;
use crate::shapes::Dim;

pub(super) type HookResult = Result<(), Box<dyn std::error::Error + Send + Sync>>;
pub(super) type Hook = Box<dyn FnMut(&mut SceneEntity<'_>) -> HookResult + Send + Sync>;

/// What the hook wants for one entity.
#[derive(Default)]
pub(super) struct HookEdits {
    pub components: EntityBuilder,
    pub left_out: bool,
}

/// An entity with `extra` data that is about to be spawned, as the hook of a
/// [`SceneLoader`](super::SceneLoader) sees it.
pub struct SceneEntity<'a> {
    id: SceneId,
    name: &'a Name,
    extra: &'a Extra,
    session: &'a Session,
    edits: HookEdits,
}

impl<'a> SceneEntity<'a> {
    /// Its id, which is the same at every load.
    pub fn id(&self) -> SceneId {
        self.id
    }

    /// Its name.
    pub fn name(&self) -> &'a Name {
        self.name
    }

    /// The game's own data, from the file.
    pub fn extra(&self) -> &'a Extra {
        self.extra
    }

    /// What the game has kept across loads.
    pub fn session(&self) -> &'a Session {
        self.session
    }

    /// Adds a component, in place of the scene's if it has one of that type.
    pub fn insert(&mut self, component: impl Component) {
        self.edits.components.add(component);
    }

    /// Spawns nothing for it. The ids of the others stay as they are.
    pub fn leave_out(&mut self) {
        self.edits.left_out = true;
    }
}

impl<D: Dim> Scene<D> {
    /// Asks the hook about every entity before any is spawned, so that it can still refuse.
    pub(super) fn run_hook(
        &self,
        hook: &mut Hook,
        session: &Session,
    ) -> Result<Vec<HookEdits>, ConfigError> {
        let mut edits = Vec::new();
        let mut next = 0;
        for entry in &self.entries {
            let ids = next..next + entry.count();
            next = ids.end;
            let (name, Some(extra)) = (&entry.name, &entry.extra) else { continue };
            for id in ids.map(SceneId::new) {
                let mut entity =
                    SceneEntity { id, name, extra, session, edits: HookEdits::default() };
                hook(&mut entity).map_err(|error| {
                    ConfigError::new(format!("the hook refused \"{name}\" (id {id}): {error}"))
                })?;
                edits.push(entity.edits);
            }
        }
        Ok(edits)
    }
}
