//! Adding the pipeline to a schedule.

use scree_scheduler::{FixedStep, LateSimulation, Query, Res, ResMut, ScheduleBuilder, Side};

use super::bootstrap::{Active, apply_settings, bootstrap};
use super::clock::configure_schedule;
use super::collision_detection::collision_detection;
use super::collision_map_update::collision_map_update;
use super::collision_velocity::collision_velocity;
use super::export_bodies::{draw_new_entities, export_bodies, release_frame_forces};
use super::forget_queries::forget_queries;
use super::friction::friction;
use super::game_systems::{add_tick_sync, refuse_misplaced};
use super::gravity::gravity;
use super::groups::*;
use super::import_bodies::import_bodies;
use super::integrate_velocity::integrate_velocity;
use super::lod_cameras::lod_cameras;
use super::surface_collision::surface_collision;
use super::tick::{begin_tick, end_tick};
use super::vehicles::drive_vehicles;
use crate::bodies::{BodySet, ForceFields, Geometry, Motion, Quarantine, StepParams};
use crate::ccd::SurfaceTouches;
use crate::components::{
    Collider, GravitySource, Joint, LodCamera, RenderTransform, RigidBody, Surface, Transform,
    Velocity,
};
use crate::contacts::Contacts;
use crate::gameplay::{BodyPoses, BodyVelocities, FrameStats, PhysicsStats, PhysicsTime};
use crate::jobs::MidPass;
use crate::map::Map;
use crate::math::Isa;
use crate::settings::Settings;
use crate::shapes::Dim;
use crate::sleep::Islands;
use crate::solver::Joints;
use crate::sync::LastSynced;

pub fn install<D: Dim>(
    mut builder: ScheduleBuilder,
    settings: Option<Settings>,
    isa: Isa,
) -> ScheduleBuilder {
    if let Some(settings) = settings {
        builder = match settings.check() {
            Err(error) => builder.refuse(format_args!("the physics settings are wrong: {error}")),
            Ok(()) => configure_schedule(builder, settings),
        };
    }
    // What the search for lag is to know of the systems that take the whole world.
    let lod_cameras = lod_cameras::<D>().acts_on::<Query<&LodCamera<D>>>();
    let import_bodies = import_bodies::<D>()
        .acts_on::<Query<(&Transform<D>, &Velocity<D>, &RigidBody)>>()
        .acts_on::<Query<(&Collider<D>, &Surface<D>, &GravitySource)>>();
    let begin_tick = begin_tick::<D>().acts_on::<(Query<&Joint<D>>, Res<BodyVelocities>)>();
    let end_tick = end_tick::<D>().acts_on::<(Query<&mut Joint<D>>, ResMut<BodyPoses>)>();
    let export_bodies =
        export_bodies::<D>()
            .acts_on::<Query<(&mut Transform<D>, &mut Velocity<D>, &mut RenderTransform<D>)>>();

    add_resources::<D>(builder, isa)
        .add((PhysicsImportGroup, InternalImportGroup, PhysicsExportGroup, InternalExportGroup))
        .add((PhysicsStepGroup, InternalStepGroup, PhysicsUserGroup, LateStepGroup))
        .anchor(LateSimulation, PhysicsImportGroup, Side::Before)
        .anchor(FixedStep, PhysicsStepGroup, Side::Before)
        .add((bootstrap::<D>, apply_settings::<D>, lod_cameras, import_bodies))
        .add((forget_queries::<D>, super::characters::bundle::<D>(), drive_vehicles::<D>))
        .add((begin_tick, end_tick))
        .add((gravity::<D>, friction::<D>, collision_map_update::<D>, collision_detection::<D>))
        .add((collision_velocity::<D>, surface_collision::<D>, integrate_velocity::<D>))
        .add((release_frame_forces::<D>, export_bodies, draw_new_entities::<D>))
        .add((super::contact_events::bundle::<D>(), super::contact_handlers::bundle::<D>()))
        .mirror(super::mirror::mirror::<D>())
        .on_build(refuse_misplaced)
        .on_build(add_tick_sync::<D>)
}

fn add_resources<D: Dim>(builder: ScheduleBuilder, isa: Isa) -> ScheduleBuilder {
    builder
        .insert_resource(Active(Settings::default()))
        .insert_resource(StepParams::new(&Settings::default(), isa))
        .insert_resource(PhysicsTime::new())
        .insert_resource(PhysicsStats::default())
        .insert_resource(FrameStats::default())
        .insert_resource(LastSynced::<D>::default())
        .insert_resource(BodySet::<D>::default())
        .insert_resource(Geometry::<D>::default())
        .insert_resource(Motion::<D>::default())
        .insert_resource(Joints::<D>::default())
        .insert_resource(ForceFields::<D>::default())
        .insert_resource(Map::<D>::default())
        .insert_resource(crate::events::ActivePairs::<D>::default())
        .insert_resource(crate::events::EventDetector::<D>::default())
        .insert_resource(crate::characters::CharacterDigest::default())
        .insert_resource(crate::characters::Masses::<D>::default())
        .insert_resource(crate::vehicles::VehicleDigest::default())
        .insert_resource(Quarantine::default())
        .insert_resource(crate::queries::QueryRecorder::<D>::default())
        .insert_resource(Contacts::<D>::default())
        .insert_resource(SurfaceTouches::<D>::default())
        .insert_resource(BodyVelocities)
        .insert_resource(BodyPoses)
        .insert_resource(MidPass)
        .insert_resource(crate::solver::Suspects::default())
        .insert_resource(Islands::default())
}
