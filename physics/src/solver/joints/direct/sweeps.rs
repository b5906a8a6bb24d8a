//! What a direct system does in each stage of a sub-step.

use super::super::drive::MOTOR;
use super::link::{Scale, of_lane};
use super::matrix::{add_scaled, column};
use super::system::DirectSystem;
use crate::math::{Coordinates, F32x8, LANES, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::phases::BodyAccess;
use crate::solver::stage::SubStep;
use crate::solver::twists::{Twist, VELOCITY};

/// A row is weighted for this many times the mechanism's mass, since it may bear more by contacts.
const RESERVE: f32 = 128.0;

impl<D: Dim> DirectSystem<D> {
    /// Takes back what it did in the last sub-step, or the warm start, and solves afresh.
    #[inline(never)]
    pub fn push(&mut self, states: &mut BodyAccess, is_first: bool, step: &SubStep) {
        self.read(states);
        for node in &mut self.nodes {
            add_scaled::<D>(&mut node.velocity, &std::mem::take(&mut node.applied), -1.0);
        }
        self.aim::<false>(is_first, step);
        self.solve(false);
        self.write(states);
        self.nodes.iter_mut().for_each(|node| node.held_to = node.velocity);
    }

    /// The batches must have followed the bodies.
    #[inline(never)]
    pub fn relax(&mut self, states: &mut BodyAccess, step: &SubStep) {
        self.read(states);
        self.linearize(step);
        self.stiffen();
        self.aim::<true>(false, step);
        self.solve(true);
        self.write(states);
        self.turn_flywheels(false, step);
        self.hand_back();
    }

    /// Takes the bodies' velocities.
    fn read(&mut self, states: &BodyAccess) {
        for (nodes, indices) in self.nodes.chunks_mut(LANES).zip(&self.indices) {
            let Twist { linear, angular, .. } = Twist::<D, F32x8>::read(states, indices, VELOCITY);
            for (lane, node) in nodes.iter_mut().enumerate() {
                node.velocity =
                    column::<D>(|at| linear.axis(at).0[lane], |at| angular.axis(at).0[lane]);
            }
        }
    }

    fn write(&self, states: &mut BodyAccess) {
        for (nodes, indices) in self.nodes.chunks(LANES).zip(&self.indices) {
            let mut twist = Twist::<D, F32x8>::read(states, indices, VELOCITY);
            for (lane, node) in nodes.iter().enumerate() {
                for at in 0..D::AXES {
                    twist.linear.axis_mut(at).0[lane] = node.velocity[at] as f32;
                }
                for at in 0..D::Angular::LEN {
                    twist.angular.axis_mut(at).0[lane] = node.velocity[D::AXES + at] as f32;
                }
            }
            twist.write(states, indices);
        }
    }

    /// Applies the impulses that the last pass ended with. The batches must have their rows.
    #[inline(never)]
    pub fn start(&mut self, states: &mut BodyAccess, step: &SubStep) {
        self.read(states);
        self.linearize(step);
        self.rows.iter_mut().for_each(|row| row.curving = 0.0);
        for link in &mut self.links {
            let (linear, angular) = &self.batches[link.batch].impulse;
            let linear = of_lane::<D>(linear, link.lane);
            let angular = D::Angular::from_fn(|axis| angular.axis(axis).0[link.lane]);
            link.bear(linear, angular, self.brake, &mut self.nodes);
            for (side, node) in link.moved() {
                let torque = D::cross(link.arms[side], linear) + angular;
                let impulse = column::<D>(|axis| linear.axis(axis), |axis| torque.axis(axis));
                self.nodes[node].add_to_applied::<D>(&impulse, [-1.0, 1.0][side]);
            }
        }
        self.stiffen();
        self.turn_flywheels(true, step);
        for node in &mut self.nodes {
            add_scaled::<D>(&mut node.velocity, &node.applied, 1.0);
        }
        self.write(states);
    }

    fn linearize(&mut self, step: &SubStep) {
        // As stiff however the island is refined: a stretched spring that stiffened would fling.
        let mass = self.scale.mass * RESERVE / (step.refinement * step.refinement);
        for link in &mut self.links {
            let (batch, rows) = (&self.batches[link.batch], &mut self.rows[link.rows.clone()]);
            link.linearize(
                rows,
                (batch, batch.rows(&self.store)),
                &self.nodes,
                Scale { mass, ..self.scale },
                step,
            );
        }
    }

    /// Gives the batches the sub-step's impulses.
    fn hand_back(&mut self) {
        for link in &self.links {
            let batch = &self.batches[link.batch];
            let (rows, drives) = batch.parts(&mut self.store);
            for (nth, (to, row)) in rows.iter_mut().zip(&self.rows[link.rows.clone()]).enumerate() {
                to.impulse.0[link.lane] = row.impulse as f32;
                if let Some(drive) = nth.checked_sub(batch.layout.locks()) {
                    let limits = &self.terms[row.terms.start + MOTOR + 1..row.terms.end];
                    let stopping: f64 = limits.iter().map(|term| term.impulse).sum();
                    drives[drive].stopped.0[link.lane] =
                        stopping as f32 * to.inv_effective_mass.0[link.lane];
                }
            }
        }
    }
}
