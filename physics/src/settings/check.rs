//! The range of each setting.

use super::tables::{LodTier, Settings, TimeSettings, WorldSettings};
use crate::config::{Acceleration, At, ConfigError, Mistake, NonNegative, Positive, bounded};

const MAX_TIERS: usize = 4;
pub(super) const STEP_INTERVALS: [u32; 3] = [1, 2, 4];
pub(super) const STEP_INTERVALS_IN_WORDS: &str = "1, 2 or 4";

bounded! {
    FixedDelta(real f64) = 1e-5, 10.0, "from 0.00001 to 10 seconds";
    TickRate(real f64) = 0.1, 1e5, "from 0.1 to 100000 ticks a second";
    FrameDelta(real f64) = 1e-5, 3600.0, "from 0.00001 to 3600 seconds";
    Substeps(whole u32) = 1, 4, "a whole number from 1 to 4";
    MaxBodies(whole usize) = 1, 64_000_000, "a whole number from 1 to 64000000";
    LengthUnit(real f32) = 1e-6, 1e6, "from 0.000001 to 1000000 units a metre";
    Limit(real f32) = 1e-3, 1e12, "from 0.001 to 1e12 metres";
    Seed(whole u64) = 0, u64::MAX, "a whole number, 0 or more";
    Threads(whole usize) = 0, 1024, "a whole number from 0 to 1024";
    Iterations(whole u32) = 1, 256, "a whole number from 1 to 256";
    ViewAngle(real f32) = 1e-3, 360.0, "above 0 and at most 360 degrees";
    Cap(whole u32) = 0, u32::MAX, "a whole number, 0 or more";
}

impl Settings {
    /// Holds values set from code to the ranges that a file must keep.
    pub fn check(&self) -> Result<(), ConfigError> {
        Ok(check(self)?)
    }
}

pub(super) fn check(settings: &Settings) -> Result<(), Mistake> {
    let Settings { time, world, solver, map, lod, .. } = settings;
    check_time(time).at("time")?;
    check_world(world).at("world")?;
    Iterations::check(solver.iterations).at("iterations").at("solver")?;
    Positive::check(solver.max_push_out_speed).at("max_push_out_speed").at("solver")?;
    map.cell_width.map(Positive::check).transpose().at("cell_width").at("map")?;
    if lod.len() > MAX_TIERS {
        let mistake = Mistake::says(format_args!("is one tier too many; there may be {MAX_TIERS}"));
        return Err(mistake.at(MAX_TIERS).at("lod"));
    }
    lod.iter().enumerate().try_for_each(|(index, tier)| check_tier(tier).at(index)).at("lod")
}

fn check_time(time: &TimeSettings) -> Result<(), Mistake> {
    FixedDelta::check(time.fixed_delta).at("fixed_delta")?;
    FrameDelta::check(time.max_frame_delta).at("max_frame_delta")?;
    Substeps::check(time.substeps).at("substeps")?;
    Ok(())
}

fn check_world(world: &WorldSettings) -> Result<(), Mistake> {
    for (axis, pull) in world.gravity.to_array().into_iter().enumerate() {
        Acceleration::check(pull).at(axis).at("gravity")?;
    }
    NonNegative::check(world.air_friction).at("air_friction")?;
    NonNegative::check(world.air_angular_friction).at("air_angular_friction")?;
    MaxBodies::check(world.max_bodies).at("max_bodies")?;
    LengthUnit::check(world.length_unit).at("length_unit")?;
    Limit::check(world.limit).at("limit")?;
    Threads::check(world.threads).at("threads")?;
    Ok(())
}

fn check_tier(tier: &LodTier) -> Result<(), Mistake> {
    tier.range.map(Positive::check).transpose().at("range")?;
    tier.view_angle_degrees.map(ViewAngle::check).transpose().at("view_angle_degrees")?;
    if !STEP_INTERVALS.contains(&tier.step_interval) {
        let mistake = Mistake::must_be(STEP_INTERVALS_IN_WORDS).found(tier.step_interval);
        return Err(mistake.at("step_interval"));
    }
    Ok(())
}
