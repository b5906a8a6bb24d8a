//! The kinds of joint. Each is a row of one table.

use serde::{Deserialize, Serialize};

use super::coordinate::{ANGULAR, DISTANCE, LINEAR, SWING, TWIST, X, Y, Z, bit, is_angle};

/// Which motions a joint leaves free, until one of its axes is given a mode of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// None.
    Fixed,
    /// All but the distance between its anchors: a rod, a rope or a spring.
    Distance,
    /// Turning about its axis.
    Hinge,
    /// Moving along its axis.
    Slider,
    /// Turning every way. Only in 3D.
    Ball,
    /// Turning about its axis, and moving up and down.
    Wheel,
    /// None, to start with.
    General,
}

/// Where a joint's axis points if the game gives none.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DefaultAxis {
    First,
    Last,
    /// From the anchor to the second body.
    ToSecondBody,
}

/// All that sets one kind apart from the others.
#[derive(Clone, Copy)]
pub(super) struct KindRow {
    /// The coordinates that are locked unless something drives them.
    pub locked: u8,
    /// The one that is its position, and takes its limits, spring and drive.
    pub position: Option<usize>,
    /// The one that takes its motor.
    pub motor: Option<usize>,
    /// Those that share its spring and its motor's friction.
    pub shared: u8,
    pub default_axis: DefaultAxis,
}

impl JointKind {
    pub(super) const fn row(self) -> KindRow {
        use DefaultAxis::*;
        let (locked, position, motor, shared, default_axis) = match self {
            Self::Fixed => (LINEAR | ANGULAR, None, None, 0, First),
            Self::Distance => (bit(DISTANCE), Some(DISTANCE), Some(DISTANCE), 0, First),
            Self::Hinge => (LINEAR | SWING, Some(TWIST), Some(TWIST), 0, Last),
            Self::Slider => (bit(Y) | bit(Z) | ANGULAR, Some(X), Some(X), 0, First),
            Self::Ball => (LINEAR, Some(TWIST), Some(TWIST), SWING, ToSecondBody),
            Self::Wheel => (bit(X) | bit(Z) | SWING, Some(Y), Some(TWIST), 0, Last),
            Self::General => (LINEAR | ANGULAR, Some(TWIST), Some(TWIST), 0, First),
        };
        KindRow { locked, position, motor, shared, default_axis }
    }

    /// Whether its position is the distance between its anchors.
    pub(crate) fn is_distance(self) -> bool {
        self.row().position == Some(DISTANCE)
    }

    /// Whether its position is an angle, if it has one.
    pub(crate) fn is_angular(self) -> Option<bool> {
        self.row().position.map(is_angle)
    }

    /// Whether it takes a swing limit.
    pub(crate) fn swings(self) -> bool {
        self.row().shared != 0 || self == Self::General
    }
}
