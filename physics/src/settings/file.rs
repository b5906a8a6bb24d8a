//! `physics.toml` as it is written: every key optional, to be laid over other settings.
//!
//! The comments on these fields are what an editor shows, through the schema.

use std::fmt;

use glam::Vec3;
use serde::de::{self, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};

use super::check::{
    Cap, FixedDelta, FrameDelta, Iterations, LengthUnit, Limit, MaxBodies, STEP_INTERVALS,
    STEP_INTERVALS_IN_WORDS, Seed, Substeps, Threads, TickRate, ViewAngle, check,
};
use super::layers::Layers;
use super::tables::{EARTH_GRAVITY, LodTier, Settings, TimeScale, TimeSettings, WorldSettings};
use crate::config::{
    Acceleration, At, Mistake, NonNegative, Number, OneOrMany, Positive, TableText, Version,
    not_allowed, schema, set, table,
};

table! {
    /// The settings of a Scree simulation.
    pub(crate) struct SettingsFile {
        /// The version of this format.
        #[serde(rename = "version")]
        _version: Option<Version>,
        time: Option<TimeTable>,
        world: Option<WorldTable>,
        solver: Option<SolverTable>,
        map: Option<MapTable>,
        layers: Option<LayersTable>,
        /// Up to four levels of detail, nearest first. The last takes every other body.
        lod: Option<Vec<TierTable>>,
        debug: Option<DebugTable>,
        /// The game's own values. Not in a scene.
        pub(super) game: Option<TableText>,
    }

    /// How time is cut into ticks and passes.
    struct TimeTable {
        /// The length of a tick, in seconds.
        fixed_delta: Option<FixedDelta>,
        /// Ticks a second, in place of fixed_delta.
        tick_rate: Option<TickRate>,
        /// The longest frame that is simulated in full, in seconds.
        max_frame_delta: Option<FrameDelta>,
        /// How many times a tick runs the simulation.
        time_scale: Option<TimeScaleFactor>,
        /// Whole passes in a tick.
        substeps: Option<Substeps>,
        /// Whether entities get a RenderTransform.
        interpolate: Option<bool>,
    }

    /// Gravity, air, and the size of things.
    struct WorldTable {
        /// Two or three numbers, in world units a second squared.
        gravity: Option<Vec<Acceleration>>,
        /// Damping of every body's velocity, per second.
        air_friction: Option<NonNegative>,
        /// Damping of every body's spin, per second.
        air_angular_friction: Option<NonNegative>,
        /// Bodies beyond this many wait. A limit, not an allocation.
        max_bodies: Option<MaxBodies>,
        /// World units in a metre. Scales every tolerance, and the default gravity.
        length_unit: Option<LengthUnit>,
        /// How far a body may be from the origin on each axis, in metres.
        limit: Option<Limit>,
        /// Whether resting bodies sleep.
        sleep: Option<bool>,
        /// The seed of every random stream.
        seed: Option<Seed>,
        /// Threads to work on; 0 means one for each core.
        threads: Option<Threads>,
    }

    /// How hard contacts and joints are solved.
    struct SolverTable {
        /// Sub-steps in a pass. Tall stacks need more.
        iterations: Option<Iterations>,
        /// The fastest that overlapping bodies are pushed apart, in metres a second.
        max_push_out_speed: Option<Positive>,
    }

    /// The spatial map.
    struct MapTable {
        /// The width of the finest cells, or "auto" to choose it from the bodies.
        cell_width: Option<CellWidth>,
    }

    /// The named layers, and which of them collide.
    struct LayersTable {
        /// Up to 64 names. The first is the layer of a collider that names none.
        names: Option<Vec<String>>,
        /// Pairs of layers that pass through each other.
        ignore: Option<Vec<[String; 2]>>,
    }

    /// A level of detail. A cap is one number, or one each for time scale 1, 2 and 4.
    struct TierTable {
        /// How far from a camera the tier reaches.
        range: Option<Positive>,
        /// The full angle of the cone, about a camera's forward, that the tier covers.
        view_angle_degrees: Option<ViewAngle>,
        /// The most candidates that a body takes from one cell.
        dynamics_in_cell: Option<OneOrMany<Cap>>,
        /// The most cells that a body searches.
        cells_per_body: Option<OneOrMany<Cap>>,
        /// The most dynamic pairs that a body keeps.
        pairs_per_body: Option<OneOrMany<Cap>>,
        /// The most dynamic contacts that a body keeps.
        contacts_per_body: Option<OneOrMany<Cap>>,
        /// Whether a body at rest freezes by itself, though its island is awake.
        freeze_resting: Option<bool>,
        /// A body in flight takes one longer step in this many passes.
        step_interval: Option<StepInterval>,
    }

    /// Aids to debugging.
    struct DebugTable {
        /// Whether each query of a frame is recorded, with its hit.
        show_queries: Option<bool>,
    }
}

