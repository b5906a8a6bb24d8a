//! What acts along a row: a lock, or a spring, a motor and two limits.

use std::f32::consts::TAU;

use super::set::NO_LIMIT;
use crate::math::{F32x8, Lanes};
use crate::solver::stage::SubStep;

/// The frequency of a lock, over that of the sub-steps. Much stiffer, and a long chain whips.
const HERTZ_OVER_RATE: f32 = 0.375;
/// Above critical, so that a long chain settles.
const DAMPING_RATIO: f32 = 2.2;

/// The angle that a lock's spring swings through in a sub-step.
const ANGLE: f32 = TAU * HERTZ_OVER_RATE;
const DAMPED: f32 = 2.0 * DAMPING_RATIO + ANGLE;
/// The share of an error that a sub-step sets out to mend.
const BIAS_FACTOR: f32 = ANGLE / DAMPED;
/// The share of the rigid impulse that is applied.
const MASS_SCALE: f32 = ANGLE * DAMPED / (1.0 + ANGLE * DAMPED);

/// The change of speed that holds a row which is `error` out and would otherwise move at `speed`.
#[inline(always)]
pub fn hold<L: Lanes, const RELAXING: bool>(speed: L, error: L, step: &SubStep) -> L {
    if RELAXING {
        return -speed;
    }
    L::splat(-MASS_SCALE) * (speed + error * L::splat(BIAS_FACTOR / step.seconds))
}

/// The same for a limit that is `gap` away: the row may reach it within the sub-step.
#[inline(always)]
fn stop<L: Lanes, const RELAXING: bool>(speed: L, gap: L, step: &SubStep) -> L {
    let zero = L::splat(0.0);
    let reaching = -(speed + gap * L::splat(1.0 / step.seconds));
    L::select(zero.lt(gap), reaching, hold::<L, RELAXING>(speed, gap, step)).max(zero)
}

/// The springs, motors and limits of one row of eight joints.
#[derive(Clone, Copy)]
pub struct AxisDrive {
    pub low: F32x8,
    pub high: F32x8,
    pub rest: F32x8,
    pub speed: F32x8,
    /// The most impulse that the motor gives in a sub-step.
    pub strength: F32x8,
    /// The fields of [`SpringCoefficients`](super::def::SpringCoefficients).
    pub spring: [F32x8; 4],
    /// The spring's impulse in this sub-step. It is a true force, so relaxing leaves it alone.
    pub pull: F32x8,
}

impl AxisDrive {
    /// One that does nothing.
    pub const IDLE: Self = Self {
        low: F32x8([-NO_LIMIT; 8]),
        high: F32x8([NO_LIMIT; 8]),
        rest: F32x8::ZERO,
        speed: F32x8::ZERO,
        strength: F32x8::ZERO,
        spring: [F32x8::ZERO; 4],
        pull: F32x8::ZERO,
    };

    /// The whole impulse for a row at `position` that would otherwise move at `speed`. No more
    /// than `max_correction` beyond a limit counts.
    #[inline(always)]
    pub fn impulse<L: Lanes, const RELAXING: bool>(
        &mut self,
        [position, mut speed]: [L; 2],
        [mass, inv_effective_mass]: [L; 2],
        max_correction: L,
        step: &SubStep,
    ) -> L {
        let (zero, seconds) = (L::splat(0.0), L::splat(step.seconds));
        if !RELAXING {
            // Stepped implicitly, so that no stiffness is too much.
            let stiffness = (L::load(self.spring[0]) + L::load(self.spring[2]) * mass) * seconds;
            let damping = L::load(self.spring[1]) + L::load(self.spring[3]) * mass;
            let drag = (damping + stiffness) * seconds;
            let yielding = L::splat(1.0) / (L::splat(1.0) + drag * inv_effective_mass);
            let pull =
                stiffness * yielding * (L::load(self.rest) - position) - drag * yielding * speed;
            self.pull = L::select(zero.lt(mass), pull, zero).store();
        }
        let (pull, strength) = (L::load(self.pull), L::load(self.strength));
        speed = speed + pull * inv_effective_mass;
        let motor = (mass * (L::load(self.speed) - speed)).min(strength).max(-strength);
        speed = speed + motor * inv_effective_mass;

        let (low, high) = (L::load(self.low), L::load(self.high));
        let (above, below) =
            ((position - low).max(-max_correction), (high - position).max(-max_correction));
        let stopped =
            stop::<L, RELAXING>(speed, above, step) - stop::<L, RELAXING>(-speed, below, step);
        let held = hold::<L, RELAXING>(speed, above.min(max_correction), step);
        pull + motor + mass * L::select(low.lt(high), stopped, held)
    }
}
