//! How much shorter a joint needs its sub-steps to be.

use super::lock::DIRECT_REFINEMENT;
use super::sim::{JointSim, WarmStart};
use crate::bodies::{Flags, Geometry, Motion, StepParams};
use crate::math::{Coordinates, max, min};
use crate::shapes::Dim;

/// How far a joint may give under a steady load, over the length of its links.
const STRETCH: f32 = 0.008;
/// And at most, in metres.
const MAX_GAP: f32 = 0.004;
/// Likewise for a locked or limited angle, in radians.
const MAX_BEND: f32 = 0.005;
/// How far the joints of a crowd may give, over the length of their links.
const STRETCH_IN_A_CROWD: f32 = 0.04;
/// A joint that is open by this share of the length of its links is solved directly.
const TORN: f32 = 0.5;
/// A mechanism stays direct until its load is this many times as low as made it so.
const HYSTERESIS: f32 = 4.0;
/// The share of a past load that it forgets in a second.
const FORGETTING_RATE: f32 = 5.0;
/// Up to this ratio of masses, sweeps pass a pull on as fast as it comes.
const EVEN_MASSES: f32 = 16.0;
/// The same for all that a hub bears.
const HUB_MASSES: f32 = 4.0;
/// A hub has more joints than this, which a body of a lattice has.
const HUB_JOINTS: u32 = 6;
/// How far a heavy body may snatch at a chain in a sub-step, over the length of a link.
const SNATCH: f32 = 0.5;
/// An arm that turns at ω in sub-steps of h loses energy at a rate of about 5 ω⁴ h³. This bound on
/// ω⁴ h³, in radians a second, keeps that to a quarter of a percent a second.
const MAX_LOSS: f32 = 5e-4;
/// The most that any arm turns in a sub-step, in radians.
const MAX_SUB_STEP_TURN: f32 = 0.2;
/// The most that a body turns in a pass, in radians: a pass adds up turns as if they commuted.
const MAX_PASS_TURN: f32 = 0.35;
/// Likewise with unequal moments of inertia, which a pass takes as constant.
const MAX_PRECESSING_TURN: f32 = 0.15;
/// A blow opens a joint by up to twice the way that it would carry the body in a sub-step. This is
/// the most for that way, in metres.
const MAX_OPENING: f32 = 0.005;

/// How many times as short the sub-steps must be for a jointed body whose speed a blow changes by
/// `change`.
#[inline]
pub fn shortening_for_blow(change: f32, params: &StepParams) -> f32 {
    change * params.sub_step() / (MAX_OPENING * params.metre)
}

/// What a joint asks of its island.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// How many times as far as it may it gives under its load, if it is not refined.
    pub excess_sag: f32,
    /// The same in a net that is too large to be held so closely.
    pub excess_stretch: f32,
    /// How many times as short its sub-steps must be in this pass, for it to hold.
    pub shortening: f32,
    /// Likewise for it to follow the turning of its bodies.
    pub turning: f32,
    /// Whether that needs short passes.
    pub short_passes: bool,
    /// Likewise for it to keep its energy, and not to open for a moment under a blow.
    pub polish: f32,
}

impl WarmStart {
    /// Keeps a direct mechanism strained until its load has been well below that for a while.
    pub fn remember_strain(&mut self, last: &Self, seconds: f32) {
        for (load, last) in [(&mut self.force, last.force), (&mut self.torque, last.torque)] {
            load.sag = max(load.sag * HYSTERESIS, last.sag / (1.0 + FORGETTING_RATE * seconds));
        }
    }
}

impl<D: Dim> JointSim<D> {
    /// [`Effort::excess_sag`], or infinity where that would tell too late that sweeps cannot cope.
    #[inline]
    pub fn strain(&self, geometry: &Geometry<D>, motion: &Motion<D>, params: &StepParams) -> f32 {
        let (length, _) = self.link_length(geometry, motion, params);
        let is_hard = self.warm_start.errors[0] > TORN * length
            || self.heavy_end(motion).is_some()
            || self.has_light_hub(motion);
        if is_hard { f32::INFINITY } else { self.excess_sag(length, params) }
    }

    /// Whether one of its bodies has many joints, which together bear far more than its own mass.
    #[inline]
    fn has_light_hub(&self, motion: &Motion<D>) -> bool {
        let [a, b] = self.bodies.map(|body| motion.linear[body as usize].inv_mass);
        [(0, a, b), (1, b, a)].into_iter().any(|(side, hub, other)| {
            let joints = self.valences[side];
            joints > HUB_JOINTS && other > 0.0 && hub * joints as f32 > HUB_MASSES * other
        })
    }

    /// The length of its links, and the size of its smaller body.
    #[inline]
    fn link_length(
        &self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
    ) -> (f32, f32) {
        let (mut length, mut size) = (0.0, f32::MAX);
        for (side, body) in self.bodies.map(|body| body as usize).into_iter().enumerate() {
            if motion.linear[body].inv_mass > 0.0 {
                let radius = geometry.radius(body);
                length += self.arm(side, geometry).get::<D::Vector>().length();
                size = min(size, if radius > 0.0 { radius } else { params.metre });
            }
        }
        if self.data.layout.is_distance() {
            length += self.reaction.position;
        }
        (max(length, size), size)
    }

    #[inline]
    fn excess_sag(&self, length: f32, params: &StepParams) -> f32 {
        let allowed = min(STRETCH * length, MAX_GAP * params.metre);
        max(self.warm_start.force.sag / allowed, self.warm_start.torque.sag / MAX_BEND)
    }

