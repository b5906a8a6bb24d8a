//! Eight joints of one kind.
//!
//! A joint's lines turn with its bodies, so its impulses cannot be kept along them from sweep to
//! sweep. Instead a row remembers what it last did to the velocities. Each push takes that back
//! and solves afresh, which mends the warm start that was made along the old lines.

use super::drive::{Drive, hold};
use super::layout::WorldFrames;
use super::line::{ConstraintRow, Pair, Weights};
use super::{JointKind, JointReaction, Joints};
use crate::math::{F32x8, LANES, Lanes, Turns, Wide, WideCoordinates, outlined};
use crate::shapes::Dim;
use crate::solver::phases::{BodyAccess, SolverIndices};
use crate::solver::softness::SubStep;
use crate::solver::stage::SolverStage;

/// The most error that a joint mends at once, in metres or radians. An end that is teleported far
/// away draws the other after it at a bounded speed.
const FURTHEST: f32 = 0.25;

/// A linear and an angular value.
pub(super) type Screw<D, L> =
    (<D as crate::math::Space>::WideVector<L>, <D as crate::math::Space>::WideAngular<L>);

pub(super) struct Row<D: Dim> {
    pub kind: JointKind,
    pub indices: [SolverIndices; 2],
    /// Where the row's lines, and its drives, start in [`JointRows`].
    pub first_line: usize,
    pub first_drive: usize,
    pub drives: usize,
    /// Whether a kinematic body moves an end.
    pub is_carried: bool,
    pub weights: Weights<D>,
    /// What the row has added to each body's velocity in this sub-step.
    pub given: [Screw<D, F32x8>; 2],
    /// The impulse on the second body, about its anchor: of the last sub-step, and of them all.
    pub impulse: Screw<D, F32x8>,
    pub total: Screw<D, F32x8>,
    /// The joints at the start of the pass, and from the first centre of mass to the second.
    pub start: WorldFrames<D, F32x8>,
    pub apart: D::WideVector<F32x8>,
    pub position: F32x8,
    /// The velocity of each end that the solver does not move; otherwise zero.
    pub carried: [Screw<D, F32x8>; 2],
}

/// The joint rows of one block. Rows differ in length, so their parts are kept in lists.
pub struct JointRows<D: Dim> {
    /// The joints of each row.
    pub(super) lanes: Vec<[u32; LANES]>,
    pub(super) rows: Vec<Row<D>>,
    /// For each row: the locked lines, then the driven ones.
    pub(super) lines: Vec<ConstraintRow<D>>,
    pub(super) drives: Vec<Drive>,
    /// The rows of one kind, while they are made.
    pub(super) arranged: Vec<[u32; LANES]>,
}

impl<D: Dim> Default for JointRows<D> {
    fn default() -> Self {
        Self {
            lanes: Vec::new(),
            rows: Vec::new(),
            lines: Vec::new(),
            drives: Vec::new(),
            arranged: Vec::new(),
        }
    }
}

impl<D: Dim> JointRows<D> {
    pub fn clear(&mut self) {
        self.lanes.clear();
        self.rows.clear();
        self.lines.clear();
        self.drives.clear();
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, states: &mut BodyAccess, stage: SolverStage, step: &SubStep) {
        if matches!(stage, SolverStage::Restitution { .. }) {
            return;
        }
        // Joints relax twice: along the old lines, then along the new. With one round, locks this
        // stiff would make a long chain bounce ever higher.
        let rounds = if matches!(stage, SolverStage::Relax { .. }) { 2 } else { 1 };
        for round in 0..rounds {
            for row in &mut self.rows {
                let lines = &mut self.lines[row.first_line..][..row.kind.locks::<D>() + row.drives];
                let drives = &mut self.drives[row.first_drive..][..row.drives];
                match stage {
                    SolverStage::Push => {
                        outlined!(L, row.solve::<L, false>(lines, drives, states, step))
                    }
                    SolverStage::Relax { elapsed } => {
                        let mut stance = None;
                        if round > 0 {
                            let laid =
                                stance.insert(outlined!(L, row.stance::<L>(states, elapsed)));
                            row.lay(laid, lines, step);
                        }
                        outlined!(L, row.solve::<L, true>(lines, drives, states, step));
                        if let Some(stance) = &stance {
                            outlined!(L, row.tally(stance, lines, step.is_ending));
                        }
                    }
                    _ => outlined!(L, row.warm_start::<L>(states)),
                }
            }
        }
    }

