//! Handing each body its velocity and its change of pose.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::izip;
use scree_scheduler::Pool;
use smallvec::SmallVec;

use super::flight::{SAFE_MOVE, SLOWEST, fly};
use super::integration::{ExternalForces, axes, on_axes};
use super::phases::SolverBody;
use super::precession::{precess, precesses, tumble};
use super::solver_bodies::{AHEAD, Batch, Solved, SolverBodies};
use crate::bodies::{
    Acceleration, AngularVelocity, BitSet, CHUNK, Flags, Geometry, LinearVelocity, Motion,
    MotionChunk, StepParams, WORD, eights, ones,
};
use crate::math::{F32x8, LANES, Lanes, Quad, Xyz, load_eight, outlined, prefetch, with_lanes};
use crate::shapes::Dim;

/// The dynamic bodies whose move may take them through something. A resource.
#[derive(Debug, Default)]
pub struct Suspects {
    /// Those that move far, for their size.
    pub far: BitSet,
    /// Those that end far from the path along which their contacts were sought.
    pub deflected: BitSet,
}

impl Suspects {
    /// Has none, and room for all that are `awake`.
    pub fn reset(&mut self, awake: &BitSet) {
        for bits in [&mut self.far, &mut self.deflected] {
            bits.clone_from(awake);
            bits.clear();
        }
    }
}

/// A body's velocities at the end of a pass and its change of pose, each as two joined records.
#[derive(Clone, Copy)]
pub struct Outcome<L> {
    pub velocities: L,
    pub moves: L,
}

impl<L: Lanes> Outcome<L> {
    /// The spin and the turn.
    #[inline(always)]
    fn turning<D: Dim>(&self) -> [D::Angular; 2] {
        [self.velocities.split()[1].get(), self.moves.split()[1].get()]
    }

    #[inline(always)]
    fn set_turning<D: Dim>(&mut self, [spin, turn]: [D::Angular; 2]) {
        let [linear, angular] = self.velocities.split();
        let angular = AngularVelocity { velocity: Xyz::new(spin), ..angular.to() };
        self.velocities = L::join(linear, Quad::of(angular));
        self.moves = L::join(self.moves.split()[0], Quad::new(turn));
    }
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

    /// Whether a body that ends the pass with this `spin` has been turned by no contact or joint.
    #[inline(always)]
    fn is_free<D: Dim>(&self, spin: D::Angular, params: &StepParams) -> bool {
        self.fly(params.sub_steps, params.sub_step()).turning::<D>()[0] == spin
    }

    /// What the solver has made of the body, or free flight if it has no solver body.
    #[inline(always)]
    pub fn outcome<D: Dim>(
        &self,
        solved: Option<&SolverBody>,
        count: u32,
        seconds: f32,
    ) -> Outcome<L> {
        let Outcome { velocities, moves } = match solved {
            None => self.fly(count, seconds),
            Some(solved) => {
                let [linear, angular, delta_position, delta_rotation] = solved.results::<D>();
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
        let mut outcome = self.outcome::<D>(solved, params.sub_steps * span, params.sub_step());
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

    /// Lets the spin of one body with unequal moments of inertia wander.
    #[inline(never)]
    pub fn precess<D: Dim>(
        &self,
        mut outcome: Outcome<F32x8>,
        geometry: &Geometry<D>,
        body: usize,
        params: &StepParams,
    ) -> Outcome<F32x8> {
        let [spin, turn] = outcome.turning::<D>();
        if !precesses(geometry, body, turn) {
            return outcome;
        } else if self.is_free::<D>(spin, params) {
            outcome.set_turning::<D>(tumble(geometry, body, [spin, turn], params));
        } else {
            let (inertia, end) =
                (geometry.properties[body].inertia, D::turned(geometry.rotations[body], turn));
            outcome.set_turning::<D>([D::precess(spin, inertia, end, params.seconds), turn]);
        }
        outcome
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
    let mut held = SmallVec::<[u16; CHUNK]>::new();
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
            outcome = start.outcome::<D>(state, count, seconds);
            suspicion = match flags[at].has(Flags::DYNAMIC) {
                true => start.suspicion(outcome.moves, params.seconds, geometry, body, flags[at]),
                false => [false; 2],
            };
            let turning @ [spin, turn] = outcome.turning::<D>();
            if D::AXES == 3 && flags[at].has(Flags::PRECESSES) && precesses(geometry, body, turn) {
                match start.is_free::<D>(spin, params) {
                    true => outcome.set_turning::<D>(tumble(geometry, body, turning, params)),
                    false => held.push(at as u16),
                }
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
    if D::AXES == 3 && !held.is_empty() {
        outlined!(
            L,
            precess::<D, L>(geometry, (chunk.first, &held), (angular, turn), params.seconds)
        );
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
