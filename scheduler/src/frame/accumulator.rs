//! Turns frame times into whole ticks.

/// How far off a frame time may be, relative to its size, from having been an `f32`.
pub(super) const INPUT_PRECISION: f64 = f32::EPSILON as f64;
/// The most that is ever forgiven at once, in ticks.
const MAX_SNAP: f64 = 1e-4;

/// Counts in ticks, and keeps only the fraction, so that precision does not fall as time passes.
///
/// Neither 1/60 nor 0.1 is a binary fraction. So when the sum comes within its own possible error
/// of a whole tick, it is taken to be that tick, and the error is gone instead of piling up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Accumulator {
    /// In [0, 1).
    fraction: f64,
    /// The ticks fed since the last snap, which bound the error.
    unsnapped: f64,
}

impl Accumulator {
    /// Feeds time, and returns how many ticks have fallen due.
    pub fn feed(&mut self, ticks: f64) -> u32 {
        self.unsnapped += ticks;
        let mut total = self.fraction + ticks;
        let nearest = total.round();
        let tolerance = (self.unsnapped * INPUT_PRECISION).min(MAX_SNAP);
        if (total - nearest).abs() <= tolerance {
            total = nearest;
            self.unsnapped = 0.0;
        }
        self.fraction = total.fract();
        total as u32
    }

    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}
