//! The tables of the settings, and their defaults.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::game::GameTable;
use super::layers::Layers;

/// Gravity at the Earth's surface, in metres a second squared.
pub(super) const EARTH_GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// Everything that `physics.toml` holds; the fields are named as its keys.
///
/// ```
/// # use scree_physics::Settings;
/// let mut settings = Settings::from_toml("time.tick_rate = 60")?;
/// settings.world.sleep = false;
/// assert_eq!(settings.time.fixed_delta, 1.0 / 60.0);
/// # Ok::<(), scree_physics::ConfigError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// How time is cut into ticks and passes.
    pub time: TimeSettings,
    /// Gravity, air, and the size of things.
    pub world: WorldSettings,
    /// How hard contacts and joints are solved.
    pub solver: SolverSettings,
    /// The spatial map.
    pub map: MapSettings,
    /// The named layers, and which of them collide.
    pub layers: Layers,
    /// Up to four levels of detail, nearest first. With none, every body has full detail.
    pub lod: Vec<LodTier>,
    /// Aids to debugging.
    pub debug: DebugSettings,
    /// The game's own table. Physics never reads it, and `serde` and snapshots leave it out.
    #[serde(skip)]
    pub game: GameTable,
}

/// How many times a tick runs the simulation. Each pass is as long at any scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TimeScale {
    /// Not at all.
    Paused,
    /// Once.
    #[default]
    Normal,
    /// Twice.
    Double,
    /// Four times.
    Quadruple,
}

impl TimeScale {
    /// 0, 1, 2 or 4.
    pub const fn factor(self) -> u32 {
        match self {
            Self::Paused => 0,
            Self::Normal => 1,
            Self::Double => 2,
            Self::Quadruple => 4,
        }
    }

    /// The scale with this factor, if there is one.
    pub fn from_factor(factor: u32) -> Option<Self> {
        let all = [Self::Paused, Self::Normal, Self::Double, Self::Quadruple];
        all.into_iter().find(|scale| scale.factor() == factor)
    }
}

/// The `[time]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimeSettings {
    /// The length of a tick, in seconds.
    pub fixed_delta: f64,
    /// The longest frame that is simulated in full, in seconds.
    pub max_frame_delta: f64,
    /// The time scale to start with.
    pub time_scale: TimeScale,
    /// Whole passes in a tick, from 1 to 4.
    pub substeps: u32,
    /// Whether entities get a `RenderTransform`.
    pub interpolate: bool,
}

impl Default for TimeSettings {
    fn default() -> Self {
        Self {
            fixed_delta: 0.02,
            max_frame_delta: 0.1,
            time_scale: TimeScale::Normal,
            substeps: 1,
            interpolate: true,
        }
    }
}

/// The `[world]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Directional gravity, in world units a second squared. 2D uses x and y.
    pub gravity: Vec3,
    /// Damping of every body's velocity, per second.
    pub air_friction: f32,
    /// Damping of every body's spin, per second.
    pub air_angular_friction: f32,
    /// Bodies beyond this many wait. A limit, not an allocation.
    pub max_bodies: usize,
    /// World units in a metre. Scales every tolerance.
    pub length_unit: f32,
    /// How far a body may be from the origin on each axis, in metres.
    pub limit: f32,
    /// Whether resting bodies sleep.
    pub sleep: bool,
    /// The seed of every random stream.
    pub seed: u64,
    /// Threads to work on, the caller's included; 0 means one for each core.
    pub threads: usize,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            gravity: EARTH_GRAVITY,
            air_friction: 0.0,
            air_angular_friction: 0.0,
            max_bodies: 4_000_000,
            length_unit: 1.0,
            limit: 100_000.0,
            sleep: true,
            seed: 0,
            threads: 0,
        }
    }
}

/// The `[solver]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SolverSettings {
    /// Sub-steps in a pass. Tall stacks need more.
    pub iterations: u32,
    /// The fastest that overlapping bodies are pushed apart, in metres a second.
    pub max_push_out_speed: f32,
}

impl Default for SolverSettings {
    fn default() -> Self {
        Self { iterations: 4, max_push_out_speed: 3.0 }
    }
}

/// The `[map]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapSettings {
    /// The width of the finest cells, in world units; `None` chooses it from the bodies.
    pub cell_width: Option<f32>,
}

/// One `[[lod]]` table. Each cap has a value for time scale 1, 2 and 4; `None` is no cap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LodTier {
    /// How far from a camera the tier reaches, in world units.
    pub range: Option<f32>,
    /// The full angle of the cone, about a camera's forward, that the tier covers.
    pub view_angle_degrees: Option<f32>,
    /// The most candidates that a body takes from one cell.
    pub dynamics_in_cell: Option<[u32; 3]>,
    /// The most cells that a body searches.
    pub cells_per_body: Option<[u32; 3]>,
    /// The most dynamic pairs that a body keeps.
    pub pairs_per_body: Option<[u32; 3]>,
    /// The most dynamic contacts that a body keeps.
    pub contacts_per_body: Option<[u32; 3]>,
    /// Whether a body at rest freezes by itself, though its island is awake.
    pub freeze_resting: bool,
    /// A body in flight takes one longer step in this many passes: 1, 2 or 4.
    pub step_interval: u32,
}

impl Default for LodTier {
    fn default() -> Self {
        Self {
            range: None,
            view_angle_degrees: None,
            dynamics_in_cell: None,
            cells_per_body: None,
            pairs_per_body: None,
            contacts_per_body: None,
            freeze_resting: false,
            step_interval: 1,
        }
    }
}

/// The `[debug]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DebugSettings {
    /// Whether each query of a frame is recorded, with its hit.
    pub show_queries: bool,
}
