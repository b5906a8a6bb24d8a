//! From a joint given in the world to one given in its bodies.

use std::f32::consts::PI;

use super::def::{Anchors, JointDef, Orientation};
use super::kind::DefaultAxis;
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

impl<D: Dim> JointDef<D> {
    /// Whether nothing is left to how the bodies stand.
    pub fn is_placed(&self) -> bool {
        self.frames().is_some() && self.rest.is_some() && self.up.is_none()
    }

    /// Settles whatever was left to how the bodies stand.
    pub fn place(&mut self, origins: [Pose<D>; 2]) {
        let local = |points: [D::Vector; 2]| [0, 1].map(|at| origins[at].local_point(points[at]));
        let anchors = match self.anchors {
            Anchors::Local(anchors) => anchors,
            Anchors::World(points) => local(points),
            Anchors::Default if self.kind.is_distance() => [D::Vector::ZERO; 2],
            Anchors::Default => local([origins[1].position; 2]),
        };
        let points = [0, 1].map(|side| origins[side].point(anchors[side]));

        let up = self.up.take();
        let facing = |axis: D::Vector| {
            let frame = from_x::<D>(axis.direction().unwrap_or(D::Vector::unit(1)));
            let frame = up.map_or(frame, |up| upright::<D>(frame, up));
            origins.map(|origin| D::compose(D::inverse(origin.rotation), frame))
        };
        let turns = match (self.axis, self.kind.row().default_axis) {
            (Orientation::Local(turns), _) => turns,
            (Orientation::World(axis), _) => facing(axis),
            (Orientation::Default, DefaultAxis::ToSecondBody) => {
                facing(origins[1].position - points[1])
            }
            (Orientation::Default, DefaultAxis::Last) => facing(D::Vector::unit(D::AXES - 1)),
            (Orientation::Default, DefaultAxis::First) => facing(D::Vector::unit(0)),
        };

        let length = (points[1] - points[0]).length();
        self.rest.get_or_insert(if self.kind.is_distance() { length } else { 0.0 });
        (self.anchors, self.axis) = (Anchors::Local(anchors), Orientation::Local(turns));
    }
}

/// The shortest rotation that takes x to a unit `axis`.
pub fn from_x<D: Dim>(axis: D::Vector) -> D::Rotation {
    let across = D::cross(D::Vector::unit(0), axis);
    match across.direction() {
        Some(about) => D::rotation_from_turn(about * libm::atan2f(across.length(), axis.axis(0))),
        None if axis.axis(0) > 0.0 => D::NO_ROTATION,
        None => D::rotation_from_turn(D::Angular::unit(D::Angular::LEN - 1) * PI),
    }
}

/// A frame, twisted until its y is nearest to `up`.
fn upright<D: Dim>(frame: D::Rotation, up: D::Vector) -> D::Rotation {
    let (about, y) =
        (D::rotate_angular(frame, D::Angular::unit(0)), D::rotate(frame, D::Vector::unit(1)));
    let angle = libm::atan2f(D::cross(y, up).dot(about), y.dot(up));
    D::compose(D::rotation_from_turn(about * angle), frame)
}
