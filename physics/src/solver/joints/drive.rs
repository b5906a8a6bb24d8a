//! What acts along a row that is not locked: a spring, a motor or servo, and two limits.

use super::constraint_row::ConstraintRow;
use super::lock::{abs, correcting_speed, pushed_speed};
use super::solver_data::DriveData;
use crate::math::{F32x8, LANES, Lanes};
use crate::shapes::Dim;
use crate::solver::stage::SubStep;

/// Places among [`AxisDrive::laws`]. The limits follow.
pub const SPRING: usize = 0;
pub const MOTOR: usize = 1;

/// An impulse that depends on a row's speed.
pub struct Law {
    /// What it gives at `speed`.
    pub impulse: F32x8,
    pub speed: F32x8,
    /// What each unit more takes off that, or `None` for as much as a lock's would.
    pub drag: Option<F32x8>,
    pub bounds: [F32x8; 2],
}

/// One driven row of eight joints.
#[derive(Clone, Copy)]
pub struct AxisDrive {
    low: F32x8,
    high: F32x8,
    /// Where the spring or servo is to have the row now.
    target: F32x8,
    target_speed: F32x8,
    motor_speed: F32x8,
    max_force: F32x8,
    servo_rate: F32x8,
    max_spring_force: F32x8,
    stiffness: F32x8,
    damping: F32x8,
    stiffness_per_mass: F32x8,
    damping_per_mass: F32x8,
    /// How many joints a moving body has, at most.
    valence: F32x8,
    /// The speed that the motor or servo aims at in this sub-step.
    wanted_speed: F32x8,
    /// The spring's impulse in this sub-step. It is a true force, so relaxing leaves it alone.
    spring_impulse: F32x8,
    /// The change of speed that the limits last made.
    pub stopped: F32x8,
    /// The fastest that a limit pushes back.
    max_speed: f32,
    has_spring: bool,
}

impl AxisDrive {
    /// `seconds_left` is how long the targets have yet to move for.
    #[inline(always)]
    pub fn new<L: Lanes>(
        data: [&DriveData; LANES],
        seconds_left: L,
        valence: L,
        max_speed: f32,
    ) -> Self {
        let [low, high, target, target_speed] = L::gather(|lane| data[lane].goal);
        let [speed, max_force, servo_rate, max_spring_force] =
            L::gather(|lane| data[lane].actuator);
        let [stiffness, damping, stiffness_per_mass, damping_per_mass] =
            L::gather(|lane| data[lane].spring);
        let zero = L::splat(0.0);
        Self {
            low: low.store(),
            high: high.store(),
            target: (target - target_speed * seconds_left).store(),
            target_speed: target_speed.store(),
            motor_speed: L::select(zero.lt(servo_rate), target_speed, speed).store(),
            max_force: max_force.store(),
            servo_rate: servo_rate.store(),
            max_spring_force: max_spring_force.store(),
            stiffness: stiffness.store(),
            damping: damping.store(),
            stiffness_per_mass: stiffness_per_mass.store(),
            damping_per_mass: damping_per_mass.store(),
            valence: valence.store(),
            wanted_speed: F32x8::ZERO,
            spring_impulse: F32x8::ZERO,
            stopped: F32x8::ZERO,
            max_speed,
            has_spring: L::bits(
                zero.lt(stiffness + damping + stiffness_per_mass + damping_per_mass),
            ) != 0,
        }
    }

    /// How far `position` is beyond a limit, or zero.
    #[inline(always)]
    pub fn excess<L: Lanes>(&self, position: L) -> L {
        (L::load(self.low) - position).max(position - L::load(self.high)).max(L::splat(0.0))
    }

    /// The whole impulse for a row that would otherwise move at `speed`.
    #[inline(always)]
    pub fn impulse<D: Dim, L: Lanes, const RELAXING: bool>(
        &mut self,
        row: &ConstraintRow<D>,
        mut speed: L,
        step: &SubStep,
    ) -> L {
        let (position, mass, inv_mass) =
            (L::load(row.position), L::load(row.mass), L::load(row.inv_effective_mass));
        let per_force = L::load(row.impulse_per_torque) * L::splat(step.seconds);
        if !RELAXING {
            let offset = self.aim(position, inv_mass, step);
            if self.has_spring {
                let most = L::load(self.max_spring_force) * per_force;
                let (stiffness, drag) = self.spring([mass, inv_mass], step);
                let yielding = L::splat(1.0) / (L::splat(1.0) + drag * inv_mass);
                let impulse = stiffness * yielding * offset
                    - drag * yielding * (speed - L::load(self.target_speed));
                let impulse = impulse.min(most).max(-most);
                self.spring_impulse =
                    L::select(L::splat(0.0).lt(mass), impulse, L::splat(0.0)).store();
            }
        }
        let (spring, most) = (L::load(self.spring_impulse), L::load(self.max_force) * per_force);
        speed = speed + spring * inv_mass;
        let motor = (mass * (L::load(self.wanted_speed) - speed)).min(most).max(-most);
        speed = speed + motor * inv_mass;

        let [above, below] = self.gaps::<D, L>(row);
        let stopped = self.stop::<L, RELAXING>(speed, above, step)
            - self.stop::<L, RELAXING>(-speed, below, step);
        self.stopped = stopped.store();
        spring + motor + mass * stopped
    }

