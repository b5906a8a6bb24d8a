//! Soft contacts: a stiff, well-damped spring, stepped implicitly.
//!
//! The coefficients are those of Erin Catto's "Soft Constraints" (GDC 2011) and "Solver2D" (2024).

use std::f32::consts::TAU;

use crate::bodies::StepParams;
use crate::math::{F32x8, Lanes, min};

/// The frequency of a contact between dynamic bodies, over that of the sub-steps. A stiffer spring
/// is more than one sweep can settle, and a pile then trembles.
const HERTZ_OVER_RATE: f32 = 1.0 / 6.0;
/// How much higher it is against a body that cannot move, which needs no settling.
const GROUNDED_STIFFENING: f32 = 2.0;
/// Well above critical, so that bodies pushed out of each other do not spring apart.
const DAMPING_RATIO: f32 = 5.0;
/// The frequency of the softest contact, over that of a hard one.
const SOFTEST: f32 = 0.04;

/// How fast dynamic bodies are pushed apart while level of detail has caps, in metres a second.
///
/// A capped pile sinks into itself. When it gets its contacts back they all push at once, and
/// their speeds add up layer by layer; at the usual speed that would throw the top into the air.
const EASING_SPEED: f32 = 0.05;

/// A gap that nothing closes within a sub-step.
const OUT_OF_REACH: f32 = 1e12;

/// What every row needs to know about a sub-step.
#[derive(Clone, Copy, Debug)]
pub struct SubStep {
    pub seconds: f32,
    /// The length of the whole pass.
    pub pass: f32,
    pub push_out_speed: f32,
    pub metre: f32,
    /// A hard contact that would push faster than this pushes at just this speed.
    easing_speed: f32,
    /// Whether this is the last relaxing of the pass.
    pub is_ending: bool,
}

impl SubStep {
    pub fn new(params: &StepParams, has_caps: bool) -> Self {
        let StepParams { seconds: pass, push_out_speed, metre, .. } = *params;
        let easing_speed =
            if has_caps { min(EASING_SPEED * metre, push_out_speed) } else { f32::MAX };
        Self {
            seconds: params.sub_step(),
            pass,
            push_out_speed,
            metre,
            easing_speed,
            is_ending: false,
        }
    }

    pub fn ending(&self, is_ending: bool) -> Self {
        Self { is_ending, ..*self }
    }

    /// The gap to relax a contact by, whose points together have the impulse `load`.
    ///
    /// No hit may begin as a pass ends. It would end in the next, and its event would have only a
    /// part of its impulse.
    #[inline(always)]
    pub fn relaxing_gap<L: Lanes>(&self, gap: L, load: L) -> L {
        let zero = L::splat(0.0);
        match self.is_ending {
            true => L::select(zero.lt(gap) & load.le(zero), L::splat(OUT_OF_REACH), gap),
            false => gap,
        }
    }

    /// For contacts with what cannot move, which are never capped.
    #[inline(always)]
    pub fn grounded(&self) -> Self {
        Self { easing_speed: f32::MAX, ..*self }
    }
}

/// The springs of eight contacts.
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The speed at which an overlap is pushed out, over its depth. Negative for a soft contact,
    /// which stays a spring while relaxing.
    rate: F32x8,
    /// The share of the rigid impulse that is applied.
    scale: F32x8,
}

impl Softness {
    #[inline(always)]
    pub fn new<L: Lanes>(softness: L, grounded: bool, step: &SubStep) -> Self {
        let one = L::splat(1.0);
        let firmness = (one - softness) * (one - softness);
        let hard = TAU * HERTZ_OVER_RATE * if grounded { GROUNDED_STIFFENING } else { 1.0 };
        // The angle that the spring swings through in a sub-step.
        let angle = L::splat(hard) * (L::splat(SOFTEST) + L::splat(1.0 - SOFTEST) * firmness);
        let damped = L::splat(2.0) + L::splat(2.0 * (DAMPING_RATIO - 1.0)) * firmness + angle;
        let rate = angle / (damped * L::splat(step.seconds));
        Self {
            rate: L::select(L::splat(0.0).lt(softness), -rate, rate).store(),
            scale: (angle * damped / (one + angle * damped)).store(),
        }
    }

    /// The normal impulse that a contact should have, given the one that it has.
    ///
    /// With a gap left, the bodies may close it within the sub-step and no more. In overlap they
    /// are pushed apart; or, when `RELAXING`, only kept from closing further.
    #[inline(always)]
    pub fn impulse<L: Lanes, const RELAXING: bool>(
        &self,
        impulse: L,
        mass: L,
        speed: L,
        gap: L,
        step: &SubStep,
    ) -> L {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let (rate, mut scale) = (L::load(self.rate), L::load(self.scale));
        let mut push = (gap * rate.max(-rate)).max(L::splat(-step.push_out_speed));
        if RELAXING {
            let soft = rate.lt(zero);
            (push, scale) = (L::select(soft, push, zero), L::select(soft, scale, one));
        }
        let (apart, mut least) = (zero.lt(gap), zero);
        if !RELAXING && step.easing_speed < f32::MAX {
            // So gentle a spring holds little weight, so it never gives way. Were its push rigid
            // too, a jammed layer would build up force until it buckled.
            let easing = L::splat(-step.easing_speed);
            let eased = (gap * rate).lt(easing);
            push = L::select(eased, easing, push);
            least = L::select(eased, impulse - mass * speed, zero).max(zero);
        }
        let bias = L::select(apart, gap * L::splat(1.0 / step.seconds), push);
        (L::select(apart, one, scale) * (impulse - mass * (speed + bias))).max(least)
    }
}

/// The inverse of `value`, or zero where nothing can move.
#[inline(always)]
pub fn inverse<L: Lanes>(value: L) -> L {
    let zero = L::splat(0.0);
    L::select(zero.lt(value), L::splat(1.0) / value, zero)
}

/// What to multiply a vector by, whose length is the root of `squared`, to keep it within `limit`.
#[inline(always)]
pub fn shortening<L: Lanes>(squared: L, limit: L) -> L {
    (limit / (squared + L::splat(f32::MIN_POSITIVE)).sqrt()).min(L::splat(1.0))
}
