//! The stiff spring that stands for a lock, or for a limit that has been reached.

use std::f32::consts::TAU;

use crate::bodies::Refinement;
use crate::math::{Coordinates, Lanes, WideCoordinates};
use crate::solver::softness::inverse;
use crate::solver::stage::SubStep;

/// Its frequency, over that of the sub-steps. Much stiffer, and a long chain whips.
const HERTZ_OVER_RATE: f32 = 0.375;
/// Above critical, so that a long chain settles.
const DAMPING_RATIO: f32 = 2.2;

/// The angle that it swings through in a sub-step.
const ANGLE: f32 = TAU * HERTZ_OVER_RATE;
const DAMPED: f32 = 2.0 * DAMPING_RATIO + ANGLE;
/// The share of an error that a sub-step sets out to correct.
const BIAS_FACTOR: f32 = ANGLE / DAMPED;
/// The same in a direct solve. A contact that bears a heavy load through a light link finds its
/// impulse slowly, and leaves the rest as an error in the joints. Correcting that faster than the
/// contact gives way would make the load bounce ever higher.
const DIRECT_BIAS: f32 = 0.05;
/// The refinement that a direct solve counts as: more than any that sweeps get.
pub const DIRECT_REFINEMENT: f32 = (2 << Refinement::HIGHEST) as f32;
/// The share of the rigid impulse that is applied.
const MASS_SCALE: f32 = ANGLE * DAMPED / (1.0 + ANGLE * DAMPED);

/// The fastest that an error is corrected, in metres a second, so that an end which is teleported
/// draws the other after it without a fling. The force has no such bound.
const MAX_CORRECTION_SPEED: f32 = 10.0;
/// Likewise, in radians a second.
const MAX_CORRECTION_RATE: f32 = 20.0;

/// The share of its slack that a lock takes up in a second.
const TAKE_UP_RATE: f32 = 5.0;

/// The speed that a push leaves to a row which is `error` out and would otherwise have `speed`.
#[inline(always)]
pub fn pushed_speed<L: Lanes>(speed: L, error: L, step: &SubStep) -> L {
    speed * L::splat(1.0 - MASS_SCALE) - error * L::splat(MASS_SCALE * BIAS_FACTOR * step.rate)
}

/// [`pushed_speed`] along each axis.
#[inline(always)]
pub fn pushed_velocity<L: Lanes, V: WideCoordinates<L>>(
    mut velocity: V,
    error: V,
    step: &SubStep,
) -> V {
    for axis in 0..V::One::LEN {
        *velocity.axis_mut(axis) = pushed_speed(velocity.axis(axis), error.axis(axis), step);
    }
    velocity
}

/// The speed that a direct push aims at, for a row which is `error` out.
#[inline(always)]
pub fn correcting_speed<L: Lanes>(error: L, step: &SubStep) -> L {
    error * L::splat(-DIRECT_BIAS / step.seconds)
}

/// The impulse for each unit of speed by which a row of this `mass` falls short of that.
#[inline(always)]
pub fn lock_weight(mass: f32) -> f64 {
    f64::from(mass) * f64::from(ANGLE * DAMPED)
}

/// The bound on [`pushed_speed`].
#[inline(always)]
pub fn max_speed(is_angle: bool, step: &SubStep) -> f32 {
    if is_angle { MAX_CORRECTION_RATE } else { MAX_CORRECTION_SPEED * step.metre }
}

/// How far a lock that is not refined would give, from its `error` and the `change` of speed that
/// it makes in a sub-step. An impact is a load with no error, and a teleport an error with no load.
#[inline(always)]
pub fn sag<L: Lanes>(error: L, change: L, step: &SubStep) -> L {
    let steady = change * L::splat(step.seconds / (ANGLE * ANGLE));
    error.min(steady) * L::splat(step.refinement * step.refinement)
}

/// The share of an `error` that a push is to leave alone in this pass. `last` is the part that
/// acted at the end of the last pass, which had `last_refinement`.
///
/// A lock that is refined gets stiffer. Were it to pull on all of its stretch, it would fling its
/// load; so it keeps its force, and takes up the rest slowly.
#[inline(always)]
pub fn slack_share<L: Lanes>(
    error: L,
    last: L,
    last_refinement: L,
    refinement: f32,
    step: &SubStep,
) -> L {
    let unrefined = last * last_refinement * last_refinement;
    let needed = unrefined * L::splat(1.0 / (refinement * refinement));
    let slack = (error.min(unrefined) - needed).max(L::splat(0.0));
    slack * inverse(error) * L::splat(1.0 / (1.0 + TAKE_UP_RATE * step.pass))
}

#[inline(always)]
pub fn abs<L: Lanes>(value: L) -> L {
    value.max(-value)
}
