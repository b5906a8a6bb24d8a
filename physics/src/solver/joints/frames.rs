//! The rows of each kind of joint.

use std::f32::consts::TAU;

use super::constraint_row::ConstraintRow;
use super::kind::{AngularLock, Coordinate, JointKind, LinearLock};
use crate::math::{Coordinates, Lanes, Turns, WideCoordinates, angle_of};
use crate::shapes::Dim;
use crate::solver::softness::{inverse, shortening};

/// Eight joints as they stand at one moment, in the world's axes.
pub struct WorldFrames<D: Dim, L: Lanes> {
    /// From each body's centre of mass to its anchor.
    pub arms: [D::WideVector<L>; 2],
    /// From the first anchor to the second.
    pub gap: D::WideVector<L>,
    pub frames: [Turns<L>; 2],
}

impl<D: Dim, L: Lanes> WorldFrames<D, L> {
    /// Sets up the rows that a joint locks. No more than `max_correction` of the gap counts.
    #[inline(always)]
    pub fn lock(&self, kind: JointKind, max_correction: L, rows: &mut [ConstraintRow<D>]) {
        let (linear, angular) = rows.split_at_mut(kind.linear_locks::<D>());
        match kind.layout().linear {
            LinearLock::None => {}
            LinearLock::Line => {
                for (axis, row) in (1..).zip(linear) {
                    let direction = D::wide_axis(self.frames[0], axis);
                    let error = self.gap.dot(direction).min(max_correction).max(-max_correction);
                    row.along::<L>(direction, self.rail(), error);
                }
            }
            LinearLock::Point => {
                let gap = self.gap * shortening(self.gap.dot(self.gap), max_correction);
                for (axis, row) in linear.iter_mut().enumerate() {
                    let direction = WideCoordinates::splat(D::Vector::unit(axis));
                    row.along::<L>(direction, self.arms, gap.axis(axis));
                }
            }
        }
        match kind.layout().angular {
            AngularLock::Swing if D::AXES == 3 => self.tilt(self.swing(), angular),
            AngularLock::None | AngularLock::Swing => {}
            AngularLock::All => self.lock_turning(angular),
        }
    }

    /// Sets up the row along which the joint's position grows. An angle is counted on from `near`.
    #[inline(always)]
    pub fn travel(&self, kind: JointKind, near: L, row: &mut ConstraintRow<D>) {
        match kind.layout().position {
            None => {}
            Some(Coordinate::Twist) => {
                let (angle, axis) = D::wide_twist(self.frames[0], self.frames[1]);
                let laps = nearest_whole((near - angle) * L::splat(1.0 / TAU));
                row.about(axis, angle + laps * L::splat(TAU));
            }
            Some(Coordinate::Travel) => {
                let direction = D::wide_axis(self.frames[0], 0);
                row.along::<L>(direction, self.rail(), self.gap.dot(direction));
            }
            Some(Coordinate::Distance) => {
                let length = self.gap.dot(self.gap).sqrt();
                // Anchors that coincide must part along something.
                let any = WideCoordinates::splat(D::Vector::unit(1));
                let apart = L::splat(1e-12).lt(length);
                let direction = WideCoordinates::select(apart, self.gap * inverse(length), any);
                row.along::<L>(direction, self.arms, length);
            }
        }
    }

    /// Sets up a ball joint's other driven rows: its swing, then as many of its tilts as there are.
    #[inline(always)]
    pub fn sway(&self, row: &mut ConstraintRow<D>, tilts: &mut [ConstraintRow<D>]) {
        let swing @ (axis, angle) = self.swing();
        row.about(axis, angle);
        self.tilt(swing, tilts);
    }

    /// The arms of a slider, whose first body bears the second's anchor wherever that has got to.
    #[inline(always)]
    fn rail(&self) -> [D::WideVector<L>; 2] {
        [self.arms[0] + self.gap, self.arms[1]]
    }

    /// The shortest turn from the first frame's axis to the second's: about what, and how far.
    #[inline(always)]
    fn swing(&self) -> (D::WideAngular<L>, L) {
        let (from, to) = (D::wide_axis(self.frames[0], 0), D::wide_axis(self.frames[1], 0));
        let across = D::wide_cross::<L>(from, to);
        let sine = across.dot(across).sqrt();
        (across * inverse(sine), angle_of(from.dot(to), sine))
    }

    /// The parts of a swing about the first frame's other two axes.
    #[inline(always)]
    fn tilt(&self, (about, angle): (D::WideAngular<L>, L), rows: &mut [ConstraintRow<D>]) {
        for (axis, row) in (1..).zip(rows) {
            let axis = D::wide_about::<L>(D::wide_axis(self.frames[0], axis));
            row.about(axis, about.dot(axis) * angle);
        }
    }

    #[inline(always)]
    fn lock_turning(&self, rows: &mut [ConstraintRow<D>]) {
        let error = D::wide_turn_between(self.frames[0], self.frames[1]);
        for (axis, row) in rows.iter_mut().enumerate() {
            row.about(WideCoordinates::splat(D::Angular::unit(axis)), error.axis(axis));
        }
    }
}

/// Rounds, by adding a number so large that it leaves no room for a fraction.
#[inline(always)]
fn nearest_whole<L: Lanes>(value: L) -> L {
    let large = L::splat(1.5 * (1 << 23) as f32);
    (value + large) - large
}
