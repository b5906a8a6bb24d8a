//! Free flight.
//!
//! With no constraint between them, the sub-steps of a pass sum to a formula. Its coefficients
//! depend only on the damping, which most neighbours share.

use super::integration::{axes, on_axes};
use crate::bodies::{Flags, Geometry, MotionChunk, StepParams, WORD};
use crate::math::{ALL_LANES, Lanes, Quad, set_bits};
use crate::shapes::Dim;

/// A move is safe while no point of the body goes further along any axis than this share of its
/// inner radius: in all, that is half of it.
pub const SAFE_MOVE: f32 = 0.28;

/// A slower velocity becomes zero. Damping would take it down to a subnormal number and leave it
/// there, where arithmetic is slow.
pub const SLOWEST: f32 = 1e-15;

/// What the sub-steps make of a body's two joined velocities and accelerations.
#[derive(Clone, Copy)]
struct Coefficients<L> {
    /// The damping that they are for.
    retention: L,
    /// What each adds to the velocity at the end, and to the move.
    to_velocity: [L; 2],
    to_move: [L; 2],
}

impl<L: Lanes> Coefficients<L> {
    #[inline(always)]
    fn new(retention: L, count: u32, seconds: f32) -> Self {
        // What is left of the first velocity, the sum of that over the sub-steps, and its sum in turn.
        let (mut kept, mut sum, mut sums) = (L::splat(1.0), L::splat(0.0), L::splat(0.0));
        let factor = L::select(axes::<L>(), retention, kept);
        for _ in 0..count {
            kept = kept * factor;
            sum = sum + kept;
            sums = sums + sum;
        }
        let seconds = on_axes::<L>(seconds);
        Self {
            retention,
            to_velocity: [kept, sum * seconds],
            to_move: [sum * seconds, sums * seconds * seconds],
        }
    }
}

#[inline(always)]
fn differ<L: Lanes>(a: L, b: L) -> bool {
    L::bits(a.le(b) & b.le(a)) != ALL_LANES
}

/// Flies the bodies of a chunk that have a bit in `words` through `span` passes. Sets the bits of
/// those that are far and deflected in `suspects`; see [`Suspects`](super::Suspects).
#[inline(always)]
pub fn fly<D: Dim, L: Lanes>(
    chunk: &mut MotionChunk,
    words: &[u64],
    span: u32,
    (geometry, params): (&Geometry<D>, &StepParams),
    suspects: &mut [&mut [u64]; 2],
) {
    // With one length for all, one check of an index serves.
    let (first, len) = (chunk.first, chunk.linear.len());
    let (linear, angular) = (&mut chunk.linear[..len], &mut chunk.angular[..len]);
    let (shift, turn) = (&mut chunk.delta_position[..len], &mut chunk.delta_rotation[..len]);
    let pulls = [&chunk.linear_acceleration[..len], &chunk.angular_acceleration[..len]];
    let (flags, materials) = (&geometry.flags[first..][..len], &geometry.materials[first..][..len]);
    let (count, sub_step) = (params.sub_steps * span, params.sub_step());
    let (seconds, linear_lanes) =
        (on_axes::<L>(params.seconds), L::join(Quad([1.0; 4]), Quad::ZERO));
    let mut known = Coefficients::new(L::splat(1.0), count, sub_step);
    for (nth, &word) in words.iter().enumerate() {
        for bit in set_bits(word) {
            let at = nth * WORD + bit;
            let pull = L::join(Quad::of(pulls[0][at]), Quad::of(pulls[1][at]));
            if differ(pull.broadcast_last(), known.retention) {
                known = Coefficients::new(pull.broadcast_last(), count, sub_step);
            }
            let start = L::join(Quad::of(linear[at]), Quad::of(angular[at]));
            let moves = start * known.to_move[0] + pull * known.to_move[1];
            [shift[at], turn[at]] = moves.split();
            let end = start * known.to_velocity[0] + pull * known.to_velocity[1];
            let end = L::select(end.magnitude().lt(on_axes(SLOWEST)), L::splat(0.0), end);
            // What is not written need not go back to memory.
            if differ(start, end) {
                let [new_linear, new_angular] = end.split();
                (linear[at], angular[at]) = (new_linear.to(), new_angular.to());
            }

            // The way of a long step is known to be clear.
            if span > 1 || !flags[at].has(Flags::DYNAMIC) {
                continue;
            }
            let arms = match flags[at].has(Flags::ROUND) {
                true => linear_lanes,
                false => {
                    linear_lanes
                        + (L::splat(1.0) - linear_lanes) * L::splat(geometry.radius(first + at))
                }
            };
            let (far, aside) = (moves * arms, (moves - start * seconds) * arms);
            let (far, aside) = (far.magnitude(), aside.magnitude());
            let safe = L::splat(SAFE_MOVE * materials[at].inner_radius);
            if L::bits(safe.lt(far.max(aside))) != 0 {
                suspects[0][nth] |= u64::from(L::bits(safe.lt(far)) != 0) << bit;
                suspects[1][nth] |= u64::from(L::bits(safe.lt(aside)) != 0) << bit;
            }
        }
    }
}
