//! Changing scenes while the game runs.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use hecs::{Entity, World};
use scree_scheduler::{EventWriter, Presentation, Res, ResMut, ScheduleBuilder, system};

use super::contents::Scene;
use super::file::read_scene;
use super::hook::{Hook, HookResult, SceneEntity};
use super::session::Session;
use super::spawning::despawn_scene;
use crate::config::{At, ConfigError, Document};
use crate::pipeline::PhysicsReady;
use crate::settings::Settings;
use crate::shapes::Dim;

/// The resource that swaps one scene for another, at the end of the frame.
///
/// A load despawns every entity that has a [`SceneId`](super::SceneId), spawns the new scene, and
/// lays its settings over the game's, in place of the last scene's. It ends in a [`SceneLoaded`]
/// event; or in a [`SceneLoadFailed`], and then nothing has changed. Of several requests in one
/// frame, the last counts.
///
/// ```
/// # use scree_physics::d2::prelude::*;
/// struct Coin(u32);
///
/// let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
/// let mut loader = schedule.resource_mut::<SceneLoader>();
/// loader.set_hook(|entity| {
///     if entity.session().flag(&format!("taken/{}", entity.id())) {
///         entity.leave_out();
///     } else if let Some(worth) = entity.extra().read("coin")? {
///         entity.insert(Coin(worth));
///     }
///     Ok(())
/// });
/// loader.load_toml("dimension = 2 \n body = [{ shape.circle.radius = 1, extra.coin = 10 }]");
/// drop(loader);
///
/// let mut world = hecs::World::new();
/// schedule.update(&mut world, 0.02)?;
/// assert_eq!(world.query_mut::<&Coin>().into_iter().count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct SceneLoader {
    request: Option<Request>,
    hook: Option<Hook>,
    /// The game's settings, and what the last scene made of them.
    overlay: Option<(Settings, Settings)>,
}

enum Request {
    File(PathBuf),
    Text(Cow<'static, str>),
}

/// The event that follows a load.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneLoaded {
    /// The new entities, in creation order.
    pub entities: Vec<Entity>,
}

/// The event that follows a load that failed, and so changed nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneLoadFailed {
    /// Why.
    pub error: ConfigError,
}

impl SceneLoader {
    /// Asks for the scene in a file.
    pub fn load(&mut self, path: impl Into<PathBuf>) {
        self.request = Some(Request::File(path.into()));
    }

    /// Asks for the scene in a text.
    pub fn load_toml(&mut self, text: impl Into<Cow<'static, str>>) {
        self.request = Some(Request::Text(text.into()));
    }

    /// Whether a load has been asked for, and has yet to happen.
    pub fn is_pending(&self) -> bool {
        self.request.is_some()
    }

    /// Sets the function that each later load calls for every entity with `extra` data, in
    /// creation order, before it touches the world. An error from it fails the load.
    pub fn set_hook(
        &mut self,
        hook: impl FnMut(&mut SceneEntity<'_>) -> HookResult + Send + Sync + 'static,
    ) {
        self.hook = Some(Box::new(hook));
    }

    fn fulfil<D: Dim>(
        &mut self,
        request: &Request,
        world: &mut World,
        settings: &mut Settings,
        session: &Session,
    ) -> Result<Vec<Entity>, ConfigError> {
        let base = match &self.overlay {
            // Whatever the game has changed since then stays changed.
            Some((before, overlaid)) => before.with_changes(overlaid, settings),
            None => settings.clone(),
        };
        let read = |document: &Document<'_>| {
            let scene: Scene<D> = read_scene(document, &base)?;
            document.check(settings.check_change(&scene.settings).at("settings"));
            Some(scene)
        };
        let scene = match request {
            Request::File(path) => Document::load(path, read),
            Request::Text(text) => Document::parse(text, None, read),
        }?;
        let edits = self.hook.as_mut().map(|hook| scene.run_hook(hook, session)).transpose();
        let edits = edits.map_err(|error| match request {
            Request::File(path) => error.in_file(path),
            Request::Text(_) => error,
        })?;

        // Nothing below can fail.
        despawn_scene(world);
        let entities = scene.spawn_with_edits(world, edits.into_iter().flatten());
        settings.clone_from(&scene.settings);
        self.overlay = Some((base, scene.settings));
        Ok(entities)
    }
}

impl fmt::Debug for SceneLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneLoader")
            .field("is_pending", &self.is_pending())
            .finish_non_exhaustive()
    }
}

/// Adds the loader and the session, keeping any that the game has inserted already.
pub(crate) fn install<D: Dim>(mut builder: ScheduleBuilder) -> ScheduleBuilder {
    if !builder.resources().contains::<Session>() {
        builder = builder.insert_resource(Session::default());
    }
    if !builder.resources().contains::<SceneLoader>() {
        builder = builder.insert_resource(SceneLoader::default());
    }
    builder.add(load_scene::<D>)
}

/// Carries out the frame's request for a scene.
#[system(name = "LoadScene", group = Presentation, last, requires = PhysicsReady, in_run_ticks)]
fn load_scene<D: Dim>(
    world: &mut World,
    mut loader: ResMut<SceneLoader>,
    mut settings: ResMut<Settings>,
    session: Res<Session>,
    mut loaded: EventWriter<SceneLoaded>,
    mut failed: EventWriter<SceneLoadFailed>,
) {
    let Some(request) = loader.request.take() else { return };
    match loader.fulfil::<D>(&request, world, &mut settings, &session) {
        Ok(entities) => loaded.send(SceneLoaded { entities }),
        Err(error) => {
            scree_scheduler::warn!("the scene was not loaded: {error}");
            failed.send(SceneLoadFailed { error });
        }
    }
}
