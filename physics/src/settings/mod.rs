//! The settings of a simulation, and `physics.toml`, which holds them.

mod changing;
mod check;
mod file;
mod game;
mod layers;
mod loading;
mod tables;
mod writing;

pub(crate) use file::SettingsFile;
pub use game::GameTable;
pub use layers::{Layer, LayerMask, Layers};
pub use tables::{
    DebugSettings, LodTier, MapSettings, Settings, SolverSettings, TimeScale, TimeSettings,
    WorldSettings,
};
