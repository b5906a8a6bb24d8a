//! Eight rotations at a time.

use std::f32::consts::PI;

use super::{D2, D3, Lanes, Space, Wide, WideCoordinates};

/// Eight rotations, in the order of [`Space::rotation_numbers`].
pub type Turns<L> = Wide<L, 4>;

/// The rotations of [`Space`], eight at a time.
#[doc(hidden)]
pub trait WideRotations: Space {
    /// What [`Space::turned`] makes of no rotation.
    fn wide_rotation<L: Lanes>(turn: Self::WideAngular<L>) -> Turns<L>;
    /// [`Space::compose`], eight at a time.
    fn wide_compose<L: Lanes>(outer: Turns<L>, inner: Turns<L>) -> Turns<L>;
    /// [`Space::rotate`], eight at a time.
    fn wide_rotate<L: Lanes>(turns: Turns<L>, vector: Self::WideVector<L>) -> Self::WideVector<L>;
    /// [`Space::turn_between`] where that is small. Large turns fall short.
    fn wide_turn_between<L: Lanes>(from: Turns<L>, to: Turns<L>) -> Self::WideAngular<L>;
    /// A quicker [`Self::wide_turn_between`], which is zero again at half a revolution at the
    /// earliest.
    fn wide_small_turn<L: Lanes>(from: Turns<L>, to: Turns<L>) -> Self::WideAngular<L>;
    /// [`Space::inverse`], eight at a time.
    fn wide_inverse<L: Lanes>(turns: Turns<L>) -> Turns<L>;
    /// All the turned axes. Only the first `AXES` mean anything.
    fn wide_axes<L: Lanes>(turns: Turns<L>) -> [Self::WideVector<L>; 3];
    /// How far `to` is twisted from `from`, and what a relative spin is multiplied by to give the
    /// rate of that. The twist is about their x axes, or in the plane.
    fn wide_twist<L: Lanes>(from: Turns<L>, to: Turns<L>) -> (L, Self::WideAngular<L>);
    /// [`Space::precess`], eight at a time, given the columns of each inertia.
    fn wide_precess<L: Lanes>(
        spin: Self::WideAngular<L>,
        inertia: [Self::WideAngular<L>; 3],
        turns: Turns<L>,
        seconds: f32,
    ) -> Self::WideAngular<L>;

    /// [`Space::turned`] where the turn is small, eight at a time.
    #[inline(always)]
    fn wide_turned<L: Lanes>(turns: Turns<L>, turn: Self::WideAngular<L>) -> Turns<L> {
        let turned @ Wide([x, y, z, w]) = Self::wide_compose(Self::wide_rotation(turn), turns);
        turned * (L::splat(1.0) / (x * x + y * y + z * z + w * w).sqrt())
    }

    /// One of the turned axes.
    #[inline(always)]
    fn wide_axis<L: Lanes>(turns: Turns<L>, axis: usize) -> Self::WideVector<L> {
        Self::wide_rotate(turns, WideCoordinates::splat(super::Coordinates::unit(axis)))
    }
}

impl WideRotations for D2 {
    #[inline(always)]
    fn wide_rotation<L: Lanes>(Wide([turn]): Wide<L, 1>) -> Turns<L> {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let half = (turn * L::splat(0.5)).max(L::splat(-10.0)).min(L::splat(10.0));
        let tangent = half * tangent_ratio(half * half);
        let scale = one / (one + tangent * tangent);
        Wide([(one - tangent * tangent) * scale, (tangent + tangent) * scale, zero, zero])
    }

    #[inline(always)]
    fn wide_compose<L: Lanes>(outer: Turns<L>, Wide([cos, sin, z, w]): Turns<L>) -> Turns<L> {
        let Wide([cos, sin]) = Self::wide_rotate(outer, Wide([cos, sin]));
        Wide([cos, sin, z, w])
    }

    #[inline(always)]
    fn wide_rotate<L: Lanes>(
        Wide([cos, sin, ..]): Turns<L>,
        Wide([x, y]): Wide<L, 2>,
    ) -> Wide<L, 2> {
        Wide([cos * x - sin * y, sin * x + cos * y])
    }

    #[inline(always)]
    fn wide_turn_between<L: Lanes>(Wide(from): Turns<L>, Wide(to): Turns<L>) -> Wide<L, 1> {
        Wide([angle_of(from[0] * to[0] + from[1] * to[1], from[0] * to[1] - from[1] * to[0])])
    }

    #[inline(always)]
    fn wide_small_turn<L: Lanes>(Wide(from): Turns<L>, Wide(to): Turns<L>) -> Wide<L, 1> {
        Wide([from[0] * to[1] - from[1] * to[0]])
    }

    #[inline(always)]
    fn wide_inverse<L: Lanes>(Wide([cos, sin, z, w]): Turns<L>) -> Turns<L> {
        Wide([cos, -sin, z, w])
    }

