//! The systems that export.

use hecs::{Entity, World};
use scree_scheduler::{Local, Presentation, Res, ResMut, Time, system};

use super::groups::ContactHandlerGroup;
use super::system_params::SyncResources;
use super::tick::end_tick;
use super::{InternalExportGroup, PhysicsExportGroup, PhysicsReady, PhysicsStepGroup};
use crate::bodies::{ForceDuration, Motion, StepParams};
use crate::gameplay::{FrameStats, PhysicsStats, Stage, is_only_a_sync};
use crate::shapes::Dim;
use crate::sync::add_render_transforms;

/// Ends the forces that were applied for this frame's ticks, before any system can apply the next.
#[system(name = "ReleaseForces", group = PhysicsExportGroup, first, before = InternalExportGroup, requires = PhysicsReady)]
pub fn release_frame_forces<D: Dim>(mut motion: ResMut<Motion<D>>, time: Res<Time>) {
    if !is_only_a_sync(&time) {
        motion.forces.clear(ForceDuration::Frame);
    }
}

/// Writes the components of the bodies that moved, and the frame's statistics.
#[system(name = "ExportBodies", group = InternalExportGroup, requires = PhysicsReady)]
pub fn export_bodies<D: Dim>(
    world: &mut World,
    mut sync: SyncResources<D>,
    time: Res<Time>,
    mut frame_stats: ResMut<FrameStats>,
    mut stats: ResMut<PhysicsStats>,
) {
    frame_stats.time(Stage::Export, || sync.with(world).export(time.blend()));
    let SyncResources { bodies, last_synced, .. } = &sync;
    *stats = frame_stats.finish();
    stats.bodies = bodies.body_set.count;
    stats.awake = bodies.geometry.active_count();
    stats.asleep = bodies.body_set.moving - stats.awake;
    stats.frozen = bodies.geometry.frozen.count();
    stats.long_stepping = bodies.geometry.long_steps.count();
    stats.waiting = last_synced.waiting();
    stats.simd = bodies.params.isa.name();
}

/// The same in every tick, for games whose tick systems use components.
#[system(name = "ExportBodies", just_after = PhysicsStepGroup, after = end_tick::<D>, requires = PhysicsReady)]
pub fn export_after_step<D: Dim>(
    world: &mut World,
    mut sync: SyncResources<D>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Export, || sync.with(world).export(1.0));
}

/// The same before the contact handlers.
#[system(name = "ExportBodies", group = ContactHandlerGroup, first)]
pub fn export_before_handlers<D: Dim>(
    world: &mut World,
    mut sync: SyncResources<D>,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats.time(Stage::Export, || sync.with(world).export(1.0));
}

/// Gives what was spawned since the import a pose to be drawn at.
#[system(name = "DrawNewcomers", group = Presentation, first, requires = PhysicsReady)]
pub fn draw_new_entities<D: Dim>(
    world: &mut World,
    params: Res<StepParams>,
    mut lacking: Local<Vec<Entity>>,
) {
    if params.interpolate {
        add_render_transforms::<D>(world, &mut lacking);
    }
}
