//! A scene as it is written, and the way from that to components.
//!
//! The comments on these fields are what an editor shows, through the schema. A new kind of table
//! is a file here with a `build`, and a line in [`SceneFile`]; if it names bodies, it finds them
//! with [`Builder::body_named`] and leaves a link.

mod body;
mod builder;
mod character;
mod fixtures;
mod joint;
mod material;
mod pairing;
mod repeat;
mod shape;

use super::Scene;
use crate::settings::reading::{At, Fault, Version, bounded, table};
use crate::settings::{Settings, SettingsFile};
use crate::shapes::Dim;
use builder::Builder;

/// The keys that a scene has and settings do not.
pub(super) const SCENE_KEYS: [&str; 7] =
    ["dimension", "settings", "body", "surface", "gravity_source", "camera", "joint"];

bounded! {
    Dimension(whole usize) = 2, 3, "2 or 3";
}

table! {
    /// A Scree scene.
    pub(super) struct SceneFile {
        /// The version of this format.
        #[serde(rename = "version")]
        _version: Option<Version>,
        /// In 2D, vectors have two numbers and turns have one.
        dimension: Dimension,
        /// Laid over the game's settings, key by key.
        settings: Option<SettingsFile>,
        /// Bodies, created in this order.
        body: Option<Vec<body::Body>>,
        /// Solid boundaries that no body ends up beyond.
        surface: Option<Vec<fixtures::Surface>>,
        /// Sources of radial gravity.
        gravity_source: Option<Vec<fixtures::GravitySource>>,
        /// Viewpoints for level of detail. The window starts from the first.
        camera: Option<Vec<fixtures::Camera>>,
        /// Joints between the bodies.
        joint: Option<Vec<joint::Joint>>,
    }
}

impl SceneFile {
    pub(super) fn build<D: Dim>(self, base: &Settings) -> Result<Scene<D>, Fault> {
        if self.dimension.0 != D::AXES {
            let fault = Fault::must_be(format_args!("{0} to be loaded into a {0}D world", D::AXES));
            return Err(fault.at("dimension"));
        }
        let settings = match self.settings {
            Some(written) => written.laid_over(base).at("settings")?,
            None => base.clone(),
        };
        let mut scene = Builder::new(settings);
        each(&self.body, |body| body.build(&mut scene)).at("body")?;
        each(&self.surface, |surface| surface.build(&mut scene)).at("surface")?;
        each(&self.gravity_source, |source| source.build(&mut scene)).at("gravity_source")?;
        each(&self.camera, |camera| camera.build(&mut scene)).at("camera")?;
        each(&self.joint, |joint| joint.build(&mut scene)).at("joint")?;
        for (index, body) in self.body.iter().flatten().enumerate() {
            body.link(index, &mut scene).at(index).at("body")?;
        }
        Ok(scene.finish())
    }
}

fn each<T>(
    tables: &Option<Vec<T>>,
    mut build: impl FnMut(&T) -> Result<(), Fault>,
) -> Result<(), Fault> {
    tables.iter().flatten().enumerate().try_for_each(|(index, table)| build(table).at(index))
}
