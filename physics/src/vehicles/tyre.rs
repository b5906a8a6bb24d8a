//! The grip of one tyre, and the spin of its wheel.
//!
//! The force grows with the slip over the speed of travel, up to the circle of friction. Written as
//! a compliance that is proportional to that speed, this needs no special case at rest: there the
//! tyre simply sticks.

use crate::math::{clamp, max};

/// Newton steps towards the edge of the circle. The first is nearly there.
const STEPS: usize = 3;

/// One tyre in one pass. Pairs are forwards, then to the left.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tyre {
    pub radius: f32,
    pub inertia: f32,
    /// What the spin would be with neither brake nor ground.
    pub free_spin: f32,
    /// The most angular impulse that the brakes give.
    pub brake: f32,
    pub friction: f32,
    /// The speed of slipping at which it gives all its grip.
    pub peak_slip: f32,
    /// What a unit of impulse adds to the speed of the hub over the ground.
    pub inv_masses: [f32; 2],
}

impl Tyre {
    /// The spin of a wheel in the air.
    pub fn spin_aloft(&self) -> f32 {
        let most = self.brake / self.inertia;
        self.free_spin - clamp(self.free_spin, -most, most)
    }

    /// The impulse on the hub and the spin that is left, where the hub would otherwise move at
    /// `velocity`, and is pressed down by the impulse `load`.
    pub fn solve(&self, velocity: [f32; 2], load: f32) -> ([f32; 2], f32) {
        let Self { radius, inertia, free_spin, brake, inv_masses: [forward, side], .. } = *self;
        let mut spin = free_spin;
        if brake > 0.0 {
            let impulse = self.grip(velocity, [forward, side], load);
            let needed = impulse[0] * radius - inertia * free_spin;
            if needed.abs() <= brake {
                return (impulse, 0.0);
            }
            spin += clamp(needed, -brake, brake) / inertia;
        }
        let slip = [velocity[0] - spin * radius, velocity[1]];
        let impulse = self.grip(slip, [forward + radius * radius / inertia, side], load);
        (impulse, spin - impulse[0] * radius / inertia)
    }

    /// The impulse against a slip. At the edge of the circle it opposes the slip that is left, which
    /// is Moré and Sorensen's trust-region problem (1983).
    fn grip(&self, slip: [f32; 2], inv_masses: [f32; 2], load: f32) -> [f32; 2] {
        let most = self.friction * load;
        if most <= f32::EPSILON * load {
            return [0.0; 2];
        }
        let mut compliance = self.peak_slip / most;
        for step in 0.. {
            let divisors =
                inv_masses.map(|inv_mass| max(inv_mass + compliance, f32::MIN_POSITIVE.sqrt()));
            let [x, y] = [0, 1].map(|axis| -slip[axis] / divisors[axis]);
            let length = (x * x + y * y).sqrt();
            if length <= most {
                return [x, y];
            }
            let [u, v] = [x / length, y / length];
            if step == STEPS {
                return [u * most, v * most];
            }
            compliance += (length / most - 1.0) / (u * u / divisors[0] + v * v / divisors[1]);
        }
        unreachable!("the last step returns")
    }
}
