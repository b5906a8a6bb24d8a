//! Keeping bodies on the right side of surfaces.
//!
//! Surfaces have ordinary contacts too, which is what holds a pile up. This is the hard limit
//! behind them, for the load or speed that soft contacts give way to.

use itertools::izip;
use scree_scheduler::Pool;

use crate::bodies::{CHUNK, Flags, Motion, MotionChunk, ones};
use crate::contacts::{CollisionContext, SLOP_OVER_MARGIN};
use crate::math::{Coordinates, Pose, max};
use crate::shapes::{Dim, separation};

/// How many times a body is pushed out, where one surface pushes it into another.
const ROUNDS: usize = 8;

/// A body that ends its pass on a surface.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceTouch<D: Dim> {
    pub body: u32,
    pub surface: u32,
    /// Out of the surface.
    pub normal: D::Vector,
    pub point: D::Vector,
    /// How far in the solver had left the body.
    pub depth: f32,
}

/// The touches of the current pass, by [`CHUNK`] of bodies.
#[derive(Debug, Default)]
pub struct SurfaceTouches<D: Dim>(pub Vec<Vec<SurfaceTouch<D>>>);

/// Corrects each awake body's solved pose against every surface. Lists what touches one in
/// `touches`, by [`CHUNK`] of bodies.
pub fn confine<D: Dim>(
    context: &CollisionContext<D>,
    motion: &mut Motion<D>,
    touches: &mut Vec<Vec<SurfaceTouch<D>>>,
    pool: Pool,
) {
    touches.iter_mut().for_each(Vec::clear);
    if context.map.surfaces.is_empty() {
        return;
    }
    touches.resize_with(touches.len().max(context.geometry.len().div_ceil(CHUNK)), Vec::new);
    let chunks = izip!(motion.chunks_mut(), context.geometry.awake.chunks(), touches);
    context.geometry.select_pool(pool).for_each(chunks, |(mut chunk, awake, touches)| {
        for at in ones(awake) {
            confine_body(context, &mut chunk, at, |touch| touches.push(touch));
        }
    });
}

/// Corrects the pose of the body `at` in its chunk, and reports the surfaces that it touches.
#[inline]
pub fn confine_body<D: Dim>(
    context: &CollisionContext<D>,
    chunk: &mut MotionChunk,
    at: usize,
    mut report: impl FnMut(SurfaceTouch<D>),
) {
    let (geometry, body) = (context.geometry, chunk.first + at);
    if !geometry.flags[body].has(Flags::DYNAMIC) {
        return;
    }
    let radius = geometry.radius(body);
    // Contacts rest within this overlap; correcting any less would fight them.
    let allowed = context.params.margin(radius);
    let touching = 2.0 * SLOP_OVER_MARGIN * allowed;
    for round in 0..ROUNDS {
        let mut pushed = false;
        for &surface in &context.map.surfaces {
            let position = geometry.centre(body) + chunk.delta_position[at].get();
            if !geometry.nears_surface(surface as usize, position, radius + touching) {
                continue;
            }
            let rotation = D::turned(geometry.rotations[body], chunk.delta_rotation[at].get());
            let origin = geometry.origin_at(body, Pose { position, rotation });
            let mut deepest: Option<SurfaceTouch<D>> = None;
            context.part_pairs([body, surface as usize], &origin, touching, |a, b| {
                let Some(gap) = separation(a.placed, b.placed, touching) else { return };
                if deepest.is_none_or(|deepest| -gap.distance > deepest.depth) {
                    let (normal, point, depth) = (-gap.normal, gap.point, -gap.distance);
                    deepest =
                        Some(SurfaceTouch { body: body as u32, surface, normal, point, depth });
                }
            });
            let Some(touch) = deepest else { continue };
            if round == 0 {
                report(touch);
            }
            if touch.depth > 1.01 * allowed {
                let velocity = chunk.linear[at].velocity.get::<D::Vector>();
                chunk.linear[at]
                    .velocity
                    .set(velocity + touch.normal * max(-velocity.dot(touch.normal), 0.0));
                let shift = chunk.delta_position[at].get::<D::Vector>();
                chunk.delta_position[at].set(shift + touch.normal * (touch.depth - allowed));
                pushed = true;
            }
        }
        if !pushed {
            return;
        }
    }
}
