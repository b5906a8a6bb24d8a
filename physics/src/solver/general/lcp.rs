//! The normal impulses of one manifold's points, solved together.
//!
//! Solved one after another, the first point takes the whole of a flat hit and turns the body; and
//! points that move alike each add their own stiffness, until a tower rings by itself. So this
//! solves the small linear complementarity problem exactly, for eight manifolds at once.

use crate::math::{F32x8, Lanes};
use crate::solver::softness::inverse;

/// In this many rounds a point may join those that push; after that they can only leave, which
/// ends within four more and never adds energy.
const JOINING_ROUNDS: usize = 2;

/// Where the entry of a symmetric matrix is, in its lower triangle row by row.
#[inline(always)]
pub const fn entry(row: usize, column: usize) -> usize {
    let (row, column) = if row < column { (column, row) } else { (row, column) };
    row * (row + 1) / 2 + column
}

/// Finds impulses that only push, such that no point has a negative `residual` left, and each that
/// pushes has none.
pub struct Lcp<'a, L> {
    /// The speed that an impulse at one point gives another, by [`entry`].
    pub inv_effective_mass: &'a [F32x8],
    /// What is added to the diagonal.
    pub compliance: [L; 4],
    /// By how much each point now parts faster than it must.
    pub residual: [L; 4],
    /// What each point has now.
    pub impulses: [L; 4],
}

impl<'a, L: Lanes> Lcp<'a, L> {
    /// Of rigid points that neither move nor push.
    #[inline(always)]
    pub fn at_rest(inv_effective_mass: &'a [F32x8]) -> Self {
        let none = [L::splat(0.0); 4];
        Self { inv_effective_mass, compliance: none, residual: none, impulses: none }
    }

    /// The new impulses of one, two or four `points`.
    #[inline(always)]
    pub fn solve(&self, points: usize) -> [L; 4] {
        let zero = L::splat(0.0);
        match points {
            1 => [
                (self.impulses[0] - self.residual[0] * inverse(self.diagonal(0))).max(zero),
                zero,
                zero,
                zero,
            ],
            2 => self.solve_two(),
            _ => self.solve_four(),
        }
    }

    #[inline(always)]
    fn coupling(&self, row: usize, column: usize) -> L {
        L::load(self.inv_effective_mass[entry(row, column)])
    }

    #[inline(always)]
    fn diagonal(&self, point: usize) -> L {
        self.coupling(point, point) + self.compliance[point]
    }

    /// Works out the three cases side by side: both push, the first alone, or the second alone.
    /// No division waits for the velocities.
    #[inline(always)]
    fn solve_two(&self) -> [L; 4] {
        let Self { residual: [r0, r1, ..], impulses: [old0, old1, ..], .. } = *self;
        let (zero, coupling) = (L::splat(0.0), self.coupling(1, 0));
        let (mass0, mass1) = (inverse(self.diagonal(0)), inverse(self.diagonal(1)));
        let (share0, share1) = (coupling * mass0, coupling * mass1);
        let gain = inverse(L::splat(1.0) - share0 * share1);
        let (excess0, excess1) = (r0 * mass0, r1 * mass1);

        let both0 = old0 + (share0 * excess1 - excess0) * gain;
        let both1 = old1 + (share1 * excess0 - excess1) * gain;
        let alone0 = (old0 + share0 * old1 - excess0).max(zero);
        let wanted1 = old1 + share1 * old0 - excess1;
        let (both, first) = (zero.lt(both0) & zero.lt(both1), wanted1.le(share1 * alone0));
        let one = [alone0.keep(first), L::select(first, zero, wanted1.max(zero))];
        [L::select(both, both0, one[0]), L::select(both, both1, one[1]), zero, zero]
    }

