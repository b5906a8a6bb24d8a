//! The component that says where detail matters.

use serde::{Deserialize, Serialize};

use crate::shapes::Dim;

/// A viewpoint for level of detail. A body takes the best tier that any camera gives it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct LodCamera<D: Dim> {
    /// Where the camera is.
    pub position: D::Vector,
    /// Where it looks, at any length. Zero looks every way.
    pub forward: D::Vector,
    /// `None` for a perspective view, which a tier's view angle bounds. For an orthographic one,
    /// how far it sees to each side of its line of sight.
    pub orthographic_radius: Option<f32>,
}

impl<D: Dim> LodCamera<D> {
    /// A camera whose view is a cone.
    pub fn perspective(position: D::Vector, forward: D::Vector) -> Self {
        Self { position, forward, orthographic_radius: None }
    }

    /// A camera that sees `radius` to each side of its line of sight.
    pub fn orthographic(position: D::Vector, forward: D::Vector, radius: f32) -> Self {
        Self { position, forward, orthographic_radius: Some(radius) }
    }
}
