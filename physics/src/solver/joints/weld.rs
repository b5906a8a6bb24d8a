//! Eight joints that lock every axis.
//!
//! Their six rows are solved as two blocks. The first makes the bodies spin alike. They then turn as
//! one, so the second is a [point](super::point) on the arm from one centre of mass to the other.

use super::ends::{BodyPair, Ends, WorldFrames};
use super::lock::{max_speed, pushed_velocity, sag};
use super::matrix::{add_turning, invert, times};
use super::point::{self, PointBatch};
use super::sim::JointSim;
use crate::math::{Coordinates, F32x8, LANES, Lanes, Space, WideCoordinates, prefetch_all};
use crate::shapes::Dim;
use crate::solver::phases::BodyAccess;
use crate::solver::portions::Portion;
use crate::solver::softness::inverse;
use crate::solver::stage::SubStep;

/// The least determinant, at a trace of 1, at which an inverse inertia is inverted well in single
/// precision.
const LEAST_DETERMINANT: f32 = 1e-5;

type Columns<D> = [<D as Space>::WideAngular<F32x8>; 3];

/// How eight pairs of bodies turn, against each other and together.
pub struct Inertias<D: Dim> {
    /// For each body, its share of a change to their relative spin.
    shares: [Columns<D>; 2],
    /// The inverse inertia of the two as one.
    together: Columns<D>,
    /// The torque that such a change takes.
    relative: Columns<D>,
}

impl<D: Dim> Inertias<D> {
    /// `None` unless the joints are welds, of bodies that are neither locked about an axis nor very thin.
    #[inline(always)]
    pub fn of<L: Lanes>(ends: &Ends<D>, sim: &JointSim<D>) -> Option<Self> {
        if !sim.data.layout.is_weld() {
            return None;
        }
        let (zero, [first, second]) = (L::splat(0.0), &ends.inverse_masses);
        let (mut sum, mut unfit) = ([D::WideAngular::<L>::zero(); 3], 0);
        for (masses, &trace) in ends.inverse_masses.iter().zip(&ends.inertia_traces) {
            for (axis, sum) in sum.iter_mut().enumerate().take(D::Angular::LEN) {
                let column = D::WideAngular::<L>::load(&masses.inverse_inertia[axis]);
                *sum = *sum + column;
                unfit |= L::bits(column.axis(axis).le(zero) & zero.lt(L::load(trace)));
            }
        }
        let trace = L::load(ends.inertia_traces[0]) + L::load(ends.inertia_traces[1]);
        let (relative, determinant): (Columns<D>, L) = invert(sum, inverse(trace));
        let is_in_use = zero.lt(L::load(ends.unlocked_inv_mass));
        unfit |= L::bits(is_in_use & determinant.lt(L::splat(LEAST_DETERMINANT)));

        let shares = [
            product::<D, L>(&first.inverse_inertia, &relative),
            product::<D, L>(&second.inverse_inertia, &relative),
        ];
        let together = product::<D, L>(&shares[0], &second.inverse_inertia);
        (unfit == 0).then_some(Self { shares, together, relative })
    }
}

#[inline(always)]
fn product<D: Dim, L: Lanes>(left: &Columns<D>, right: &Columns<D>) -> Columns<D> {
    let mut columns = *right;
    for column in &mut columns[..D::Angular::LEN] {
        *column = times(left, D::WideAngular::<L>::load(column)).store();
    }
    columns
}

pub struct WeldBatch<D: Dim> {
    point: PointBatch<D>,
    inertias: Inertias<D>,
    /// The turn from the first frame to the second, less the `slack` that pushes leave alone.
    error: D::WideAngular<F32x8>,
    slack: D::WideAngular<F32x8>,
    /// The angular impulse on the second body, about its anchor: of the last sub-step, and of them all.
    impulse: D::WideAngular<F32x8>,
    total: D::WideAngular<F32x8>,
}

impl<D: Dim> WeldBatch<D> {
    #[inline(always)]
    pub fn new<L: Lanes>(
        ends: Ends<D>,
        inertias: Inertias<D>,
        sims: &[&JointSim<D>; LANES],
        step: &SubStep,
    ) -> Self {
        let zero = WideCoordinates::zero();
        let mut slack = zero;
        if step.refinement > 1.0 {
            let [from, to] = ends.start::<L>().rotations;
            slack = point::slack(D::wide_turn_between(from, to), true, sims, step).store();
        }
        let torque =
            D::WideAngular::<L>::from_axes(&L::gather(|lane| sims[lane].warm_start.torque));
        let impulse = (torque * L::splat(step.seconds)).store();
        let point = PointBatch::new::<L>(ends, sims, step);
        Self { point, inertias, error: zero, slack, impulse, total: zero }
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&mut self, states: &mut BodyAccess) {
        self.linearize(&self.point.ends.start::<L>());
        self.point.apply_warm_start::<L>(Some(WideCoordinates::load(&self.impulse)), states);
    }

