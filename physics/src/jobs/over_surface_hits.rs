//! The job over surface hits.

use std::iter::repeat;

use hecs::Entity;
use scree_scheduler::{Res, SystemParam};

use super::{BodyJob, MidPass, Outlet};
use crate::bodies::Flags;
use crate::ccd::SurfaceTouches;
use crate::gameplay::{BodiesMut, BodyMut};
use crate::shapes::Dim;

/// Where a body's solved pose meets a `Surface`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit<D: Dim> {
    /// The surface's entity.
    pub surface: Entity,
    /// A point on the surface, in the world.
    pub point: D::Vector,
    /// The unit vector out of the surface.
    pub normal: D::Vector,
    /// How far into the surface the solver had left the body; about 0 for one at rest.
    pub depth: f32,
}

/// The awake bodies that end this pass on a `Surface`. A parameter for systems in
/// `PhysicsUserGroup`.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// #[system(group = PhysicsUserGroup)]
/// fn trampolines(hits: SurfaceHits, mut bodies: BodiesMut) {
///     hits.par_for_each(&mut bodies, |mut body, hit| body.set_velocity(hit.normal * 5.0));
/// }
/// ```
#[derive(SystemParam)]
pub struct SurfaceHits<'a, D: Dim> {
    touches: Res<'a, SurfaceTouches<D>>,
    _mid_pass: Res<'a, MidPass>,
}

impl<D: Dim> SurfaceHits<'_, D> {
    /// Calls `job` once for each body and surface that it touches, on all threads.
    pub fn par_for_each(
        &self,
        bodies: &mut BodiesMut<D>,
        job: impl Fn(BodyMut<'_, D>, SurfaceHit<D>) + Sync,
    ) {
        self.visit(&mut bodies.awake(), repeat(()), |body, hit, ()| job(body, hit));
    }

    /// Like [`par_for_each`](Self::par_for_each), with results that reach `outlet` in body order.
    pub fn par_for_each_into<O: Outlet>(
        &self,
        bodies: &mut BodiesMut<D>,
        outlet: O,
        job: impl Fn(BodyMut<'_, D>, SurfaceHit<D>, &mut O::Buffer) + Sync,
    ) {
        bodies.awake().buffered(outlet, |bodies, buffers| {
            self.visit(bodies, buffers.iter_mut(), |body, hit, buffer| job(body, hit, buffer));
        });
    }

    fn visit<E: Send>(
        &self,
        job: &mut BodyJob<D>,
        extras: impl Iterator<Item = E>,
        visit: impl Fn(BodyMut<'_, D>, SurfaceHit<D>, &mut E) + Sync,
    ) {
        if !job.bodies.physics_time.in_pass() {
            return;
        }
        job.chunks(self.touches.0.iter().zip(extras), |mut chunk, _, (touches, mut extra)| {
            let geometry = chunk.context.geometry;
            for touch in touches {
                let (body, surface) = (touch.body as usize, touch.surface as usize);
                if (geometry.flags[body] | geometry.flags[surface]).has(Flags::FRESH) {
                    // Teleported since.
                    continue;
                }
                let hit = SurfaceHit {
                    surface: geometry.entities[surface],
                    point: touch.point,
                    normal: touch.normal,
                    depth: touch.depth,
                };
                let at = body - chunk.motion.first;
                visit(chunk.body(at), hit, &mut extra);
            }
        });
    }
}
