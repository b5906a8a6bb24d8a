//! Setting the terms of a direct system.

use super::super::constraint_row::ConstraintRow;
use super::super::drive::MOTOR;
use super::super::lock::{correcting_speed, max_speed};
use super::link::{Sway, first_state};
use super::node::Node;
use super::system::DirectSystem;
use crate::math::{F32x8, Lanes};
use crate::shapes::Dim;
use crate::solver::stage::SubStep;

const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl<D: Dim> DirectSystem<D> {
    /// Sets what each term aims at in this sweep.
    pub(super) fn aim<const RELAXING: bool>(&mut self, is_first: bool, step: &SubStep) {
        for row in self.links.iter().filter(|_| RELAXING).flat_map(|it| &self.rows[it.sway_rows()])
        {
            let term = &mut self.terms[row.terms.start];
            (term.base, term.target) = (term.impulse, row.speeds[1]);
        }
        for links in self.links.chunk_by(|a, b| a.batch == b.batch) {
            let batch = &self.batches[links[0].batch];
            let (rows, drives) = batch.parts(&mut self.store);
            let (locked, driven) = rows.split_at(batch.layout.locks());

            // The locks slow down together, so that the joint still closes in a straight line.
            let speed = |row: &ConstraintRow<D>| correcting_speed(row.position - row.slack, step);
            let mut excess = F32x8::splat(1.0);
            for (nth, row) in locked.iter().enumerate().filter(|_| !RELAXING) {
                let most = F32x8::splat(max_speed(batch.lock_is_angle(nth), step));
                excess = excess.max(speed(row).max(-speed(row)) / most);
            }
            for (nth, from) in locked.iter().enumerate() {
                let speeds = if RELAXING { F32x8::ZERO } else { speed(from) / excess };
                for link in links {
                    let row = &self.rows[link.rows.start + nth];
                    let term = &mut self.terms[row.terms.start];
                    term.base = if RELAXING { term.impulse } else { 0.0 };
                    (term.weight, term.target) = (row.weight, speeds.0[link.lane].into());
                    term.set_bounds(UNBOUNDED);
                    // Along the chord, and not the tangent, so that no error is left to correct.
                    term.target -= if RELAXING { 0.0 } else { 0.5 * row.curving };
                }
            }

            for (nth, (from, drive)) in driven.iter().zip(drives).enumerate() {
                let laws = drive.laws::<D, RELAXING>(from, step);
                for link in links {
                    let (row, lane) = (&self.rows[link.rows.start + locked.len() + nth], link.lane);
                    let terms = &mut self.terms[row.terms.clone()];
                    if is_first {
                        terms[MOTOR].impulse = from.impulse.0[lane].into();
                    }
                    for (kind, (term, law)) in terms.iter_mut().zip(&laws).enumerate() {
                        row.aim::<RELAXING>(term, kind, law, lane);
                        if kind > MOTOR && !RELAXING && term.impulse != 0.0 {
                            term.target -= 0.5 * row.curving;
                        }
                        if is_first {
                            term.state = first_state(term, kind);
                        }
                    }
                }
            }
        }
    }

    /// Sizes the flywheels for the last impulses.
    pub(super) fn stiffen(&mut self) {
        self.is_factored = false;
        self.nodes.iter_mut().for_each(Node::stiffen);
        for link in &mut self.links {
            let Some(mass) = link.sway.as_mut().map(Sway::stiffen) else { continue };
            for row in &self.rows[link.sway_rows()] {
                self.terms[row.terms.start].weight = mass;
            }
        }
    }

    /// Readies the flywheels for the next push.
    pub(super) fn turn_flywheels(&mut self, is_first: bool, step: &SubStep) {
        // What swings at ω on a span l pulls with m ω² l.
        let rate_per_load =
            1.0 / (f64::from(self.scale.mass) * f64::from(self.scale.span * step.seconds));
        self.nodes.iter_mut().for_each(|node| node.end_sub_step::<D>(rate_per_load));
        for link in self.links.iter_mut().filter(|link| link.sway.is_some()) {
            let (rows, mut speed) = (&self.rows[link.sway_rows()], [0.0; 3]);
            for (speed, row) in speed.iter_mut().zip(rows) {
                *speed = link.speed(row, |node| &self.nodes[node].velocity);
            }
            let targets =
                link.sway.iter_mut().flat_map(|it| it.follow(speed, is_first, rate_per_load));
            for (row, target) in rows.iter().zip(targets) {
                let term = &mut self.terms[row.terms.start];
                (term.base, term.target) = (0.0, target);
                term.set_bounds(UNBOUNDED);
            }
        }
    }
}
