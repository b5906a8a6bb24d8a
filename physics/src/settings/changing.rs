//! Changing the settings of a simulation that is running.

use super::Settings;
use super::reading::{At, Fault};

impl Settings {
    /// Refuses `next` if it differs from these in a way that needs a new start.
    pub(crate) fn check_change(&self, next: &Self) -> Result<(), Fault> {
        fixed(self.world.threads, next.world.threads).at("threads").at("world")?;
        fixed(self.world.length_unit, next.world.length_unit).at("length_unit").at("world")?;
        // Colliders and masks hold a layer by its place.
        for (index, name) in next.layers.names().enumerate() {
            let Ok(layer) = self.layers.find(name) else { continue };
            if layer.index() != index {
                let allowed =
                    format!("at place {}: a layer cannot move while running", layer.index());
                let fault = Fault::must_be(allowed).found(format_args!("{name:?}"));
                return Err(fault.at(index).at("names").at("layers"));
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
        changed
    }
}

fn fixed<T: PartialEq + std::fmt::Display>(running: T, next: T) -> Result<(), Fault> {
    if running == next {
        return Ok(());
    }
    Err(Fault::must_be(format_args!("{running}, as it cannot change while running")).found(next))
}