impl SettingsFile {
    /// `base`, with each key that is written here replaced.
    pub(crate) fn laid_over(self, base: &Settings) -> Result<Settings, Mistake> {
        if self.game.is_some() {
            let reason = "is for the settings file only; a scene keeps the game's data in extra";
            return Err(Mistake::says(reason).at("game"));
        }
        let mut settings = base.clone();
        if let Some(time) = self.time {
            time.apply(&mut settings.time).at("time")?;
        }
        if let Some(world) = self.world {
            world.apply(&mut settings.world).at("world")?;
        }
        if let Some(solver) = self.solver {
            set(&mut settings.solver.iterations, solver.iterations);
            set(&mut settings.solver.max_push_out_speed, solver.max_push_out_speed);
        }
        if let Some(CellWidth(width)) = self.map.and_then(|map| map.cell_width) {
            settings.map.cell_width = width;
        }
        if let Some(layers) = self.layers {
            settings.layers = layers.laid_over(&base.layers).at("layers")?;
        }
        if let Some(tiers) = self.lod {
            let tiers = tiers.iter().enumerate().map(|(index, tier)| tier.build().at(index));
            settings.lod = tiers.collect::<Result<_, _>>().at("lod")?;
        }
        set(&mut settings.debug.show_queries, self.debug.and_then(|debug| debug.show_queries));
        check(&settings)?;
        Ok(settings)
    }
}

impl TimeTable {
    fn apply(self, time: &mut TimeSettings) -> Result<(), Mistake> {
        if self.fixed_delta.is_some() && self.tick_rate.is_some() {
            return Err(Mistake::says("is given with fixed_delta; give only one").at("tick_rate"));
        }
        set(&mut time.fixed_delta, self.fixed_delta);
        set(&mut time.fixed_delta, self.tick_rate.map(|rate| 1.0 / rate.0));
        set(&mut time.max_frame_delta, self.max_frame_delta);
        set(&mut time.time_scale, self.time_scale.map(|scale| scale.0));
        set(&mut time.substeps, self.substeps);
        set(&mut time.interpolate, self.interpolate);
        Ok(())
    }
}

impl WorldTable {
    fn apply(self, world: &mut WorldSettings) -> Result<(), Mistake> {
        let on_earth = world.gravity == EARTH_GRAVITY * world.length_unit;
        set(&mut world.length_unit, self.length_unit);
        world.gravity = match self.gravity.as_deref() {
            Some([x, y]) => Vec3::new(x.0, y.0, 0.0),
            Some([x, y, z]) => Vec3::new(x.0, y.0, z.0),
            Some(_) => return Err(Mistake::must_be("a list of 2 or 3 numbers").at("gravity")),
            None if on_earth => EARTH_GRAVITY * world.length_unit,
            None => world.gravity,
        };
        set(&mut world.air_friction, self.air_friction);
        set(&mut world.air_angular_friction, self.air_angular_friction);
        set(&mut world.max_bodies, self.max_bodies);
        set(&mut world.limit, self.limit);
        set(&mut world.sleep, self.sleep);
        set(&mut world.seed, self.seed);
        set(&mut world.threads, self.threads);
        Ok(())
    }
}