    /// A light body between a heavy one and another joint passes the pull on only slowly. This is
    /// known before the joint has given way. Gives the heavy body, and the ratio of the masses.
    #[inline]
    fn heavy_end(&self, motion: &Motion<D>) -> Option<(usize, f32)> {
        let inv_masses = self.bodies.map(|body| motion.linear[body as usize].inv_mass);
        let (light, heavy) = if inv_masses[0] > inv_masses[1] { (0, 1) } else { (1, 0) };
        let is_uneven =
            inv_masses[heavy] > 0.0 && inv_masses[light] > EVEN_MASSES * inv_masses[heavy];
        (is_uneven && self.valences[light] > 1)
            .then(|| (self.bodies[heavy] as usize, inv_masses[light] / inv_masses[heavy]))
    }

    #[inline]
    pub fn effort(
        &self,
        is_direct: bool,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
    ) -> Effort {
        let (length, size) = self.link_length(geometry, motion, params);
        let mut effort = match self.is_calm(geometry, motion, params) {
            true => Effort::default(),
            false => self.effort_of_motion(size, geometry, motion, params),
        };
        if is_direct {
            // So may be a joint that has only just been strained, and its contacts need time.
            if self.warm_start.refinement < DIRECT_REFINEMENT {
                effort.shortening = max(effort.shortening, self.warm_start.refinement);
            }
            return effort;
        }
        effort.excess_sag = self.excess_sag(length, params);
        effort.excess_stretch = self.warm_start.force.sag / (STRETCH_IN_A_CROWD * length);
        if let Some((heavy, ratio)) = self.heavy_end(motion) {
            let snatch = motion.velocity(heavy).length() * params.sub_step() / (SNATCH * length);
            let shortening = ratio.sqrt() * max(snatch, 1.0 / EVEN_MASSES.sqrt());
            effort.shortening = max(effort.shortening, shortening);
        }
        effort
    }

    /// Whether it is plain, without turning its arms, that [`Self::effort_of_motion`] asks for nothing.
    #[inline]
    fn is_calm(&self, geometry: &Geometry<D>, motion: &Motion<D>, params: &StepParams) -> bool {
        let ([a, b], sub_step) = (self.bodies.map(|body| body as usize), params.sub_step());
        // All are squares.
        let spins = [motion.spin(a).length_squared(), motion.spin(b).length_squared()];
        let arm = |side: usize| self.arm(side, geometry).get::<D::Vector>().length_squared();
        let apart = (motion.velocity(b) - motion.velocity(a)).length_squared();
        let (parting, spin) =
            (3.0 * (apart + spins[0] * arm(0) + spins[1] * arm(1)), max(spins[0], spins[1]));
        let opening = MAX_OPENING * params.metre;
        (parting * sub_step * sub_step <= opening * opening)
            & (spin * params.seconds * params.seconds <= MAX_PRECESSING_TURN * MAX_PRECESSING_TURN)
            & (spin * spin * sub_step * sub_step * sub_step <= MAX_LOSS)
            & !self.data.layout.is_distance()
    }

    /// What it asks for the way that its bodies move, the smaller of which has this `size`.
    fn effort_of_motion(
        &self,
        size: f32,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
    ) -> Effort {
        let (bodies, sub_step) = (self.bodies.map(|body| body as usize), params.sub_step());
        // How fast the fastest arm turns.
        let (mut effort, mut rate) = (Effort::default(), 0.0);
        let mut anchor_velocities = bodies.map(|body| motion.velocity(body));
        for (side, body) in bodies.into_iter().enumerate() {
            let (arm, spin) = (self.arm(side, geometry).get::<D::Vector>(), motion.spin(body));
            if spin == D::Angular::ZERO {
                continue;
            }
            // An arm that is short for its body, or lies along its spin, hardly moves.
            let tip = D::spin_at(spin, D::rotate(geometry.rotations[body], arm));
            anchor_velocities[side] += tip;
            let tip = tip.length();
            let own =
                if tip > 0.0 { tip / max(arm.length(), 0.25 * geometry.radius(body)) } else { 0.0 };
            rate = max(rate, own);
            let most = if geometry.flags[body].has(Flags::PRECESSES) {
                MAX_PRECESSING_TURN
            } else {
                MAX_PASS_TURN
            };
            let turns = if D::AXES == 3 { spin.length() } else { own } * params.seconds / most;
            effort.short_passes |= turns > 1.0;
            effort.turning = max(effort.turning, turns);
        }
        if self.data.layout.is_distance() {
            let apart = geometry.centre(bodies[1]) - geometry.centre(bodies[0]);
            let across = D::cross(apart, motion.velocity(bodies[1]) - motion.velocity(bodies[0]));
            rate = max(rate, across.length() / max(apart.length_squared(), size * size));
        }

        effort.turning = max(effort.turning, rate * sub_step / MAX_SUB_STEP_TURN);
        // Next to friction or a motor's work, the loss does not show.
        let loss = (rate * sub_step) * (rate * sub_step) * (rate * sub_step) * rate / MAX_LOSS;
        if loss > 1.0 && self.data.drives.iter().all(|drive| drive.actuator.max_force == 0.0) {
            effort.polish = libm::cbrtf(loss);
        }

        // Anchors that part are in the middle of a blow.
        if self.data.layout.is_pinned {
            let parting = (anchor_velocities[1] - anchor_velocities[0]).length();
            effort.polish = max(effort.polish, shortening_for_blow(parting, params));
        }
        effort
    }
}