    /// What acts along the row in this sweep: the spring, the motor, and the two limits.
    pub fn laws<D: Dim, const RELAXING: bool>(
        &mut self,
        row: &ConstraintRow<D>,
        step: &SubStep,
    ) -> [Law; 4] {
        let (zero, any) = (F32x8::ZERO, F32x8::splat(f32::INFINITY));
        let offset =
            if RELAXING { zero } else { self.aim(row.position, row.inv_effective_mass, step) };
        let (stiffness, drag) = self.spring([row.mass, row.inv_effective_mass], step);
        let [least, most] = self.gaps::<D, F32x8>(row).map(|gap| {
            let back = if RELAXING { zero } else { correcting_speed(gap, step) };
            let room = gap * F32x8::splat(-1.0 / step.seconds);
            F32x8::select(zero.lt(gap), room, back.min(F32x8::splat(self.max_speed)))
        });
        let bounds = |force: F32x8| {
            let most = force * row.impulse_per_torque * F32x8::splat(step.seconds);
            [-most, most]
        };
        let rigid = |speed, bounds| Law { impulse: zero, speed, drag: None, bounds };
        [
            Law {
                impulse: stiffness * offset,
                speed: self.target_speed,
                drag: Some(drag),
                bounds: bounds(self.max_spring_force),
            },
            // Against a limit it stalls, however strong it is.
            rigid(
                self.wanted_speed.max(least.min(zero)).min(-most.min(zero)),
                bounds(self.max_force),
            ),
            rigid(least, [zero, any]),
            rigid(-most, [-any, zero]),
        ]
    }

    /// Sets the speed for the motor or servo in this sub-step, and gives the way to the target.
    #[inline(always)]
    fn aim<L: Lanes>(&mut self, position: L, inv_mass: L, step: &SubStep) -> L {
        let offset = L::load(self.target) - position;
        self.target =
            (L::load(self.target) + L::load(self.target_speed) * L::splat(step.seconds)).store();
        // No faster than half its force can stop it from.
        let braking = (L::load(self.max_force) * abs(offset) * inv_mass).sqrt();
        let closing = (offset * L::load(self.servo_rate)).min(braking).max(-braking);
        self.wanted_speed = (L::load(self.motor_speed) + closing).store();
        offset
    }

    /// How far the row is above its lower limit, and below its upper.
    #[inline(always)]
    fn gaps<D: Dim, L: Lanes>(&self, row: &ConstraintRow<D>) -> [L; 2] {
        let position = L::load(row.position);
        [position - L::load(self.low), (L::load(self.high) - position).max(-L::load(row.max_error))]
    }

    /// Moves a limit that `position` is beyond outwards, by a `share` of that.
    #[inline(always)]
    pub fn slacken<L: Lanes>(&mut self, position: L, share: L) {
        let (zero, low, high) = (L::splat(0.0), L::load(self.low), L::load(self.high));
        self.low = (low - (low - position).max(zero) * share).store();
        self.high = (high + (position - high).max(zero) * share).store();
    }

    /// The spring's impulse for each unit of offset, and of speed.
    ///
    /// A soft spring is stepped explicitly, which keeps its energy. One that is stiff for the
    /// sub-step, along with its bodies' others, is stepped implicitly, which is stable.
    #[inline(always)]
    fn spring<L: Lanes>(&self, [mass, inv_mass]: [L; 2], step: &SubStep) -> (L, L) {
        let (one, seconds) = (L::splat(1.0), L::splat(step.seconds));
        let stiffness =
            (L::load(self.stiffness) + L::load(self.stiffness_per_mass) * mass) * seconds;
        let damping = L::load(self.damping) + L::load(self.damping_per_mass) * mass;
        let stiff = (stiffness * seconds * inv_mass * L::load(self.valence)).min(one);
        (stiffness, (damping + stiffness * stiff * stiff) * seconds)
    }

    /// The change of speed that a limit makes, which is `gap` away. The row may reach it within the
    /// sub-step.
    #[inline(always)]
    fn stop<L: Lanes, const RELAXING: bool>(&self, speed: L, gap: L, step: &SubStep) -> L {
        let zero = L::splat(0.0);
        let beyond = if RELAXING {
            zero
        } else {
            pushed_speed(speed, gap, step).min(L::splat(self.max_speed))
        };
        (L::select(zero.lt(gap), -gap * L::splat(1.0 / step.seconds), beyond) - speed).max(zero)
    }
}
