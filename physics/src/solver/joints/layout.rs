//! The lines of each kind of joint.

use std::f32::consts::TAU;

use super::JointKind;
use super::line::ConstraintRow;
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

impl JointKind {
    /// How many degrees of freedom it locks.
    pub(super) fn locks<D: Dim>(self) -> usize {
        let all = D::AXES + D::Angular::LEN;
        match self {
            Self::Fixed => all,
            Self::Hinge | Self::Slider => all - 1,
            Self::Ball => D::AXES,
            Self::Distance => 0,
        }
    }

    /// Whether its position is an angle.
    pub(super) fn turns(self) -> bool {
        matches!(self, Self::Hinge | Self::Ball)
    }
}

impl<D: Dim, L: Lanes> WorldFrames<D, L> {
    /// Lays the lines that a joint locks. No more than `furthest` of the gap counts.
    #[inline(always)]
    pub fn lock(&self, kind: JointKind, furthest: L, lines: &mut [ConstraintRow<D>]) {
        if kind == JointKind::Slider {
            let (across, turning) = lines.split_at_mut(D::AXES - 1);
            for (axis, line) in (1..).zip(across) {
                let direction = D::wide_axis(self.frames[0], axis);
                let error = self.gap.dot(direction).min(furthest).max(-furthest);
                line.along::<L>(direction, self.rail(), error);
            }
            return self.lock_turning(turning);
        }
        let Some((point, turning)) = lines.split_at_mut_checked(D::AXES) else { return };
        let gap = self.gap * shortening(self.gap.dot(self.gap), furthest);
        for (axis, line) in point.iter_mut().enumerate() {
            line.along::<L>(
                WideCoordinates::splat(D::Vector::unit(axis)),
                self.arms,
                gap.axis(axis),
            );
        }
        if kind == JointKind::Fixed {
            self.lock_turning(turning);
        } else if !turning.is_empty() {
            self.tilt(self.swing(), turning);
        }
    }

    /// Lays the line along which the joint's position grows. An angle is counted on from `near`.
    #[inline(always)]
    pub fn travel(&self, kind: JointKind, near: L, line: &mut ConstraintRow<D>) {
        match kind {
            JointKind::Hinge | JointKind::Ball => {
                let (angle, axis) = D::wide_twist(self.frames[0], self.frames[1]);
                let laps = nearest_whole((near - angle) * L::splat(1.0 / TAU));
                line.about(axis, angle + laps * L::splat(TAU));
            }
            JointKind::Slider => {
                let direction = D::wide_axis(self.frames[0], 0);
                line.along::<L>(direction, self.rail(), self.gap.dot(direction));
            }
            _ => {
                let length = self.gap.dot(self.gap).sqrt();
                // Anchors that coincide must part along something.
                let any = WideCoordinates::splat(D::Vector::unit(1));
                let apart = L::splat(1e-12).lt(length);
                let direction = WideCoordinates::select(apart, self.gap * inverse(length), any);
                line.along::<L>(direction, self.arms, length);
            }
        }
    }

    /// Lays a ball joint's other driven lines: its swing, then as many of its tilts as there are.
    #[inline(always)]
    pub fn sway(&self, line: &mut ConstraintRow<D>, tilts: &mut [ConstraintRow<D>]) {
        let swing @ (axis, angle) = self.swing();
        line.about(axis, angle);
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
    fn tilt(&self, (about, angle): (D::WideAngular<L>, L), lines: &mut [ConstraintRow<D>]) {
        for (axis, line) in (1..).zip(lines) {
            let axis = D::wide_about::<L>(D::wide_axis(self.frames[0], axis));
            line.about(axis, about.dot(axis) * angle);
        }
    }

    #[inline(always)]
    fn lock_turning(&self, lines: &mut [ConstraintRow<D>]) {
        let error = D::wide_turn_between(self.frames[0], self.frames[1]);
        for (axis, line) in lines.iter_mut().enumerate() {
            line.about(WideCoordinates::splat(D::Angular::unit(axis)), error.axis(axis));
        }
    }
}

/// Rounds, by adding a number so large that it leaves no room for a fraction.
#[inline(always)]
fn nearest_whole<L: Lanes>(value: L) -> L {
    let large = L::splat(1.5 * (1 << 23) as f32);
    (value + large) - large
}
