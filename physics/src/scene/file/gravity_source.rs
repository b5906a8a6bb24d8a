//! The `[[gravity_source]]` table.

use super::builder::SceneBuilder;
use super::placement::transform;
use super::size::Size;
use crate::components::GravitySource;
use crate::config::{Acceleration, Mistake, Numbers, TableText, set, table};
use crate::scene::entry::Template;
use crate::scene::lattice::Places;
use crate::shapes::Dim;

table! {
    /// Pulls bodies as a planet of even density does. It has no shape of its own.
    pub(super) struct GravitySourceTable {
        /// It need not be unique.
        name: Option<String>,
        /// Its centre.
        position: Option<Numbers>,
        /// The distance at which the pull is strongest.
        radius: Option<Size>,
        /// The acceleration at that distance.
        surface_gravity: Option<Acceleration>,
        /// The game's own data, kept on the entity.
        extra: Option<TableText>,
    }
}

impl GravitySourceTable {
    pub fn build<D: Dim>(self, scene: &mut SceneBuilder<D>) -> Result<(), Mistake> {
        let metre = scene.settings().world.length_unit;
        let mut source = GravitySource::new(metre, 9.81 * metre);
        set(&mut source.radius, self.radius);
        set(&mut source.surface_gravity, self.surface_gravity);
        let place = Places::at(transform(&self.position, &None)?);
        let name = self.name.as_deref().unwrap_or("gravity_source");
        scene.add(name, self.extra, Template::GravitySource(source), place).map(drop)
    }
}
