//! The grip of a tyre, and the spin of its wheel.
//!
//! The force grows with the slip over the speed of travel, up to the circle of friction. Written as
//! a compliance that is proportional to that speed, this needs no special case at rest: there the
//! tyre simply sticks.

use crate::math::{F32x8, Lanes};

/// Newton steps towards the edge of the circle. The first is nearly there.
const STEPS: usize = 3;

/// Eight tyres in one pass. Pairs are forwards, then to the left.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tyres {
    pub radius: F32x8,
    pub inertia: F32x8,
    /// What the spin would be with neither brake nor ground.
    pub free_spin: F32x8,
    /// The most angular impulse that the brakes give.
    pub brake: F32x8,
    /// Zero in the air.
    pub friction: F32x8,
    /// The speed of slipping at which it gives all its grip.
    pub peak_slip: F32x8,
    /// What a unit of impulse adds to the speed of the hub over the ground.
    pub inv_masses: [F32x8; 2],
}

impl Tyres {
    /// The impulse on the hub and the spin that is left, where the hub would otherwise move at
    /// `velocity`, and is pressed down by the impulse `load`.
    #[inline(always)]
    pub fn solve<L: Lanes>(&self, velocity: [L; 2], load: L) -> ([L; 2], L) {
        let (radius, inertia) = (L::load(self.radius), L::load(self.inertia));
        let (zero, brake, inv_inertia) =
            (L::splat(0.0), L::load(self.brake), L::splat(1.0) / inertia);
        let (forward, side) = (L::load(self.inv_masses[0]), L::load(self.inv_masses[1]));
        let (mut spin, mut held, mut is_locked) =
            (L::load(self.free_spin), [zero; 2], zero.lt(brake));
        if L::bits(is_locked) != 0 {
            held = self.grip(velocity, [forward, side], load);
            let needed = held[0] * radius - inertia * spin;
            is_locked = is_locked & needed.max(-needed).le(brake);
            spin = spin + needed.max(-brake).min(brake) * inv_inertia;
        }
        let (slip, turning) = ([velocity[0] - spin * radius, velocity[1]], radius * inv_inertia);
        let rolling = self.grip(slip, [forward + radius * turning, side], load);
        (
            [L::select(is_locked, held[0], rolling[0]), L::select(is_locked, held[1], rolling[1])],
            L::select(is_locked, zero, spin - rolling[0] * turning),
        )
    }

    /// The impulse against a slip. At the edge of the circle it opposes the slip that is left, which
    /// is Moré and Sorensen's trust-region problem (1983).
    #[inline(always)]
    fn grip<L: Lanes>(&self, slip: [L; 2], inv_masses: [L; 2], load: L) -> [L; 2] {
        let (zero, one, least) = (L::splat(0.0), L::splat(1.0), L::splat(f32::MIN_POSITIVE.sqrt()));
        let most = L::load(self.friction) * load;
        let (grips, inv_most) = ((L::splat(f32::EPSILON) * load).lt(most), one / most);
        let (mut compliance, mut impulse) = (L::load(self.peak_slip) * inv_most, [zero; 2]);
        for step in 0..=STEPS {
            let forward = one / (inv_masses[0] + compliance).max(least);
            let side = one / (inv_masses[1] + compliance).max(least);
            let (x, y) = (-slip[0] * forward, -slip[1] * side);
            impulse = [L::select(grips, x, zero), L::select(grips, y, zero)];
            let squared = x * x + y * y;
            let slides = grips & (most * most).lt(squared);
            if L::bits(slides) == 0 {
                break;
            }
            let length = squared.sqrt();
            if step == STEPS {
                let share = L::select(slides, most / length, one);
                return [impulse[0] * share, impulse[1] * share];
            }
            let more = (length * inv_most - one) * (squared / (x * x * forward + y * y * side));
            compliance = L::select(slides, compliance + more, compliance);
        }
        impulse
    }
}