    #[inline(always)]
    fn wide_axes<L: Lanes>(Wide([cos, sin, ..]): Turns<L>) -> [Wide<L, 2>; 3] {
        [Wide([cos, sin]), Wide([-sin, cos]), WideCoordinates::zero()]
    }

    #[inline(always)]
    fn wide_twist<L: Lanes>(from: Turns<L>, to: Turns<L>) -> (L, Wide<L, 1>) {
        (Self::wide_turn_between(from, to).0[0], Wide([L::splat(1.0)]))
    }

    #[inline(always)]
    fn wide_precess<L: Lanes>(
        spin: Wide<L, 1>,
        _: [Wide<L, 1>; 3],
        _: Turns<L>,
        _: f32,
    ) -> Wide<L, 1> {
        spin
    }
}

/// The least that one plus the cosine of a swing counts as. Twist has no meaning where two axes
/// are opposed, and its rate grows without bound on the way there.
const NEARLY_OPPOSED: f32 = 0.05;

impl WideRotations for D3 {
    #[inline(always)]
    fn wide_rotation<L: Lanes>(turn: Wide<L, 3>) -> Turns<L> {
        let (one, half) = (L::splat(1.0), turn * L::splat(0.5));
        let axis = half * tangent_ratio(half.dot(half).min(L::splat(100.0)));
        let scale = one / (axis.dot(axis) + one).sqrt();
        Wide((axis * scale).pack(scale))
    }

    #[inline(always)]
    fn wide_compose<L: Lanes>(outer: Turns<L>, inner: Turns<L>) -> Turns<L> {
        let ((a, aw), (b, bw)) = (split(outer), split(inner));
        Wide((b * aw + a * bw + Self::wide_cross(a, b)).pack(aw * bw - a.dot(b)))
    }

    #[inline(always)]
    fn wide_rotate<L: Lanes>(turns: Turns<L>, vector: Wide<L, 3>) -> Wide<L, 3> {
        let (axis, w) = split(turns);
        let twice = Self::wide_cross(axis, vector + vector);
        vector + twice * w + Self::wide_cross(axis, twice)
    }

    #[inline(always)]
    fn wide_turn_between<L: Lanes>(from: Turns<L>, to: Turns<L>) -> Wide<L, 3> {
        let (axis, w) = split(Self::wide_compose(to, Self::wide_inverse(from)));
        axis * L::select(w.lt(L::splat(0.0)), L::splat(-2.0), L::splat(2.0))
    }

    #[inline(always)]
    fn wide_small_turn<L: Lanes>(from: Turns<L>, to: Turns<L>) -> Wide<L, 3> {
        Self::wide_turn_between(from, to)
    }

    #[inline(always)]
    fn wide_inverse<L: Lanes>(Wide([x, y, z, w]): Turns<L>) -> Turns<L> {
        Wide([-x, -y, -z, w])
    }

    #[inline(always)]
    fn wide_axes<L: Lanes>(turns: Turns<L>) -> [Wide<L, 3>; 3] {
        let ((axis, w), one) = (split(turns), L::splat(1.0));
        let Wide([x, y, z]) = axis;
        let Wide([xx, xy, xz]) = (axis + axis) * x;
        let Wide([wx, wy, wz]) = (axis + axis) * w;
        let (yy, yz, zz) = ((y + y) * y, (z + z) * y, (z + z) * z);
        [
            Wide([one - (yy + zz), xy + wz, xz - wy]),
            Wide([xy - wz, one - (xx + zz), yz + wx]),
            Wide([xz + wy, yz - wx, one - (xx + yy)]),
        ]
    }

    #[inline(always)]
    fn wide_twist<L: Lanes>(from: Turns<L>, to: Turns<L>) -> (L, Wide<L, 3>) {
        let Wide([x, _, _, w]) = Self::wide_compose(Self::wide_inverse(from), to);
        let (a, b, one) = (Self::wide_axis(from, 0), Self::wide_axis(to, 0), L::splat(1.0));
        let lever = (a + b) * (one / (one + a.dot(b)).max(L::splat(NEARLY_OPPOSED)));
        (angle_of(w * w - x * x, (w + w) * x), lever)
    }

