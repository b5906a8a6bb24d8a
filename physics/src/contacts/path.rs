//! A body's move through one pass.

use crate::bodies::{Flags, Geometry, Part, Swing};
use crate::math::{Coordinates, Pose, min};
use crate::shapes::{Dim, Placed};

/// Over a smaller turn, in radians, the bounding sphere is a close enough bound on the swing.
const SLIGHT_TURN: f32 = 0.01;

/// A straight line and a steady turn, from time 0 to time 1.
#[derive(Clone, Copy, Debug)]
pub struct Path<D: Dim> {
    /// Of the centre of mass.
    pub start: Pose<D>,
    pub travel: D::Vector,
    /// Less any part that leaves the shape as it is, such as a wheel's turn about its axle.
    pub turn: D::Angular,
    /// How far a radian of turning can move the skin along any direction.
    pub swing_radius: f32,
    /// The entity's `Transform`, from the centre of mass.
    origin: D::Vector,
}

impl<D: Dim> Path<D> {
    #[inline(always)]
    pub fn new(geometry: &Geometry<D>, body: usize, travel: D::Vector, turn: D::Angular) -> Self {
        let (start, flags) = (geometry.pose(body), geometry.flags[body]);
        let origin = match flags.has(Flags::OFF_CENTRE) {
            true => -geometry.properties[body].centre,
            false => D::Vector::ZERO,
        };
        let (turn, swing_radius) = if turn == D::Angular::ZERO || flags.has(Flags::ROUND) {
            (D::Angular::ZERO, 0.0)
        } else if turn.length_squared() < SLIGHT_TURN * SLIGHT_TURN {
            (turn, geometry.radius(body))
        } else {
            let Swing { axle, radius } = geometry.properties[body].swing;
            let axle = D::about(D::rotate(start.rotation, axle.get()));
            (if radius > 0.0 { turn - axle * turn.dot(axle) } else { D::Angular::ZERO }, radius)
        };
        Self { start, travel, turn, swing_radius, origin }
    }

    /// The same path, for only as much of the body as one of `radius` can touch on the `other` path.
    #[inline]
    pub fn near(self, other: &Self, radius: f32) -> Self {
        let apart = (other.start.position - self.start.position).length();
        let reach = apart + (other.travel - self.travel).length() + radius;
        Self { swing_radius: min(self.swing_radius, reach), ..self }
    }

    /// How far turning can move the skin.
    #[inline]
    pub fn swing(&self) -> f32 {
        self.turn.length() * self.swing_radius
    }

    #[inline]
    pub fn centre_at(&self, time: f32) -> D::Vector {
        self.start.position + self.travel * time
    }

    /// One of the body's parts at `time`.
    #[inline]
    pub fn place<'a>(&self, part: &'a Part<D>, time: f32) -> Placed<'a, D> {
        let rotation = match self.turn == D::Angular::ZERO {
            true => self.start.rotation,
            false => D::turned(self.start.rotation, self.turn * time),
        };
        part.placed(&Pose {
            position: self.centre_at(time) + D::rotate(rotation, self.origin),
            rotation,
        })
    }
}
