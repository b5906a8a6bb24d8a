//! The levels that a constraint can ask for.

use crate::bodies::Refinement;

/// A level is kept until the load has fallen to this share of what it takes to reach it.
pub const HYSTERESIS: f32 = 0.4;
/// A turn that asks for no higher level than this is only followed less exactly without it.
const MILD_TURN: u8 = 2;
/// A load that asks for no higher level than this sinks a body by a twenty-fifth of its thickness.
const MILD_LOAD: u8 = 1;

/// How an island is solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plan {
    pub level: u8,
    pub short_passes: bool,
}

impl Plan {
    /// With sub-steps that are at least `factor` times as short.
    #[inline]
    pub fn shorter(factor: f32) -> Self {
        Self { level: level_for(factor), short_passes: false }
    }

    /// What does for both.
    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self {
            level: self.level.max(other.level),
            short_passes: self.short_passes | other.short_passes,
        }
    }
}

/// The levels that a constraint asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demand {
    /// For a load that lasts. It is remembered, since each change of stiffness stirs the island.
    pub steady: u8,
    /// Likewise, where the load may be a blow, or the contacts would only give a little further. A
    /// busy world goes without.
    pub loaded: u8,
    /// The steady level that it would be too soon to give up.
    pub kept: u8,
    /// For this pass alone.
    pub passing: Plan,
    /// Likewise, against an error that is small or gone in a moment. A busy world goes without.
    pub optional: Plan,
    /// The part of that which is for a fast spin, and which a small island does not go without.
    pub spinning: Plan,
}

impl Demand {
    pub fn max(self, other: Self) -> Self {
        Self {
            steady: self.steady.max(other.steady),
            loaded: self.loaded.max(other.loaded),
            kept: self.kept.max(other.kept),
            passing: self.passing.with(other.passing),
            optional: self.optional.with(other.optional),
            spinning: self.spinning.with(other.spinning),
        }
    }

    /// The highest level that it asks for.
    #[inline]
    pub fn level(self) -> u8 {
        self.steady.max(self.loaded).max(self.passing.level).max(self.optional.level)
    }

    /// For a body that turns `factor` times as far as its steps can follow.
    #[inline]
    pub fn turning(factor: f32, short_passes: bool) -> Self {
        let plan = Plan { level: level_for(factor), short_passes };
        let spinning = if plan.level > MILD_TURN { plan } else { Plan::default() };
        Self { optional: plan, spinning, ..Self::default() }
    }

    /// For a load under which a constraint that is not refined would give `excess` times as much as
    /// it may.
    #[inline]
    pub fn stiffer(excess: f32) -> Self {
        let level = |excess: f32| level_for(excess.sqrt());
        Self { loaded: level(excess), kept: level(excess / HYSTERESIS), ..Self::default() }
    }

    /// The same, for a load that is sure to last and must be borne if it is more than mild.
    #[inline]
    pub fn lasting(self) -> Self {
        Self { steady: if self.is_mild() { self.steady } else { self.loaded }, ..self }
    }

    #[inline]
    pub fn is_mild(self) -> bool {
        self.loaded <= MILD_LOAD
    }
}

/// The level whose sub-steps are at least `factor` times as short.
#[inline]
pub fn level_for(factor: f32) -> u8 {
    (0..Refinement::HIGHEST).take_while(|&level| factor > f32::from(1_u8 << level)).count() as u8
}

/// A demand, and the body for whose island it is.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub body: u32,
    pub demand: Demand,
    /// Whether it only counts if the body has another constraint to be pressed against.
    pub if_backed: bool,
    /// For a column that would buckle or sink, how many bodies its load makes it. If the island has
    /// fewer the load is a blow; otherwise the demand must be met.
    pub column: Option<u16>,
    /// The level that it asks for if the island is a crowd, which gives the demand no heed.
    pub vote: u8,
}

impl Request {
    #[inline]
    pub fn new(body: u32, demand: Demand) -> Self {
        Self { body, demand, if_backed: false, column: None, vote: 0 }
    }
}
