//! What the solver remembers of how finely it solved a body.

/// A body's steady level of refinement, and what else became of its island in the last pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Refinement(pub u8);

impl Refinement {
    pub const NONE: Self = Self(0);
    /// At this level, a pass has 64 times its sub-steps.
    pub const HIGHEST: u8 = 6;

    const LEVEL: u8 = 0b111;
    const SHORT_PASSES: u8 = 1 << 3;
    const LIMITED: u8 = 1 << 4;
    const CROWDED: u8 = 1 << 5;

    /// `limited` is whether the island needed more than it got.
    pub fn new(level: u8, short_passes: bool, limited: bool) -> Self {
        Self(
            level
                | (u8::from(short_passes) * Self::SHORT_PASSES)
                | (u8::from(limited) * Self::LIMITED),
        )
    }

    /// Of a body whose island is too large to be judged in every pass.
    pub fn crowded(level: u8, limited: bool) -> Self {
        Self(Self::CROWDED | Self::new(level, false, limited).0)
    }

    #[inline(always)]
    pub fn level(self) -> u8 {
        (self.0 & Self::LEVEL).min(Self::HIGHEST)
    }

    #[inline(always)]
    pub fn has_short_passes(self) -> bool {
        self.0 & Self::SHORT_PASSES != 0
    }

    #[inline(always)]
    pub fn is_limited(self) -> bool {
        self.0 & Self::LIMITED != 0
    }

    #[inline(always)]
    pub fn is_crowded(self) -> bool {
        self.0 & Self::CROWDED != 0
    }

    /// Zero for a body that is in no crowd.
    #[inline(always)]
    pub fn crowd_level(self) -> u8 {
        if self.is_crowded() { self.level() } else { 0 }
    }

    #[inline(always)]
    pub fn is_refined(self) -> bool {
        (self.0 != 0) & !self.is_crowded()
    }
}
