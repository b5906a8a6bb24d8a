//! Handing each body its velocity and its change of pose.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::izip;
use scree_scheduler::Pool;

use super::flight::{SAFE_MOVE, SLOWEST, fly};
use super::integration::{ExternalForces, axes, on_axes};
use super::phases::SolverBody;
use super::solver_bodies::{AHEAD, Batch, Solved, SolverBodies};
use crate::bodies::{
    Acceleration, AngularVelocity, BitSet, CHUNK, Flags, Geometry, LinearVelocity, Motion,
    MotionChunk, StepParams, WORD, eights, ones,
};
use crate::math::{
    Coordinates, F32x8, LANES, Lanes, Quad, load_eight, outlined, prefetch, with_lanes,
};
use crate::shapes::Dim;

/// In a pass with a smaller turn, in radians, precession changes a spin by no larger share of itself.
const LEAST_PRECESSING_TURN: f32 = 1e-4;

/// The dynamic bodies whose move may take them through something. A resource.
#[derive(Debug, Default)]
pub struct Suspects {
    /// Those that move far, for their size.
    pub far: BitSet,
    /// Those that end far from the path along which their contacts were sought.
    pub deflected: BitSet,
}

/// A body's velocities at the end of a pass and its change of pose, each as two joined records.
#[derive(Clone, Copy)]
pub struct Outcome<L> {
    pub velocities: L,
    pub moves: L,
}

impl Outcome<F32x8> {
    #[inline(always)]
    fn loaded<L: Lanes>(self) -> Outcome<L> {
        Outcome { velocities: L::load(self.velocities), moves: L::load(self.moves) }
    }
}

/// What a body starts a pass with, each as two joined records.
#[derive(Clone, Copy)]
pub struct Start<L> {
    velocities: L,
    accelerations: L,
}

impl<L: Lanes> Start<L> {
    #[inline(always)]
    pub fn new(
        linear: LinearVelocity,
        angular: AngularVelocity,
        [on_linear, on_angular]: [Acceleration; 2],
    ) -> Self {
        Self {
            velocities: L::join(Quad::of(linear), Quad::of(angular)),
            accelerations: L::join(Quad::of(on_linear), Quad::of(on_angular)),
        }
    }

    #[inline(always)]
    fn stored(&self) -> Start<F32x8> {
        Start { velocities: self.velocities.store(), accelerations: self.accelerations.store() }
    }

    #[inline(always)]
    fn fly(&self, count: u32, seconds: f32) -> Outcome<L> {
        let (velocities, moves) =
            ExternalForces::new(self.accelerations, seconds).fly(self.velocities, count);
        Outcome { velocities, moves }
    }

    /// What the solver has made of the body, or free flight if it has no solver body.
    #[inline(always)]
    pub fn outcome(&self, solved: Option<&SolverBody>, count: u32, seconds: f32) -> Outcome<L> {
        let Outcome { velocities, moves } = match solved.copied() {
            None => self.fly(count, seconds),
            Some(mut solved) => {
                let [linear, angular, delta_position, delta_rotation] = *solved.quads();
                Outcome {
                    velocities: L::select(axes::<L>(), L::join(linear, angular), self.velocities),
                    moves: L::join(delta_position, delta_rotation) * on_axes(1.0),
                }
            }
        };
        let has_stopped = velocities.max(-velocities).lt(on_axes(SLOWEST));
        Outcome { velocities: L::select(has_stopped, L::splat(0.0), velocities), moves }
    }

    /// Whether `moves` over `seconds` make a dynamic body far, and whether deflected.
    #[inline(always)]
    pub fn suspicion<D: Dim>(
        &self,
        moves: L,
        seconds: f32,
        geometry: &Geometry<D>,
        body: usize,
        flags: Flags,
    ) -> [bool; 2] {
        let arm = if flags.has(Flags::ROUND) { 0.0 } else { geometry.radius(body) };
        let arms = L::join(Quad([1.0, 1.0, 1.0, 0.0]), Quad([arm, arm, arm, 0.0]));
        let safe = L::splat(SAFE_MOVE * geometry.materials[body].inner_radius);
        let (far, aside) = (moves * arms, (moves - self.velocities * L::splat(seconds)) * arms);
        [L::bits(safe.lt(far.max(-far))) != 0, L::bits(safe.lt(aside.max(-aside))) != 0]
    }
}

