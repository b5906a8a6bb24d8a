//! Restitution, applied after the sub-steps.

use super::softness::SubStep;
use crate::math::{F32x8, Lanes, WideCoordinates};

/// Slower than this, in metres a second, nothing bounces even without gravity.
const SLOWEST: f32 = 0.01;
/// Nor does a body that is slower than what gravity adds in this many passes: it comes to rest.
const RESTING_PASSES: f32 = 3.0;

/// What eight contacts were doing at the start of the pass.
#[derive(Clone, Copy, Debug)]
pub struct Restitution {
    /// Zero where the contact is too slow to bounce.
    restitution: F32x8,
    approach: F32x8,
    closing_acceleration: F32x8,
    /// The least speed at which the bodies must part.
    target: F32x8,
}

impl Restitution {
    /// `speed` is that of parting, along `normal`.
    #[inline(always)]
    pub fn new<L: Lanes, V: WideCoordinates<L>>(
        restitution: L,
        speed: L,
        normal: V,
        [first, second]: [V; 2],
        step: &SubStep,
    ) -> Self {
        let acceleration = first.dot(first).max(second.dot(second)).sqrt();
        let slowest =
            L::splat(SLOWEST * step.metre) + acceleration * L::splat(RESTING_PASSES * step.pass);
        Self {
            restitution: L::select(slowest.lt(-speed), restitution, L::splat(0.0)).store(),
            approach: (-speed).store(),
            closing_acceleration: (first - second).dot(normal).store(),
            target: F32x8::ZERO,
        }
    }

    /// Whether any of the contacts would bounce if it were hit.
    pub fn is_lively(&self) -> bool {
        self.restitution != F32x8::ZERO
    }

    /// Sets the speed of parting, once the sub-steps have taken the gap from `start` to `end`
    /// with the impulse `total`. Gives what is left of the warm start `impulse`.
    ///
    /// A contact that is found before it touches has yet to fall through its gap, so the speed at
    /// the start of the pass would lose height. This rebounds from the speed at impact instead;
    /// the half sub-steps undo the lead that the velocity has over the position.
    #[inline(always)]
    pub fn aim<L: Lanes>(&mut self, start: L, end: L, total: L, impulse: L, step: &SubStep) -> L {
        let zero = L::splat(0.0);
        let (restitution, acceleration) =
            (L::load(self.restitution), L::load(self.closing_acceleration));
        let lead = acceleration * L::splat(0.5 * step.seconds);
        let approach = L::load(self.approach) + lead;
        let squared = approach * approach + L::splat(2.0) * acceleration * (start - end);
        let rebound = restitution * squared.max(zero).sqrt() + lead;
        let (hit, lively) = (zero.lt(total), zero.lt(restitution));
        let resting = -end.max(zero) * L::splat(1.0 / step.seconds);
        self.target = L::select(hit, L::select(lively, rebound, resting), L::splat(-1e18)).store();
        L::select(hit & lively, zero, impulse)
    }

    /// The impulse that the whole pass should have had, given the `total` that it has.
    #[inline(always)]
    pub fn total<L: Lanes>(&self, total: L, mass: L, speed: L) -> L {
        (total - mass * (speed - L::load(self.target))).max(L::splat(0.0))
    }
}
