//! Saving the simulation, and going back to what was saved.

use std::fmt;
use std::marker::PhantomData;

use hecs::{Component, World};
use scree_scheduler::{Resource, Schedule, StateType, Time};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::characters::CharacterDigest;
use crate::components::{
    Character, Collider, GravitySource, Joint, LodCamera, Name, RenderTransform, RigidBody, Surface,
};
use crate::events::{
    CollisionEnter, CollisionExit, ContactHandler, Impact, TriggerEnter, TriggerExit,
};
use crate::gameplay::PhysicsTime;
use crate::math::{D2, D3};
use crate::pipeline::{Import, PhysicsReady};
use crate::scene::{Extra, SceneId, SceneLoadFailed, SceneLoaded};
use crate::shapes::Dim;
use crate::snapshot::{
    Clock, Detail, FaultyCharacters, JointImpulses, LayerMoves, Lineage, Moved, Pending, Purpose,
    Registry, SavedBodies, SavedComponent, SavedContacts, SavedJoints, SavedPairs, SavedResource,
    SavedSettings, Settling, Sleep, Snapshot, SnapshotError,
};
use crate::sync::{JointBroken, LastSynced, RetiredEntities, SetAside};
use crate::vehicles::{Vehicle, VehicleDigest};

/// All of Scree's own state, in the order in which it is restored. The names are stored.
fn register_physics<D: Dim>(registry: &mut Registry) {
    registry
        .simulates::<RigidBody>()
        .simulates::<Collider<D>>()
        .simulates::<Surface<D>>()
        .simulates::<Joint<D>>()
        .simulates::<GravitySource>()
        .simulates::<LodCamera<D>>()
        .simulates::<SceneId>()
        .furnishes::<RenderTransform<D>>();
    registry
        .section::<SavedSettings<D>>("scree.settings")
        .section::<Clock>("scree.clock")
        .section::<SavedBodies<D>>("scree.bodies")
        .section::<Pending<D>>("scree.pending")
        .section::<Sleep<D>>("scree.sleep")
        .section::<Settling<D>>("scree.settling")
        .section::<Detail<D>>("scree.detail")
        .cache::<SavedContacts<D>>("scree.contacts", 1)
        .section::<SavedJoints<D>>("scree.joints")
        .cache::<JointImpulses<D>>("scree.joint_impulses", 1)
        .section::<SavedPairs<D>>("scree.events");
    registry
        .component::<Joint<D>>("scree.joint")
        .component::<GravitySource>("scree.gravity_source")
        .component::<LodCamera<D>>("scree.lod_camera")
        .serde_component::<Name>("scree.name")
        .serde_component::<SceneId>("scree.scene_id")
        .serde_component::<Extra>("scree.extra")
        .component::<Character<D>>("scree.character")
        .section::<CharacterDigest>("scree.character_digest")
        .section::<FaultyCharacters>("scree.faulty_characters")
        .serde_component::<Vehicle<D>>("scree.vehicle")
        .section::<VehicleDigest>("scree.vehicle_digest")
        .unstored_component::<ContactHandler<D>>();
    registry
        .event::<CollisionEnter<D>>("scree.unread.collision_enter")
        .event::<CollisionExit<D>>("scree.unread.collision_exit")
        .event::<Impact<D>>("scree.unread.impact")
        .event::<TriggerEnter>("scree.unread.trigger_enter")
        .event::<TriggerExit>("scree.unread.trigger_exit")
        .event::<JointBroken<D>>("scree.unread.joint_broken")
        .event::<SetAside>("scree.unread.set_aside")
        .event::<SceneLoaded>("scree.unread.scene_loaded")
        .event::<SceneLoadFailed>("scree.unread.scene_load_failed");
}

/// Saves the simulation into a [`Snapshot`], and goes back to one, between frames.
///
/// An entity is *simulated* if it has a physics component, a `SceneId` or a component that is
/// registered here. Those are despawned and respawned under their old ids, and their physics
/// components, `Name`s and registered components are rewound. Other entities are left alone.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Health(u32);
///
/// let mut world = hecs::World::new();
/// let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
/// let hero = world.spawn((RigidBody::dynamic(), Collider::sphere(0.5), Health(3)));
///
/// let mut rollback = Rollback::new().with_component::<Health>("health");
/// let mut snapshot = Snapshot::default();
/// rollback.save(&mut schedule, &mut world, &mut snapshot)?;
///
/// world.despawn(hero)?;
/// schedule.run_ticks(&mut world, 10)?;
///
/// rollback.restore(&mut schedule, &mut world, &snapshot)?;
/// assert_eq!(world.get::<&Health>(hero)?.0, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Rollback<D: Dim> {
    registry: Registry,
    import: Importer,
    dimension: PhantomData<D>,
}

