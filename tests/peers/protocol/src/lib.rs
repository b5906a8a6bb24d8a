//! What the benchmark and its runners tell each other.
//!
//! Each run is a process of its own, so that its peak memory is its own. It is started as
//! `RUNNER ENGINE INPUT THREADS TICKS`, and answers on its standard output.

mod figures;
mod hull;
mod joint;
pub mod rays;
mod source;
mod terrain;
mod vehicle;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

pub use figures::{Figures, STAGE};
pub use glam::{DVec3, Quat, Vec3};
pub use hull::Hull;
pub use joint::{Joint, JointKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use source::Source;
pub use terrain::Terrain;
pub use vehicle::{Vehicle, Wheel};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The bodies of a scene as Scree spawned them, for every other engine to start from.
///
/// 2D lies in the plane z = 0, and turns about z.
#[derive(Default, Serialize, Deserialize)]
pub struct Layout {
    pub dimension: usize,
    /// The length of a tick, in seconds.
    pub delta: f32,
    pub gravity: Vec3,
    pub sources: Vec<Source>,
    /// The centre and the range of the first tier of detail, where it is a ball.
    pub first_tier: Option<(Vec3, f32)>,
    pub sleep: bool,
    pub bodies: Vec<Body>,
    /// Each distinct one, for bodies to share.
    pub hulls: Vec<Hull>,
    pub joints: Vec<Joint>,
    pub terrains: Vec<Terrain>,
    pub vehicles: Vec<Vehicle>,
    /// The body named "top", which marks a structure that should stand.
    pub top: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Body {
    pub shape: Shape,
    pub dynamic: bool,
    /// Whether it keeps its velocity, whatever it meets. With neither flag it is static.
    pub kinematic: bool,
    pub sensor: bool,
    /// Whether it cannot turn.
    pub upright: bool,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    /// Per second.
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub start: State,
}

impl Body {
    /// A static body with no friction.
    pub fn new(shape: Shape, start: State) -> Self {
        Self {
            shape,
            dynamic: false,
            kinematic: false,
            sensor: false,
            upright: false,
            density: 1.0,
            friction: 0.0,
            restitution: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            start,
        }
    }
}

/// A hull's `index` is into [`Layout::hulls`], and its `reach` is to its farthest vertex.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Shape {
    Ball { radius: f32 },
    Box { half_size: Vec3 },
    Capsule { radius: f32, half_segment: f32 },
    Cylinder { radius: f32, half_height: f32 },
    Hull { index: u32, reach: f32 },
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct State {
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl State {
    pub fn flat(position: [f32; 2], angle: f32, velocity: [f32; 2], spin: f32) -> Self {
        Self {
            position: Vec3::new(position[0], position[1], 0.0),
            rotation: Quat::from_rotation_z(angle),
            velocity: Vec3::new(velocity[0], velocity[1], 0.0),
            spin: Vec3::Z * spin,
        }
    }

    /// The rotation of a 2D body, in radians.
    pub fn angle(&self) -> f32 {
        angle(self.rotation)
    }
}

/// A rotation about z, in radians.
pub fn angle(rotation: Quat) -> f32 {
    2.0 * rotation.z.atan2(rotation.w)
}

/// What one run measured.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    /// The length of every tick, the first included, in milliseconds.
    pub tick_ms: Vec<f64>,
    /// The most memory that the process has held, where the system tells.
    pub peak_bytes: Option<u64>,
    /// Each body after the last tick, in the layout's order.
    pub ends: Vec<State>,
    /// The most bodies whose search for pairs was cut short in one tick.
    pub capped_bodies: usize,
    pub figures: Figures,
    /// What each ray met, if the task casts any.
    pub hits: Vec<Option<rays::Hit>>,
}

/// An engine with its bodies in place.
pub trait Engine {
    /// The game's own work before a tick, which is not timed.
    fn prepare(&mut self) -> Result<()> {
        Ok(())
    }
    /// All that is timed.
    fn tick(&mut self) -> Result<()>;
    /// Each body, in the layout's order.
    fn states(&mut self) -> Result<Vec<State>>;
    /// Tells of the tick that has just ended.
    fn note(&mut self, _figures: &mut Figures) {}
    /// See [`Outcome::hits`].
    fn hits(&self) -> Vec<Option<rays::Hit>> {
        Vec::new()
    }
    /// See [`Outcome::capped_bodies`].
    fn capped_bodies(&self) -> usize {
        0
    }
}

/// The command line of a runner.
pub struct Job {
    pub engine: String,
    pub input: PathBuf,
    pub threads: usize,
    pub ticks: usize,
}

impl Job {
    pub fn from_args() -> Result<Self> {
        let args: Vec<String> = std::env::args().skip(1).collect();
        let [engine, input, threads, ticks] = &args[..] else {
            return Err("expected ENGINE INPUT THREADS TICKS".into());
        };
        let (threads, ticks) = (threads.parse()?, ticks.parse()?);
        Ok(Self { engine: engine.clone(), input: input.into(), threads, ticks })
    }

    /// The input of an engine other than Scree. It should be dropped before memory peaks.
    pub fn layout(&self) -> Result<Layout> {
        decode(&std::fs::read(&self.input)?)
    }

    /// Times the ticks, and answers with the outcome.
    pub fn run(&self, mut engine: impl Engine) -> Result<()> {
        let mut outcome = Outcome::default();
        for _ in 0..self.ticks {
            engine.prepare()?;
            let start = Instant::now();
            engine.tick()?;
            outcome.tick_ms.push(start.elapsed().as_secs_f64() * 1e3);
            outcome.capped_bodies = outcome.capped_bodies.max(engine.capped_bodies());
            engine.note(&mut outcome.figures);
        }
        // Before the states are gathered, which is no part of the engine's cost.
        outcome.peak_bytes = peak_bytes();
        outcome.ends = engine.states()?;
        outcome.hits = engine.hits();
        answer(&outcome)
    }
}

pub fn answer(message: &impl Serialize) -> Result<()> {
    let mut output = std::io::stdout().lock();
    output.write_all(&encode(message)?)?;
    Ok(output.flush()?)
}

pub fn encode(message: &impl Serialize) -> Result<Vec<u8>> {
    Ok(postcard::to_stdvec(message)?)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(postcard::from_bytes(bytes)?)
}

/// The peak resident set, on Linux.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