    /// Hands each joint its reading, and the loads that the next pass starts from.
    #[inline(always)]
    pub fn record<L: Lanes>(&self, _: L, joints: &mut Joints<D>, step: &SubStep) {
        let (zero, rate) = (L::splat(0.0), L::splat(1.0 / step.seconds));
        for (row, lanes) in self.rows.iter().zip(&self.lanes) {
            let mut driven = [zero; 4];
            let lines = &self.lines[row.first_line + row.kind.locks::<D>()..][..row.drives];
            for (force, line) in driven.iter_mut().zip(lines) {
                *force = L::load(line.impulse) * rate;
            }
            let (last, total) = (load::<D, L>(&row.impulse), load::<D, L>(&row.total));
            let loads = [
                L::to_quads((last.0 * rate).pack(zero)),
                L::to_quads((last.1 * rate).pack(zero)),
                L::to_quads(driven),
            ];
            let forces = L::to_quads((total.0 * L::splat(1.0 / step.pass)).pack(zero));
            let torques = L::to_quads((total.1 * L::splat(1.0 / step.pass)).pack(zero));
            for (lane, &joint) in lanes.iter().enumerate() {
                let Some(link) = joints.links.get_mut(joint as usize) else { break };
                let (force, torque) = (forces[lane].get(), torques[lane].get());
                let reading = JointReaction { force, torque, position: row.position.0[lane] };
                link.record(reading, [loads[0][lane], loads[1][lane], loads[2][lane]]);
            }
        }
    }
}

