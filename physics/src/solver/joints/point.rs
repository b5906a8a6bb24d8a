//! Eight joints that only hold two points together: the commonest, in chains, nets and cloth.
//!
//! Their rows are solved as one block, by the inverse of a 3 × 3 matrix (2 × 2 in the plane). In
//! all else they work as a [`Batch`](super::batch::Batch) does.

use super::coordinate::TWIST;
use super::ends::{BodyPair, Ends, WorldFrames};
use super::lock::{max_speed, pushed_speed, sag, slack_share};
use super::sim::JointSim;
use crate::math::{F32x8, LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::phases::BodyAccess;
use crate::solver::portions::Portion;
use crate::solver::softness::{inverse, shortening};
use crate::solver::stage::SubStep;

/// The largest condition number at which the inverse is good in single precision.
const MAX_CONDITION: f32 = 1e3;

pub struct PointBatch<D: Dim> {
    arms: [D::WideVector<F32x8>; 2],
    gap: D::WideVector<F32x8>,
    /// The columns of the effective mass.
    mass: [D::WideVector<F32x8>; 3],
    /// The impulse on the second body: of this sub-step, and of those before.
    impulse: D::WideVector<F32x8>,
    total: D::WideVector<F32x8>,
    /// What this sub-step's has added to each body's spin.
    spins: [D::WideAngular<F32x8>; 2],
    ends: Ends<D>,
    twist: F32x8,
}

impl<D: Dim> PointBatch<D> {
    /// Whether the matrix is well enough conditioned, which locks, or long arms on small bodies,
    /// keep it from being.
    #[inline(always)]
    pub fn suits<L: Lanes>(ends: &Ends<D>, sim: &JointSim<D>) -> bool {
        let [a, b] = ends.start::<L>().arms;
        let turning =
            a.dot(a) * L::load(ends.inertia_traces[0]) + b.dot(b) * L::load(ends.inertia_traces[1]);
        let layout = sim.data.layout;
        layout.is_point()
            && layout.position == Some(TWIST as u8)
            && !ends.has_locks
            && L::bits((L::load(ends.unlocked_inv_mass) * L::splat(MAX_CONDITION)).lt(turning)) == 0
    }

    #[inline(always)]
    pub fn new<L: Lanes>(mut ends: Ends<D>, sims: &[&JointSim<D>; LANES], step: &SubStep) -> Self {
        if step.refinement > 1.0 {
            let gap = ends.start::<L>().gap;
            let last = L::load(F32x8(sims.map(|sim| sim.warm_start.errors[0])));
            let refinement = L::load(F32x8(sims.map(|sim| sim.warm_start.refinement)));
            ends.ignore::<L>(
                gap * slack_share(gap.dot(gap).sqrt(), last, refinement, step.refinement, step),
            );
        }
        let force = D::WideVector::<L>::from_axes(&L::gather(|lane| sims[lane].warm_start.force));
        let zero = WideCoordinates::zero();
        Self {
            arms: [zero; 2],
            gap: zero,
            mass: [zero; 3],
            impulse: (force * L::splat(step.seconds)).store(),
            total: zero,
            spins: [WideCoordinates::zero(); 2],
            ends,
            twist: F32x8::ZERO,
        }
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&mut self, states: &mut BodyAccess) {
        self.linearize(&self.ends.start::<L>());
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.ends.indices);
        let spins = self.apply(WideCoordinates::load(&self.impulse), &mut bodies);
        self.spins = [spins[0].store(), spins[1].store()];
        bodies.write(states, &self.ends.indices);
    }

    /// Brings the block to where the bodies are after `elapsed` seconds of the pass.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, states: &BodyAccess, elapsed: f32, step: &SubStep) {
        let frames = self.ends.after::<L>(states, elapsed);
        self.linearize(&frames);
        if step.is_ending {
            self.twist = frames.twist(L::splat(0.0)).0.store();
        }
    }

    #[inline(always)]
    fn linearize<L: Lanes>(&mut self, frames: &WorldFrames<D, L>) {
        self.arms = [frames.arms[0].store(), frames.arms[1].store()];
        self.gap = frames.gap.store();

        // The matrix over the sum of the inverse masses, so that its determinant is in range.
        let (one, scale) = (L::splat(1.0), inverse(L::load(self.ends.unlocked_inv_mass)));
        let mut columns = [D::WideVector::<L>::zero(); 3];
        for (arm, masses) in frames.arms.into_iter().zip(&self.ends.inverse_masses) {
            let masses = masses.cast::<L>();
            let ([i, j, k], [x, y, z, _]) = (masses.inverse_inertia, arm.pack(one));
            let spins = if D::AXES == 2 {
                [i * -y, i * x, i]
            } else {
                [j * z - k * y, k * x - i * z, i * y - j * x]
            };
            for (column, spin) in columns.iter_mut().zip(spins).take(D::AXES) {
                *column = *column + D::wide_spin_at::<L>(spin, arm);
            }
        }
        let [xx, xy, xz, _] = (columns[0] * scale).pack(one);
        let [_, yy, yz, _] = (columns[1] * scale).pack(one);
        let [_, _, zz, _] = (columns[2] * scale).pack(one);
        let (xx, yy, zz) = (xx + one, yy + one, zz + one);
        let adjugate = if D::AXES == 2 {
            [[yy, -xy, one], [-xy, xx, one], [one; 3]]
        } else {
            let (a, b, c) = (xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz);
            [[yy * zz - yz * yz, a, b], [a, xx * zz - xz * xz, c], [b, c, xx * yy - xy * xy]]
        };
        let determinant = D::WideVector::<L>::from_axes(&adjugate[0])
            .dot(WideCoordinates::from_axes(&[xx, xy, xz]));
        let factor = scale / determinant;
        for (mass, column) in self.mass.iter_mut().zip(&adjugate).take(D::AXES) {
            *mass = (D::WideVector::<L>::from_axes(column) * factor).store();
        }
    }

    /// The velocity of the second anchor, less that of the first.
    #[inline(always)]
    fn velocity<L: Lanes>(&self, bodies: &BodyPair<D, L>) -> D::WideVector<L> {
        let first = D::wide_spin_at::<L>(bodies.angular[0], WideCoordinates::load(&self.arms[0]));
        let second = D::wide_spin_at::<L>(bodies.angular[1], WideCoordinates::load(&self.arms[1]));
        bodies.relative() + (second - first)
    }

    /// Applies the linear part of an impulse, and adds `spins`.
    #[inline(always)]
    fn add<L: Lanes>(
        &self,
        impulse: D::WideVector<L>,
        spins: [D::WideAngular<L>; 2],
        bodies: &mut BodyPair<D, L>,
    ) {
        let [first, second] = &self.ends.inverse_masses;
        bodies.linear[0] = bodies.linear[0] - impulse * L::load(first.inverse_mass.axis(0));
        bodies.linear[1] = bodies.linear[1] + impulse * L::load(second.inverse_mass.axis(0));
        bodies.angular = [bodies.angular[0] + spins[0], bodies.angular[1] + spins[1]];
    }

    /// Gives what it has added to the spins.
    #[inline(always)]
    fn apply<L: Lanes>(
        &self,
        impulse: D::WideVector<L>,
        bodies: &mut BodyPair<D, L>,
    ) -> [D::WideAngular<L>; 2] {
        let [first, second] = &self.ends.inverse_masses;
        let spins = [
            first
                .cast::<L>()
                .turn(D::wide_cross::<L>(impulse, WideCoordinates::load(&self.arms[0]))),
            second
                .cast::<L>()
                .turn(D::wide_cross::<L>(WideCoordinates::load(&self.arms[1]), impulse)),
        ];
        self.add(impulse, spins, bodies);
        spins
    }

    #[inline(always)]
    fn applied<L: Lanes>(&self) -> (D::WideVector<L>, [D::WideAngular<L>; 2]) {
        let [first, second] = &self.spins;
        (
            WideCoordinates::load(&self.impulse),
            [WideCoordinates::load(first), WideCoordinates::load(second)],
        )
    }

    #[inline(always)]
    pub fn solve<L: Lanes, const RELAXING: bool>(
        &mut self,
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.ends.indices);
        let (old, old_spins) = self.applied::<L>();
        if !RELAXING {
            self.add(-old, [-old_spins[0], -old_spins[1]], &mut bodies);
        }
        let mut velocity = self.velocity(&bodies);
        if self.ends.has_kinematic {
            velocity = velocity + self.velocity(&self.ends.kinematic::<L>());
        }
        let mut change = -velocity;
        if !RELAXING {
            let mut wanted = velocity;
            for axis in 0..D::AXES {
                *wanted.axis_mut(axis) =
                    pushed_speed(velocity.axis(axis), L::load(self.gap.axis(axis)), step);
            }
            let (squared, most) = (wanted.dot(wanted), L::splat(max_speed(false, step)));
            let is_too_fast = (most * most).lt(squared);
            if L::bits(is_too_fast) != 0 {
                wanted = wanted * L::select(is_too_fast, shortening(squared, most), L::splat(1.0));
            }
            change = change + wanted;
        }
        let mut impulse = D::WideVector::<L>::load(&self.mass[0]) * change.axis(0);
        for axis in 1..D::AXES {
            impulse = impulse + D::WideVector::<L>::load(&self.mass[axis]) * change.axis(axis);
        }
        let mut spins = self.apply(impulse, &mut bodies);
        if RELAXING {
            (impulse, spins) = (old + impulse, [old_spins[0] + spins[0], old_spins[1] + spins[1]]);
        }
        (self.impulse, self.spins) = (impulse.store(), [spins[0].store(), spins[1].store()]);
        bodies.write(states, &self.ends.indices);
    }

    #[inline(always)]
    pub fn accumulate<L: Lanes>(&mut self) {
        self.total = (D::WideVector::<L>::load(&self.total) + self.applied::<L>().0).store();
    }

    /// Hands each joint its reaction, and the load that the next pass starts from.
    #[inline(always)]
    pub fn record<L: Lanes>(&self, sims: &mut Portion<JointSim<D>>, step: &SubStep) {
        let ((impulse, spins), mut changes) = (self.applied::<L>(), BodyPair::<D, L>::still());
        self.add(impulse, spins, &mut changes);
        let (change, gap) = (self.velocity(&changes), D::WideVector::<L>::load(&self.gap));
        let error = gap.dot(gap).sqrt();
        let (errors, sag) = (error.store(), sag(error, change.dot(change).sqrt(), step));
        let forces = L::to_quads((impulse * L::splat(step.rate)).pack(sag));
        let means = L::to_quads(
            (D::WideVector::<L>::load(&self.total) * L::splat(1.0 / step.pass)).pack(sag),
        );
        for (lane, &joint) in self.ends.joints.iter().enumerate() {
            let Some(sim) = sims.get_mut(joint as usize) else { break };
            (sim.warm_start.force, sim.warm_start.torque) = (forces[lane].to(), Default::default());
            (sim.warm_start.errors, sim.warm_start.refinement) =
                ([errors.0[lane], 0.0], step.refinement);
            sim.reaction.position = self.twist.0[lane];
            sim.record_mean(means[lane].get(), Default::default());
        }
    }
}
