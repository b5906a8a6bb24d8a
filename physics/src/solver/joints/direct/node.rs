//! A body of a mechanism that is solved directly.

use super::flywheel;
use super::matrix::{Block, Column, column, dot, freedoms};
use crate::math::Coordinates;
use crate::shapes::Dim;
use crate::solver::inverse_mass::InverseMass;

pub struct Node {
    /// 1 along each degree of freedom, and 0 where that is locked.
    pub free: Column,
    inverse: Block,
    inertia: Block,
    /// The inertia of its [flywheel], over its own.
    share: f64,
    /// The square of the angle of its swing in a sub-step, while that is summed.
    pub swing: f64,
    /// The largest impulse of a joint on it, likewise.
    pub load: f64,
    pub velocity: Column,
    /// What the joints have added to it in this sub-step.
    pub applied: Column,
    /// Only the angular parts of these two count.
    flywheel: Column,
    /// The spin that the flywheel holds it to in this solve.
    pub held_to: Column,
}

impl Node {
    pub fn new<D: Dim>(masses: &InverseMass, velocity: Column) -> Self {
        let mut inverse = Block::default();
        for (axis, row) in inverse[..D::AXES].iter_mut().enumerate() {
            row[axis] = masses.inverse_mass.0[axis].into();
        }
        for axis in 0..D::Angular::LEN {
            // The two halves may differ by rounding.
            let entry = |at: usize| masses.inverse_inertia[at.min(axis)].0[at.max(axis)];
            inverse[D::AXES + axis] = column::<D>(|_| 0.0, entry);
        }
        let free: Column = std::array::from_fn(|at| f64::from(inverse[at][at] > 0.0));
        Self {
            free,
            inverse,
            inertia: invert::<D>(inverse),
            share: 0.0,
            swing: 0.0,
            load: 0.0,
            velocity,
            applied: Column::default(),
            flywheel: velocity,
            held_to: velocity,
        }
    }

    /// The most that a unit of impulse adds to its speed.
    pub fn inverse_mass<D: Dim>(&self) -> f64 {
        (0..D::AXES).map(|at| self.inverse[at][at]).fold(0.0, |a, b| if a > b { a } else { b })
    }

    /// The mean of what a unit of angular impulse adds to its spin, about the axes across `arm`.
    pub fn inverse_inertia_across<D: Dim>(&self, arm: D::Vector) -> f64 {
        let trace: f64 = (D::AXES..freedoms::<D>()).map(|at| self.inverse[at][at]).sum();
        let along = D::about(arm.direction().unwrap_or_default());
        let along = column::<D>(|_| 0.0, |axis| along.axis(axis));
        let axial = dot::<D>(&along, &self.inverse.map(|row| dot::<D>(&row, &along)));
        (trace - axial).abs() / (D::AXES - 1) as f64
    }

    /// Adds what `sign` times an impulse does to it alone.
    pub fn add_to_applied<D: Dim>(&mut self, impulse: &Column, sign: f64) {
        for (applied, row) in self.applied.iter_mut().zip(&self.inverse) {
            *applied += sign * dot::<D>(row, impulse);
        }
    }

    /// Sizes the flywheel for the `swing`.
    pub fn stiffen(&mut self) {
        self.share = flywheel::size(self.swing, 1.0, self.share);
    }

    pub fn is_overloaded(&self) -> bool {
        flywheel::is_overloaded(self.swing, 1.0 + self.share)
    }

    /// Its block of the matrix, before any joint's.
    #[inline]
    pub fn block<D: Dim>(&self) -> Block {
        let mut block = self.inertia;
        for number in block[D::AXES..freedoms::<D>()].as_flattened_mut() {
            *number *= 1.0 + self.share;
        }
        block
    }

    /// The flywheel's impulse, if the spin were to stay as it is.
    #[inline]
    pub fn flywheel_impulse<D: Dim>(&self) -> Column {
        let mut impulse = Column::default();
        if self.share > 0.0 {
            let lag =
                std::array::from_fn(|at| (self.held_to[at] - self.velocity[at]) * self.free[at]);
            for (impulse, row) in impulse.iter_mut().zip(&self.inertia).skip(D::AXES) {
                *impulse = dot::<D>(row, &lag) * self.share;
            }
        }
        impulse
    }

    /// Readies the flywheel for the next push. `rate_per_load` gives the square of the rate of the
    /// mechanism's swing.
    pub fn end_sub_step<D: Dim>(&mut self, rate_per_load: f64) {
        let spin = D::AXES..freedoms::<D>();
        flywheel::follow(
            &mut self.flywheel[spin.clone()],
            &self.velocity[spin],
            self.load * rate_per_load,
        );
        self.held_to = self.flywheel;
    }
}

/// By Gauss-Jordan elimination. A locked axis, whose row is zero, gets a unit mass.
fn invert<D: Dim>(mut block: Block) -> Block {
    for at in 0..freedoms::<D>() {
        let inverse = if block[at][at] > 0.0 { 1.0 / block[at][at] } else { 1.0 };
        block[at][at] = 1.0;
        let pivot_row = block[at].map(|number| number * inverse);
        for row in &mut block[..freedoms::<D>()] {
            let share = std::mem::take(&mut row[at]);
            row.iter_mut().zip(pivot_row).for_each(|(number, pivot)| *number -= pivot * share);
        }
        block[at] = pivot_row;
    }
    block
}
