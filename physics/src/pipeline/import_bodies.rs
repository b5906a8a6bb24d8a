//! The systems that import.

use hecs::World;
use scree_scheduler::{EventWriter, ResMut, SystemParam, system};

use super::groups::HandlerImportGroup;
use super::rising::lift_from_raised_ground;
use super::system_params::SyncResources;
use super::tick::begin_tick;
use super::{InternalImportGroup, PhysicsReady, PhysicsStepGroup};
use crate::bodies::ForceFields;
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;
use crate::sync::{RetiredEntities, SetAside, import_sources};

/// All that an import changes.
#[derive(SystemParam)]
pub struct Import<'a, D: Dim> {
    pub(super) sync: SyncResources<'a, D>,
    pub(super) fields: ResMut<'a, ForceFields<D>>,
    set_aside: EventWriter<'a, SetAside>,
    retired: Option<ResMut<'a, RetiredEntities>>,
}

impl<D: Dim> Import<'_, D> {
    pub(super) fn run(&mut self, world: &mut World) {
        if self.sync.with(world).import()
            && let Some(retired) = &mut self.retired
        {
            retired.skip_in(world);
        }
        let SyncResources { bodies, quarantine, .. } = &mut self.sync;
        lift_from_raised_ground(bodies, world);
        import_sources(world, &mut self.fields, &bodies.params, quarantine);
        self.set_aside.extend(SetAside::drain(world, quarantine));
    }

    /// Imports, and shows the result to queries.
    pub fn show(&mut self, world: &mut World) {
        self.run(world);
        self.sync.bodies.update_proxies();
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

/// The same after the contact handlers and their commands. It also exports what they wrote to bodies.
#[system(name = "ImportBodies", group = HandlerImportGroup)]
pub fn import_after_handlers<D: Dim>(
    world: &mut World,
    mut import: Import<D>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Import, || import.show(world));
    frame_stats.time(Stage::Export, || import.sync.with(world).export_changes(1.0));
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
