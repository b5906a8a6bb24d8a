//! A sparse symmetric matrix with a block for each body, and its Cholesky factor.
//!
//! It is in double precision, as the weight of a joint may be 10¹⁰ times the inertia of a link.

#![allow(clippy::needless_range_loop, reason = "the indices are those of the formulas")]

use std::marker::PhantomData;

use super::elimination::Pattern;
use crate::math::Coordinates;
use crate::shapes::Dim;

/// One body's linear part, and then its angular part. 2D leaves the last three at zero.
pub type Column = [f64; 6];
pub type Block = [Column; 6];

/// A pivot that has lost all but this share of itself is only rounding.
const LEAST_PIVOT: f64 = 1e-14;

/// The degrees of freedom of a body.
#[inline(always)]
pub const fn freedoms<D: Dim>() -> usize {
    D::AXES + D::Angular::LEN
}

#[inline(always)]
pub fn column<D: Dim>(linear: impl Fn(usize) -> f32, angular: impl Fn(usize) -> f32) -> Column {
    std::array::from_fn(|at| match at {
        _ if at < D::AXES => linear(at).into(),
        _ if at < freedoms::<D>() => angular(at - D::AXES).into(),
        _ => 0.0,
    })
}

#[inline(always)]
pub fn dot<D: Dim>(a: &Column, b: &Column) -> f64 {
    (1..freedoms::<D>()).fold(a[0] * b[0], |sum, at| sum + a[at] * b[at])
}

#[inline(always)]
pub fn add_scaled<D: Dim>(to: &mut Column, from: &Column, factor: f64) {
    for at in 0..freedoms::<D>() {
        to[at] += from[at] * factor;
    }
}

/// Adds `factor` a bᵀ.
#[inline(always)]
pub fn add_outer<D: Dim>(to: &mut Block, a: &Column, b: &Column, factor: f64) {
    for at in 0..freedoms::<D>() {
        add_scaled::<D>(&mut to[at], b, a[at] * factor);
    }
}

#[derive(Default)]
pub struct Matrix<D> {
    pub pattern: Pattern,
    /// By node. Factoring leaves an upper triangle, with the inverses on its diagonal.
    pub diagonal: Vec<Block>,
    /// By block of the pattern. The rows are those of the earlier node.
    pub upper: Vec<Block>,
    dimension: PhantomData<D>,
}

impl<D: Dim> Matrix<D> {
    /// Starts afresh from the blocks of the diagonal.
    pub fn reset(&mut self, diagonal: impl Iterator<Item = Block>) {
        self.diagonal.clear();
        self.diagonal.extend(diagonal);
        self.upper.clear();
        self.upper.resize(self.pattern.blocks(), Block::default());
    }

    /// Replaces the matrix by the U of Uᵀ U.
    pub fn factor(&mut self) {
        let (n, pattern) = (freedoms::<D>(), &self.pattern);
        for node in 0..pattern.nodes() {
            let (own, blocks) = (&mut self.diagonal[node], pattern.blocks_of(node));
            let least: Column = std::array::from_fn(|at| own[at][at] * LEAST_PIVOT);
            for row in 0..n {
                let pivot = if own[row][row] > least[row] { own[row][row] } else { least[row] };
                let inverse = if pivot > 0.0 { 1.0 / pivot.sqrt() } else { 0.0 };
                let scaled = own[row].map(|number| number * inverse);
                for below in row + 1..n {
                    add_scaled::<D>(&mut own[below], &scaled, -scaled[below]);
                }
                own[row] = scaled;
                own[row][row] = inverse;
            }
            for block in &mut self.upper[blocks.clone()] {
                for row in 0..n {
                    let mut sum = block[row];
                    for above in 0..row {
                        add_scaled::<D>(&mut sum, &block[above], -own[above][row]);
                    }
                    block[row] = sum.map(|number| number * own[row][row]);
                }
            }

            let (done, rest) = self.upper.split_at_mut(blocks.end);
            for first in blocks.clone() {
                let later = pattern.later(first);
                for second in first..blocks.end {
                    let target = match second == first {
                        true => &mut self.diagonal[later],
                        false => {
                            &mut rest[pattern.block(later, pattern.later(second)) - blocks.end]
                        }
                    };
                    for column in 0..n {
                        let mut sum = target[column];
                        for row in 0..n {
                            add_scaled::<D>(
                                &mut sum,
                                &done[second][row],
                                -done[first][row][column],
                            );
                        }
                        target[column] = sum;
                    }
                }
            }
        }
    }

    /// Replaces a right-hand side by the solution. The matrix must have been factored.
    pub fn solve(&self, columns: &mut [Column]) {
        let (n, pattern) = (freedoms::<D>(), &self.pattern);
        for (node, own) in self.diagonal.iter().enumerate() {
            let mut x = columns[node];
            for row in 0..n {
                x[row] *= own[row][row];
                for below in row + 1..n {
                    x[below] -= own[row][below] * x[row];
                }
            }
            columns[node] = x;
            for block in pattern.blocks_of(node) {
                let later = &mut columns[pattern.later(block)];
                for row in 0..n {
                    add_scaled::<D>(later, &self.upper[block][row], -x[row]);
                }
            }
        }
        for (node, own) in self.diagonal.iter().enumerate().rev() {
            let mut x = columns[node];
            for block in pattern.blocks_of(node) {
                for row in 0..n {
                    x[row] -= dot::<D>(&self.upper[block][row], &columns[pattern.later(block)]);
                }
            }
            for row in (0..n).rev() {
                for below in row + 1..n {
                    x[row] -= own[row][below] * x[below];
                }
                x[row] *= own[row][row];
            }
            columns[node] = x;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::elimination::Elimination;
    use super::*;
    use crate::math::{D3, Random};

    #[test]
    fn a_tree_with_loops_is_solved_exactly() {
        let mut random = Random::new(1);
        let mut links: Vec<_> = (1..40).map(|it| [random.next_u64() as u32 % it, it]).collect();
        links.extend([[3, 30], [7, 21], [12, 39], [5, 6]]);
        let elimination = Elimination::new(links.iter().copied()).unwrap();
        let mut draw = || [(); 6].map(|()| (random.next_u64() % 200) as f64 / 100.0 - 1.0);
        let wanted: Vec<Column> = (0..40).map(|_| draw()).collect();

        let mut matrix = Matrix::<D3> { pattern: elimination.pattern.clone(), ..Matrix::default() };
        let identity = std::array::from_fn(|row| std::array::from_fn(|at| f64::from(at == row)));
        matrix.reset(std::iter::repeat_n(identity, 40));
        let mut product = wanted.clone();
        for link in links.repeat(3) {
            let mut nodes = link.map(|body| elimination.node_of(body).unwrap());
            nodes.sort_unstable();
            let ([a, b], [u, v]) = (nodes, [draw(), draw()]);
            let speed = dot::<D3>(&u, &wanted[a]) + dot::<D3>(&v, &wanted[b]);
            for (node, row) in [(a, &u), (b, &v)] {
                add_outer::<D3>(&mut matrix.diagonal[node], row, row, 1e6);
                add_scaled::<D3>(&mut product[node], row, 1e6 * speed);
            }
            add_outer::<D3>(&mut matrix.upper[matrix.pattern.block(a, b)], &u, &v, 1e6);
        }
        matrix.factor();
        matrix.solve(&mut product);
        let pairs = product.as_flattened().iter().zip(wanted.as_flattened());
        assert!(pairs.into_iter().all(|(found, wanted)| (found - wanted).abs() < 1e-6));
    }
}
