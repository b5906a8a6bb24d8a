//! Eight joints that only hold two points together: the commonest, in chains, nets and cloth.
//!
//! Their rows are solved as one block, by the inverse of a 3 × 3 matrix (2 × 2 in the plane). In
//! all else they work as a [`Batch`](super::batch::Batch) does.

use super::coordinate::TWIST;
use super::ends::{BodyPair, Ends, WorldFrames};
use super::lock::{max_speed, pushed_velocity, sag, slack_share};
use super::matrix::{add_turning, invert, times};
use super::sim::JointSim;
use crate::math::{F32x8, LANES, Lanes, WideCoordinates, prefetch_all};
use crate::shapes::Dim;
use crate::solver::phases::BodyAccess;
use crate::solver::portions::Portion;
use crate::solver::softness::{inverse, shortening};
use crate::solver::stage::SubStep;

/// The largest condition number at which the inverse is good in single precision.
const MAX_CONDITION: f32 = 1e3;

pub struct PointBatch<D: Dim> {
    arms: [D::WideVector<F32x8>; 2],
    pub gap: D::WideVector<F32x8>,
    /// The columns of the effective mass.
    pub mass: [D::WideVector<F32x8>; 3],
    /// The impulse on the second body: of this sub-step, and of those before.
    impulse: D::WideVector<F32x8>,
    total: D::WideVector<F32x8>,
    /// What this sub-step's has added to each body's spin.
    spins: [D::WideAngular<F32x8>; 2],
    pub ends: Ends<D>,
    twist: F32x8,
}

impl<D: Dim> PointBatch<D> {
    /// Whether the joints only hold two points together, and show their twist.
    #[inline(always)]
    pub fn suits(sim: &JointSim<D>) -> bool {
        sim.data.layout.is_point() && sim.data.layout.position == Some(TWIST as u8)
    }

    /// Whether the matrix is well enough conditioned, which locks, or long arms on small bodies,
    /// keep it from being.
    #[inline(always)]
    pub fn is_well_conditioned<L: Lanes>(ends: &Ends<D>) -> bool {
        let [a, b] = ends.start::<L>().arms;
        let turning =
            a.dot(a) * L::load(ends.inertia_traces[0]) + b.dot(b) * L::load(ends.inertia_traces[1]);
        !ends.has_locks
            && L::bits((L::load(ends.unlocked_inv_mass) * L::splat(MAX_CONDITION)).lt(turning)) == 0
    }

    #[inline(always)]
    pub fn new<L: Lanes>(mut ends: Ends<D>, sims: &[&JointSim<D>; LANES], step: &SubStep) -> Self {
        if step.refinement > 1.0 {
            ends.ignore::<L>(slack(ends.start::<L>().gap, false, sims, step));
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
        self.apply_warm_start::<L>(None, states);
    }

    /// Applies the impulse that the last pass ended with, and a `torque` with it.
    #[inline(always)]
    pub fn apply_warm_start<L: Lanes>(
        &mut self,
        torque: Option<D::WideAngular<L>>,
        states: &mut BodyAccess,
    ) {
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.ends.indices);
        let impulse = WideCoordinates::load(&self.impulse);
        self.finish::<L, false>(impulse, self.spins_from(impulse, torque), &mut bodies);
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
        let mut columns = self.place(frames);
        for (&arm, masses) in frames.arms.iter().zip(&self.ends.inverse_masses) {
            add_turning::<D, L>(&mut columns, arm, &masses.inverse_inertia);
        }
        self.weigh(columns);
    }

    /// Takes the anchors from `frames`. Gives the inverse effective mass, but for turning.
    #[inline(always)]
    pub fn place<L: Lanes>(&mut self, frames: &WorldFrames<D, L>) -> [D::WideVector<L>; 3] {
        self.arms = [frames.arms[0].store(), frames.arms[1].store()];
        self.gap = frames.gap.store();
        let mut columns = [D::WideVector::<L>::zero(); 3];
        for (axis, column) in columns[..D::AXES].iter_mut().enumerate() {
            *column.axis_mut(axis) = L::load(self.ends.unlocked_inv_mass);
        }
        columns
    }

    /// Takes the `columns` of the whole inverse effective mass.
    #[inline(always)]
    pub fn weigh<L: Lanes>(&mut self, columns: [D::WideVector<L>; 3]) {
        self.mass = invert(columns, inverse(L::load(self.ends.unlocked_inv_mass))).0;
    }

    #[inline(always)]
    pub fn arms<L: Lanes>(&self) -> [D::WideVector<L>; 2] {
        [WideCoordinates::load(&self.arms[0]), WideCoordinates::load(&self.arms[1])]
    }

