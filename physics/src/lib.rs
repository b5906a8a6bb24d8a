//! Deterministic rigid-body physics for crowds, in 2D and 3D, for games built on [`hecs`].
//!
//! Start from [`d2::prelude`] or [`d3::prelude`], which have the same names. Spawn entities with a
//! [`RigidBody`] and a [`Collider`](generic::Collider), add [`Physics`](generic::Physics) to a
//! [`Schedule`](scheduler::Schedule), and update that once a frame:
//!
//! ```
//! use scree_physics::d3::prelude::*;
//!
//! let mut world = World::new();
//! world.spawn((Transform::IDENTITY, Surface::plane(Vec3::Y)));
//! let ball = world.spawn((Transform::at(0.0, 5.0, 0.0), RigidBody::dynamic(), Collider::sphere(0.5)));
//!
//! let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
//! for _ in 0..120 {
//!     schedule.update(&mut world, 1.0 / 60.0)?;
//! }
//! assert!((world.get::<&Transform>(ball)?.position.y - 0.5).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The types in [`d2`] and [`d3`] are aliases; their methods are documented in [`generic`]. The
//! manual is in the repository's `docs` folder.
//!
//! [`glam`] and [`hecs`] are re-exported whole. What hecs' derives write names `::hecs`, so a game
//! that uses them lists `hecs` among its dependencies too:
//!
//! ```
//! use scree_physics::d3::prelude::*;
//! use scree_physics::glam::{I64Vec3, UVec2};
//!
//! #[derive(hecs::Bundle)]
//! struct Barrel { body: RigidBody, sector: I64Vec3, sprite: UVec2 }
//!
//! #[derive(hecs::Query)]
//! struct Placed<'a> { sector: &'a I64Vec3, sprite: &'a UVec2 }
//!
//! let mut world = World::new();
//! let barrel = world.spawn(Barrel { body: RigidBody::dynamic(), sector: I64Vec3::X, sprite: UVec2::Y });
//! let Placed { sector, sprite } = world.query_one_mut::<Placed>(barrel)?;
//! assert_eq!((sector.x, sprite.y), (1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `watch` | Reloading the settings when their file is saved |
//! | `mesh-files` | Meshes from OBJ and glTF files, in code and in scenes |
//! | `decomposition` | Concave dynamic bodies, as compounds of hulls made from a mesh |
//! | `mint` | Conversions to and from other maths libraries, and other versions of glam |
//! | `schema` | JSON Schemas of settings and scene files |
//! | `web` | Timings in a browser, for a game that is built with `wasm-bindgen` |

mod aliases;
mod bodies;
mod bundle;
mod ccd;
mod characters;
mod components;
mod config;
mod contacts;
mod debug;
mod events;
mod gameplay;
mod integrate;
mod jobs;
mod long_steps;
mod map;
mod math;
mod pipeline;
mod queries;
mod ragdoll;
mod rollback;
mod scene;
mod settings;
mod shapes;
mod sleep;
mod snapshot;
mod solver;
mod sync;
mod vehicles;
#[cfg(feature = "mint")]
mod via_mint;

pub use aliases::{d2, d3};
pub use bodies::{BodyKind, Locks, MixRule, TouchedPart};
pub use bundle::Simd;
pub use components::{GravitySource, Name, RigidBody};
pub use config::ConfigError;
pub use debug::DebugView;
pub use events::{Trigger, TriggerEnter, TriggerExit};
pub use gameplay::{PhysicsStats, PhysicsTime, StateHashes, StatePart};
pub use jobs::Outlet;
pub use math::{D2, D3, Random, Rot2};
pub use pipeline::{
    ContactHandlerGroup, InternalExportGroup, InternalImportGroup, InternalStepGroup,
    LateStepGroup, OriginError, PhysicsExportGroup, PhysicsImportGroup, PhysicsReady,
    PhysicsStepGroup, PhysicsUserGroup, validate,
};
pub use queries::{QueryFilter, QueryKind, QueryPredicate};
pub use ragdoll::RagdollError;
pub use scene::{
    ConfigFile, Extra, SceneEntity, SceneId, SceneLoadFailed, SceneLoaded, SceneLoader, Session,
    SessionValue,
};
#[cfg(feature = "watch")]
pub use scene::{FileWatch, SettingsReloadFailed, SettingsReloaded, SettingsWatch};
#[cfg(feature = "schema")]
pub use scene::{scene_schema, settings_schema};
pub use settings::{
    DebugSettings, GameTable, Layer, LayerMask, Layers, LodTier, MapSettings, Settings,
    SolverSettings, TimeScale, TimeSettings, WorldSettings,
};
pub use shapes::{Dim, ShapeError};
pub use snapshot::{Moved, Snapshot, SnapshotError};
pub use solver::{AxisMode, Drive, JointAxis, JointKind, Motor, Spring};
pub use sync::SetAside;
pub use vehicles::AntiRollBar;
pub use {glam, hecs, scree_scheduler as scheduler, toml};
#[cfg(feature = "mint")]
pub use {mint, via_mint::ViaMint};

/// The types that depend on the dimension, for code that serves both. A game uses their aliases in
/// [`d2`] or [`d3`].
pub mod generic {
    pub use crate::bodies::{ColliderMaterial, Water};
    pub use crate::bundle::Physics;
    pub use crate::components::{
        Character, Collider, ColliderPart, Faces, GridCells, Ground, Joint, LodCamera, PartShape,
        RenderTransform, Surface, Transform, Velocity,
    };
    pub use crate::contacts::ContactEdit;
    pub use crate::debug::{DebugContact, DebugDraw, DebugLine};
    pub use crate::events::{
        Collision, CollisionEnter, CollisionExit, ContactHandler, Impact, Touching,
    };
    pub use crate::gameplay::{Bodies, BodiesMut, Body, BodyMut, Column, Columns, Teleports};
    pub use crate::jobs::{
        BodyJob, JoinedJob, PassContact, PassContacts, PassMap, Pushes, SurfaceHit, SurfaceHits,
    };
    pub use crate::pipeline::Origin;
    pub use crate::queries::{ColliderDistance, LineCast, Queries, QueryHit, RecordedQuery};
    pub use crate::ragdoll::{Bone, Ragdoll};
    pub use crate::rollback::Rollback;
    pub use crate::scene::Scene;
    pub use crate::sync::JointBroken;
    pub use crate::vehicles::{Vehicle, Wheel, WheelContact, WheelState};
}
