//! Three dimensions.
//!
//! glam's `Quat` sums in a different order on each platform, so it is only stored here; the
//! arithmetic on it is our own.

use glam::{Mat3, Quat, Vec3, Vec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use super::space::{SMALL_TURN, tangent_ratio};
use super::{F32x8, Lanes, Space, Wide, min};

/// Three dimensions. The names in [`d3`](crate::d3) already carry it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct D3;

#[inline(always)]
fn split(rotation: Quat) -> (Vec3, f32) {
    let [x, y, z, w] = rotation.to_array();
    (Vec3::new(x, y, z), w)
}

#[inline(always)]
fn join(vector: Vec3, scalar: f32) -> Quat {
    Quat::from_xyzw(vector.x, vector.y, vector.z, scalar)
}

/// The matrix that takes `b` to `a × b`.
fn cross_matrix(a: Vec3) -> Mat3 {
    Mat3::from_cols(Vec3::new(0.0, a.z, -a.y), Vec3::new(-a.z, 0.0, a.x), Vec3::new(a.y, -a.x, 0.0))
}

impl D3 {
    /// The matrix of a rotation: its columns are the turned axes.
    #[inline(always)]
    pub(crate) fn matrix(rotation: Quat) -> Mat3 {
        let (v, w) = split(rotation);
        let twice = v + v;
        let (x, y, z, w) = (twice * v.x, twice * v.y, twice * v.z, twice * w);
        Mat3::from_cols(
            Vec3::new(1.0 - (y.y + z.z), x.y + w.z, x.z - w.y),
            Vec3::new(x.y - w.z, 1.0 - (x.x + z.z), y.z + w.x),
            Vec3::new(x.z + w.y, y.z - w.x, 1.0 - (x.x + y.y)),
        )
    }
}

impl Space for D3 {
    const AXES: usize = 3;
    const NO_ROTATION: Quat = Quat::IDENTITY;

    type Vector = Vec3;
    type Angular = Vec3;
    type Rotation = Quat;
    type Inertia = Mat3;
    type WideVector<L: Lanes> = Wide<L, 3>;
    type WideAngular<L: Lanes> = Wide<L, 3>;
    type WideInertia<L: Lanes> = [L; 6];

    #[inline(always)]
    fn cross(a: Vec3, b: Vec3) -> Vec3 {
        a.cross(b)
    }

    #[inline(always)]
    fn spin_at(spin: Vec3, arm: Vec3) -> Vec3 {
        spin.cross(arm)
    }

    #[inline(always)]
    fn wide_cross<L: Lanes>(Wide(a): Wide<L, 3>, Wide(b): Wide<L, 3>) -> Wide<L, 3> {
        Wide([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }

    #[inline(always)]
    fn wide_spin_at<L: Lanes>(spin: Wide<L, 3>, arm: Wide<L, 3>) -> Wide<L, 3> {
        Self::wide_cross(spin, arm)
    }

    /// Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
    #[inline(always)]
    fn tangents(n: Vec3) -> [Vec3; 2] {
        let sign = if n.z < 0.0 { -1.0 } else { 1.0 };
        let a = -1.0 / (sign + n.z);
        let b = n.x * n.y * a;
        [
            Vec3::new(1.0 + sign * n.x * n.x * a, sign * b, -sign * n.x),
            Vec3::new(b, sign + n.y * n.y * a, -n.y),
        ]
    }

    #[inline(always)]
    fn wide_tangents<L: Lanes>(Wide([x, y, z]): Wide<L, 3>) -> [Wide<L, 3>; 2] {
        let one = L::splat(1.0);
        let sign = L::select(z.lt(L::splat(0.0)), -one, one);
        let a = -one / (sign + z);
        let b = x * y * a;
        [Wide([one + sign * x * x * a, sign * b, -sign * x]), Wide([b, sign + y * y * a, -y])]
    }

    #[inline(always)]
    fn about(normal: Vec3) -> Vec3 {
        normal
    }

    #[inline(always)]
    fn wide_about<L: Lanes>(normal: Wide<L, 3>) -> Wide<L, 3> {
        normal
    }

    #[inline(always)]
    fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
        let (axis, w) = split(rotation);
        let twice = axis.cross(vector) * 2.0;
        vector + twice * w + axis.cross(twice)
    }

    #[inline(always)]
    fn rotate_angular(rotation: Quat, spin: Vec3) -> Vec3 {
        Self::rotate(rotation, spin)
    }

    #[inline(always)]
    fn inverse(rotation: Quat) -> Quat {
        let (axis, w) = split(rotation);
        join(-axis, w)
    }

    #[inline(always)]
    fn compose(outer: Quat, inner: Quat) -> Quat {
        let ((a, aw), (b, bw)) = (split(outer), split(inner));
        join(b * aw + a * bw + a.cross(b), aw * bw - a.dot(b))
    }

    #[inline(always)]
    fn normalize(rotation: Quat) -> Quat {
        let (axis, w) = split(rotation);
        let scale = 1.0 / (axis.length_squared() + w * w).sqrt();
        join(axis * scale, w * scale)
    }

    #[inline(always)]
    fn turned(rotation: Quat, turn: Vec3) -> Quat {
        let half = turn * 0.5;
        let step = match turn.length_squared() > SMALL_TURN * SMALL_TURN {
            true => Self::rotation_from_turn(turn),
            false => join(half * tangent_ratio(half.length_squared()), 1.0),
        };
        Self::normalize(Self::compose(step, rotation))
    }

    fn turn_between(from: Quat, to: Quat) -> Vec3 {
        let (axis, w) = split(Self::compose(to, Self::inverse(from)));
        let (axis, w) = if w < 0.0 { (-axis, -w) } else { (axis, w) };
        let sine = axis.length_squared().sqrt();
        if sine < 1e-6 { axis * 2.0 } else { axis * (2.0 * libm::atan2f(sine, w) / sine) }
    }

    #[inline(always)]
    fn rotation_from_numbers(numbers: [f32; 4]) -> Quat {
        Quat::from_array(numbers)
    }

    fn rotation_from_turn(turn: Vec3) -> Quat {
        let angle = turn.length_squared().sqrt();
        if angle < 1e-6 {
            return join(turn * 0.5, 1.0);
        }
        join(turn * (libm::sinf(0.5 * angle) / angle), libm::cosf(0.5 * angle))
    }

    #[inline(always)]
    fn rotation_about(axis: Vec3, sine: f32, cosine: f32) -> Quat {
        join(axis * sine, cosine)
    }

    #[inline(always)]
    fn blend(from: Quat, to: Quat, t: f32) -> Quat {
        // Number by number, glam gives the same bits everywhere; its own sums would not.
        let sum = |all: Vec4| {
            let halves = all + all.zwxy();
            halves + halves.yxwz()
        };
        let (a, b) = (Vec4::from(from), Vec4::from(to));
        let between = a * (1.0 - t) + b * Vec4::splat(t).copysign(sum(a * b));
        Quat::from_vec4(between / sum(between * between).x.sqrt())
    }

    #[inline(always)]
    fn rotation_numbers(rotation: Quat) -> [f32; 4] {
        rotation.to_array()
    }

    #[inline(always)]
    fn diagonal_inertia(moments: Vec3) -> Mat3 {
        Mat3::from_diagonal(moments)
    }

    fn point_inertia(offset: Vec3) -> Mat3 {
        let outer = Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
        Mat3::from_diagonal(Vec3::splat(offset.length_squared())) - outer
    }

    #[inline(always)]
    fn apply_inertia(inertia: Mat3, spin: Vec3) -> Vec3 {
        inertia * spin
    }

    #[inline(always)]
    fn wide_inertia<L: Lanes>([Wide(x), Wide(y), Wide(z)]: &[Wide<L, 3>; 3]) -> [F32x8; 6] {
        [x[0].store(), x[1].store(), y[1].store(), x[2].store(), y[2].store(), z[2].store()]
    }

    #[inline(always)]
    fn wide_apply_inertia<L: Lanes>(
        inertia: &[F32x8; 6],
        Wide([x, y, z]): Wide<L, 3>,
    ) -> Wide<L, 3> {
        let &[xx, xy, yy, xz, yz, zz] = inertia;
        Wide([
            L::load(xx) * x + L::load(xy) * y + L::load(xz) * z,
            L::load(xy) * x + L::load(yy) * y + L::load(yz) * z,
            L::load(xz) * x + L::load(yz) * y + L::load(zz) * z,
        ])
    }

    #[inline(always)]
    fn inertia_column(inertia: Mat3, axis: usize) -> Vec3 {
        inertia.col(axis)
    }

    #[inline(always)]
    fn rotate_inertia(inertia: Mat3, rotation: Quat) -> Mat3 {
        let matrix = Self::matrix(rotation);
        matrix * inertia * matrix.transpose()
    }

    fn invert_inertia(inertia: Mat3, free: Vec3) -> Mat3 {
        // Scaled to order one first: the determinant goes with the fifteenth power of size.
        let scale = inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z;
        if !scale.is_normal() {
            return Mat3::ZERO;
        }
        let keep = Mat3::from_diagonal(free);
        let padded = keep * (inertia * (1.0 / scale)) * keep + (Mat3::IDENTITY - keep);
        if padded.determinant() <= f32::MIN_POSITIVE {
            return Mat3::ZERO;
        }
        keep * padded.inverse() * keep * (1.0 / scale)
    }

    /// The implicit midpoint rule on Euler's equations, with the Cayley rotation of the midpoint's
    /// spin: together they keep both exactly (Simo and Wong, 1991).
    fn tumble(spin: Vec3, inertia: Mat3, mut rotation: Quat, seconds: f32) -> (Vec3, Quat) {
        const MOST_STEPS: f32 = 32.0;
        let inertia = inertia * (1.0 / (inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z));
        let steps =
            min(spin.length_squared().sqrt() * seconds / SMALL_TURN + 1.0, MOST_STEPS) as u32;
        let mut local = Self::unrotate(rotation, spin);
        let energy = local.dot(inertia * local);
        for _ in 0..steps {
            let half = 0.5 * seconds / steps as f32;
            let half = half
                * tangent_ratio(min(local.length_squared() * half * half, SMALL_TURN * SMALL_TURN));
            let jacobian =
                inertia + (cross_matrix(local) * inertia - cross_matrix(inertia * local)) * half;
            if !jacobian.determinant().is_normal() {
                return (spin, Self::turned(rotation, spin * seconds));
            }
            let (inverse, mut middle) = (jacobian.inverse(), local);
            // Each round multiplies the error by the square of half of the turn.
            let squared = local.length_squared() * half * half;
            for _ in 0..1 + u8::from(squared > 1e-5) + u8::from(squared > 1e-3) {
                middle -=
                    inverse * (inertia * (middle - local) + middle.cross(inertia * middle) * half);
            }
            rotation = Self::normalize(Self::compose(rotation, join(middle * half, 1.0)));
            local = middle + (middle - local);
        }
        let after = local.dot(inertia * local);
        match after.is_normal() {
            true => (Self::rotate(rotation, local * (energy / after).sqrt()), rotation),
            false => (spin, Self::normalize(rotation)),
        }
    }

    /// One Newton step of the implicit midpoint rule on Euler's equations (after Catto,
    /// "Numerical Methods", GDC 2015, which uses the more dissipative backward step).
    fn precess(spin: Vec3, inertia: Mat3, rotation: Quat, seconds: f32) -> Vec3 {
        let inertia = inertia * (1.0 / (inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z));
        let local = Self::unrotate(rotation, spin);
        let momentum = inertia * local;
        let slope = cross_matrix(local) * inertia - cross_matrix(momentum);
        let jacobian = inertia + slope * (0.5 * seconds);
        if !jacobian.determinant().is_normal() {
            return spin;
        }
        let next = local - jacobian.inverse() * (local.cross(momentum) * seconds);
        let (before, after) = (local.dot(momentum), next.dot(inertia * next));
        if !after.is_normal() {
            return spin;
        }
        Self::rotate(rotation, next * min((before / after).sqrt(), 1.0))
    }
}
