//! The hard limit of surfaces.

use scree_scheduler::{Pool, ResMut, system};

use super::params::SceneParam;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::Motion;
use crate::contacts::SurfaceTouches;
use crate::gameplay::{Stage, Tally};
use crate::shapes::Dim;

/// Tests every awake body's solved pose against each surface, corrects it, and publishes the hits.
#[system(name = "SurfaceCollision", group = InternalStepGroup, requires = PhysicsReady)]
pub fn surface_collision<D: Dim>(
    scene: SceneParam<D>,
    mut motion: ResMut<Motion<D>>,
    mut touches: ResMut<SurfaceTouches<D>>,
    pool: Pool,
    mut tally: ResMut<Tally>,
) {
    tally.time(Stage::Surfaces, || scene.scene().confine(&mut motion, &mut touches.0, pool));
}
