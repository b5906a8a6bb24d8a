//! The position and the Jacobian of each coordinate.

use std::f32::consts::TAU;

use super::constraint_row::ConstraintRow;
use super::coordinate::{CONE, DISTANCE, SWING_Y, SWING_Z, TWIST, X, Y, Z};
use super::ends::WorldFrames;
use crate::math::{
    Coordinates, D3, F32x8, Lanes, Space, Turns, Wide, WideCoordinates, WideRotations, angle_of,
};
use crate::shapes::Dim;
use crate::solver::softness::inverse;

/// The most stretch of a distance that counts, over that distance. A tauter string of point masses
/// would swing from side to side faster than the sub-steps.
const MAX_STRAIN: f32 = 0.1;
/// The least that the sine of a swing near half a turn counts as. There it has no direction.
const NEARLY_OPPOSED: f32 = 0.05;

/// What some coordinates need besides the frames.
#[derive(Clone, Copy)]
pub struct Reference {
    /// The angle from which the twist is counted on.
    pub twist: F32x8,
    /// The half-axes of the swing limit.
    pub cone: [F32x8; 2],
}

/// The parts of a swing about y and z, and what a relative spin is multiplied by to give their
/// rates. Those are at right angles to the second axis, so that a fast twist does not disturb them.
#[derive(Clone, Copy)]
pub struct Swing<L> {
    angles: [L; 2],
    axes: [Wide<L, 3>; 2],
}

impl<L: Lanes> Swing<L> {
    #[inline(always)]
    pub fn none() -> Self {
        Self { angles: [L::splat(0.0); 2], axes: [WideCoordinates::zero(); 2] }
    }

    #[inline(always)]
    pub fn between([first, second]: [Turns<L>; 2]) -> Self {
        let (y, z, to) =
            (D3::wide_axis(first, 1), D3::wide_axis(first, 2), D3::wide_axis(second, 0));
        let (cosine, about_y, about_z) = (D3::wide_cross(y, z).dot(to), -z.dot(to), y.dot(to));
        let sine = (about_y * about_y + about_z * about_z).sqrt();
        let (angle, swings, one) = (angle_of(cosine, sine), L::splat(1e-6).lt(sine), L::splat(1.0));
        let (ny, nz) = (
            L::select(swings, about_y / sine, one),
            L::select(swings, about_z / sine, L::splat(0.0)),
        );
        let least = L::select(cosine.lt(L::splat(0.0)), L::splat(NEARLY_OPPOSED), L::splat(1e-6));
        let normal = y * ny + z * nz;
        let sideways = D3::wide_cross(to, normal) * (angle / sine.max(least)).max(one);
        Self {
            angles: [angle * ny, angle * nz],
            axes: [normal * ny - sideways * nz, normal * nz + sideways * ny],
        }
    }

    /// How far it is outside an ellipse, to first order, and the Jacobian of that.
    #[inline(always)]
    fn beyond(&self, half_axes: [F32x8; 2]) -> (L, Wide<L, 3>) {
        let (a, b) = (L::load(half_axes[0]), L::load(half_axes[1]));
        let (u, v) = (self.angles[0] / a, self.angles[1] / b);
        let (size, slope) = ((u * u + v * v).sqrt(), [u / a, v / b]);
        let scale = inverse((slope[0] * slope[0] + slope[1] * slope[1]).sqrt());
        let excess =
            L::select(L::splat(1e-6).lt(size), (size - L::splat(1.0)) * size * scale, -a.min(b));
        (excess, (self.axes[0] * slope[0] + self.axes[1] * slope[1]) * scale)
    }
}

impl<D: Dim, L: Lanes> WorldFrames<D, L> {
    /// Sets up the row along which a coordinate grows.
    #[inline(always)]
    pub fn row(
        &self,
        coordinate: usize,
        swing: &Swing<L>,
        reference: &Reference,
        row: &mut ConstraintRow<D>,
    ) {
        let (angle, axis): (L, D::WideAngular<L>) = match coordinate {
            X | Y | Z => {
                let direction = D::wide_axis(self.rotations[0], coordinate);
                return row.along::<L>(direction, self.rail(), self.gap.dot(direction));
            }
            DISTANCE => {
                let length = self.gap.dot(self.gap).sqrt();
                // Anchors that coincide must part along something.
                let any = WideCoordinates::splat(D::Vector::unit(1));
                let direction = WideCoordinates::select(
                    L::splat(1e-12).lt(length),
                    self.gap * inverse(length),
                    any,
                );
                row.max_error = (length * L::splat(MAX_STRAIN)).store();
                return row.along::<L>(direction, self.arms, length);
            }
            TWIST => self.twist(L::load(reference.twist)),
            SWING_Y | SWING_Z => {
                let nth = coordinate - SWING_Y;
                (swing.angles[nth], WideCoordinates::from_axes(&swing.axes[nth].0))
            }
            CONE => {
                let (excess, axis) = swing.beyond(reference.cone);
                (excess, WideCoordinates::from_axes(&axis.0))
            }
            _ => unreachable!("a joint has eight coordinates"),
        };
        if D::AXES == 3 {
            row.impulse_per_torque =
                (L::splat(1.0) / axis.dot(axis).max(L::splat(1.0)).sqrt()).store();
        }
        row.about(axis, angle);
    }

    /// The twist that is nearest to `near`, and its Jacobian.
    #[inline(always)]
    pub fn twist(&self, near: L) -> (L, D::WideAngular<L>) {
        let (angle, axis) = D::wide_twist(self.rotations[0], self.rotations[1]);
        let turns = nearest_whole((near - angle) * L::splat(1.0 / TAU));
        (angle + turns * L::splat(TAU), axis)
    }

    /// Sets up a row for each of the world's axes, along which the anchors are held together.
    #[inline(always)]
    pub fn pin(&self, rows: &mut [ConstraintRow<D>]) {
        for (axis, row) in rows[..D::AXES].iter_mut().enumerate() {
            row.along::<L>(
                WideCoordinates::splat(D::Vector::unit(axis)),
                self.arms,
                self.gap.axis(axis),
            );
        }
    }

    /// Likewise about which the frames are.
    #[inline(always)]
    pub fn align(&self, rows: &mut [ConstraintRow<D>]) {
        let error = D::wide_turn_between(self.rotations[0], self.rotations[1]);
        for (axis, row) in rows[..D::Angular::LEN].iter_mut().enumerate() {
            row.about(WideCoordinates::splat(D::Angular::unit(axis)), error.axis(axis));
        }
    }

    /// The arms where the first body bears the second's anchor, wherever that has got to.
    #[inline(always)]
    pub fn rail(&self) -> [D::WideVector<L>; 2] {
        [self.arms[0] + self.gap, self.arms[1]]
    }
}

/// Rounds, by adding a number so large that it leaves no room for a fraction.
#[inline(always)]
fn nearest_whole<L: Lanes>(value: L) -> L {
    let large = L::splat(1.5 * (1 << 23) as f32);
    (value + large) - large
}
