//! The instances of one frame, and the parts that they are made from.

use scree_physics::Dim;
use scree_physics::generic::{Collider, PartShape};

use super::instance::Instance;
use super::models::{Model, Models};

#[derive(Default)]
pub struct Picture {
    pub balls: Vec<Instance>,
    pub models: Models,
    pub tiles_behind: Vec<Instance>,
    pub tiles: Vec<Instance>,
    pub lines: Vec<Instance>,
    /// Of the scene as it was loaded.
    pub scene_radius: f32,
    /// The first id of a dynamic body in that scene, and how many ids they span.
    pub strata: (f32, f32),
}

impl Picture {
    pub fn instance_count(&self) -> usize {
        let lists = [&self.balls, &self.tiles_behind, &self.tiles, &self.lines].map(Vec::len);
        self.models.iter().map(Model::instance_count).chain(lists).sum()
    }
}

/// One part of a collider or surface, about to be drawn.
pub struct DrawnPart<'a, D: Dim> {
    pub shape: PartShape<'a, D>,
    /// Its place and colour.
    pub instance: Instance,
    pub moves: bool,
    pub owner: Option<&'a Collider<D>>,
}
