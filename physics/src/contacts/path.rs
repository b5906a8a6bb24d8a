//! A body's move through one pass.

use crate::bodies::{Flags, Geometry, Part};
use crate::math::{Coordinates, Pose, max, min};
use crate::shapes::{Dim, Placed, Shape};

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
    #[inline]
    pub fn new(geometry: &Geometry<D>, body: usize, travel: D::Vector, turn: D::Angular) -> Self {
        let (start, flags) = (geometry.pose(body), geometry.flags[body]);
        let mut path = Self {
            start,
            travel,
            turn: D::Angular::ZERO,
            swing_radius: 0.0,
            origin: D::Vector::ZERO,
        };
        if flags.has(Flags::OFF_CENTRE) {
            path.origin = -geometry.properties[body].centre;
        }
        if turn == D::Angular::ZERO || flags.has(Flags::ROUND) {
            return path;
        }
        let properties = &geometry.properties[body];
        (path.turn, path.swing_radius) = (turn, properties.outer_radius - properties.obb.rounding);
        if let [part] = properties.parts() {
            let aside = part.offset.local_point(properties.centre);
            if aside == part.shape.centroid() {
                let (outer, inner) = (properties.outer_radius, properties.inner_radius);
                path.swing_radius =
                    min(path.swing_radius, max(outer * outer - inner * inner, 0.0).sqrt());
            }
            if matches!(part.shape, Shape::Ball { .. }) && aside == D::Vector::ZERO {
                (path.turn, path.swing_radius) = (D::Angular::ZERO, 0.0);
            } else if part.shape.is_round_about_y() && aside == D::Vector::unit(1) * aside.axis(1) {
                let rotation = D::compose(start.rotation, part.offset.rotation);
                let axle = D::about(D::rotate(rotation, D::Vector::unit(1)));
                path.turn = turn - axle * turn.dot(axle);
            }
        }
        path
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
