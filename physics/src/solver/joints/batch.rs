//! Eight joints of one kind.
//!
//! A joint's rows turn with its bodies, so its impulses cannot be kept along them from sweep to
//! sweep. Instead a batch remembers what it last did to the velocities. Each push takes that back
//! and solves afresh, which mends the warm start that was made along the old rows.

use super::constraint_row::{BodyPair, ConstraintRow, MassTerms};
use super::drive::{AxisDrive, hold};
use super::frames::WorldFrames;
use super::kind::LinearLock;
use super::{JointKind, JointReaction, Joints, WarmStart};
use crate::math::{F32x8, LANES, Lanes, Turns, Wide, WideCoordinates, outlined};
use crate::shapes::Dim;
use crate::solver::phases::{BodyAccess, SolverIndices};
use crate::solver::stage::SolverStage;
use crate::solver::stage::SubStep;

/// The most error that a joint mends at once, in metres or radians. An end that is teleported far
/// away draws the other after it at a bounded speed.
const MAX_CORRECTION: f32 = 0.25;

/// A linear and an angular value.
pub(super) type Spatial<D, L> =
    (<D as crate::math::Space>::WideVector<L>, <D as crate::math::Space>::WideAngular<L>);

pub(super) struct Batch<D: Dim> {
    pub kind: JointKind,
    pub indices: [SolverIndices; 2],
    /// Where the batch's rows, and its drives, start in [`JointRows`].
    pub first_row: usize,
    pub first_drive: usize,
    pub drives: usize,
    /// Whether a kinematic body moves an end.
    pub has_kinematic: bool,
    pub masses: MassTerms<D>,
    /// What the batch has added to each body's velocity in this sub-step.
    pub applied: [Spatial<D, F32x8>; 2],
    /// The impulse on the second body, about its anchor: of the last sub-step, and of them all.
    pub impulse: Spatial<D, F32x8>,
    pub total: Spatial<D, F32x8>,
    /// The joints at the start of the pass, and from the first centre of mass to the second.
    pub start: WorldFrames<D, F32x8>,
    pub apart: D::WideVector<F32x8>,
    pub position: F32x8,
    /// The velocity of each end that the solver does not move; otherwise zero.
    pub kinematic: [Spatial<D, F32x8>; 2],
}

/// The joints of one block. Batches differ in length, so their parts are kept in lists.
pub struct JointRows<D: Dim> {
    /// The joints of each batch.
    pub(super) lanes: Vec<[u32; LANES]>,
    pub(super) batches: Vec<Batch<D>>,
    /// For each batch: the locked rows, then the driven ones.
    pub(super) rows: Vec<ConstraintRow<D>>,
    pub(super) drives: Vec<AxisDrive>,
    /// The batches of one kind, while they are made.
    pub(super) arranged: Vec<[u32; LANES]>,
}

impl<D: Dim> Default for JointRows<D> {
    fn default() -> Self {
        Self {
            lanes: Vec::new(),
            batches: Vec::new(),
            rows: Vec::new(),
            drives: Vec::new(),
            arranged: Vec::new(),
        }
    }
}

impl<D: Dim> JointRows<D> {
    pub fn clear(&mut self) {
        self.lanes.clear();
        self.batches.clear();
        self.rows.clear();
        self.drives.clear();
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, states: &mut BodyAccess, stage: SolverStage, step: &SubStep) {
        if matches!(stage, SolverStage::Restitution { .. }) {
            return;
        }
        // Joints relax twice: along the old rows, then along the new. With one round, locks this
        // stiff would make a long chain bounce ever higher.
        let rounds = if matches!(stage, SolverStage::Relax { .. }) { 2 } else { 1 };
        for round in 0..rounds {
            for batch in &mut self.batches {
                let rows =
                    &mut self.rows[batch.first_row..][..batch.kind.locks::<D>() + batch.drives];
                let drives = &mut self.drives[batch.first_drive..][..batch.drives];
                match stage {
                    SolverStage::Push { .. } => {
                        outlined!(L, batch.solve::<L, false>(rows, drives, states, step))
                    }
                    SolverStage::Relax { elapsed } => {
                        let mut frames = None;
                        if round > 0 {
                            let laid =
                                frames.insert(outlined!(L, batch.frames::<L>(states, elapsed)));
                            batch.linearize(laid, rows, step);
                        }
                        outlined!(L, batch.solve::<L, true>(rows, drives, states, step));
                        if let Some(frames) = &frames {
                            outlined!(L, batch.accumulate(frames, rows, step.is_ending));
                        }
                    }
                    _ => outlined!(L, batch.warm_start::<L>(states)),
                }
            }
        }
    }

