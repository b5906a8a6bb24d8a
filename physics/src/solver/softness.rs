//! Soft contacts: a stiff, well-damped spring, stepped implicitly.
//!
//! The coefficients are those of Erin Catto's "Soft Constraints" (GDC 2011) and "Solver2D" (2024).

use std::f32::consts::TAU;

use super::stage::SubStep;
use crate::bodies::{BitSet, Motion};
use crate::math::{F32x8, LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;

/// The frequency of a contact between dynamic bodies, over that of the sub-steps. A stiffer spring
/// is more than one sweep can settle, and a pile then trembles.
const HERTZ_OVER_RATE: f32 = 1.0 / 6.0;
/// How much higher it is against a body that cannot move, which needs no settling.
const GROUNDED_STIFFENING: f32 = 2.0;
/// Well above critical, so that bodies pushed out of each other do not spring apart.
const DAMPING_RATIO: f32 = 5.0;
/// The frequency of the softest contact, over that of a hard one.
const SOFTEST: f32 = 0.04;
/// How fast a refined contact may open, over its depth, in each second. Its stiff spring would give
/// back more than went into an overlap that was made while it was softer, and throw what it bears.
const RECOVERY_RATE: f32 = 6.0;

/// An eased contact that opens at this many times its speed lets go at once. A jammed layer that
/// buckles would otherwise be thrown by the impulses that it held.
const BURSTING: f32 = 6.0;
/// Nor does it hold more than would give the heavier of its bodies this speed, in metres a second,
/// in one sub-step. Stress gathers in a jam, and a body that slips out leaves with it.
const MOST_HELD: f32 = 1.0;

/// The angle that a hard contact's spring swings through in a sub-step.
pub const fn hard_angle(grounded: bool) -> f32 {
    TAU * HERTZ_OVER_RATE * if grounded { GROUNDED_STIFFENING } else { 1.0 }
}

/// The springs of eight contacts.
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The speed at which an overlap is pushed out, over its depth. Negative for a soft contact,
    /// which stays a spring while relaxing.
    rate: F32x8,
    /// The share of the rigid impulse that is applied.
    scale: F32x8,
    /// The speed at which it gives way, over the speed that its impulse would give.
    compliance: F32x8,
    /// A hard contact that would push faster than this pushes at just this speed.
    easing_speed: F32x8,
    /// And then has no greater impulse than this.
    most_held: F32x8,
}

/// The terms of one point's equation, beside its speed.
pub struct Bias<L: Lanes> {
    /// The speed at which the point may close; negative if it must open.
    pub speed: L,
    /// As [`Softness::compliance`]; zero where the point is rigid.
    pub compliance: L,
    /// Where the spring is too gentle to hold weight, and so must not give way.
    pub eased: L::Mask,
}

impl Softness {
    #[inline(always)]
    pub fn new<L: Lanes>(softness: L, grounded: bool, step: &SubStep) -> Self {
        let (one, soft) = (L::splat(1.0), L::splat(0.0).lt(softness));
        let firmness = (one - softness) * (one - softness);
        // Refinement stiffens only what is meant to be hard.
        let slowing = L::select(soft, L::splat(1.0 / step.refinement), one);
        let frequency = (L::splat(SOFTEST) + L::splat(1.0 - SOFTEST) * firmness) * slowing;
        let angle = L::splat(hard_angle(grounded)) * frequency;
        let damped = L::splat(2.0) + L::splat(2.0 * (DAMPING_RATIO - 1.0)) * firmness + angle;
        let rate = angle / (damped * L::splat(step.seconds));
        Self {
            rate: L::select(soft, -rate, rate).store(),
            scale: (angle * damped / (one + angle * damped)).store(),
            compliance: (one / (angle * damped)).store(),
            easing_speed: F32x8([f32::MAX; LANES]),
            most_held: F32x8::ZERO,
        }
    }

    /// Has some `lanes` of eight pairs of `bodies` part gently.
    #[inline(always)]
    pub fn easing<D: Dim, L: Lanes>(
        mut self,
        lanes: u32,
        [first, second]: &[[u32; LANES]; 2],
        motion: &Motion<D>,
        step: &SubStep,
    ) -> Self {
        if lanes != 0 {
            let speed =
                |lane: usize| if lanes >> lane & 1 != 0 { step.easing_speed() } else { f32::MAX };
            let heavier = inverse(D::WideVector::<L>::fetch(&motion.linear, first).1)
                .max(inverse(D::WideVector::<L>::fetch(&motion.linear, second).1));
            self.easing_speed = F32x8(std::array::from_fn(speed));
            self.most_held = (heavier * L::splat(MOST_HELD * step.metre)).store();
        }
        self
    }

