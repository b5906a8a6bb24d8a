//! The hard limit of surfaces.

use scree_scheduler::{Pool, ResMut, system};

use super::system_params::ContextParam;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::Motion;
use crate::ccd::{SurfaceTouches, confine};
use crate::gameplay::{FrameStats, Stage};
use crate::shapes::Dim;

/// Tests every awake body's solved pose against each surface, corrects it, and publishes the hits.
#[system(name = "SurfaceCollision", group = InternalStepGroup, requires = PhysicsReady)]
pub fn surface_collision<D: Dim>(
    context: ContextParam<D>,
    mut motion: ResMut<Motion<D>>,
    mut touches: ResMut<SurfaceTouches<D>>,
    pool: Pool,
    mut frame_stats: ResMut<FrameStats>,
) {
    frame_stats
        .time(Stage::Surfaces, || confine(&context.context(), &mut motion, &mut touches.0, pool));
}