impl Start<F32x8> {
    /// The outcome of a long step, and whether that makes its body far, and whether deflected.
    #[inline(never)]
    fn long_step<D: Dim>(
        &self,
        solved: Option<&SolverBody>,
        geometry: &Geometry<D>,
        body: usize,
        params: &StepParams,
    ) -> (Outcome<F32x8>, [bool; 2]) {
        let span = geometry.long_steps.span(body);
        let mut outcome = self.outcome(solved, params.sub_steps * span, params.sub_step());
        if solved.is_none() {
            return (self.precess(outcome, geometry, body, &params.lengthened(span)), [false; 2]);
        }
        let slowed = outcome.velocities * F32x8::splat(1.0 / span as f32);
        outcome.velocities = F32x8::select(axes::<F32x8>(), slowed, outcome.velocities);
        // A ball may stray twice as far as in a pass, which still takes it through nothing.
        let (moves, seconds) =
            (outcome.moves * F32x8::splat(0.5), 0.5 * span as f32 * params.seconds);
        let [_, deflected] = self.suspicion(moves, seconds, geometry, body, geometry.flags[body]);
        (outcome, [true, deflected])
    }

    /// Lets the spin of a body with unequal moments of inertia wander, as Euler's equations have it.
    #[inline(never)]
    pub fn precess<D: Dim>(
        &self,
        outcome: Outcome<F32x8>,
        geometry: &Geometry<D>,
        body: usize,
        params: &StepParams,
    ) -> Outcome<F32x8> {
        let ([linear, angular], [delta_position, turn]) =
            (outcome.velocities.split(), outcome.moves.split());
        let (mut angular, mut turn) = (angular.to::<AngularVelocity>(), turn.get::<D::Angular>());
        let (properties, rotation) = (&geometry.properties[body], geometry.rotations[body]);
        // A lock takes up the torque that would make the axis wander.
        if turn.length_squared() < LEAST_PRECESSING_TURN * LEAST_PRECESSING_TURN
            || properties.body_def.locks.free_rotation::<D>() != D::Angular::splat(1.0)
        {
            return outcome;
        }
        let spin = angular.velocity.get::<D::Angular>();
        let unconstrained = self.fly(params.sub_steps, params.sub_step()).velocities.split()[1];
        if unconstrained.get::<D::Angular>() == spin {
            let mean = turn / params.seconds;
            let (tumbled, end) = D::tumble(mean, properties.inertia, rotation, params.seconds);
            angular.velocity.set(tumbled + (spin - mean));
            turn = with_revolutions(D::turn_between(rotation, end), turn);
        } else {
            // Its contacts and joints count on the turn that they were solved for.
            let end = D::turned(rotation, turn);
            angular.velocity.set(D::precess(spin, properties.inertia, end, params.seconds));
        }
        Outcome {
            velocities: F32x8::join(linear, Quad::of(angular)),
            moves: F32x8::join(delta_position, Quad::new(turn)),
        }
    }
}

/// `turn`, with as many whole revolutions as bring it nearest to `roughly`.
fn with_revolutions<A: Coordinates>(turn: A, roughly: A) -> A {
    use std::f32::consts::{PI, TAU};
    match turn.direction().filter(|_| roughly.length_squared() > PI) {
        Some(axis) => turn + axis * (TAU * ((roughly - turn).dot(axis) / TAU).round()),
        None => turn,
    }
}

impl SolverBodies {
    /// Hands each solver body's result back, and flies each other awake body through the pass.
    pub fn scatter<D: Dim>(
        &mut self,
        batch: &Batch<D>,
        motion: &mut Motion<D>,
        suspects: &mut Suspects,
        pool: Pool,
    ) {
        let Suspects { far, deflected } = suspects;
        for bits in [&mut *far, &mut *deflected] {
            bits.clone_from(&batch.geometry.awake);
            bits.clear();
        }
        let (solved, constrained) = self.solved(batch.geometry.len());
        let awake = batch.geometry.awake.chunks();
        let chunks = izip!(
            motion.chunks_mut(),
            awake,
            constrained.chunks_mut(CHUNK),
            far.chunks_mut(),
            deflected.chunks_mut()
        );
        pool.for_each(chunks, |(chunk, awake, constrained, far, deflected)| {
            with_lanes!(batch.params.isa, |lanes| {
                scatter_chunk(lanes, batch, solved, chunk, awake, constrained, [far, deflected]);
            });
        });
    }
}

