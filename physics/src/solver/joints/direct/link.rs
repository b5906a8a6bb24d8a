//! A joint of a mechanism that is solved directly, and its rows.

use std::ops::Range;

use super::super::batch::Batch;
use super::super::constraint_row::ConstraintRow;
use super::super::drive::{Law, MOTOR, SPRING};
use super::super::lock::lock_weight;
use super::flywheel;
use super::matrix::{Column, column, dot};
use super::node::Node;
use super::term::{State, Term};
use crate::math::{Coordinates, F32x8, WideCoordinates, max, min};
use crate::shapes::Dim;
use crate::solver::stage::SubStep;

/// A row is weighted for no more than this many times its own mass, to keep the matrix within
/// double precision.
const MAX_RATIO: f32 = 1e9;
/// A rod or a mechanism counts as at least this long, in metres.
pub const SHORTEST: f32 = 1e-3;

pub struct Link<D: Dim> {
    pub batch: usize,
    pub lane: usize,
    pub nodes: [Option<usize>; 2],
    /// The locked rows, the driven ones, and last those of the sway.
    pub rows: Range<usize>,
    pub arms: [D::Vector; 2],
    /// Of each body, across its arm.
    pub inverse_inertias: [f64; 2],
    /// Of a sub-step.
    pub seconds: f64,
    pub sway: Option<Sway>,
}

/// The [flywheel] of a rod or a rope. It has a row for each axis, of the speed across the rod.
#[derive(Clone, Copy, Default)]
pub struct Sway {
    length: f64,
    /// Across the rod, times the square of a sub-step.
    stiffness: f64,
    /// The impulse along it.
    load: f64,
    /// The share of its bodies' mass that sways with it, and the flywheel's.
    masses: [f64; 2],
    speed: [f64; 3],
}

#[derive(Clone, Default)]
pub struct Row {
    /// With the signs that make them sum to the row's speed.
    pub jacobians: [Column; 2],
    pub drift: f64,
    /// What a rigid term weighs.
    pub weight: f64,
    pub terms: Range<usize>,
    /// The slope that the matrix was factored with.
    pub slope: f64,
    /// Before the solve, and after it.
    pub speeds: [f64; 2],
    /// How much its speed changed in the last sub-step, only because the bodies turned.
    pub curving: f64,
    pub impulse: f64,
}

/// What a whole mechanism is like.
#[derive(Clone, Copy, Default)]
pub struct Scale {
    pub mass: f32,
    /// About the longest lever in it.
    pub span: f32,
}

impl<D: Dim> Link<D> {
    /// The side and the node of each body that it moves.
    #[inline]
    pub fn moved(&self) -> impl Iterator<Item = (usize, usize)> + use<D> {
        let nodes = self.nodes;
        (0..2).filter_map(move |side| Some((side, nodes[side]?)))
    }

