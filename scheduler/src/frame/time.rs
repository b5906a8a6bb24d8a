//! The clock.

use std::fmt;
use std::ops::RangeInclusive;

use super::accumulator::{Accumulator, INPUT_PRECISION};

/// Seconds. The limits keep one frame's ticks countable.
const DELTA_RANGE: RangeInclusive<f64> = 1e-6..=86_400.0;
const SPEED_RANGE: RangeInclusive<f64> = 0.0..=1000.0;

/// A time or a rate that was out of range, and was not used.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeError {
    name: &'static str,
    value: f64,
    allowed: RangeInclusive<f64>,
}

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, value, allowed } = self;
        write!(f, "{name} is {value}; it must be from {} to {}", allowed.start(), allowed.end())
    }
}

impl std::error::Error for TimeError {}

fn checked(name: &'static str, value: f64, allowed: RangeInclusive<f64>) -> Result<f64, TimeError> {
    if allowed.contains(&value) { Ok(value) } else { Err(TimeError { name, value, allowed }) }
}

/// The part of [`Time`] that belongs to the simulation: save it with a snapshot, for rollback.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SimulatedTime {
    tick: u64,
    /// Elapsed time is counted from the last change of the tick length, by one multiplication, so
    /// that rounding does not add up.
    epoch_tick: u64,
    epoch_elapsed: f64,
    delta: f64,
}

impl SimulatedTime {
    /// The ticks completed.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seconds that those ticks add up to.
    pub fn elapsed(&self) -> f64 {
        self.elapsed_at(self.tick)
    }

    /// As numbers that any format can store exactly.
    pub fn to_bits(self) -> [u64; 4] {
        [self.tick, self.epoch_tick, self.epoch_elapsed.to_bits(), self.delta.to_bits()]
    }

    /// The reverse of [`to_bits`](Self::to_bits), or `None` if that cannot have given them.
    pub fn from_bits([tick, epoch_tick, epoch_elapsed, delta]: [u64; 4]) -> Option<Self> {
        let (epoch_elapsed, delta) = (f64::from_bits(epoch_elapsed), f64::from_bits(delta));
        let possible = epoch_tick <= tick
            && (0.0..=f64::MAX).contains(&epoch_elapsed)
            && (delta == 0.0 || DELTA_RANGE.contains(&delta));
        possible.then_some(Self { tick, epoch_tick, epoch_elapsed, delta })
    }

    fn elapsed_at(&self, tick: u64) -> f64 {
        self.epoch_elapsed + (tick - self.epoch_tick) as f64 * self.delta
    }

    fn use_delta(&mut self, delta: f64) {
        if delta != self.delta {
            *self = Self { epoch_tick: self.tick, epoch_elapsed: self.elapsed(), delta, ..*self };
        }
    }
}

/// The time, as a resource of every schedule. All times are in seconds.
///
/// [`delta`](Self::delta) and [`elapsed`](Self::elapsed) are those of the tick inside `FixedStep`,
/// and those of the frame outside it, so a system can move between the two unchanged.
#[derive(Clone, Debug)]
pub struct Time {
    fixed_delta: f64,
    next_fixed_delta: f64,
    max_frame_delta: f64,
    speed: f64,
    /// The current state pauses the game.
    held: bool,
    tick_limit: Option<u64>,

    frame: u64,
    frame_delta: f64,
    real_delta: f64,
    frame_elapsed: f64,
    lost: f64,
    stepping: bool,
    /// What the running frame started from, until its ticks begin.
    start: Option<Start>,

    accumulator: Accumulator,
    ticks_due: u32,
    in_tick: bool,
    simulated: SimulatedTime,
}

/// What the start of a frame changes.
#[derive(Clone, Copy, Debug)]
struct Start {
    accumulator: Accumulator,
    frame_elapsed: f64,
    lost: f64,
}

impl Default for Time {
    fn default() -> Self {
        Self {
            fixed_delta: 0.02,
            next_fixed_delta: 0.02,
            max_frame_delta: 0.1,
            speed: 1.0,
            held: false,
            tick_limit: None,
            frame: 0,
            frame_delta: 0.0,
            real_delta: 0.0,
            frame_elapsed: 0.0,
            lost: 0.0,
            stepping: false,
            start: None,
            accumulator: Accumulator::default(),
            ticks_due: 0,
            in_tick: false,
            simulated: SimulatedTime::default(),
        }
    }
}

impl Time {
    /// The length of this tick, or of this frame after clamping and speed.
    #[inline]
    pub fn delta(&self) -> f32 {
        self.delta_f64() as f32
    }

    /// [`delta`](Self::delta) in full precision.
    #[inline]
    pub fn delta_f64(&self) -> f64 {
        if self.in_tick { self.fixed_delta } else { self.frame_delta }
    }

    /// The sum of all deltas up to and including this one.
    pub fn elapsed(&self) -> f64 {
        if self.in_tick { self.simulated.elapsed_at(self.tick() + 1) } else { self.frame_elapsed }
    }

    /// The frame time as it was given, for what must go on while the game is paused.
    pub fn real_delta(&self) -> f64 {
        self.real_delta
    }

