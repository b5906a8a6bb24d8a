//! Fitting the pipeline to the game's own systems, when the schedule is built.

use scree_scheduler::{FixedStep, ScheduleBuilder, SystemInfo};

use super::PhysicsUserGroup;
use super::export_bodies::export_after_step;
use super::import_bodies::import_before_step;
use super::lod_cameras::lod_cameras_before_step;
use crate::components::{
    Collider, GravitySource, Joint, LodCamera, RigidBody, Surface, Transform, Velocity,
};
use crate::jobs::MidPass;
use crate::shapes::Dim;

/// Syncs in every tick if a tick system needs it, and refuses mid-pass systems that would.
pub fn add_tick_sync<D: Dim>(
    systems: &[SystemInfo],
    mut builder: ScheduleBuilder,
) -> ScheduleBuilder {
    let is_ours =
        |system: &SystemInfo| system.module().starts_with(concat!(env!("CARGO_CRATE_NAME"), "::"));
    // A change of state between two ticks may spawn and despawn.
    let mut syncs = builder.has_states();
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
pub fn refuse_misplaced(systems: &[SystemInfo], builder: ScheduleBuilder) -> ScheduleBuilder {
    let misplaced = systems.iter().filter(|system| {
        system.reads_resource::<MidPass>()
            && !system.takes_resources()
            && !system.is_in::<PhysicsUserGroup>()
    });
    misplaced.fold(builder, |builder, system| {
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
