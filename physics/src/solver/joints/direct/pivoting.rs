//! Solving a direct system, until its terms' states agree with the result.

use super::link::{Row, Sway};
use super::matrix::{Column, add_outer, add_scaled};
use super::node::Node;
use super::system::DirectSystem;
use super::term::Term;
use crate::math::Coordinates;
use crate::shapes::Dim;

/// The most solves for one sweep. States carry over, so one is usual.
const ROUNDS: u32 = 6;

impl<D: Dim> DirectSystem<D> {
    /// Changes the nodes' velocities, and gives each term its impulse.
    pub(super) fn solve(&mut self, is_relaxing: bool) {
        for link in &self.links {
            for row in &mut self.rows[link.rows.clone()] {
                row.speeds[0] = row.drift + link.speed(row, |node| &self.nodes[node].velocity);
                row.impulse = if is_relaxing { row.impulse } else { 0.0 };
            }
        }
        for round in (0..ROUNDS).rev() {
            self.factor();
            self.changes.clear();
            self.changes.extend(self.nodes.iter().map(Node::flywheel_impulse::<D>));
            for link in &self.links {
                for row in &self.rows[link.rows.clone()] {
                    let terms = self.terms[row.terms.clone()].iter();
                    let more = terms.fold(-row.impulse, |sum, term| sum + term.at(row.speeds[0]));
                    for (side, node) in link.moved() {
                        add_scaled::<D>(&mut self.changes[node], &row.jacobians[side], more);
                    }
                }
            }
            self.matrix.solve(&mut self.changes);
            if !self.review(round > 0, is_relaxing) {
                break;
            }
        }

        for row in &mut self.rows {
            row.impulse = self.terms[row.terms.clone()].iter().map(|term| term.impulse).sum();
        }
        for (node, change) in self.nodes.iter_mut().zip(&self.changes) {
            add_scaled::<D>(&mut node.velocity, change, 1.0);
            add_scaled::<D>(&mut node.applied, change, 1.0);
        }
    }

    /// Builds and factors the matrix, unless it is as it was.
    fn factor(&mut self) {
        for row in &mut self.rows {
            let slope = self.terms[row.terms.clone()].iter().map(Term::slope).sum();
            self.is_factored &= std::mem::replace(&mut row.slope, slope) == slope;
        }
        if std::mem::replace(&mut self.is_factored, true) {
            return;
        }
        let matrix = &mut self.matrix;
        matrix.reset(self.nodes.iter().map(Node::block::<D>));
        for link in &self.links {
            let rows = self.rows[link.rows.clone()].iter().filter(|row| row.slope > 0.0);
            let add = |block: &mut _, sides: [usize; 2]| {
                for Row { jacobians, slope, .. } in rows.clone() {
                    add_outer::<D>(block, &jacobians[sides[0]], &jacobians[sides[1]], *slope);
                }
            };
            link.moved().for_each(|(side, node)| add(&mut matrix.diagonal[node], [side; 2]));
            if let [Some(a), Some(b)] = link.nodes {
                let block = matrix.pattern.block(a.min(b), a.max(b));
                add(&mut matrix.upper[block], if a < b { [0, 1] } else { [1, 0] });
            }
        }
        matrix.factor();
    }

    /// Finds the impulses of a solve, and tells whether it is to be made again.
    fn review(&mut self, may_repeat: bool, is_relaxing: bool) -> bool {
        let mut repeats = false;
        self.nodes.iter_mut().for_each(|node| (node.swing, node.load) = (0.0, 0.0));
        for link in &mut self.links {
            let (side, _) = link.moved().next().expect("an active joint moves a body");
            let mut total = Column::default();
            for row in &mut self.rows[link.rows.clone()] {
                row.speeds[1] = row.speeds[0] + link.speed(row, |node| &self.changes[node]);
                for term in &mut self.terms[row.terms.clone()] {
                    term.impulse = term.at(row.speeds[1]);
                    add_scaled::<D>(&mut total, &row.jacobians[side], term.impulse);
                    repeats |= term.revise(row.speeds[1]);
                }
            }
            let linear = D::Vector::from_fn(|axis| total[axis] as f32);
            let angular = D::Angular::from_fn(|axis| total[D::AXES + axis] as f32);
            link.bear(
                linear,
                angular - D::cross(link.arms[side], linear),
                self.brake,
                &mut self.nodes,
            );
        }
        // Relaxing moves nothing, so it cannot overshoot.
        let mut sways = self.links.iter().filter_map(|link| link.sway.as_ref());
        if may_repeat
            && !is_relaxing
            && (self.nodes.iter().any(Node::is_overloaded) || sways.any(Sway::is_overloaded))
        {
            self.stiffen();
            repeats = true;
        }
        repeats && may_repeat
    }
}