    /// [`Self::velocity`], with that of the kinematic ends.
    #[inline(always)]
    pub fn anchor_velocity<L: Lanes>(&self, bodies: &BodyPair<D, L>) -> D::WideVector<L> {
        let velocity = self.velocity(bodies);
        match self.ends.has_kinematic {
            true => velocity + self.velocity(&self.ends.kinematic::<L>()),
            false => velocity,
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

    /// What an impulse at the anchors, and a `torque`, add to each body's spin.
    #[inline(always)]
    fn spins_from<L: Lanes>(
        &self,
        impulse: D::WideVector<L>,
        torque: Option<D::WideAngular<L>>,
    ) -> [D::WideAngular<L>; 2] {
        let ([first, second], [a, b]) = (&self.ends.inverse_masses, self.arms::<L>());
        let (mut a, mut b) = (D::wide_cross::<L>(impulse, a), D::wide_cross::<L>(b, impulse));
        if let Some(torque) = torque {
            (a, b) = (a - torque, b + torque);
        }
        [times(&first.inverse_inertia, a), times(&second.inverse_inertia, b)]
    }

    /// The impulse of this sub-step so far, and what it has added to the spins.
    #[inline(always)]
    pub fn applied<L: Lanes>(&self) -> (D::WideVector<L>, [D::WideAngular<L>; 2]) {
        let [first, second] = &self.spins;
        (
            WideCoordinates::load(&self.impulse),
            [WideCoordinates::load(first), WideCoordinates::load(second)],
        )
    }

    /// The velocities that a sweep starts from. A push takes back the last sub-step's impulse.
    #[inline(always)]
    pub fn resume<L: Lanes, const RELAXING: bool>(&self, states: &BodyAccess) -> BodyPair<D, L> {
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.ends.indices);
        if !RELAXING {
            let (old, old_spins) = self.applied::<L>();
            self.add(-old, [-old_spins[0], -old_spins[1]], &mut bodies);
        }
        bodies
    }

    /// Applies what a sweep has found, and notes it.
    #[inline(always)]
    pub fn finish<L: Lanes, const RELAXING: bool>(
        &mut self,
        mut impulse: D::WideVector<L>,
        mut spins: [D::WideAngular<L>; 2],
        bodies: &mut BodyPair<D, L>,
    ) {
        self.add(impulse, spins, bodies);
        if RELAXING {
            let (old, old_spins) = self.applied::<L>();
            (impulse, spins) = (old + impulse, [old_spins[0] + spins[0], old_spins[1] + spins[1]]);
        }
        (self.impulse, self.spins) = (impulse.store(), [spins[0].store(), spins[1].store()]);
    }

    /// Asks for what a sweep reads of the batch that is so many `bytes` further on.
    #[inline(always)]
    pub fn look_ahead(&self, bytes: usize) {
        prefetch_all(&self.ends.indices, 2 * bytes);
        prefetch_all(&self.arms, bytes);
        prefetch_all(&self.mass, bytes);
        prefetch_all(&self.impulse, bytes);
        prefetch_all(&self.spins, bytes);
        prefetch_all(&self.ends.inverse_masses, bytes);
    }

    #[inline(always)]
    pub fn solve<L: Lanes, const RELAXING: bool>(
        &mut self,
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        self.look_ahead(size_of::<Self>());
        let mut bodies = self.resume::<L, RELAXING>(states);
        let velocity = self.anchor_velocity(&bodies);
        let mut change = -velocity;
        if !RELAXING {
            let mut wanted = pushed_velocity(velocity, WideCoordinates::load(&self.gap), step);
            let (squared, most) = (wanted.dot(wanted), L::splat(max_speed(false, step)));
            if L::bits((most * most).lt(squared)) != 0 {
                wanted = wanted * shortening(squared, most);
            }
            change = change + wanted;
        }
        let impulse = times(&self.mass, change);
        self.finish::<L, RELAXING>(impulse, self.spins_from(impulse, None), &mut bodies);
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

/// The part of a gap, or of a turn, that the pushes of a refined pass leave alone.
#[inline(always)]
pub fn slack<D: Dim, L: Lanes, V: WideCoordinates<L>>(
    error: V,
    is_angle: bool,
    sims: &[&JointSim<D>; LANES],
    step: &SubStep,
) -> V {
    let last = L::load(F32x8(sims.map(|sim| sim.warm_start.errors[usize::from(is_angle)])));
    let refinement = L::load(F32x8(sims.map(|sim| sim.warm_start.refinement)));
    error * slack_share(error.dot(error).sqrt(), last, refinement, step.refinement, step)
}
