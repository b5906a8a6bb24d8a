//! Rigid-body physics for games built on `hecs`.

mod aliases;
mod bodies;
mod components;
mod contacts;
mod gameplay;
mod map;
mod math;
mod pipeline;
mod scene;
mod settings;
mod shapes;
mod solver;
mod sync;

pub use aliases::{d2, d3};
pub use bodies::{BodyKind, Locks};
pub use components::{GravitySource, Name, RigidBody};
pub use gameplay::events::{Trigger, TriggerEnter, TriggerExit};
pub use gameplay::jobs::Outlet;
pub use gameplay::{DebugView, QueryFilter, QueryKind};
pub use gameplay::{PhysicsStats, PhysicsTime};
pub use gameplay::{StateHashes, StatePart};
pub use glam;
pub use hecs;
pub use math::{D2, D3, Random, Rot2};
pub use pipeline::ContactHandlerGroup;
pub use pipeline::{
    InternalExportGroup, InternalImportGroup, InternalStepGroup, LateStepGroup, PhysicsExportGroup,
    PhysicsImportGroup, PhysicsReady, PhysicsStepGroup, PhysicsUserGroup, Simd,
};
pub use scene::{
    ConfigFile, Extra, SceneEntity, SceneId, SceneLoadFailed, SceneLoaded, SceneLoader,
};
#[cfg(feature = "watch")]
pub use scene::{FileWatch, SettingsReloadFailed, SettingsReloaded, SettingsWatch};
pub use scene::{Session, SessionValue};
#[cfg(feature = "schema")]
pub use scene::{scene_schema, settings_schema};
pub use scree_scheduler as scheduler;
pub use settings::{
    ConfigError, DebugSettings, Layer, LayerMask, Layers, LodTier, MapSettings, Settings,
    SolverSettings, TimeScale, TimeSettings, WorldSettings,
};
pub use shapes::{Dim, ShapeError};
pub use solver::{JointKind, Motor, Spring};
pub use sync::SetAside;
pub use sync::{Moved, Snapshot, SnapshotError};
pub use toml;

/// The types that depend on the dimension, for code that serves both. A game uses their aliases in
/// [`d2`] or [`d3`].
pub mod generic {
    pub use crate::components::Joint;
    pub use crate::components::{Character, Ground};
    pub use crate::components::{
        Collider, LodCamera, RenderTransform, Surface, Transform, Velocity,
    };
    pub use crate::components::{ColliderPart, Faces, PartShape};
    pub use crate::contacts::ContactEdit;
    pub use crate::gameplay::events::{
        Collision, CollisionEnter, CollisionExit, ContactHandler, Touching,
    };
    pub use crate::gameplay::jobs::{
        BodyJob, Column, Columns, JoinedJob, PassContact, PassContacts, PassMap, Pushes,
        SurfaceHit, SurfaceHits,
    };
    pub use crate::gameplay::{Bodies, BodiesMut, Body, BodyMut, Teleports};
    pub use crate::gameplay::{DebugDraw, DebugLine};
    pub use crate::gameplay::{LineCast, Queries, QueryHit, RecordedQuery};
    pub use crate::pipeline::Physics;
    pub use crate::pipeline::Rollback;
    pub use crate::scene::Scene;
    pub use crate::sync::JointBroken;
}