    /// Brings the blocks to where the bodies are after `elapsed` seconds of the pass.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, states: &BodyAccess, elapsed: f32) {
        self.linearize(&self.point.ends.after::<L>(states, elapsed));
    }

    #[inline(always)]
    fn linearize<L: Lanes>(&mut self, frames: &WorldFrames<D, L>) {
        let [from, to] = frames.rotations;
        self.error = (D::wide_turn_between(from, to) - WideCoordinates::load(&self.slack)).store();
        let (mut columns, [first, second]) = (self.point.place(frames), frames.arms);
        add_turning::<D, L>(&mut columns, second - first, &self.inertias.together);
        self.point.weigh(columns);
    }

    #[inline(always)]
    pub fn solve<L: Lanes, const RELAXING: bool>(
        &mut self,
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        self.point.look_ahead(size_of::<Self>());
        prefetch_all(&self.inertias, size_of::<Self>());
        let Self { point, inertias: Inertias { shares, together, .. }, .. } = self;
        let mut bodies = point.resume::<L, RELAXING>(states);
        let (velocity, mut spin) = (point.anchor_velocity(&bodies), relative_spin(&bodies));
        if point.ends.has_kinematic {
            spin = spin + relative_spin(&point.ends.kinematic::<L>());
        }
        let (mut change, mut spin_change) = (-velocity, -spin);
        if !RELAXING {
            let wanted = pushed_velocity(velocity, WideCoordinates::load(&point.gap), step);
            let wanted_spin = pushed_velocity(spin, WideCoordinates::load(&self.error), step);
            // Both slow down together, so that the joint still closes in a straight line.
            let excess = (wanted.largest() * L::splat(1.0 / max_speed(false, step)))
                .max(wanted_spin.largest() * L::splat(1.0 / max_speed(true, step)));
            let scale = L::splat(1.0) / excess.max(L::splat(1.0));
            (change, spin_change) = (change + wanted * scale, spin_change + wanted_spin * scale);
        }
        let [first, second] = point.arms::<L>();
        let spins = [-times(&shares[0], spin_change), times(&shares[1], spin_change)];
        let swung = D::wide_spin_at::<L>(spins[1], second) - D::wide_spin_at::<L>(spins[0], first);
        let impulse = times(&point.mass, change - swung);
        let common = times(together, D::wide_cross::<L>(second - first, impulse));
        point.finish::<L, RELAXING>(impulse, [spins[0] + common, spins[1] + common], &mut bodies);
        bodies.write(states, &point.ends.indices);
    }

    /// Sums up a sub-step's impulses.
    #[inline(always)]
    pub fn accumulate<L: Lanes>(&mut self) {
        self.point.accumulate::<L>();
        let ((impulse, spins), arms) = (self.point.applied::<L>(), self.point.arms::<L>());
        // The torque made all of the change to the relative spin that the point's impulse did not.
        let mut change = spins[1] - spins[0];
        for (arm, masses) in arms.into_iter().zip(&self.point.ends.inverse_masses) {
            change = change - times(&masses.inverse_inertia, D::wide_cross::<L>(arm, impulse));
        }
        let torque = times(&self.inertias.relative, change);
        self.impulse = torque.store();
        self.total = (D::WideAngular::<L>::load(&self.total) + torque).store();
    }

    /// Hands each joint its reaction, and the loads that the next pass starts from.
    #[inline(always)]
    pub fn record<L: Lanes>(&self, sims: &mut Portion<JointSim<D>>, step: &SubStep) {
        self.point.record::<L>(sims, step);
        let (spins, error) = (self.point.applied::<L>().1, D::WideAngular::<L>::load(&self.error));
        let (change, error) = (spins[1] - spins[0], error.dot(error).sqrt());
        let (errors, sag) = (error.store(), sag(error, change.dot(change).sqrt(), step));
        let (last, total) =
            (D::WideAngular::<L>::load(&self.impulse), D::WideAngular::<L>::load(&self.total));
        let torques = L::to_quads((last * L::splat(step.rate)).pack(sag));
        let means = L::to_quads((total * L::splat(1.0 / step.pass)).pack(sag));
        for (lane, &joint) in self.point.ends.joints.iter().enumerate() {
            let Some(sim) = sims.get_mut(joint as usize) else { break };
            (sim.warm_start.torque, sim.warm_start.errors[1]) =
                (torques[lane].to(), errors.0[lane]);
            sim.record_mean(sim.reaction.force, means[lane].get());
        }
    }
}

#[inline(always)]
fn relative_spin<D: Dim, L: Lanes>(bodies: &BodyPair<D, L>) -> D::WideAngular<L> {
    bodies.angular[1] - bodies.angular[0]
}
