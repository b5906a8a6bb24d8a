//! Applying the change of pose that the solver left.

use itertools::izip;
use scree_scheduler::Pool;

use super::islands::{SLEEP_SECONDS, SLEEP_SPEED};
use crate::bodies::{
    BitSet, CHUNK, Flags, Geometry, GeometryChunk, Motion, MotionChunk, Tuning, ones,
};
use crate::map::STRAY_RADII;
use crate::math::{Coordinates, Pose, max};
use crate::shapes::Dim;

/// What one chunk of bodies found as it moved.
#[derive(Clone, Debug, Default)]
struct Findings {
    /// The square of the furthest move, over the body's radius, of those that did not stray.
    drift: f32,
    strays: Vec<u32>,
    out_of_bounds: Vec<u32>,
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
        tuning: &Tuning,
        pool: Pool,
    ) {
        self.chunks.resize_with(geometry.len().div_ceil(CHUNK), Findings::default);
        motion.unexported.add_all(&geometry.awake);
        let pool = geometry.crew(pool);
        let chunks =
            izip!(geometry.chunks_mut(tuning.interpolate), motion.chunks_mut(), &mut self.chunks);
        pool.for_each(chunks, |(poses, motion, findings)| {
            findings.integrate(poses, motion, tuning)
        });
    }

    /// How far bodies moved, over their radii, at most; strays aside.
    pub fn drift(&self) -> f32 {
        self.chunks.iter().map(|chunk| chunk.drift).fold(0.0, max).sqrt()
    }

    /// The bodies that moved more than [`STRAY_RADII`].
    pub fn strays(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.strays).copied()
    }

    /// The bodies whose position is beyond the world's limit, or not a number.
    pub fn out_of_bounds(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.out_of_bounds).copied()
    }

    /// Whether any body has been still for long enough to sleep.
    pub fn any_drowsy(&self) -> bool {
        self.chunks.iter().any(|chunk| chunk.drowsy)
    }
}

impl Findings {
    fn integrate<D: Dim>(&mut self, poses: GeometryChunk<D>, motion: MotionChunk, tuning: &Tuning) {
        self.strays.clear();
        self.out_of_bounds.clear();
        let (mut drift, mut longest_rest) = (0.0, 0.0);
        let still = SLEEP_SPEED * tuning.metre;
        let (still_speed, still_move) =
            (still * still, (still * tuning.seconds) * (still * tuning.seconds));

        for at in ones(poses.awake) {
            let (ball, rotation) = (&mut poses.balls[at], &mut poses.rotations[at]);
            let (start, radius) = (ball.get::<D::Vector>(), ball.tag());
            if let Some(previous) = poses.previous.get_mut(at)
                && !BitSet::read(poses.blending, at)
            {
                *previous = Pose { position: start, rotation: *rotation };
            }
            let (shift, turn) =
                (motion.shift[at].get::<D::Vector>(), motion.turn[at].get::<D::Angular>());
            let end = start + shift;
            ball.set(end);
            if turn != D::Angular::ZERO {
                *rotation = D::turned(*rotation, turn);
                if poses.flags[at].has(Flags::PRECESSES) {
                    let spin = &mut motion.angular[at];
                    spin.set(poses.profiles[at].precess(spin.get(), *rotation, tuning.seconds));
                }
            }

            let (moved, size) = (shift.length_squared(), radius * radius);
            if moved > drift * size {
                if moved > STRAY_RADII * STRAY_RADII * size {
                    self.strays.push((motion.first + at) as u32);
                } else {
                    drift = moved / size;
                }
            }
            if !tuning.holds(end) {
                self.out_of_bounds.push((motion.first + at) as u32);
            }
            if tuning.sleep {
                // A body that is being pushed out of an overlap moves without any velocity.
                let speed = motion.linear[at].get::<D::Vector>().length_squared()
                    + motion.angular[at].get::<D::Angular>().length_squared() * size;
                let resting =
                    speed < still_speed && moved + turn.length_squared() * size < still_move;
                let may_sleep =
                    poses.flags[at] & (Flags::DYNAMIC | Flags::SLEEPLESS) == Flags::DYNAMIC;
                motion.rest[at] =
                    if resting && may_sleep { motion.rest[at] + tuning.seconds } else { 0.0 };
                longest_rest = max(longest_rest, motion.rest[at]);
            }
        }
        if tuning.interpolate {
            poses
                .blending
                .iter_mut()
                .zip(poses.awake)
                .for_each(|(blending, awake)| *blending |= awake);
        }
        (self.drift, self.drowsy) = (drift, longest_rest >= SLEEP_SECONDS);
    }
}
