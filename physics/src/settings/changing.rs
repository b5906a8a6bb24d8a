//! Changing the settings of a simulation that is running.

use super::tables::Settings;
use crate::config::{At, Mistake};

impl Settings {
    /// Refuses `next` if it differs from these in a way that needs a new start.
    pub(crate) fn check_change(&self, next: &Self) -> Result<(), Mistake> {
        fixed(self.world.threads, next.world.threads).at("threads").at("world")?;
        fixed(self.world.length_unit, next.world.length_unit).at("length_unit").at("world")?;
        // Colliders and masks hold a layer by its place.
        for (index, name) in next.layers.names().enumerate() {
            let Ok(layer) = self.layers.find(name) else { continue };
            if layer.index() != index {
                let allowed =
                    format!("at place {}: a layer cannot move while running", layer.index());
                let mistake = Mistake::must_be(allowed).found(format_args!("{name:?}"));
                return Err(mistake.at(index).at("names").at("layers"));
            }
        }
        Ok(())
    }

    /// These settings, with each key on which `from` and `to` differ taken from `to`.
    pub(crate) fn with_changes(&self, from: &Self, to: &Self) -> Self {
        let mut changed = self.clone();
        macro_rules! carry {
            ($($($key:ident).+),+) => {$(
                if from.$($key).+ != to.$($key).+ {
                    changed.$($key).+.clone_from(&to.$($key).+);
                }
            )+};
        }
        carry!(time.fixed_delta, time.max_frame_delta, time.time_scale, time.substeps);
        carry!(time.interpolate, world.gravity, world.air_friction, world.air_angular_friction);
        carry!(world.max_bodies, world.length_unit, world.limit, world.sleep, world.seed);
        carry!(world.threads, solver.iterations, solver.max_push_out_speed, map.cell_width);
        carry!(layers, lod, debug.show_queries);
        // An equal table may have moved within its file.
        if from.game != to.game || self.game == to.game {
            changed.game.clone_from(&to.game);
        }
        changed
    }
}

fn fixed<T: PartialEq + std::fmt::Display>(running: T, next: T) -> Result<(), Mistake> {
    if running == next {
        return Ok(());
    }
    Err(Mistake::must_be(format_args!("{running}, as it cannot change while running")).found(next))
}
