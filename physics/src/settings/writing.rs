//! Settings as the text of a file.

use std::fmt::{self, Display, Formatter};

use super::tables::{LodTier, Settings, TimeSettings, WorldSettings};

impl Settings {
    /// Writes every key, as a file that reads back equal.
    pub fn to_toml(&self) -> String {
        let mut text = self.to_toml_without_game();
        text.extend(self.game.lines().into_iter().flat_map(|lines| ["\n[game]\n", lines]));
        text
    }

    pub(crate) fn to_toml_without_game(&self) -> String {
        AsToml(self).to_string()
    }
}

/// Reals are written with `{:?}`, which is valid TOML and reads back to the same bits.
struct AsToml<'a>(&'a Settings);

impl Display for AsToml<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Settings { time, world, solver, map, layers, lod, debug, game: _ } = self.0;
        writeln!(f, "version = 1")?;
        write_time(f, time)?;
        write_world(f, world)?;

        writeln!(f, "\n[solver]\niterations = {}", solver.iterations)?;
        writeln!(f, "max_push_out_speed = {:?}", solver.max_push_out_speed)?;

        match map.cell_width {
            Some(width) => writeln!(f, "\n[map]\ncell_width = {width:?}")?,
            None => writeln!(f, "\n[map]\ncell_width = \"auto\"")?,
        }

        let names = toml::Value::from(layers.names().collect::<Vec<_>>());
        let ignore = toml::Value::from(layers.ignored_names().map(Vec::from).collect::<Vec<_>>());
        writeln!(f, "\n[layers]\nnames = {names}\nignore = {ignore}")?;

        lod.iter().try_for_each(|tier| write_tier(f, tier))?;
        writeln!(f, "\n[debug]\nshow_queries = {}", debug.show_queries)
    }
}

fn write_time(f: &mut Formatter<'_>, time: &TimeSettings) -> fmt::Result {
    let TimeSettings { fixed_delta, max_frame_delta, time_scale, substeps, interpolate } = time;
    writeln!(f, "\n[time]")?;
    let rate = (1.0 / fixed_delta).round();
    if 1.0 / rate == *fixed_delta {
        writeln!(f, "tick_rate = {rate}")?;
    } else {
        writeln!(f, "fixed_delta = {fixed_delta:?}")?;
    }
    writeln!(f, "max_frame_delta = {max_frame_delta:?}")?;
    writeln!(f, "time_scale = {}", time_scale.factor())?;
    writeln!(f, "substeps = {substeps}")?;
    writeln!(f, "interpolate = {interpolate}")
}

fn write_world(f: &mut Formatter<'_>, world: &WorldSettings) -> fmt::Result {
    writeln!(f, "\n[world]\ngravity = {:?}", world.gravity.to_array())?;
    writeln!(f, "air_friction = {:?}", world.air_friction)?;
    writeln!(f, "air_angular_friction = {:?}", world.air_angular_friction)?;
    writeln!(f, "max_bodies = {}", world.max_bodies)?;
    writeln!(f, "length_unit = {:?}", world.length_unit)?;
    writeln!(f, "limit = {:?}", world.limit)?;
    writeln!(f, "sleep = {}", world.sleep)?;
    writeln!(f, "seed = {}", world.seed)?;
    writeln!(f, "threads = {}", world.threads)
}

fn write_tier(f: &mut Formatter<'_>, tier: &LodTier) -> fmt::Result {
    writeln!(f, "\n[[lod]]")?;
    write_if_set(f, "range", tier.range)?;
    write_if_set(f, "view_angle_degrees", tier.view_angle_degrees)?;
    write_if_set(f, "dynamics_in_cell", tier.dynamics_in_cell)?;
    write_if_set(f, "cells_per_body", tier.cells_per_body)?;
    write_if_set(f, "pairs_per_body", tier.pairs_per_body)?;
    write_if_set(f, "contacts_per_body", tier.contacts_per_body)?;
    writeln!(f, "freeze_resting = {}", tier.freeze_resting)?;
    writeln!(f, "step_interval = {}", tier.step_interval)
}

fn write_if_set(f: &mut Formatter<'_>, key: &str, value: Option<impl fmt::Debug>) -> fmt::Result {
    value.map_or(Ok(()), |value| writeln!(f, "{key} = {value:?}"))
}
