//! Restitution, applied after the sub-steps.
//!
//! The sub-steps are inelastic: a ball that hits a row of others leaves them all moving as one. So
//! an elastic contact that only passed the blow on gives its impulse back, and bounces in a later
//! round, once the rebound before it has made it approach. Contacts that approach at once bounce at
//! once, which keeps a symmetric hit symmetric. These are the generalised reflections of Smith and
//! others ("Reflections on Simultaneous Impact", 2012).
//!
//! Most contacts have no part in any blow. So each body notes when one last reached it, and a sweep
//! passes over the rows that have no such body.

use super::phases::{BodyAccess, SolverIndices};
use super::stage::{Bounce, Progress, SubStep};
use crate::math::{F32x8, Lanes, WideCoordinates};

/// Slower than this, in metres a second, nothing bounces even without gravity.
const SLOWEST: f32 = 0.01;
/// Nor does a body that is slower than what gravity adds in this many passes: it comes to rest.
const RESTING_PASSES: f32 = 3.0;
/// A contact that holds back less than this share of a body's weight bears no load.
const UNLOADED: f32 = 0.25;
/// A change of speed by less than this share of the slowest bounce is left to the next pass.
const FAINT: f32 = 0.01;
/// A speed of parting that every contact exceeds.
const NO_TARGET: f32 = -1e18;

/// How eight contact points bounce.
#[derive(Clone, Copy, Debug)]
pub struct Restitution {
    /// The coefficient. Once aimed, zero where the point is to stay inelastic.
    restitution: F32x8,
    /// No slower approach bounces.
    slowest: F32x8,
    /// The speed of approach at the start of the pass.
    approach: F32x8,
    closing_acceleration: F32x8,
    /// The least speed at which the bodies must part.
    target: F32x8,
    /// The part of the pass's impulse that earlier rounds have settled.
    settled: F32x8,
    /// 1 where the contact may pass a blow on: it has two dynamic bodies, and bears no load.
    relays: F32x8,
}

/// What the sub-steps did at eight points.
pub struct Outcome<L> {
    pub first_gap: L,
    pub last_gap: L,
    pub total_impulse: L,
    pub inv_effective_mass: L,
}

impl Restitution {
    /// `speed` is that of parting, along `normal`. Between two dynamic bodies, `load` is the speed
    /// that the contact took away in the last sub-step.
    #[inline(always)]
    pub fn new<L: Lanes, V: WideCoordinates<L>>(
        restitution: L,
        speed: L,
        normal: V,
        [first, second]: [V; 2],
        load: Option<L>,
        step: &SubStep,
    ) -> Self {
        let acceleration = first.dot(first).max(second.dot(second)).sqrt();
        let resting = acceleration * L::splat(RESTING_PASSES * step.whole_pass);
        let least_load = (acceleration * L::splat(step.seconds) + L::splat(SLOWEST * step.metre))
            * L::splat(UNLOADED);
        let relays = load.unwrap_or(least_load).lt(least_load);
        Self {
            restitution: restitution.store(),
            slowest: (L::splat(SLOWEST * step.metre) + resting).store(),
            approach: (-speed).store(),
            closing_acceleration: (first - second).dot(normal).store(),
            target: F32x8::ZERO,
            settled: F32x8::ZERO,
            relays: L::select(relays, L::splat(1.0), L::splat(0.0)).store(),
        }
    }

    #[inline(always)]
    fn lively<L: Lanes>(&self) -> L::Mask {
        L::splat(0.0).lt(L::load(self.restitution))
            & L::load(self.slowest).lt(L::load(self.approach))
    }

    /// Whether any of the points would bounce if it were hit.
    #[inline(always)]
    pub fn is_lively<L: Lanes>(&self) -> bool {
        L::bits(self.lively::<L>()) != 0
    }