    /// The ticks completed; so inside a tick, its number, counted from 0.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.simulated.tick
    }

    /// The frames begun, this one included. `run_ticks` counts as one unless it runs no tick.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// How far the frame is between the last tick and the next, in [0, 1).
    pub fn blend(&self) -> f32 {
        (self.accumulator.fraction() as f32).min(1f32.next_down())
    }

    /// Whether a tick is running.
    pub fn in_tick(&self) -> bool {
        self.in_tick
    }

    /// How many ticks this frame has yet to start.
    pub fn ticks_left(&self) -> u32 {
        self.ticks_due
    }

    /// Whether `run_ticks` is running, and not `update`.
    pub fn is_stepping(&self) -> bool {
        self.stepping
    }

    /// The total that clamping has cut from long frames.
    pub fn lost(&self) -> f64 {
        self.lost
    }

    /// The length of a tick: 1/50 by default.
    #[inline]
    pub fn fixed_delta(&self) -> f64 {
        self.fixed_delta
    }

    /// Sets the length of a tick, from the next frame on.
    pub fn set_fixed_delta(&mut self, seconds: f64) -> Result<(), TimeError> {
        self.next_fixed_delta = checked("fixed_delta", seconds, DELTA_RANGE)?;
        if self.frame == 0 {
            self.fixed_delta = seconds;
        }
        Ok(())
    }

    /// A frame longer than both this and one tick is clamped: 0.1 by default.
    pub fn max_frame_delta(&self) -> f64 {
        self.max_frame_delta
    }

    /// Sets [`max_frame_delta`](Self::max_frame_delta), from the next frame on.
    pub fn set_max_frame_delta(&mut self, seconds: f64) -> Result<(), TimeError> {
        self.max_frame_delta = checked("max_frame_delta", seconds, DELTA_RANGE)?;
        Ok(())
    }

    /// The factor on each frame's time. Ticks keep their length, and come more or less often.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Sets the speed, from the next frame on. 0 pauses, and does so at once: `update` starts no
    /// further tick, even in this frame.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), TimeError> {
        self.speed = checked("speed", speed, SPEED_RANGE)?;
        Ok(())
    }

    /// From the next frame on, `update` runs no tick that would take [`tick`](Self::tick) past
    /// `limit`. Those ticks are dropped, not saved up.
    pub fn set_tick_limit(&mut self, limit: Option<u64>) {
        self.tick_limit = limit;
    }

    /// Applies what has been set "from the next frame on" to this one already, if it has yet to
    /// reach `FixedStep`. Otherwise it does nothing.
    pub fn retime_frame(&mut self) {
        let Some(Start { accumulator, frame_elapsed, lost }) = self.start else { return };
        (self.accumulator, self.frame_elapsed, self.lost) = (accumulator, frame_elapsed, lost);
        self.frame -= 1;
        match self.stepping {
            true => self.begin_steps(self.ticks_due),
            false => self.begin_frame(self.real_delta),
        }
    }

    /// The tick number and the time that the ticks add up to.
    pub fn simulated(&self) -> SimulatedTime {
        self.simulated
    }

    /// Goes back to a saved tick. Frame time and blend carry on.
    pub fn restore(&mut self, simulated: SimulatedTime) {
        self.simulated = simulated;
    }

    /// Starts a frame of `seconds`, which is finite and not negative.
    pub(super) fn begin_frame(&mut self, seconds: f64) {
        self.begin();
        let longest = self.max_frame_delta.max(self.fixed_delta);
        let kept = if seconds > longest * (1.0 + INPUT_PRECISION) { longest } else { seconds };
        self.lost += seconds - kept;
        self.advance(seconds, if self.held { 0.0 } else { kept * self.speed });
        let due = self.accumulator.feed(self.frame_delta / self.fixed_delta);
        let room = self.tick_limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.tick()));
        self.ticks_due = room.min(due.into()) as u32;
    }

    /// Starts a frame of exactly `ticks`, leaving the accumulator alone.
    pub(super) fn begin_steps(&mut self, ticks: u32) {
        self.stepping = true;
        self.ticks_due = ticks;
        if ticks == 0 {
            (self.real_delta, self.frame_delta) = (0.0, 0.0);
        } else {
            self.begin();
            let seconds = f64::from(ticks) * self.fixed_delta;
            self.advance(seconds, seconds);
        }
    }

    fn begin(&mut self) {
        let Self { accumulator, frame_elapsed, lost, .. } = *self;
        self.start = Some(Start { accumulator, frame_elapsed, lost });
        self.fixed_delta = self.next_fixed_delta;
    }

    pub(super) fn end_frame(&mut self) {
        self.start = None;
        self.stepping = false;
        self.ticks_due = 0;
    }

    /// Pauses for a state, or ends such a pause.
    pub(super) fn hold(&mut self, held: bool) {
        if std::mem::replace(&mut self.held, held) != held {
            self.retime_frame();
        }
    }

    /// Ends the running tick, if any, and starts the next if one is due.
    pub(super) fn next_tick(&mut self) -> bool {
        if self.held || self.speed == 0.0 && !self.stepping {
            if self.frame_delta > 0.0 {
                self.retime_frame();
            }
            self.ticks_due = 0;
        }
        self.start = None;
        self.simulated.tick += u64::from(self.in_tick);
        self.in_tick = self.ticks_due > 0;
        if self.in_tick {
            self.ticks_due -= 1;
            self.simulated.use_delta(self.fixed_delta);
        }
        self.in_tick
    }

    fn advance(&mut self, real_delta: f64, frame_delta: f64) {
        self.frame += 1;
        (self.real_delta, self.frame_delta) = (real_delta, frame_delta);
        self.frame_elapsed += frame_delta;
    }
}
