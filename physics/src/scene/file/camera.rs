//! The `[[camera]]` table.

use super::builder::SceneBuilder;
use super::placement::{or_zero, transform};
use crate::components::LodCamera;
use crate::config::{At, Mistake, Numbers, Positive, TableText, table};
use crate::math::Coordinates;
use crate::scene::entry::Template;
use crate::scene::lattice::Places;
use crate::shapes::Dim;

table! {
    /// A viewpoint for level of detail.
    pub(super) struct CameraTable {
        /// It need not be unique.
        name: Option<String>,
        /// Where it is.
        position: Option<Numbers>,
        /// Where it looks, at any length. Zero looks every way.
        forward: Option<Numbers>,
        /// Makes the view orthographic: how far it sees to each side.
        orthographic_radius: Option<Positive>,
        /// The game's own data, kept on the entity.
        extra: Option<TableText>,
    }
}

impl CameraTable {
    pub fn build<D: Dim>(self, scene: &mut SceneBuilder<D>) -> Result<(), Mistake> {
        let place = transform::<D>(&self.position, &None)?;
        let forward = match self.forward {
            Some(_) => or_zero(&self.forward).at("forward")?,
            // Into the screen, which in 2D is no direction at all.
            None => D::Vector::from_fn(|axis| if axis == 2 { -1.0 } else { 0.0 }),
        };
        let mut camera = LodCamera::perspective(place.position, forward);
        camera.orthographic_radius = self.orthographic_radius.map(f32::from);
        let name = self.name.as_deref().unwrap_or("camera");
        scene.add(name, self.extra, Template::Camera(camera), Places::at(place)).map(drop)
    }
}
