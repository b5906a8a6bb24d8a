//! What differs between the plane and space, as one trait.

use std::fmt::Debug;
use std::ops::{Add, Mul};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Coordinates, F32x8, Lanes, WideCoordinates};

/// The algebra of one dimension: its vectors, rotations and inertia.
///
/// This is the lower half of the sealed `Dim` trait, which adds shapes to it.
pub trait Space:
    Copy + Debug + Default + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static
{
    /// The number of axes.
    const AXES: usize;
    /// The rotation that does nothing.
    const NO_ROTATION: Self::Rotation;

    /// A position or direction.
    type Vector: Coordinates;
    /// An angular velocity, a torque or a small turn.
    type Angular: Coordinates;
    /// An orientation.
    type Rotation: Copy + Debug + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static;
    /// A moment of inertia, or its inverse.
    type Inertia: Copy
        + Debug
        + PartialEq
        + Send
        + Sync
        + Serialize
        + DeserializeOwned
        + Add<Output = Self::Inertia>
        + Mul<f32, Output = Self::Inertia>
        + 'static;
    /// Eight vectors.
    type WideVector<L: Lanes>: WideCoordinates<L, One = Self::Vector>;
    /// Eight angular values.
    type WideAngular<L: Lanes>: WideCoordinates<L, One = Self::Angular>;
    /// Eight inertias: the lower triangle of each, row by row.
    type WideInertia<L: Lanes>: Copy + Send + Sync;

    /// `a × b`: the torque of force `b` at arm `a`.
    fn cross(a: Self::Vector, b: Self::Vector) -> Self::Angular;
    /// `spin × arm`: the velocity of a point of a spinning body.
    fn spin_at(spin: Self::Angular, arm: Self::Vector) -> Self::Vector;
    /// [`Self::cross`], eight at a time.
    fn wide_cross<L: Lanes>(a: Self::WideVector<L>, b: Self::WideVector<L>)
    -> Self::WideAngular<L>;
    /// [`Self::spin_at`], eight at a time.
    fn wide_spin_at<L: Lanes>(
        spin: Self::WideAngular<L>,
        arm: Self::WideVector<L>,
    ) -> Self::WideVector<L>;
    /// Unit vectors at right angles to a unit `normal` and to each other. Only the first
    /// `AXES - 1` mean anything.
    fn tangents(normal: Self::Vector) -> [Self::Vector; 2];
    /// [`Self::tangents`], eight at a time.
    fn wide_tangents<L: Lanes>(normal: Self::WideVector<L>) -> [Self::WideVector<L>; 2];
    /// The part of a spin that is about `normal`. The plane has none.
    fn about(normal: Self::Vector) -> Self::Angular;
    /// [`Self::about`], eight at a time.
    fn wide_about<L: Lanes>(normal: Self::WideVector<L>) -> Self::WideAngular<L>;

    /// Turns a vector.
    fn rotate(rotation: Self::Rotation, vector: Self::Vector) -> Self::Vector;
    /// Turns the axis of a spin.
    fn rotate_angular(rotation: Self::Rotation, spin: Self::Angular) -> Self::Angular;
    /// The rotation that undoes this one.
    fn inverse(rotation: Self::Rotation) -> Self::Rotation;
    /// `inner` first, then `outer`.
    fn compose(outer: Self::Rotation, inner: Self::Rotation) -> Self::Rotation;
    /// The same rotation, with its rounding drift removed.
    fn normalize(rotation: Self::Rotation) -> Self::Rotation;
    /// Turns further, by `turn` radians about the world's axes. Good to one part in ten thousand.
    fn turned(rotation: Self::Rotation, turn: Self::Angular) -> Self::Rotation;
    /// The shortest turn, in radians about the world's axes, that takes `from` to `to`.
    fn turn_between(from: Self::Rotation, to: Self::Rotation) -> Self::Angular;
    /// The exact rotation by `turn` radians.
    fn rotation_from_turn(turn: Self::Angular) -> Self::Rotation;
    /// The rotation about a unit `axis`, from the sine and the cosine of half of its angle.
    fn rotation_about(axis: Self::Angular, sine: f32, cosine: f32) -> Self::Rotation;
    /// The rotation a fraction `t` of the short way from `from` to `to`.
    fn blend(from: Self::Rotation, to: Self::Rotation, t: f32) -> Self::Rotation;
    /// The numbers of a rotation, padded with zeroes.
    fn rotation_numbers(rotation: Self::Rotation) -> [f32; 4];
    /// Undoes [`Self::rotation_numbers`].
    fn rotation_from_numbers(numbers: [f32; 4]) -> Self::Rotation;

    /// The inertia with these moments about the axes.
    fn diagonal_inertia(moments: Self::Angular) -> Self::Inertia;
    /// The inertia of a unit mass at `offset`, for the parallel-axis theorem.
    fn point_inertia(offset: Self::Vector) -> Self::Inertia;
    /// `inertia · spin`.
    fn apply_inertia(inertia: Self::Inertia, spin: Self::Angular) -> Self::Angular;
    /// Eight inertias, from their columns.
    fn wide_inertia<L: Lanes>(columns: &[Self::WideAngular<L>; 3]) -> Self::WideInertia<F32x8>;
    /// [`Self::apply_inertia`], eight at a time.
    fn wide_apply_inertia<L: Lanes>(
        inertia: &Self::WideInertia<F32x8>,
        spin: Self::WideAngular<L>,
    ) -> Self::WideAngular<L>;
    /// `inertia` applied to the unit spin about one axis.
    fn inertia_column(inertia: Self::Inertia, axis: usize) -> Self::Angular;
    /// An inertia, or its inverse, after its body has been turned.
    fn rotate_inertia(inertia: Self::Inertia, rotation: Self::Rotation) -> Self::Inertia;
    /// The inverse about the axes where `free` is 1, and zero about those where it is 0.
    fn invert_inertia(inertia: Self::Inertia, free: Self::Angular) -> Self::Inertia;
    /// The spin and the rotation of a free body after `seconds`. Keeps its angular momentum and
    /// its energy.
    fn tumble(
        spin: Self::Angular,
        inertia: Self::Inertia,
        rotation: Self::Rotation,
        seconds: f32,
    ) -> (Self::Angular, Self::Rotation);
    /// The spin of a body that has been turned to `rotation` in `seconds`, as its axis wanders.
    /// Never adds energy.
    fn precess(
        spin: Self::Angular,
        inertia: Self::Inertia,
        rotation: Self::Rotation,
        seconds: f32,
    ) -> Self::Angular;

    /// Turns a vector back.
    #[inline(always)]
    fn unrotate(rotation: Self::Rotation, vector: Self::Vector) -> Self::Vector {
        Self::rotate(Self::inverse(rotation), vector)
    }

    /// Whether two rotations have the same bits.
    #[inline(always)]
    fn same_rotation(a: Self::Rotation, b: Self::Rotation) -> bool {
        let (a, b) = (Self::rotation_numbers(a), Self::rotation_numbers(b));
        (0..4).fold(0, |bits, i| bits | (a[i].to_bits() ^ b[i].to_bits())) == 0
    }
}

/// The largest turn for which [`tangent_ratio`] is good, in radians.
pub(crate) const SMALL_TURN: f32 = 0.5;

/// `tan(x) / x` from `x²`, by its series: with it, a rational rotation turns by the right angle.
#[inline(always)]
pub(super) fn tangent_ratio(squared: f32) -> f32 {
    1.0 + squared * (1.0 / 3.0 + squared * (2.0 / 15.0))
}