    /// The primal-dual active set method. A manifold at rest takes one round.
    #[inline(always)]
    fn solve_four(&self) -> [L; 4] {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let mut active = [zero; 4];
        for (point, active) in active.iter_mut().enumerate() {
            let pushes = zero.lt(self.impulses[point]) | self.residual[point].lt(zero);
            *active = one.keep(pushes);
        }
        // So far, no point that is left out has an impulse to give back.
        let mut change = self.change_with(&active, &self.residual, [zero; 4]);
        let mut round = 0;
        loop {
            let (mut impulses, mut unsettled) = ([zero; 4], zero.lt(zero));
            for point in 0..4 {
                impulses[point] = self.impulses[point] + change[point];
                let (pulls, mut joins) = (impulses[point].lt(zero), active[point].le(zero));
                joins = match round < JOINING_ROUNDS && L::bits(joins) != 0 {
                    true => joins & self.residual_after(point, &change).lt(zero),
                    false => zero.lt(zero),
                };
                active[point] = L::select(pulls, zero, L::select(joins, one, active[point]));
                unsettled = unsettled | pulls | joins;
            }
            if L::bits(unsettled) == 0 {
                return impulses;
            }
            let mut residual = [zero; 4];
            for point in 0..4 {
                change[point] = L::select(zero.lt(active[point]), zero, -self.impulses[point]);
            }
            for (point, residual) in residual.iter_mut().enumerate() {
                *residual = self.residual_after(point, &change);
            }
            change = self.change_with(&active, &residual, change);
            round += 1;
        }
    }

    #[inline(always)]
    fn residual_after(&self, point: usize, change: &[L; 4]) -> L {
        let mut residual = self.residual[point] + self.compliance[point] * change[point];
        for (other, &change) in change.iter().enumerate() {
            residual = residual + self.coupling(point, other) * change;
        }
        residual
    }

    /// Adds to `change` what takes the `residual` from the points that are `active`.
    /// It factors the matrix as L D Lᵀ; a zero in place of a pivot's inverse leaves a point out.
    #[inline(always)]
    fn change_with(&self, active: &[L; 4], residual: &[L; 4], mut change: [L; 4]) -> [L; 4] {
        let zero = L::splat(0.0);
        let (mut lower, mut wanted, mut inv_pivots) = ([[zero; 4]; 4], [zero; 4], [zero; 4]);
        for row in 0..4 {
            let (mut pivot, mut scaled) = (self.diagonal(row), [zero; 4]);
            wanted[row] = (-residual[row]).keep(zero.lt(active[row]));
            for column in 0..row {
                scaled[column] = self.coupling(row, column);
                for earlier in 0..column {
                    scaled[column] = scaled[column] - scaled[earlier] * lower[column][earlier];
                }
                lower[row][column] = scaled[column] * inv_pivots[column];
                pivot = pivot - lower[row][column] * scaled[column];
                wanted[row] = wanted[row] - lower[row][column] * wanted[column];
            }
            inv_pivots[row] = (active[row] / pivot).keep(zero.lt(pivot));
        }
        for row in (0..4).rev() {
            wanted[row] = wanted[row] * inv_pivots[row];
            for later in row + 1..4 {
                wanted[row] = wanted[row] - lower[later][row] * wanted[later];
            }
            change[row] = change[row] + wanted[row];
        }
        change
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn impulses_only_push_and_leave_no_point_approaching() {
        let mut random = Random::new(3);
        let mut solved = 0;
        for case in 0..2000 {
            let points = [1, 2, 4][case % 3];
            // A point's row of the Jacobian: a push, and a lever about each tangent.
            let rows =
                [(); 4].map(|()| [1.0, random.between(-2.0, 2.0), random.between(-2.0, 2.0)]);
            let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
            let mut matrix = [F32x8::ZERO; 10];
            for (row, column) in itertools::iproduct!(0..4, 0..4) {
                matrix[entry(row, column)] = F32x8::splat(dot(rows[row], rows[column]));
            }
            let motion = [(); 3].map(|()| random.between(-1.0, 1.0));
            let lcp = Lcp {
                inv_effective_mass: &matrix,
                compliance: [F32x8::splat(0.01); 4],
                residual: rows.map(|row| F32x8::splat(dot(row, motion))),
                impulses: std::array::from_fn(|point| {
                    F32x8::splat(if point < points {
                        random.between(-1.0, 1.0).max(0.0)
                    } else {
                        0.0
                    })
                }),
            };
            let impulses = lcp.solve(points);
            let change = std::array::from_fn(|point| impulses[point] - lcp.impulses[point]);
            let left = |point: usize| lcp.residual_after(point, &change).0[0];
            for (point, impulse) in impulses[..points].iter().enumerate() {
                assert!(
                    impulse.0[0] == 0.0 || impulse.0[0] > 0.0 && left(point).abs() < 1e-3,
                    "{case}"
                );
            }
            let complete = (0..points).all(|point| left(point) > -1e-3);
            assert!(complete || points == 4, "{case}");
            solved += usize::from(complete);
        }
        // The rest leave a point for the next sweep.
        assert!(solved > 1950, "{solved}");
    }
}