    /// Hands each joint its reaction, and the loads that the next pass starts from.
    #[inline(always)]
    pub fn record<L: Lanes>(&self, _: L, joints: &mut Joints<D>, step: &SubStep) {
        let (zero, rate) = (L::splat(0.0), L::splat(1.0 / step.seconds));
        for (batch, lanes) in self.batches.iter().zip(&self.lanes) {
            let mut driven = [zero; 4];
            let rows = &self.rows[batch.first_row + batch.kind.locks::<D>()..][..batch.drives];
            for (force, row) in driven.iter_mut().zip(rows) {
                *force = L::load(row.impulse) * rate;
            }
            let (last, total) = (load::<D, L>(&batch.impulse), load::<D, L>(&batch.total));
            let loads = [
                L::to_quads((last.0 * rate).pack(zero)),
                L::to_quads((last.1 * rate).pack(zero)),
                L::to_quads(driven),
            ];
            let forces = L::to_quads((total.0 * L::splat(1.0 / step.pass)).pack(zero));
            let torques = L::to_quads((total.1 * L::splat(1.0 / step.pass)).pack(zero));
            for (lane, &joint) in lanes.iter().enumerate() {
                let Some(sim) = joints.sims.get_mut(joint as usize) else { break };
                let (force, torque) = (forces[lane].get(), torques[lane].get());
                let reaction = JointReaction { force, torque, position: batch.position.0[lane] };
                sim.record(
                    reaction,
                    WarmStart {
                        force: loads[0][lane],
                        torque: loads[1][lane],
                        drives: loads[2][lane],
                    },
                );
            }
        }
    }
}