impl LayersTable {
    fn laid_over(self, base: &Layers) -> Result<Layers, Mistake> {
        let names = self.names.unwrap_or_else(|| base.names().map(str::to_owned).collect());
        let mut layers = Layers::named(names).at("names")?;
        let Some(pairs) = self.ignore else {
            for [a, b] in base.ignored_names() {
                if let (Ok(a), Ok(b)) = (layers.find(a), layers.find(b)) {
                    layers.ignore(a, b);
                }
            }
            return Ok(layers);
        };
        for (index, pair) in pairs.iter().enumerate() {
            let find = |side: usize| {
                let layer = layers.find(&pair[side]).map_err(|mistake| mistake.assuming("names"));
                layer.at(side).at(index).at("ignore")
            };
            let (a, b) = (find(0)?, find(1)?);
            layers.ignore(a, b);
        }
        Ok(layers)
    }
}

impl TierTable {
    fn build(&self) -> Result<LodTier, Mistake> {
        let caps = |written: &Option<OneOrMany<Cap>>| {
            let Some(written) = written else { return Ok(None) };
            written.spread(3).map(|cap| Some(std::array::from_fn(|scale| cap(scale).0)))
        };
        Ok(LodTier {
            range: self.range.map(f32::from),
            view_angle_degrees: self.view_angle_degrees.map(f32::from),
            dynamics_in_cell: caps(&self.dynamics_in_cell).at("dynamics_in_cell")?,
            cells_per_body: caps(&self.cells_per_body).at("cells_per_body")?,
            pairs_per_body: caps(&self.pairs_per_body).at("pairs_per_body")?,
            contacts_per_body: caps(&self.contacts_per_body).at("contacts_per_body")?,
            freeze_resting: self.freeze_resting.unwrap_or(false),
            step_interval: self.step_interval.as_ref().map_or(1, |interval| interval.0),
        })
    }
}

struct TimeScaleFactor(TimeScale);

schema!(TimeScaleFactor, { "enum": [0, 1, 2, 4] });

impl<'de> Deserialize<'de> for TimeScaleFactor {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        const ALLOWED: &str = "0, 1, 2 or 4";
        let scale = Number::read(from, ALLOWED)?.whole().and_then(TimeScale::from_factor);
        scale.map(Self).ok_or_else(|| not_allowed(ALLOWED))
    }
}

struct StepInterval(u32);

schema!(StepInterval, { "enum": STEP_INTERVALS });

impl<'de> Deserialize<'de> for StepInterval {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let interval = Number::read(from, STEP_INTERVALS_IN_WORDS)?.whole();
        let interval = interval.filter(|interval| STEP_INTERVALS.contains(interval));
        interval.map(Self).ok_or_else(|| not_allowed(STEP_INTERVALS_IN_WORDS))
    }
}

/// `"auto"` or a length. It is its own visitor.
struct CellWidth(Option<f32>);

schema!(CellWidth, { "anyOf": [{ "const": "auto" }, { "type": "number", "exclusiveMinimum": 0 }] });

impl<'de> Deserialize<'de> for CellWidth {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let any_mistake = |_| not_allowed("\"auto\", or a length above 0");
        from.deserialize_any(Self(None)).map_err(any_mistake)
    }
}

impl Visitor<'_> for CellWidth {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a cell width")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self, E> {
        if word.trim().eq_ignore_ascii_case("auto") { Ok(self) } else { Err(E::custom(word)) }
    }

    fn visit_i64<E: de::Error>(self, width: i64) -> Result<Self, E> {
        self.visit_f64(width as f64)
    }

    fn visit_f64<E: de::Error>(self, width: f64) -> Result<Self, E> {
        Positive::deserialize(width.into_deserializer()).map(|width| Self(Some(width.0)))
    }
}