impl<D: Dim> Row<D> {
    /// Applies the impulse that the last pass ended with, at the anchors as they now stand.
    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, states: &mut BodyAccess) {
        let (apply_impulse, twist) = load::<D, L>(&self.impulse);
        let mut bodies = Pair::<D, L>::velocities(states, &self.indices);
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let mut arm = D::WideVector::<L>::load(&self.start.arms[side]);
            if side == 0 && matches!(self.kind, JointKind::Slider) {
                arm = arm + WideCoordinates::load(&self.start.gap);
            }
            let inverse_mass_of = self.weights.inverse_masses[side].cast::<L>();
            let linear = apply_impulse.times(inverse_mass_of.inverse_mass) * L::splat(sign);
            let angular = inverse_mass_of.turn(D::wide_cross::<L>(arm, apply_impulse) + twist)
                * L::splat(sign);
            bodies.linear[side] = bodies.linear[side] + linear;
            bodies.angular[side] = bodies.angular[side] + angular;
            self.given[side] = (linear.store(), angular.store());
        }
        bodies.write(states, &self.indices);
    }

    /// The joints after `elapsed` seconds of the pass.
    #[inline(always)]
    fn stance<L: Lanes>(&self, states: &BodyAccess, elapsed: f32) -> WorldFrames<D, L> {
        let mut moves = Pair::<D, L>::moves(states, &self.indices);
        let mut arms = [WideCoordinates::zero(); 2];
        let mut frames = [Wide([L::splat(0.0); 4]); 2];
        for side in 0..2 {
            if self.is_carried {
                let (linear, angular) = load::<D, L>(&self.carried[side]);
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
    pub fn lay<L: Lanes>(
        &mut self,
        stance: &WorldFrames<D, L>,
        lines: &mut [ConstraintRow<D>],
        step: &SubStep,
    ) {
        let locks = self.kind.locks::<D>();
        let (locked, driven) = lines.split_at_mut(locks);
        outlined!(L, stance.lock(self.kind, L::splat(FURTHEST * step.metre), locked));
        if let [travel, rest @ ..] = driven {
            outlined!(L, stance.travel(self.kind, L::load(self.position), travel));
            self.position = travel.position;
            if let [swing, tilts @ ..] = rest {
                outlined!(L, stance.sway(swing, tilts));
            }
        }
        for nth in 0..lines.len() {
            let (before, rest) = lines.split_at_mut(nth);
            outlined!(
                L,
                rest[0].reduce::<L>(&before[..nth.min(locks)], nth < locks, &self.weights)
            );
        }
        if self.is_carried {
            let mut carried = Pair::<D, L>::still();
            for side in 0..2 {
                (carried.linear[side], carried.angular[side]) = load::<D, L>(&self.carried[side]);
            }
            for line in lines {
                line.drift = line.speed(&carried).store();
            }
        }
    }

    #[inline(always)]
    fn solve<L: Lanes, const RELAXING: bool>(
        &mut self,
        lines: &mut [ConstraintRow<D>],
        drives: &mut [Drive],
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        let zero = L::splat(0.0);
        let mut bodies = Pair::<D, L>::velocities(states, &self.indices);
        let mut free = (bodies.linear, bodies.angular);
        for side in 0..2 {
            let (linear, angular) = load::<D, L>(&self.given[side]);
            (free.0[side], free.1[side]) = (free.0[side] - linear, free.1[side] - angular);
        }
        // Relaxing only adds to the push. Were that turned with the lines, after the bodies have
        // moved by it, every swing would lose energy.
        if !RELAXING {
            (bodies.linear, bodies.angular) = free;
        }

        let (locked, driven) = lines.split_at_mut(lines.len() - drives.len());
        for line in locked {
            let speed = line.speed(&bodies) + L::load(line.drift);
            let change =
                L::load(line.mass) * hold::<L, RELAXING>(speed, L::load(line.position), step);
            line.impulse = (if RELAXING { L::load(line.impulse) + change } else { change }).store();
            line.apply(change, &self.weights, &mut bodies);
        }
        // Driven lines are not orthogonal to each other, so each must see the others' impulses.
        for line in driven.iter().skip(1).filter(|_| !RELAXING) {
            line.apply(L::load(line.impulse), &self.weights, &mut bodies);
        }
        let furthest = L::splat(if self.kind.turns() { FURTHEST } else { FURTHEST * step.metre });
        for (nth, (line, drive)) in driven.iter_mut().zip(drives).enumerate() {
            let old = if nth == 0 && !RELAXING { zero } else { L::load(line.impulse) };
            let weight = [L::load(line.mass), L::load(line.inv_effective_mass)];
            let speed = line.speed(&bodies) + L::load(line.drift) - old * weight[1];
            let new = drive.impulse::<L, RELAXING>(
                [L::load(line.position), speed],
                weight,
                furthest,
                step,
            );
            line.impulse = new.store();
            line.apply(new - old, &self.weights, &mut bodies);
        }

        for side in 0..2 {
            let (linear, angular) =
                (bodies.linear[side] - free.0[side], bodies.angular[side] - free.1[side]);
            self.given[side] = (linear.store(), angular.store());
        }
        bodies.write(states, &self.indices);
    }

    /// Sums up a sub-step's impulses and, after the `last`, sees that the position is known.
    #[inline(always)]
    fn tally<L: Lanes>(
        &mut self,
        stance: &WorldFrames<D, L>,
        lines: &[ConstraintRow<D>],
        last: bool,
    ) {
        let (mut apply_impulse, mut twist) =
            (D::WideVector::<L>::zero(), D::WideAngular::<L>::zero());
        for line in lines {
            apply_impulse =
                apply_impulse + D::WideVector::<L>::load(&line.direction) * L::load(line.impulse);
            twist = twist + D::WideAngular::<L>::load(&line.levers[1]) * L::load(line.impulse);
        }
        twist = twist - D::wide_cross::<L>(stance.arms[1], apply_impulse);
        let total = load::<D, L>(&self.total);
        self.impulse = (apply_impulse.store(), twist.store());
        self.total = ((total.0 + apply_impulse).store(), (total.1 + twist).store());

        if last && self.drives == 0 && self.kind != JointKind::Fixed {
            let mut travel = ConstraintRow::blank();
            stance.travel(self.kind, L::load(self.position), &mut travel);
            self.position = travel.position;
        }
    }
}

#[inline(always)]
fn load<D: Dim, L: Lanes>((linear, angular): &Screw<D, F32x8>) -> Screw<D, L> {
    (WideCoordinates::load(linear), WideCoordinates::load(angular))
}

/// The same rotations in other lanes.
#[inline(always)]
pub(super) fn cast<A: Lanes, B: Lanes>(Wide([x, y, z, w]): Turns<A>) -> Turns<B> {
    Wide([B::load(x.store()), B::load(y.store()), B::load(z.store()), B::load(w.store())])
}
