//! Scene files: reading them, spawning them, and swapping one for the next while the game runs.

mod any_file;
mod components;
mod contents;
mod entry;
mod file;
#[cfg(feature = "watch")]
mod file_watch;
mod hook;
mod lattice;
mod loader;
mod reading;
#[cfg(feature = "schema")]
mod schemas;
mod session;
#[cfg(feature = "watch")]
mod settings_watch;
mod spawning;

pub use any_file::ConfigFile;
pub use components::{Extra, SceneId};
pub use contents::Scene;
#[cfg(feature = "watch")]
pub use file_watch::FileWatch;
pub use hook::SceneEntity;
pub(crate) use loader::install;
pub use loader::{SceneLoadFailed, SceneLoaded, SceneLoader};
#[cfg(feature = "schema")]
pub use schemas::{scene_schema, settings_schema};
pub use session::{Session, SessionValue};
#[cfg(feature = "watch")]
pub use settings_watch::{SettingsReloadFailed, SettingsReloaded, SettingsWatch};
