//! A lock, a limit, a motor or a spring, as an impulse that depends on its row's speed.

/// A term keeps its state until it is wrong by more than this speed.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    AtLeast,
    #[default]
    Between,
    AtMost,
}

/// Gives `base + weight × (target − speed)`, within `bounds`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Term {
    pub base: f64,
    pub weight: f64,
    pub target: f64,
    bounds: [f64; 2],
    /// Which of its three straight pieces it is taken to be on.
    pub state: State,
    /// What it has given in this sub-step.
    pub impulse: f64,
}

impl Term {
    /// A term that was held at a bound which is now infinite moves to a piece that it has.
    #[inline]
    pub fn set_bounds(&mut self, bounds: [f64; 2]) {
        self.bounds = bounds;
        self.state = match (self.state, bounds.map(f64::is_finite)) {
            (_, [false, false]) => State::Between,
            (State::AtLeast, [false, true]) => State::AtMost,
            (State::AtMost, [true, false]) => State::AtLeast,
            (state, _) => state,
        };
    }

    #[inline]
    pub fn bounds(&self) -> [f64; 2] {
        self.bounds
    }

    /// How much less it gives for each unit of speed.
    #[inline]
    pub fn slope(&self) -> f64 {
        if self.state == State::Between { self.weight } else { 0.0 }
    }

    /// Its last impulse, within its present bounds.
    #[inline]
    pub fn clamped(&self) -> f64 {
        match self.bounds {
            [least, _] if self.impulse < least => least,
            [_, most] if self.impulse > most => most,
            _ => self.impulse,
        }
    }

    #[inline]
    pub fn at(&self, speed: f64) -> f64 {
        match self.state {
            State::AtLeast => self.bounds[0],
            State::Between => self.base + self.weight * (self.target - speed),
            State::AtMost => self.bounds[1],
        }
    }

    /// Moves towards the piece that `speed` is on, and tells whether it had to. Going from bound to
    /// bound at once could repeat for ever.
    #[inline]
    pub fn revise(&mut self, speed: f64) -> bool {
        let ([least, most], slop) = (self.bounds, self.weight * TOLERANCE);
        let free = self.base + self.weight * (self.target - speed);
        self.state = match self.state {
            State::Between if free < least - slop => State::AtLeast,
            State::Between if free > most + slop => State::AtMost,
            State::AtLeast if free > least + slop && least < most => State::Between,
            State::AtMost if free < most - slop && least < most => State::Between,
            _ => return false,
        };
        true
    }
}
