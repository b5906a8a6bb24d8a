//! Adding the pipeline to a schedule.

use scree_scheduler::{FixedStep, LateSimulation, ScheduleBuilder, Side, SystemInfo, Time};

use super::bootstrap::{Active, apply_settings, bootstrap};
use super::collision_detection::collision_detection;
use super::collision_map_update::collision_map_update;
use super::collision_velocity::collision_velocity;
use super::export_bodies::{
    export_after_step, export_bodies, furnish_new_entities, release_frame_forces,
};
use super::forget_queries::forget_queries;
use super::friction::friction;
use super::gravity::gravity;
use super::groups::*;
use super::import_bodies::{import_before_step, import_bodies};
use super::integrate_velocity::integrate_velocity;
use super::lod_cameras::{lod_cameras, lod_cameras_before_step};
use super::surface_collision::surface_collision;
use super::tick::{begin_tick, end_tick};
use crate::bodies::{BodySet, ForceFields, Geometry, Motion, StepParams};
use crate::ccd::SurfaceTouches;
use crate::components::{
    Collider, GravitySource, Joint, LodCamera, RigidBody, Surface, Transform, Velocity,
};
use crate::contacts::Contacts;
use crate::gameplay::{FrameStats, PhysicsStats, PhysicsTime};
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
            Ok(()) => adopt(builder, settings),
        };
    }
    add_resources::<D>(builder, isa)
        .add((PhysicsImportGroup, InternalImportGroup, PhysicsExportGroup, InternalExportGroup))
        .add((PhysicsStepGroup, InternalStepGroup, PhysicsUserGroup, LateStepGroup))
        .anchor(LateSimulation, PhysicsImportGroup, Side::Before)
        .anchor(FixedStep, PhysicsStepGroup, Side::Before)
        .add((bootstrap::<D>, apply_settings::<D>, lod_cameras::<D>, import_bodies::<D>))
        .add((forget_queries::<D>, super::characters::bundle::<D>()))
        .add((begin_tick::<D>, end_tick::<D>))
        .add((gravity::<D>, friction::<D>, collision_map_update::<D>, collision_detection::<D>))
        .add((collision_velocity::<D>, surface_collision::<D>, integrate_velocity::<D>))
        .add((release_frame_forces::<D>, export_bodies::<D>, furnish_new_entities::<D>))
        .add((super::contact_events::bundle::<D>(), super::contact_handlers::bundle::<D>()))
        .on_build(refuse_strays)
        .on_build(fit_to_the_game::<D>)
}

/// Gives the schedule the settings' threads and clock.
fn adopt(mut builder: ScheduleBuilder, settings: Settings) -> ScheduleBuilder {
    fn deltas(time: &Time) -> [f64; 2] {
        [time.fixed_delta(), time.max_frame_delta()]
    }
    fn clock(builder: &ScheduleBuilder) -> Option<[f64; 2]> {
        builder.resources().get::<Time>().map(|time| deltas(&time))
    }
    const CLASH: &str = "with physics, the clock comes from its settings: set `time.fixed_delta` \
        and `time.max_frame_delta` there, and not on the builder";

    let (before, unset) = (clock(&builder), Some(deltas(&Time::default())));
    if settings.world.threads > 0 {
        builder = builder.threads(settings.world.threads);
    }
    builder = builder
        .fixed_delta(settings.time.fixed_delta)
        .max_frame_delta(settings.time.max_frame_delta)
        .insert_resource(settings);
    let wanted = clock(&builder);
    builder.on_build(move |_, builder| {
        let agrees = (before == unset || before == wanted) && clock(&builder) == wanted;
        if agrees { builder } else { builder.refuse(CLASH) }
    })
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
        .insert_resource(crate::sync::FaultyCharacters::default())
        .insert_resource(crate::queries::QueryRecorder::<D>::default())
        .insert_resource(Contacts::<D>::default())
        .insert_resource(SurfaceTouches::<D>::default())
        .insert_resource(MidPass)
        .insert_resource(Islands::default())
}

/// Syncs in every tick if a tick system needs it, and refuses mid-pass systems that would.
fn fit_to_the_game<D: Dim>(
    systems: &[SystemInfo],
    mut builder: ScheduleBuilder,
) -> ScheduleBuilder {
    let is_ours =
        |system: &SystemInfo| system.module().starts_with(concat!(env!("CARGO_CRATE_NAME"), "::"));
    let mut syncs = false;
    for system in systems.iter().filter(|system| system.is_in::<FixedStep>() && !is_ours(system)) {
        let component = physics_component::<D>(system);
        syncs |= component.is_some() || system.takes_commands();
        if let Some(component) = component.filter(|_| system.is_in::<PhysicsUserGroup>()) {
            builder = builder.refuse(format_args!(
                "{} ({}) asks for {component} in PhysicsUserGroup, where components are out of date; \
                 use Bodies or BodiesMut there, or move it to FixedStep",
                system.name(),
                system.location(),
            ));
        }
    }
    if syncs {
        builder.add((lod_cameras_before_step::<D>, import_before_step::<D>, export_after_step::<D>))
    } else {
        builder
    }
}

/// Refuses the systems that ask for the contacts, hits or map of a pass, and are not in one.
fn refuse_strays(systems: &[SystemInfo], builder: ScheduleBuilder) -> ScheduleBuilder {
    let strays = systems.iter().filter(|system| {
        system.reads_resource::<MidPass>()
            && !system.takes_resources()
            && !system.is_in::<PhysicsUserGroup>()
    });
    strays.fold(builder, |builder, system| {
        builder.refuse(format_args!(
            "{} ({}) asks for PassContacts, SurfaceHits or PassMap, which exist only in the middle \
             of a pass; move it to PhysicsUserGroup",
            system.name(),
            system.location(),
        ))
    })
}

/// The name of a physics component that a system can reach.
fn physics_component<D: Dim>(system: &SystemInfo) -> Option<&'static str> {
    fn reaches<T: 'static>(system: &SystemInfo) -> bool {
        system.reads_component::<T>() || system.writes_component::<T>()
    }
    let components = [
        ("the whole World", system.takes_world()),
        ("Transform", reaches::<Transform<D>>(system)),
        ("Velocity", reaches::<Velocity<D>>(system)),
        ("RigidBody", reaches::<RigidBody>(system)),
        ("Collider", reaches::<Collider<D>>(system)),
        ("Joint", reaches::<Joint<D>>(system)),
        ("Surface", reaches::<Surface<D>>(system)),
        ("LodCamera", reaches::<LodCamera<D>>(system)),
        ("GravitySource", reaches::<GravitySource>(system)),
    ];
    components.into_iter().find_map(|(name, reached)| reached.then_some(name))
}
