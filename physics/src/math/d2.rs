//! Two dimensions.

use std::ops::Mul;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::space::{SMALL_TURN, tangent_ratio};
use super::{F32x8, Lanes, Space, Wide};

/// Two dimensions. The names in [`d2`](crate::d2) already carry it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct D2;

/// A rotation in the plane, anticlockwise.
///
/// It is kept as a cosine and a sine, so that stepping a body needs no trigonometry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rot2 {
    cos: f32,
    sin: f32,
}

impl Rot2 {
    /// No rotation.
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation by `radians`. The same bits on every platform.
    pub fn from_angle(radians: f32) -> Self {
        Self { cos: libm::cosf(radians), sin: libm::sinf(radians) }
    }

    /// The angle in radians, from −π to π.
    pub fn angle(self) -> f32 {
        libm::atan2f(self.sin, self.cos)
    }

    /// The cosine of the angle.
    pub fn cos(self) -> f32 {
        self.cos
    }

    /// The sine of the angle.
    pub fn sin(self) -> f32 {
        self.sin
    }

    /// The rotation that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }
}

impl Default for Rot2 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul<Vec2> for Rot2 {
    type Output = Vec2;

    #[inline]
    fn mul(self, v: Vec2) -> Vec2 {
        Vec2::new(self.cos * v.x - self.sin * v.y, self.sin * v.x + self.cos * v.y)
    }
}

impl Mul for Rot2 {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        let Vec2 { x: cos, y: sin } = self * Vec2::new(inner.cos, inner.sin);
        Self { cos, sin }
    }
}

impl Space for D2 {
    const AXES: usize = 2;
    const NO_ROTATION: Rot2 = Rot2::IDENTITY;

    type Vector = Vec2;
    type Angular = f32;
    type Rotation = Rot2;
    type Inertia = f32;
    type WideVector<L: Lanes> = Wide<L, 2>;
    type WideAngular<L: Lanes> = Wide<L, 1>;
    type WideInertia<L: Lanes> = L;

    #[inline(always)]
    fn cross(a: Vec2, b: Vec2) -> f32 {
        a.x * b.y - a.y * b.x
    }

    #[inline(always)]
    fn spin_at(spin: f32, arm: Vec2) -> Vec2 {
        Vec2::new(-spin * arm.y, spin * arm.x)
    }

    #[inline(always)]
    fn wide_cross<L: Lanes>(Wide(a): Wide<L, 2>, Wide(b): Wide<L, 2>) -> Wide<L, 1> {
        Wide([a[0] * b[1] - a[1] * b[0]])
    }

    #[inline(always)]
    fn wide_spin_at<L: Lanes>(Wide([spin]): Wide<L, 1>, Wide(arm): Wide<L, 2>) -> Wide<L, 2> {
        Wide([-spin * arm[1], spin * arm[0]])
    }

    #[inline(always)]
    fn tangents(normal: Vec2) -> [Vec2; 2] {
        [normal.perp(), Vec2::ZERO]
    }

    #[inline(always)]
    fn wide_tangents<L: Lanes>(Wide([x, y]): Wide<L, 2>) -> [Wide<L, 2>; 2] {
        [Wide([-y, x]), Wide([L::splat(0.0); 2])]
    }

    #[inline(always)]
    fn about(_: Vec2) -> f32 {
        0.0
    }

    #[inline(always)]
    fn wide_about<L: Lanes>(_: Wide<L, 2>) -> Wide<L, 1> {
        Wide([L::splat(0.0)])
    }

    #[inline(always)]
    fn rotate(rotation: Rot2, vector: Vec2) -> Vec2 {
        rotation * vector
    }

    #[inline(always)]
    fn rotate_angular(_: Rot2, spin: f32) -> f32 {
        spin
    }

    #[inline(always)]
    fn inverse(rotation: Rot2) -> Rot2 {
        rotation.inverse()
    }

    #[inline(always)]
    fn compose(outer: Rot2, inner: Rot2) -> Rot2 {
        outer * inner
    }

    #[inline(always)]
    fn normalize(Rot2 { cos, sin }: Rot2) -> Rot2 {
        let scale = 1.0 / (cos * cos + sin * sin).sqrt();
        Rot2 { cos: cos * scale, sin: sin * scale }
    }

    #[inline(always)]
    fn turned(rotation: Rot2, turn: f32) -> Rot2 {
        if turn.abs() > SMALL_TURN {
            return Self::normalize(Self::rotation_from_turn(turn) * rotation);
        }
        let half = 0.5 * turn;
        let tangent = half * tangent_ratio(half * half);
        Self::normalize(Rot2 { cos: 1.0 - tangent * tangent, sin: 2.0 * tangent } * rotation)
    }

    fn turn_between(from: Rot2, to: Rot2) -> f32 {
        (to * from.inverse()).angle()
    }

    #[inline(always)]
    fn rotation_from_numbers([cos, sin, ..]: [f32; 4]) -> Rot2 {
        Rot2 { cos, sin }
    }

    fn rotation_from_turn(turn: f32) -> Rot2 {
        Rot2::from_angle(turn)
    }

    #[inline(always)]
    fn rotation_about(axis: f32, sine: f32, cosine: f32) -> Rot2 {
        Rot2 { cos: cosine * cosine - sine * sine, sin: 2.0 * axis * sine * cosine }
    }

    #[inline(always)]
    fn blend(from: Rot2, to: Rot2, t: f32) -> Rot2 {
        let cos = from.cos + (to.cos - from.cos) * t;
        let sin = from.sin + (to.sin - from.sin) * t;
        // Half way between opposite rotations there is no direction left.
        if cos * cos + sin * sin < 1e-12 { to } else { Self::normalize(Rot2 { cos, sin }) }
    }

    #[inline(always)]
    fn rotation_numbers(rotation: Rot2) -> [f32; 4] {
        [rotation.cos, rotation.sin, 0.0, 0.0]
    }

    #[inline(always)]
    fn diagonal_inertia(moment: f32) -> f32 {
        moment
    }

    fn point_inertia(offset: Vec2) -> f32 {
        offset.length_squared()
    }

    #[inline(always)]
    fn apply_inertia(inertia: f32, spin: f32) -> f32 {
        inertia * spin
    }

    #[inline(always)]
    fn wide_inertia<L: Lanes>([Wide([moment]), ..]: &[Wide<L, 1>; 3]) -> F32x8 {
        moment.store()
    }

    #[inline(always)]
    fn wide_apply_inertia<L: Lanes>(inertia: &F32x8, spin: Wide<L, 1>) -> Wide<L, 1> {
        spin * L::load(*inertia)
    }

    #[inline(always)]
    fn inertia_column(inertia: f32, _: usize) -> f32 {
        inertia
    }

    #[inline(always)]
    fn rotate_inertia(inertia: f32, _: Rot2) -> f32 {
        inertia
    }

    #[inline(always)]
    fn invert_inertia(inertia: f32, free: f32) -> f32 {
        if inertia > 0.0 { free / inertia } else { 0.0 }
    }

    fn tumble(spin: f32, _: f32, rotation: Rot2, seconds: f32) -> (f32, Rot2) {
        (spin, Self::turned(rotation, spin * seconds))
    }

    #[inline(always)]
    fn precess(spin: f32, _: f32, _: Rot2, _: f32) -> f32 {
        spin
    }
}