    #[inline(always)]
    fn wide_precess<L: Lanes>(
        spin: Wide<L, 3>,
        [x, y, z]: [Wide<L, 3>; 3],
        turns: Turns<L>,
        seconds: f32,
    ) -> Wide<L, 3> {
        let (zero, one, half) = (L::splat(0.0), L::splat(1.0), L::splat(0.5 * seconds));
        let scale = one / (x.0[0] + y.0[1] + z.0[2]);
        let inertia @ [x, y, z] = [x * scale, y * scale, z * scale];
        let local = Self::wide_rotate(Self::wide_inverse(turns), spin);
        let momentum @ Wide([p, q, r]) = local.transformed(inertia);
        // The columns of the Jacobian, which Cramer's rule then inverts.
        let a = x + (Self::wide_cross(local, x) - Wide([zero, r, -q])) * half;
        let b = y + (Self::wide_cross(local, y) - Wide([-r, zero, p])) * half;
        let c = z + (Self::wide_cross(local, z) - Wide([q, -p, zero])) * half;
        let rows = [Self::wide_cross(b, c), Self::wide_cross(c, a), Self::wide_cross(a, b)];
        let (determinant, torque) = (a.dot(rows[0]), Self::wide_cross(local, momentum));
        let change = Wide([rows[0].dot(torque), rows[1].dot(torque), rows[2].dot(torque)]);
        let next = local - change * (L::splat(seconds) / determinant);
        let (before, after) = (local.dot(momentum), next.dot(next.transformed(inertia)));
        let least = L::splat(f32::MIN_POSITIVE);
        let is_sound =
            least.le(determinant.magnitude()) & least.le(after) & after.le(L::splat(f32::MAX));
        Wide::select(
            is_sound,
            Self::wide_rotate(turns, next * (before / after).sqrt().min(one)),
            spin,
        )
    }
}

/// The product of a matrix, given by its columns, and a vector.
#[inline(always)]
fn split<L: Lanes>(Wide(numbers): Turns<L>) -> (Wide<L, 3>, L) {
    WideCoordinates::unpack(numbers)
}

/// [`super::space::tangent_ratio`], eight at a time.
#[inline(always)]
fn tangent_ratio<L: Lanes>(squared: L) -> L {
    L::splat(1.0) + squared * (L::splat(1.0 / 3.0) + squared * L::splat(2.0 / 15.0))
}

/// The angle of the direction (`x`, `y`), from −π to π; zero if there is none.
///
/// The angle is halved twice, which brings it within reach of the arctangent's series.
#[inline(always)]
pub fn angle_of<L: Lanes>(x: L, y: L) -> L {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let half = y / ((x * x + y * y).sqrt() + x.max(-x) + L::splat(1e-18));
    let quarter = half / (one + (one + half * half).sqrt());
    let mut series = zero;
    for odd in [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = L::splat(1.0 / odd) - quarter * quarter * series;
    }
    let angle = L::splat(4.0) * quarter * series;
    L::select(x.lt(zero), L::select(y.lt(zero), L::splat(-PI), L::splat(PI)) - angle, angle)
}

/// The sine and the cosine of an angle from −π/2 to π/2, by their series.
#[inline(always)]
pub fn sine_and_cosine<L: Lanes>(angle: L) -> (L, L) {
    let (one, squared) = (L::splat(1.0), angle * angle);
    let (mut sine, mut cosine) = (one, one);
    for even in [12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sine = one - squared * L::splat(1.0 / (even * (even + 1.0))) * sine;
        cosine = one - squared * L::splat(1.0 / (even * (even - 1.0))) * cosine;
    }
    (angle * sine, cosine)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Coordinates, F32x8, Random};

    #[test]
    fn eight_spins_precess_as_one_does() {
        let mut random = Random::new(5);
        let mut any = |low, high| glam::Vec3::from_fn(|_| random.between(low, high));
        for _ in 0..500 {
            let [rotation, askew] = [(); 2].map(|()| D3::rotation_from_turn(any(-2.0, 2.0)));
            let inertia = D3::rotate_inertia(D3::point_inertia(any(0.1, 1.0)), askew)
                + D3::diagonal_inertia(any(0.01, 0.1));
            let spin = any(-20.0, 20.0);
            let found = D3::wide_precess::<F32x8>(
                WideCoordinates::splat(spin),
                [0, 1, 2].map(|axis| WideCoordinates::splat(inertia.col(axis))),
                Wide(rotation.to_array().map(F32x8::splat)),
                0.02,
            );
            let expected = D3::precess(spin, inertia, rotation, 0.02);
            assert!(found.lane(0).distance(expected) < 1e-3, "{found:?} is not {expected}");
        }
    }

    #[test]
    fn sines_and_cosines_are_right_to_rounding() {
        for angle in (-157..=157).map(|step| step as f32 * 0.01) {
            let (sine, cosine) = sine_and_cosine(F32x8::splat(angle));
            assert!((sine.0[0] - angle.sin()).abs() + (cosine.0[0] - angle.cos()).abs() < 5e-7);
        }
    }

    #[test]
    fn angles_are_right_to_a_few_millionths_all_the_way_round() {
        for angle in (-314..=314).map(|step| step as f32 * 0.01) {
            let found = angle_of(F32x8::splat(3.0 * angle.cos()), F32x8::splat(3.0 * angle.sin()));
            assert!((found.0[0] - angle).abs() < 2e-6, "{found:?} is not {angle}");
        }
    }
}