impl<D: Dim> Batch<D> {
    /// Applies the impulse that the last pass ended with, at the anchors as they now stand.
    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, states: &mut BodyAccess) {
        let (linear_impulse, twist) = load::<D, L>(&self.impulse);
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.indices);
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let mut arm = D::WideVector::<L>::load(&self.start.arms[side]);
            if side == 0 && self.kind.layout().linear == LinearLock::Line {
                arm = arm + WideCoordinates::load(&self.start.gap);
            }
            let inverse_mass_of = self.masses.inverse_masses[side].cast::<L>();
            let linear = linear_impulse.times(inverse_mass_of.inverse_mass) * L::splat(sign);
            let angular = inverse_mass_of.turn(D::wide_cross::<L>(arm, linear_impulse) + twist)
                * L::splat(sign);
            bodies.linear[side] = bodies.linear[side] + linear;
            bodies.angular[side] = bodies.angular[side] + angular;
            self.applied[side] = (linear.store(), angular.store());
        }
        bodies.write(states, &self.indices);
    }

    /// The joints after `elapsed` seconds of the pass.
    #[inline(always)]
    fn frames<L: Lanes>(&self, states: &BodyAccess, elapsed: f32) -> WorldFrames<D, L> {
        let mut moves = BodyPair::<D, L>::moves(states, &self.indices);
        let mut arms = [WideCoordinates::zero(); 2];
        let mut frames = [Wide([L::splat(0.0); 4]); 2];
        for side in 0..2 {
            if self.has_kinematic {
                let (linear, angular) = load::<D, L>(&self.kinematic[side]);
                moves.linear[side] = moves.linear[side] + linear * L::splat(elapsed);
                moves.angular[side] = moves.angular[side] + angular * L::splat(elapsed);
            }
            let turn = D::wide_rotation::<L>(moves.angular[side]);
            arms[side] = D::wide_rotate(turn, WideCoordinates::load(&self.start.arms[side]));
            frames[side] = D::wide_compose(turn, cast(self.start.frames[side]));
        }
        let gap = (D::WideVector::<L>::load(&self.apart) + (arms[1] - arms[0])) + moves.relative();
        WorldFrames { arms, gap, frames }
    }

    #[inline(always)]
    pub fn linearize<L: Lanes>(
        &mut self,
        frames: &WorldFrames<D, L>,
        rows: &mut [ConstraintRow<D>],
        step: &SubStep,
    ) {
        let locks = self.kind.locks::<D>();
        let (locked, driven) = rows.split_at_mut(locks);
        outlined!(L, frames.lock(self.kind, L::splat(MAX_CORRECTION * step.metre), locked));
        if let [travel, rest @ ..] = driven {
            outlined!(L, frames.travel(self.kind, L::load(self.position), travel));
            self.position = travel.position;
            if let [swing, tilts @ ..] = rest {
                outlined!(L, frames.sway(swing, tilts));
            }
        }
        for nth in 0..rows.len() {
            let (before, rest) = rows.split_at_mut(nth);
            outlined!(L, rest[0].reduce::<L>(&before[..nth.min(locks)], nth < locks, &self.masses));
        }
        if self.has_kinematic {
            let mut kinematic = BodyPair::<D, L>::still();
            for side in 0..2 {
                (kinematic.linear[side], kinematic.angular[side]) =
                    load::<D, L>(&self.kinematic[side]);
            }
            for row in rows {
                row.kinematic_speed = row.speed(&kinematic).store();
            }
        }
    }

    #[inline(always)]
    fn solve<L: Lanes, const RELAXING: bool>(
        &mut self,
        rows: &mut [ConstraintRow<D>],
        drives: &mut [AxisDrive],
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        let zero = L::splat(0.0);
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.indices);
        let mut free = (bodies.linear, bodies.angular);
        for side in 0..2 {
            let (linear, angular) = load::<D, L>(&self.applied[side]);
            (free.0[side], free.1[side]) = (free.0[side] - linear, free.1[side] - angular);
        }
        // Relaxing only adds to the push. Were that turned with the rows, after the bodies have
        // moved by it, every swing would lose energy.
        if !RELAXING {
            (bodies.linear, bodies.angular) = free;
        }

        let (locked, driven) = rows.split_at_mut(rows.len() - drives.len());
        for row in locked {
            let speed = row.speed(&bodies) + L::load(row.kinematic_speed);
            let change =
                L::load(row.mass) * hold::<L, RELAXING>(speed, L::load(row.position), step);
            row.impulse = (if RELAXING { L::load(row.impulse) + change } else { change }).store();
            row.apply(change, &self.masses, &mut bodies);
        }
        // Driven rows are not orthogonal to each other, so each must see the others' impulses.
        for row in driven.iter().skip(1).filter(|_| !RELAXING) {
            row.apply(L::load(row.impulse), &self.masses, &mut bodies);
        }
        let max_correction = L::splat(if self.kind.is_angular() {
            MAX_CORRECTION
        } else {
            MAX_CORRECTION * step.metre
        });
        for (nth, (row, drive)) in driven.iter_mut().zip(drives).enumerate() {
            let old = if nth == 0 && !RELAXING { zero } else { L::load(row.impulse) };
            let weight = [L::load(row.mass), L::load(row.inv_effective_mass)];
            let speed = row.speed(&bodies) + L::load(row.kinematic_speed) - old * weight[1];
            let new = drive.impulse::<L, RELAXING>(
                [L::load(row.position), speed],
                weight,
                max_correction,
                step,
            );
            row.impulse = new.store();
            row.apply(new - old, &self.masses, &mut bodies);
        }

        for side in 0..2 {
            let (linear, angular) =
                (bodies.linear[side] - free.0[side], bodies.angular[side] - free.1[side]);
            self.applied[side] = (linear.store(), angular.store());
        }
        bodies.write(states, &self.indices);
    }

    /// Sums up a sub-step's impulses and, after the `last`, sees that the position is known.
    #[inline(always)]
    fn accumulate<L: Lanes>(
        &mut self,
        frames: &WorldFrames<D, L>,
        rows: &[ConstraintRow<D>],
        last: bool,
    ) {
        let (mut linear_impulse, mut twist) =
            (D::WideVector::<L>::zero(), D::WideAngular::<L>::zero());
        for row in rows {
            linear_impulse =
                linear_impulse + D::WideVector::<L>::load(&row.direction) * L::load(row.impulse);
            twist = twist + D::WideAngular::<L>::load(&row.levers[1]) * L::load(row.impulse);
        }
        twist = twist - D::wide_cross::<L>(frames.arms[1], linear_impulse);
        let total = load::<D, L>(&self.total);
        self.impulse = (linear_impulse.store(), twist.store());
        self.total = ((total.0 + linear_impulse).store(), (total.1 + twist).store());

        if last && self.drives == 0 && self.kind.layout().position.is_some() {
            let mut travel = ConstraintRow::blank();
            frames.travel(self.kind, L::load(self.position), &mut travel);
            self.position = travel.position;
        }
    }
}

#[inline(always)]
fn load<D: Dim, L: Lanes>((linear, angular): &Spatial<D, F32x8>) -> Spatial<D, L> {
    (WideCoordinates::load(linear), WideCoordinates::load(angular))
}

/// The same rotations in other lanes.
#[inline(always)]
pub(super) fn cast<A: Lanes, B: Lanes>(Wide([x, y, z, w]): Turns<A>) -> Turns<B> {
    Wide([B::load(x.store()), B::load(y.store()), B::load(z.store()), B::load(w.store())])
}
