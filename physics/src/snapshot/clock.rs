//! Simulated time.

use scree_scheduler::{SimulatedTime, Time};

use super::encoding::{Encode, record, variants};
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::gameplay::PhysicsTime;
use crate::settings::TimeScale;

/// No count of ticks, passes or bodies gets this far, and one that starts below it cannot overflow.
pub const COUNTABLE: u64 = 1 << 62;

/// The ticks and the passes so far.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// [`SimulatedTime::to_bits`].
    pub ticks: [u64; 4],
    pub scale: TimeScale,
    pub passes: u64,
    /// The seconds that the passes add up to.
    pub elapsed: f64,
}

impl Section for Clock {
    fn save(&mut self, from: &Saving) {
        let ticks = from.resources.get::<Time>().map(|time| time.simulated()).unwrap_or_default();
        let time = from.get::<PhysicsTime>();
        let (scale, passes, elapsed) = (time.scale(), time.passes(), time.elapsed());
        *self = Self { ticks: ticks.to_bits(), scale, passes, elapsed };
    }

    fn restore(&self, to: &mut Restoring) {
        to.get::<Time>().restore(SimulatedTime::from_bits(self.ticks).unwrap_or_default());
        to.get::<PhysicsTime>().restore(self.scale, self.passes, self.elapsed);
    }
}

impl Stored for Clock {
    fn validate(&mut self, _: &mut ValidationContext) -> Result<(), Corrupt> {
        let ticks = SimulatedTime::from_bits(self.ticks);
        require(ticks.is_some_and(|ticks| ticks.tick() < COUNTABLE), "the ticks are impossible")?;
        let counted = self.passes < COUNTABLE && (0.0..=f64::MAX).contains(&self.elapsed);
        require(counted, "the passes are impossible")
    }
}

record!(Clock { ticks, scale, passes, elapsed });
variants!(TimeScale { 0 => Paused, 1 => Normal, 2 => Double, 3 => Quadruple });
