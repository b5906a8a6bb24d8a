//! The groups, and one thin system for each stage of the pipeline.

#![allow(clippy::too_many_arguments, reason = "a system's parameters declare its access")]

mod bootstrap;
mod characters;
mod clock;
mod collision_detection;
mod collision_map_update;
mod collision_velocity;
mod contact_events;
mod contact_handlers;
mod export_bodies;
mod forget_queries;
mod friction;
mod game_systems;
mod gravity;
mod groups;
mod import_bodies;
mod install;
mod integrate_velocity;
mod lod_cameras;
mod mirror;
mod origin;
mod rising;
mod surface_collision;
mod system_params;
mod tick;
mod validate;
mod vehicles;

pub use self::bootstrap::{Active, adopt};
pub use self::groups::{
    ContactHandlerGroup, InternalExportGroup, InternalImportGroup, InternalStepGroup,
    LateStepGroup, PhysicsExportGroup, PhysicsImportGroup, PhysicsReady, PhysicsStepGroup,
    PhysicsUserGroup,
};
pub use self::import_bodies::Import;
pub use self::install::install;
pub use self::origin::{Origin, OriginError};
pub use self::validate::validate;