    /// A row's speed, from the velocity `of` each node.
    #[inline]
    pub fn speed<'a>(&self, row: &Row, of: impl Fn(usize) -> &'a Column) -> f64 {
        self.moved().fold(0.0, |sum, (side, node)| sum + dot::<D>(&row.jacobians[side], of(node)))
    }

    /// Takes its `rows` from those of its batch. `scale` is what to weigh them for.
    pub fn linearize(
        &mut self,
        rows: &mut [Row],
        (batch, sources): (&Batch<D>, &[ConstraintRow<D>]),
        nodes: &[Node],
        scale: Scale,
        step: &SubStep,
    ) {
        let lane = self.lane;
        let (own_rows, sway_rows) = rows.split_at_mut(sources.len());
        for (row, source) in own_rows.iter_mut().zip(sources) {
            let before = row.drift + self.speed(row, |node| &nodes[node].velocity);
            let direction = of_lane::<D>(&source.direction, lane);
            let levers = source
                .levers
                .each_ref()
                .map(|it| D::Angular::from_fn(|axis| it.axis(axis).0[lane]));
            self.point(row, direction, levers, nodes);
            let lever = self.moved().map(|(side, _)| levers[side].length_squared()).fold(0.0, max);
            let (size, own) = (
                direction.length_squared() + lever / (scale.span * scale.span),
                source.mass.0[lane],
            );
            let mass =
                if size > 0.0 { min(max(scale.mass / size, own), own * MAX_RATIO) } else { 0.0 };
            (row.drift, row.weight) = (source.kinematic_speed.0[lane].into(), lock_weight(mass));
            row.curving = row.drift + self.speed(row, |node| &nodes[node].velocity) - before;
        }

        self.arms = batch.arms.each_ref().map(|arm| of_lane::<D>(arm, lane));
        for (side, node) in self.moved() {
            self.inverse_inertias[side] = nodes[node].inverse_inertia_across::<D>(self.arms[side]);
        }
        let Some(mut sway) = self.sway else { return };
        let gap = of_lane::<D>(&batch.gap, lane);
        let along = gap.direction().unwrap_or_default();
        for (axis, row) in sway_rows.iter_mut().enumerate() {
            let across = D::Vector::unit(axis) - along * along.axis(axis);
            self.point(row, across, self.arms.map(|arm| D::cross(arm, across)), nodes);
        }
        sway.length = max(gap.length(), SHORTEST * step.metre).into();
        // Each body is shared with a next rod, which may sway the other way.
        let inverse: f64 =
            self.moved().map(|(_, node)| 2.0 * nodes[node].inverse_mass::<D>()).sum();
        sway.masses[0] = 1.0 / (inverse + f64::MIN_POSITIVE);
        self.sway = Some(sway);
    }

    #[inline]
    fn point(&self, row: &mut Row, direction: D::Vector, levers: [D::Angular; 2], nodes: &[Node]) {
        for (side, node) in self.moved() {
            let whole = column::<D>(|at| direction.axis(at), |at| levers[side].axis(at));
            let (sign, free) = ([-1.0, 1.0][side], &nodes[node].free);
            row.jacobians[side] = std::array::from_fn(|at| sign * whole[at] * free[at]);
        }
    }

    /// Notes the geometric stiffness that comes with an impulse, and one about the anchor. A `brake`
    /// is a further inertia, which stops the flywheels.
    #[inline]
    pub fn bear(&mut self, linear: D::Vector, angular: D::Angular, brake: f64, nodes: &mut [Node]) {
        let (force, seconds) = (f64::from(linear.length()), self.seconds);
        let load = if brake > 0.0 { 0.0 } else { force };
        // In the plane, a torque does not turn with the body.
        let torque = if D::AXES == 3 { angular.length().into() } else { 0.0 };
        for (side, node) in self.moved() {
            let (node, arm) = (&mut nodes[node], f64::from(self.arms[side].length()));
            node.swing += self.inverse_inertias[side] * (seconds * (force * arm + torque) + brake);
            node.load = if node.load > load { node.load } else { load };
        }
        if let Some(sway) = &mut self.sway {
            (sway.stiffness, sway.load) =
                ((seconds * force + brake / sway.length) / sway.length, load);
        }
    }

    /// The rows of the sway.
    pub fn sway_rows(&self) -> Range<usize> {
        self.rows.end - D::AXES * usize::from(self.sway.is_some())..self.rows.end
    }
}

impl Sway {
    /// Sizes the flywheel, and gives its mass.
    pub fn stiffen(&mut self) -> f64 {
        self.masses[1] = flywheel::size(self.stiffness, self.masses[0], self.masses[1]);
        self.masses[1]
    }

    pub fn is_overloaded(&self) -> bool {
        flywheel::is_overloaded(self.stiffness, self.masses[0] + self.masses[1])
    }

    /// Has the flywheel follow the rod's `speed`, or start from that, and gives its own.
    pub fn follow(&mut self, speed: [f64; 3], is_first: bool, rate_per_load: f64) -> [f64; 3] {
        if is_first {
            self.speed = speed;
        }
        flywheel::follow(
            &mut self.speed,
            &speed,
            self.load * rate_per_load * self.length * self.length,
        );
        self.speed
    }
}

impl Row {
    /// Sets a driven row's term of some `kind` from one lane of its law.
    pub fn aim<const RELAXING: bool>(&self, term: &mut Term, kind: usize, law: &Law, lane: usize) {
        let of = |value: F32x8| f64::from(value.0[lane]);
        term.set_bounds(if self.weight > 0.0 { law.bounds.map(of) } else { [0.0; 2] });
        term.target = of(law.speed);
        term.weight = law.drag.map_or(self.weight, of);
        // A motor starts from its last impulse, so that one which holds still does not creep.
        term.base = match kind {
            _ if RELAXING || kind == MOTOR => term.clamped(),
            _ => of(law.impulse),
        };
        // A spring is a true force, so relaxing leaves it alone.
        if RELAXING && kind == SPRING {
            term.target = self.speeds[1];
        }
    }
}

/// A guess, from what the last pass ended with.
pub fn first_state(term: &Term, kind: usize) -> State {
    let [least, most] = term.bounds();
    match kind {
        _ if least == most => State::AtLeast,
        SPRING | MOTOR if term.base <= 0.999 * least => State::AtLeast,
        SPRING | MOTOR if term.base >= 0.999 * most => State::AtMost,
        SPRING | MOTOR => State::Between,
        _ if least == 0.0 && term.target < 0.0 => State::AtLeast,
        _ if most == 0.0 && term.target > 0.0 => State::AtMost,
        _ => State::Between,
    }
}

#[inline]
pub fn of_lane<D: Dim>(vectors: &D::WideVector<F32x8>, lane: usize) -> D::Vector {
    D::Vector::from_fn(|axis| vectors.axis(axis).0[lane])
}
