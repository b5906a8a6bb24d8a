//! The stages of a pass, and what every row needs to know about them.

use crate::bodies::StepParams;
use crate::math::{Lanes, min};

/// How fast bodies that level of detail has let sink into each other part, in metres a second.
///
/// When a capped pile gets its contacts back they all push at once, and their speeds add up layer
/// by layer; at the usual speed that would throw the top into the air.
const EASING_SPEED: f32 = 0.05;
/// A gap that nothing closes within a sub-step.
const OUT_OF_REACH: f32 = 1e12;

/// One visit to every row. `elapsed` is how much of the pass the bodies have moved through.
#[derive(Clone, Copy)]
pub enum SolverStage {
    /// Applies the impulses that the last pass ended with.
    WarmStart,
    /// Pushes overlapping bodies apart.
    Push { elapsed: f32 },
    /// A first round of the next, for the joints that are swept. With one round, locks as stiff as
    /// theirs would make a long chain bounce ever higher.
    RelaxJoints { elapsed: f32 },
    /// Takes the push back out of the velocities, and applies friction.
    Relax { elapsed: f32 },
    /// Makes bodies that have hit each other part again.
    Restitution(Bounce),
}

/// The steps of restitution.
#[derive(Clone, Copy, PartialEq)]
pub enum Rebound {
    /// Sets the speed at which each hit of this pass must part.
    Aim,
    /// The same for the contacts that those rebounds have made approach.
    Propagate,
    /// Moves the velocities towards what was aimed at.
    Solve,
}

/// One sweep of restitution. It visits only the rows whose bodies a blow has lately reached.
#[derive(Clone, Copy)]
pub struct Bounce {
    pub rebound: Rebound,
    /// The number of this sweep, from 1, and of the first that counts as lately.
    pub now: u16,
    pub since: u16,
}

/// What a sweep of restitution has done.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Whether another round is needed.
    pub goes_on: bool,
    /// Whether a blow has reached any body.
    pub has_struck: bool,
    /// In visits to a row of one point.
    pub effort: usize,
}

/// One sub-step.
#[derive(Clone, Copy, Debug)]
pub struct SubStep {
    pub seconds: f32,
    /// Its inverse.
    pub rate: f32,
    /// The length of all the sub-steps that share these rows.
    pub pass: f32,
    /// How many of these sub-steps make one of an island that is not refined.
    pub refinement: f32,
    /// The length of the pass that the game sees, however it is cut up.
    pub whole_pass: f32,
    pub push_out_speed: f32,
    pub metre: f32,
    /// Whether any body is easing out of an overlap.
    pub any_easing: bool,
    /// Whether this is the last relaxing of the pass.
    pub is_ending: bool,
}

impl SubStep {
    /// One of `params`, which cut up the pass of `whole`, or are the same.
    pub fn new(params: &StepParams, whole: &StepParams, any_easing: bool) -> Self {
        Self {
            seconds: params.sub_step(),
            rate: 1.0 / params.sub_step(),
            pass: params.seconds,
            refinement: whole.sub_step() / params.sub_step(),
            whole_pass: whole.seconds,
            push_out_speed: params.push_out_speed,
            metre: params.metre,
            any_easing,
            is_ending: false,
        }
    }

    pub fn ending(&self, is_ending: bool) -> Self {
        Self { is_ending, ..*self }
    }

    pub fn easing_speed(&self) -> f32 {
        min(EASING_SPEED * self.metre, self.push_out_speed)
    }

    /// The gap to relax a contact by, whose points have had the impulse `load` in this pass.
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
}
