//! The systems that export.

use hecs::{Entity, World};
use scree_scheduler::{Local, Presentation, Res, ResMut, Time, system};

use super::contact_handlers::ContactHandlerGroup;
use super::params::Store;
use super::tick::end_tick;
use super::{InternalExportGroup, PhysicsExportGroup, PhysicsReady, PhysicsStepGroup};
use crate::bodies::{Hold, Motion, Tuning};
use crate::gameplay::{PhysicsStats, Stage, Tally, is_only_a_sync};
use crate::shapes::Dim;
use crate::sync::{Ledger, furnish_drawn};

/// Ends the forces that were held for this frame's ticks, before any system can apply the next.
#[system(name = "ReleaseForces", group = PhysicsExportGroup, first, before = InternalExportGroup, requires = PhysicsReady)]
pub fn release_frame_forces<D: Dim>(mut motion: ResMut<Motion<D>>, time: Res<Time>) {
    if !is_only_a_sync(&time) {
        motion.release_forces(Hold::Frame);
    }
}

/// Writes the components of the bodies that moved, and the frame's statistics.
#[system(name = "ExportBodies", group = InternalExportGroup, requires = PhysicsReady)]
pub fn export_bodies<D: Dim>(
    world: &mut World,
    mut store: Store<D>,
    mut ledger: ResMut<Ledger<D>>,
    time: Res<Time>,
    mut tally: ResMut<Tally>,
    mut stats: ResMut<PhysicsStats>,
) {
    tally.time(Stage::Export, || store.syncing(world, &mut ledger).export(time.blend()));
    *stats = tally.finish();
    stats.bodies = store.roster.count;
    stats.awake = store.geometry.awake_count;
    stats.asleep = store.roster.moving - store.geometry.awake_count;
    stats.waiting = ledger.waiting();
    stats.simd = store.tuning.isa.name();
}

/// The same in every tick, for games whose tick systems use components.
#[system(name = "ExportBodies", just_after = PhysicsStepGroup, after = end_tick::<D>, requires = PhysicsReady)]
pub fn export_after_step<D: Dim>(
    world: &mut World,
    mut store: Store<D>,
    mut ledger: ResMut<Ledger<D>>,
    mut tally: ResMut<Tally>,
) {
    tally.time(Stage::Export, || store.syncing(world, &mut ledger).export(1.0));
}

/// The same before the contact handlers.
#[system(name = "ExportBodies", group = ContactHandlerGroup, first)]
pub fn export_before_handlers<D: Dim>(
    world: &mut World,
    mut store: Store<D>,
    mut ledger: ResMut<Ledger<D>>,
    mut tally: ResMut<Tally>,
) {
    tally.time(Stage::Export, || store.syncing(world, &mut ledger).export(1.0));
}

/// Gives what was spawned since the import a pose to be drawn at.
#[system(name = "DrawNewcomers", group = Presentation, first, requires = PhysicsReady)]
pub fn furnish_new_entities<D: Dim>(
    world: &mut World,
    tuning: Res<Tuning>,
    mut lacking: Local<Vec<Entity>>,
) {
    if tuning.interpolate {
        furnish_drawn::<D>(world, &mut lacking);
    }
}
