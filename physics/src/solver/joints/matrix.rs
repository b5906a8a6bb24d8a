//! Small matrices, eight at a time, each given by its columns.

use crate::math::{Coordinates, F32x8, Lanes, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::softness::inverse;

/// [`WideCoordinates::transformed`], by columns that are kept in memory.
#[inline(always)]
pub fn times<L: Lanes, V: WideCoordinates<L>>(
    [x, y, z]: &[impl WideCoordinates<F32x8, One = V::One>; 3],
    vector: V,
) -> V {
    vector.transformed([V::load(x), V::load(y), V::load(z)])
}

/// The inverse of a symmetric matrix, and the determinant of that matrix times `scale`, which should
/// bring it near 1. Zero where it has no inverse.
#[inline(always)]
pub fn invert<L: Lanes, V: WideCoordinates<L>, S: WideCoordinates<F32x8, One = V::One>>(
    columns: [V; 3],
    scale: L,
) -> ([S; 3], L) {
    let one = L::splat(1.0);
    let first @ [xx, xy, xz, _] = (columns[0] * scale).pack(one);
    let ([_, yy, yz, _], [_, _, zz, _]) =
        ((columns[1] * scale).pack(one), (columns[2] * scale).pack(one));
    let adjugate = match V::One::LEN {
        1 => [[one; 3]; 3],
        2 => [[yy, -xy, one], [-xy, xx, one], [one; 3]],
        _ => {
            let (a, b, c) = (xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz);
            [[yy * zz - yz * yz, a, b], [a, xx * zz - xz * xz, c], [b, c, xx * yy - xy * xy]]
        }
    };
    let determinant = V::from_axes(&adjugate[0]).dot(V::from_axes(&first));
    let (factor, mut inverted) = (scale * inverse(determinant), [S::zero(); 3]);
    for (inverted, column) in inverted.iter_mut().zip(&adjugate).take(V::One::LEN) {
        *inverted = (V::from_axes(column) * factor).store();
    }
    (inverted, determinant)
}

/// Adds to an inverse effective mass what comes from turning an inverse inertia by an `arm`.
#[inline(always)]
pub fn add_turning<D: Dim, L: Lanes>(
    columns: &mut [D::WideVector<L>; 3],
    arm: D::WideVector<L>,
    [i, j, k]: &[D::WideAngular<F32x8>; 3],
) {
    let (i, [x, y, z, _]) = (D::WideAngular::<L>::load(i), arm.pack(L::splat(0.0)));
    let (j, k) = (D::WideAngular::<L>::load(j), D::WideAngular::<L>::load(k));
    let spins = if D::AXES == 2 {
        [i * -y, i * x, i]
    } else {
        [j * z - k * y, k * x - i * z, i * y - j * x]
    };
    for (column, spin) in columns.iter_mut().zip(spins).take(D::AXES) {
        *column = *column + D::wide_spin_at::<L>(spin, arm);
    }
}
