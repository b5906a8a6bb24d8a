//! The kinds of joint. Each is a row of one table.

use serde::{Deserialize, Serialize};

use crate::math::Coordinates;
use crate::shapes::Dim;

/// Which motions a joint leaves free.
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
}

/// The translations that a kind locks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinearLock {
    None,
    /// All but that along the axis.
    Line,
    /// All: the anchors coincide.
    Point,
}

/// The rotations that a kind locks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AngularLock {
    None,
    /// All but the twist about the axis. The plane has no other.
    Swing,
    All,
}

/// What a joint's position measures, and so what its limits, motor and spring act on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coordinate {
    Twist,
    Travel,
    Distance,
}

/// Where a joint's axis points if the game gives none.
#[derive(Clone, Copy)]
pub enum DefaultAxis {
    First,
    Last,
    /// From the anchor to the second body.
    ToSecondBody,
}

/// All that sets one kind apart from the others.
#[derive(Clone, Copy)]
pub struct Layout {
    pub linear: LinearLock,
    pub angular: AngularLock,
    pub position: Option<Coordinate>,
    /// Whether its swing takes a limit, and shares the spring and the motor's friction.
    pub swings: bool,
    pub default_axis: DefaultAxis,
}

impl JointKind {
    pub(super) const ALL: [Self; 5] =
        [Self::Fixed, Self::Distance, Self::Hinge, Self::Slider, Self::Ball];

    #[inline(always)]
    pub(crate) const fn layout(self) -> Layout {
        use {AngularLock as A, Coordinate::*, DefaultAxis::*, LinearLock as L};
        let (linear, angular, position, swings, default_axis) = match self {
            Self::Fixed => (L::Point, A::All, None, false, First),
            Self::Distance => (L::None, A::None, Some(Distance), false, First),
            Self::Hinge => (L::Point, A::Swing, Some(Twist), false, Last),
            Self::Slider => (L::Line, A::All, Some(Travel), false, First),
            Self::Ball => (L::Point, A::None, Some(Twist), true, ToSecondBody),
        };
        Layout { linear, angular, position, swings, default_axis }
    }

    /// Whether its position is the distance between its anchors.
    pub(crate) fn is_distance(self) -> bool {
        self.layout().position == Some(Coordinate::Distance)
    }

    /// Whether its position is an angle.
    pub(crate) fn is_angular(self) -> bool {
        self.layout().position == Some(Coordinate::Twist)
    }

    /// How many translations it locks.
    #[inline(always)]
    pub(super) fn linear_locks<D: Dim>(self) -> usize {
        match self.layout().linear {
            LinearLock::None => 0,
            LinearLock::Line => D::AXES - 1,
            LinearLock::Point => D::AXES,
        }
    }

    /// How many degrees of freedom it locks.
    #[inline(always)]
    pub(super) fn locks<D: Dim>(self) -> usize {
        self.linear_locks::<D>()
            + match self.layout().angular {
                AngularLock::None => 0,
                AngularLock::Swing => D::Angular::LEN - 1,
                AngularLock::All => D::Angular::LEN,
            }
    }
}