    /// The greatest impulse of an eased point that opens at `speed`.
    #[inline(always)]
    pub fn most_eased<L: Lanes>(&self, speed: L, step: &SubStep) -> L {
        let bursts = L::splat(BURSTING * step.easing_speed()).lt(speed);
        L::select(bursts, L::splat(0.0), L::load(self.most_held))
    }

    /// With a gap left, a point may close it within the sub-step and no more. In overlap it is
    /// pushed open; or, when `RELAXING`, only kept from closing further.
    #[inline(always)]
    pub fn bias<L: Lanes, const RELAXING: bool>(&self, gap: L, step: &SubStep) -> Bias<L> {
        let (zero, rate) = (L::splat(0.0), L::load(self.rate));
        let (apart, soft) = (zero.lt(gap), rate.lt(zero));
        let mut push = gap * rate.max(-rate);
        let (mut compliance, mut eased) = (L::load(self.compliance), zero.lt(zero));
        push = push.max(L::splat(-step.push_out_speed));
        if RELAXING {
            (push, compliance) = (L::select(soft, push, zero), L::select(soft, compliance, zero));
        } else if step.any_easing {
            // Were so gentle a push rigid too, a jammed layer would build up force until it buckled.
            let easing = -L::load(self.easing_speed);
            eased = (gap * rate).lt(easing) & gap.lt(zero);
            push = L::select(eased, easing, push);
        }
        Bias {
            speed: L::select(apart, gap * L::splat(step.rate), push),
            compliance: compliance.keep(gap.le(zero)),
            eased,
        }
    }

    /// For a refined contact: the least speed, counted as [`Bias::speed`] is, that its spring may
    /// ask for.
    #[inline(always)]
    pub fn recovery<L: Lanes>(&self, gap: L) -> L {
        let speed = gap * L::splat(RECOVERY_RATE);
        let is_soft = L::load(self.rate).lt(L::splat(0.0));
        L::select(is_soft, gap * -L::load(self.rate), speed).min(L::splat(0.0))
    }

    /// The normal impulse that a contact of one point should have, given the one that it has.
    #[inline(always)]
    pub fn impulse<L: Lanes, const RELAXING: bool>(
        &self,
        impulse: L,
        effective_mass: L,
        speed: L,
        gap: L,
        step: &SubStep,
    ) -> L {
        let (zero, bias) = (L::splat(0.0), self.bias::<L, RELAXING>(gap, step));
        let springy =
            if RELAXING { gap.le(zero) & L::load(self.rate).lt(zero) } else { gap.le(zero) };
        let scale = L::select(springy, L::load(self.scale), L::splat(1.0));
        let mut sprung = scale * (impulse - effective_mass * (speed + bias.speed));
        if !RELAXING && step.refinement > 1.0 {
            sprung = sprung.min(impulse - scale * effective_mass * (speed + self.recovery(gap)));
        }
        if !RELAXING && step.any_easing {
            let held = sprung.max(impulse - effective_mass * speed);
            sprung = L::select(bias.eased, held.min(self.most_eased(speed, step)), sprung);
        }
        sprung.max(zero)
    }
}

/// A bit for each of eight pairs that has a body in `easing`.
#[inline(always)]
pub fn easing_lanes(easing: &BitSet, bodies: &[[u32; LANES]; 2], step: &SubStep) -> u32 {
    if !step.any_easing {
        return 0;
    }
    let eases = |lane: usize| bodies.iter().any(|side| easing.contains(side[lane] as usize));
    (0..LANES).fold(0, |bits, lane| bits | u32::from(eases(lane)) << lane)
}

/// The inverse of `value`, or zero where nothing can move.
#[inline(always)]
pub fn inverse<L: Lanes>(value: L) -> L {
    (L::splat(1.0) / value).keep(L::splat(0.0).lt(value))
}

/// What to multiply a vector by, whose length is the root of `squared`, to keep it within `limit`.
#[inline(always)]
pub fn shortening<L: Lanes>(squared: L, limit: L) -> L {
    (limit / (squared + L::splat(f32::MIN_POSITIVE)).sqrt()).min(L::splat(1.0))
}
