//! Rigid-body physics for games built on `hecs`.

mod math;
mod settings;
mod shapes;

pub use glam;
pub use hecs;
pub use math::{D2, D3};
pub use scree_scheduler as scheduler;
pub use settings::{
    ConfigError, DebugSettings, Layer, LayerMask, Layers, LodTier, MapSettings, Settings,
    SolverSettings, TimeScale, TimeSettings, WorldSettings,
};
pub use shapes::Dim;