    /// Sets the speed of parting. Clears the `warm_start` of each point that bounces or gives its
    /// impulse back, and gives a bit for each of those.
    ///
    /// A contact that is found before it touches has yet to fall through its gap, so the speed at
    /// the start of the pass would lose height. This rebounds from the speed at impact instead;
    /// the half sub-steps undo the lead that the velocity has over the position.
    #[inline(always)]
    pub fn aim<L: Lanes>(
        &mut self,
        outcome: Outcome<L>,
        warm_start: &mut F32x8,
        step: &SubStep,
        progress: &mut Progress,
    ) -> u32 {
        let Outcome { first_gap, last_gap, total_impulse, inv_effective_mass } = outcome;
        let (zero, no_target) = (L::splat(0.0), L::splat(NO_TARGET));
        let (restitution, slowest) = (L::load(self.restitution), L::load(self.slowest));
        let acceleration = L::load(self.closing_acceleration);
        let lead = acceleration * L::splat(0.5 * step.seconds);
        let approach = L::load(self.approach) + lead;
        let squared = approach * approach + L::splat(2.0) * acceleration * (first_gap - last_gap);
        let rebound = restitution * squared.max(zero).sqrt() + lead;
        let resting = -last_gap.max(zero) * L::splat(step.rate);

        let (hit, lively) = (zero.lt(total_impulse), self.lively::<L>());
        // The sub-steps carry a blow only so far along a row, and the rebounds must go further.
        let touches = hit | last_gap.le(L::splat(SLOWEST * step.metre * step.seconds));
        let passes_on = touches
            & zero.lt(restitution * L::load(self.relays))
            & L::load(self.approach).le(slowest);
        // What is too little for a blow may be the start of a load, and is not given back.
        let gives_back = passes_on & slowest.lt(total_impulse * inv_effective_mass);
        self.settled =
            L::select(gives_back, zero, L::select(passes_on, total_impulse, zero)).store();
        let target = L::select(lively, rebound, L::select(passes_on, no_target, resting));
        self.target = L::select(hit, target, no_target).store();
        self.restitution = L::select(hit & lively | passes_on, restitution, zero).store();
        *warm_start = L::select(hit & lively | gives_back, zero, L::load(*warm_start)).store();
        progress.goes_on |= L::bits(passes_on) != 0;
        L::bits(hit & lively | gives_back)
    }

    /// Starts another round, in which the elastic points that now approach bounce. Gives a bit
    /// for each of those.
    #[inline(always)]
    pub fn propagate<L: Lanes>(&mut self, total_impulse: L, speed: L) -> u32 {
        let (zero, restitution) = (L::splat(0.0), L::load(self.restitution));
        let elastic = zero.lt(restitution);
        let bounces = elastic & L::load(self.slowest).lt(-speed);
        let otherwise = L::select(elastic, L::splat(NO_TARGET), L::load(self.target));
        self.target = L::select(bounces, -speed * restitution, otherwise).store();
        self.settled = L::select(elastic, total_impulse, zero).store();
        L::bits(bounces)
    }

    /// By how much a point that parts at `speed` is faster than it must be.
    #[inline(always)]
    pub fn excess<L: Lanes>(&self, speed: L) -> L {
        speed - L::load(self.target)
    }

    /// A bit for each point whose speed of parting has had a `change` that its neighbours must hear of.
    #[inline(always)]
    pub fn is_felt<L: Lanes>(&self, change: L) -> u32 {
        L::bits((L::load(self.slowest) * L::splat(FAINT)).lt(change.magnitude()))
    }

    /// The part of the pass's impulse that cannot be taken back.
    #[inline(always)]
    pub fn settled<L: Lanes>(&self) -> L {
        L::load(self.settled)
    }
}

impl Bounce {
    /// A bit for each lane of a row that a blow has lately reached.
    #[inline(always)]
    pub fn reached<L: Lanes, const GROUNDED: bool>(
        self,
        states: &BodyAccess,
        [first, second]: &[SolverIndices; 2],
    ) -> u32 {
        states.struck_since::<L>(first, self.since)
            | if GROUNDED { 0 } else { states.struck_since::<L>(second, self.since) }
    }

    /// Notes that it has reached the bodies of some `lanes`.
    #[inline(always)]
    pub fn strike<L: Lanes, const GROUNDED: bool>(
        self,
        states: &mut BodyAccess,
        indices: &[SolverIndices; 2],
        lanes: u32,
        progress: &mut Progress,
    ) {
        if lanes == 0 {
            return;
        }
        progress.has_struck = true;
        for indices in &indices[..if GROUNDED { 1 } else { 2 }] {
            states.strike::<L>(indices, lanes, self.now);
        }
    }
}
