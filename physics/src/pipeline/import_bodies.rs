//! The systems that import.

use hecs::World;
use scree_scheduler::{EventWriter, ResMut, SystemParam, system};

use super::contact_handlers::HandlerImportGroup;
use super::system_params::BodyResources;
use super::tick::begin_tick;
use super::{InternalImportGroup, PhysicsReady, PhysicsStepGroup};
use crate::bodies::ForceFields;
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;
use crate::sync::{LastSynced, SetAside, import_sources};

/// All that an import changes.
#[derive(SystemParam)]
pub struct Import<'a, D: Dim> {
    bodies: BodyResources<'a, D>,
    last_synced: ResMut<'a, LastSynced<D>>,
    fields: ResMut<'a, ForceFields<D>>,
    set_aside: EventWriter<'a, SetAside>,
}

impl<D: Dim> Import<'_, D> {
    fn run(&mut self, world: &mut World) {
        self.bodies.syncing(world, &mut self.last_synced).import();
        import_sources(
            world,
            &mut self.fields,
            &self.bodies.params,
            &mut self.last_synced.set_aside,
        );
        self.set_aside.extend(self.last_synced.set_aside.drain(..));
    }

    /// Imports, and shows the result to queries.
    pub fn show(&mut self, world: &mut World) {
        self.run(world);
        self.bodies.update_proxies();
    }
}

/// Brings in what the game has spawned, despawned or written, and shows it to queries.
#[system(name = "ImportBodies", group = InternalImportGroup, requires = PhysicsReady)]
pub fn import_bodies<D: Dim>(
    world: &mut World,
    mut import: Import<D>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Import, || import.show(world));
}

/// The same after the contact handlers and their commands.
#[system(name = "ImportBodies", group = HandlerImportGroup)]
pub fn import_after_handlers<D: Dim>(
    world: &mut World,
    mut import: Import<D>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Import, || {
        import.run(world);
        import.bodies.update_proxies();
    });
}

/// The same in every tick, for games whose tick systems use components. The step updates the map.
#[system(name = "ImportBodies", just_before = PhysicsStepGroup, before = begin_tick::<D>, requires = PhysicsReady)]
pub fn import_before_step<D: Dim>(
    world: &mut World,
    mut import: Import<D>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Import, || import.run(world));
}
