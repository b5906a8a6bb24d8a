//! Applying the change of pose that the solver left.

use itertools::izip;
use scree_scheduler::Pool;

use crate::bodies::{
    BitSet, CHUNK, Flags, Geometry, GeometryChunk, Motion, MotionChunk, StepParams, ones,
};
use crate::map::ESCAPE_RADII;
use crate::math::{Coordinates, Pose, max};
use crate::shapes::Dim;
use crate::sleep::{RestSample, SleepTimer, is_idle};

/// What one chunk of bodies found as it moved.
#[derive(Clone, Debug, Default)]
struct Findings {
    /// The square of the furthest move, over the body's radius, of those that did not escape.
    drift: f32,
    escaped: Vec<u32>,
    out_of_bounds: Vec<u32>,
    idle: Vec<u32>,
    drowsy: bool,
}

/// Moves bodies, and keeps what it noticed until the next pass.
#[derive(Debug, Default)]
pub struct Integrator {
    chunks: Vec<Findings>,
}

impl Integrator {
    pub fn integrate<D: Dim>(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        samples: &mut Vec<RestSample>,
        params: &StepParams,
        pool: Pool,
    ) {
        self.chunks.resize_with(geometry.len().div_ceil(CHUNK), Findings::default);
        motion.unexported.add_all(&geometry.awake);
        let pool = geometry.select_pool(pool);
        samples.resize(if params.sleep { geometry.len() } else { 0 }, RestSample::default());
        let mut samples = samples.chunks_mut(CHUNK);
        let chunks =
            izip!(geometry.chunks_mut(params.interpolate), motion.chunks_mut(), &mut self.chunks);
        let chunks = chunks.map(move |chunk| (chunk, samples.next().unwrap_or_default()));
        pool.for_each(chunks, |((poses, motion, findings), samples)| {
            findings.integrate(poses, motion, samples, params)
        });
    }

    /// How far bodies moved, over their radii, at most; those that escaped aside.
    pub fn drift(&self) -> f32 {
        self.chunks.iter().map(|chunk| chunk.drift).fold(0.0, max).sqrt()
    }

    /// The bodies that moved more than [`ESCAPE_RADII`].
    pub fn escaped(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.escaped).copied()
    }

    /// The bodies whose position is beyond the world's limit, or not a number.
    pub fn out_of_bounds(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.out_of_bounds).copied()
    }

    /// The kinematic bodies that have stood still for long enough to be parked.
    pub fn idle(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.idle).copied()
    }

    /// Whether any body has been still for long enough to sleep.
    pub fn any_drowsy(&self) -> bool {
        self.chunks.iter().any(|chunk| chunk.drowsy)
    }
}

impl Findings {
    fn integrate<D: Dim>(
        &mut self,
        poses: GeometryChunk<D>,
        mut motion: MotionChunk,
        samples: &mut [RestSample],
        params: &StepParams,
    ) {
        self.escaped.clear();
        self.out_of_bounds.clear();
        self.idle.clear();
        let (mut drift, mut timer) = (0.0, SleepTimer::new(params));
        for at in ones(poses.awake) {
            let (ball, rotation) = (&mut poses.bounding_spheres[at], &mut poses.rotations[at]);
            let (start, radius) = (ball.centre.get::<D::Vector>(), ball.radius);
            if let Some(previous) = poses.previous.get_mut(at)
                && !BitSet::read(poses.blending, at)
            {
                *previous = Pose { position: start, rotation: *rotation };
            }
            let (shift, turn) = (
                motion.delta_position[at].get::<D::Vector>(),
                motion.delta_rotation[at].get::<D::Angular>(),
            );
            let end = start + shift;
            ball.centre.set(end);
            if turn != D::Angular::ZERO {
                *rotation = D::turned(*rotation, turn);
            }

            let (moved, size) = (shift.length_squared(), radius * radius);
            if moved > drift * size {
                if moved > ESCAPE_RADII * ESCAPE_RADII * size {
                    self.escaped.push((motion.first + at) as u32);
                } else {
                    drift = moved / size;
                }
            }
            if !params.holds(end) {
                self.out_of_bounds.push((motion.first + at) as u32);
            }
            if poses.flags[at].has(Flags::KINEMATIC) {
                if is_idle::<D>(&mut motion, at, params.seconds) {
                    self.idle.push((motion.first + at) as u32);
                }
            } else if params.sleep {
                timer.update::<D>(&mut motion, &mut samples[at], &poses, at);
            }
        }
        if params.interpolate {
            poses
                .blending
                .iter_mut()
                .zip(&*poses.awake)
                .for_each(|(blending, awake)| *blending |= awake);
        }
        (self.drift, self.drowsy) = (drift, timer.any_drowsy);
    }
}