#[inline(always)]
fn scatter_chunk<D: Dim, L: Lanes>(
    _: L,
    batch: &Batch<D>,
    solved: Solved,
    mut chunk: MotionChunk,
    awake: &[u64],
    constrained: &mut [AtomicBool],
    mut suspects: [&mut [u64]; 2],
) {
    let Batch { geometry, params, skipped, .. } = *batch;
    // Those that fly by the formula, by the length of their steps, and the others.
    let (mut flying, mut others) = ([[0; CHUNK / WORD]; 3], [0; CHUNK / WORD]);
    for (at, awake) in eights(awake) {
        let first = chunk.first + at;
        let precessing = Flags::PRECESSES.among::<L>(&load_eight(&geometry.flags, first));
        let wanted = awake & !skipped.eight_at(first);
        let free = wanted & !(marks(&constrained[at..]) | precessing);
        flying[0][at / WORD] |= u64::from(free) << (at % WORD);
        others[at / WORD] |= u64::from(wanted & !free) << (at % WORD);
    }
    let steps = geometry.long_steps.words.iter().skip(chunk.first / WORD).take(CHUNK / WORD);
    for (nth, steps) in steps.enumerate() {
        let free = flying[0][nth];
        flying[0][nth] = free & !steps.active;
        flying[1][nth] = free & steps.active & !steps.longest;
        flying[2][nth] = free & steps.longest;
    }
    for (span, words) in [1, 2, 4].into_iter().zip(&flying) {
        if *words != [0; _] {
            outlined!(L, fly::<D, L>(&mut chunk, words, span, (geometry, params), &mut suspects));
        }
    }

    let (len, count, seconds) = (constrained.len(), params.sub_steps, params.sub_step());
    // With one length for all, one check of an index serves.
    let (linear, angular) = (&mut chunk.linear[..len], &mut chunk.angular[..len]);
    let (shift, turn) = (&mut chunk.delta_position[..len], &mut chunk.delta_rotation[..len]);
    let accelerations = [&chunk.linear_acceleration[..len], &chunk.angular_acceleration[..len]];
    let flags = &geometry.flags[chunk.first..][..len];
    for at in ones(&others) {
        let body = chunk.first + at;
        let start =
            Start::<L>::new(linear[at], angular[at], [accelerations[0][at], accelerations[1][at]]);
        let mut state = None;
        if std::mem::take(constrained[at].get_mut()) {
            prefetch(solved.get(body + AHEAD));
            state = solved.get(body);
        }
        let (mut outcome, suspicion);
        if geometry.long_steps.is_active(body) {
            let long;
            (long, suspicion) = start.stored().long_step(state, geometry, body, params);
            outcome = long.loaded();
        } else {
            outcome = start.outcome(state, count, seconds);
            suspicion = match flags[at].has(Flags::DYNAMIC) {
                true => start.suspicion(outcome.moves, params.seconds, geometry, body, flags[at]),
                false => [false; 2],
            };
            if flags[at].has(Flags::PRECESSES) {
                let stored = Outcome {
                    velocities: outcome.velocities.store(),
                    moves: outcome.moves.store(),
                };
                outcome = start.stored().precess(stored, geometry, body, params).loaded();
            }
        }
        for (words, holds) in suspects.iter_mut().zip(suspicion) {
            if holds {
                words[at / WORD] |= 1 << (at % WORD);
            }
        }
        let [new_linear, new_angular] = outcome.velocities.split();
        (linear[at], angular[at]) = (new_linear.to(), new_angular.to());
        [shift[at], turn[at]] = outcome.moves.split();
    }
}

/// A bit for each of the first eight of `marked` that is set.
#[inline(always)]
fn marks(marked: &[AtomicBool]) -> u32 {
    let (eight, mut bits) = (&marked[..marked.len().min(LANES)], 0);
    match eight.first_chunk::<LANES>() {
        Some(eight) => {
            (0..LANES).for_each(|lane| bits |= u32::from(eight[lane].load(Relaxed)) << lane)
        }
        None => {
            (0..eight.len()).for_each(|lane| bits |= u32::from(eight[lane].load(Relaxed)) << lane)
        }
    }
    bits
}