/// Brings in the game's last changes.
type Importer = fn(&mut Schedule, &mut World) -> Result<(), SnapshotError>;

impl<D: Dim> Rollback<D> {
    /// For physics alone.
    pub fn new() -> Self {
        // Through functions that are not generic, so that the work is compiled in this crate.
        let (registry, import) = if D::AXES == 2 { in_2d() } else { in_3d() };
        Self { registry, import, dimension: PhantomData }
    }

    /// Also rewinds this component, and counts each entity that has it as simulated.
    ///
    /// It is stored under `name`, field after field, so it must not need a format that describes
    /// itself (`untagged`, `flatten`, `skip_serializing_if`).
    ///
    /// # Panics
    /// If the name or the type is already registered. Scree's own names start with `scree.`.
    #[track_caller]
    pub fn with_component<T>(mut self, name: &'static str) -> Self
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        self.registry.simulates::<T>().serde_component::<T>(name);
        self
    }

    /// The same for a component that does not serialise. A snapshot that has been through `serde`
    /// lacks it, and restoring that one leaves it as it is.
    #[track_caller]
    pub fn with_unstored_component<T: Component + Clone>(mut self) -> Self {
        self.registry.simulates::<T>().unstored_component::<T>();
        self
    }

    /// Also rewinds this resource, and whether it exists. Otherwise like
    /// [`with_component`](Self::with_component).
    #[track_caller]
    pub fn with_resource<T>(mut self, name: &'static str) -> Self
    where
        T: Resource + Clone + Serialize + DeserializeOwned,
    {
        self.registry.resource::<T>(name);
        self
    }

    /// The same for a resource that does not serialise.
    #[track_caller]
    pub fn with_unstored_resource<T: Resource + Clone>(mut self) -> Self {
        self.registry.unstored_resource::<T>();
        self
    }

    /// Also rewinds one type of state: the current one, a change that has been asked for, and each
    /// entity with a `During`, which counts as simulated. A restore runs no `OnExit` or `OnEnter`.
    /// Otherwise like [`with_component`](Self::with_component).
    #[track_caller]
    pub fn with_state<S>(mut self, name: &'static str) -> Self
    where
        S: StateType + Serialize + DeserializeOwned,
    {
        self.registry.state::<S>(name);
        self
    }

    /// Also rewinds the events of one of the game's types that tick systems have yet to read, as
    /// it does those of physics. They are kept in memory, for this schedule: a snapshot that has
    /// been through `serde` or comes from another schedule has none.
    pub fn with_event<T: Resource>(mut self) -> Self {
        self.registry.unstored_event::<T>();
        self
    }

    /// The same for an event that is stored too. Otherwise like
    /// [`with_component`](Self::with_component).
    #[track_caller]
    pub fn with_stored_event<T>(mut self, name: &'static str) -> Self
    where
        T: Resource + Clone + Serialize + DeserializeOwned,
    {
        self.registry.serde_event::<T>(name);
        self
    }

    /// Opens the snapshots that hold a component as an `Old` under `old_name`, and converts each.
    ///
    /// # Panics
    /// If `old_name` is in use, or `New` has not been given to
    /// [`with_component`](Self::with_component).
    #[track_caller]
    pub fn with_component_migration<Old: DeserializeOwned, New: Component + Clone>(
        mut self,
        old_name: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.registry.migration(old_name, move |SavedComponent(rows)| {
            SavedComponent(rows.into_iter().map(|(entity, old)| (entity, convert(old))).collect())
        });
        self
    }

    /// The same for a resource.
    #[track_caller]
    pub fn with_resource_migration<Old: DeserializeOwned, New: Resource + Clone>(
        mut self,
        old_name: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.registry
            .migration(old_name, move |SavedResource(old)| SavedResource(old.map(&convert)));
        self
    }

    /// Opens the snapshots that hold a component, resource or event under `name`, without it.
    ///
    /// # Panics
    /// If the name is in use.
    #[track_caller]
    pub fn with_dropped(mut self, name: &'static str) -> Self {
        self.registry.drop_section(name);
        self
    }

    /// Brings in what the game has changed since the last frame, and overwrites `snapshot` with
    /// the simulation as it then is. No time passes.
    ///
    /// # Errors
    /// If the schedule has no physics of this dimension, or that has no settings yet.
    pub fn save(
        &mut self,
        schedule: &mut Schedule,
        world: &mut World,
        snapshot: &mut Snapshot,
    ) -> Result<(), SnapshotError> {
        Self::start(schedule, world)?;
        (self.import)(schedule, world)?;
        let tick = schedule.resource::<Time>().tick();
        self.registry.save(world, schedule.resources(), (D::AXES, tick), snapshot);
        Ok(())
    }

    /// Makes the simulation what it was, so that going on gives the same bits as it did then. The
    /// snapshot may come from another world, process or platform.
    ///
    /// Returns the unrelated entities that had taken the id of a simulated one, and have moved.
    ///
    /// # Errors
    /// If the snapshot is damaged, or does not fit this `Rollback`. Nothing has changed then.
    pub fn restore(
        &mut self,
        schedule: &mut Schedule,
        world: &mut World,
        snapshot: &Snapshot,
    ) -> Result<&[Moved], SnapshotError> {
        Self::start(schedule, world)?;
        let opened = self.registry.open(snapshot, D::AXES)?;
        self.registry.restore(world, schedule.resources_mut(), &opened, Purpose::Rollback);
        Ok(self.registry.moved())
    }

    /// Loads a snapshot as a saved game. It is like [`restore`](Self::restore), but the running
    /// settings stay, and each collider goes on the layer that now has the name of its own.
    ///
    /// # Errors
    /// As for `restore`, or if a collider's layer is no longer named. Nothing has changed then.
    pub fn load(
        &mut self,
        schedule: &mut Schedule,
        world: &mut World,
        snapshot: &Snapshot,
    ) -> Result<&[Moved], SnapshotError> {
        Self::start(schedule, world)?;
        let opened = self.registry.open(snapshot, D::AXES)?;
        let resources = schedule.resources_mut();
        let running = SavedSettings::<D>::running(resources);
        let saved = &opened.essential::<SavedSettings<D>>().active;
        // An edit that waits for the next frame may name the layers that this game needs.
        let edited = running.edited.as_ref().filter(|it| running.active.check_change(it).is_ok());
        let layers = &edited.unwrap_or(&running.active).layers;
        let moves = LayerMoves::<D>::new(opened.essential(), &saved.layers, layers)?;

        // The rest is what a game may do itself after a restore, so sleepers wake if they must.
        self.registry.restore(world, resources, &opened, Purpose::Load);
        running.put_in_force(resources);
        moves.apply(world);
        (self.import)(schedule, world)?;
        Ok(self.registry.moved())
    }

    /// Starts physics if no frame has yet.
    fn start(schedule: &mut Schedule, world: &mut World) -> Result<(), SnapshotError> {
        let is_ready = |schedule: &Schedule| {
            let resources = schedule.resources();
            resources.contains::<PhysicsReady>()
                && resources.contains::<PhysicsTime>()
                && resources.contains::<Time>()
                && resources.contains::<LastSynced<D>>()
        };
        if !is_ready(schedule) {
            schedule.run_ticks(world, 0)?;
        }
        if !schedule.resources().contains::<Lineage>() {
            schedule.resources_mut().insert(Lineage::default());
            schedule.resources_mut().insert(RetiredEntities::default());
        }
        is_ready(schedule).then_some(()).ok_or(SnapshotError::NotReady(D::AXES))
    }
}

impl<D: Dim> Default for Rollback<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Dim> fmt::Debug for Rollback<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rollback").finish_non_exhaustive()
    }
}

#[inline(never)]
fn in_2d() -> (Registry, Importer) {
    parts::<D2>()
}

#[inline(never)]
fn in_3d() -> (Registry, Importer) {
    parts::<D3>()
}

fn parts<D: Dim>() -> (Registry, Importer) {
    let mut registry = Registry::new::<D>();
    register_physics::<D>(&mut registry);
    (registry, |schedule, world| {
        Ok(schedule.run(world, |world: &mut World, mut import: Import<D>| import.show(world))?)
    })
}
