//! From a joint given in the world to one given in its bodies.

use std::f32::consts::PI;

use super::kind::DefaultAxis;
use super::{Anchors, JointAxis, JointDef};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

impl<D: Dim> JointDef<D> {
    /// The joint's frame in each body, once both are known.
    pub fn frames(&self) -> Option<[Pose<D>; 2]> {
        let (Anchors::Local(anchors), JointAxis::Local(turns)) = (self.anchors, self.axis) else {
            return None;
        };
        Some([0, 1].map(|side| Pose { position: anchors[side], rotation: turns[side] }))
    }

    /// Settles whatever was left to how the bodies stand, and gives the frames.
    pub fn place(&mut self, origins: [Pose<D>; 2]) -> [Pose<D>; 2] {
        let local = |points: [D::Vector; 2]| [0, 1].map(|at| origins[at].local_point(points[at]));
        let anchors = match self.anchors {
            Anchors::Local(anchors) => anchors,
            Anchors::World(points) => local(points),
            Anchors::Default if self.kind.is_distance() => [D::Vector::ZERO; 2],
            Anchors::Default => local([origins[1].position; 2]),
        };
        let points = [0, 1].map(|side| origins[side].point(anchors[side]));

        let facing = |axis: D::Vector| {
            let frame = from_x::<D>(axis.direction().unwrap_or(D::Vector::unit(1)));
            origins.map(|origin| D::compose(D::inverse(origin.rotation), frame))
        };
        let turns = match (self.axis, self.kind.layout().default_axis) {
            (JointAxis::Local(turns), _) => turns,
            (JointAxis::World(axis), _) => facing(axis),
            (JointAxis::Default, DefaultAxis::ToSecondBody) => {
                facing(origins[1].position - points[1])
            }
            (JointAxis::Default, DefaultAxis::Last) => facing(D::Vector::unit(D::AXES - 1)),
            (JointAxis::Default, DefaultAxis::First) => facing(D::Vector::unit(0)),
        };

        let is_length = self.kind.is_distance();
        self.rest.get_or_insert(if is_length { (points[1] - points[0]).length() } else { 0.0 });
        (self.anchors, self.axis) = (Anchors::Local(anchors), JointAxis::Local(turns));
        [0, 1].map(|side| Pose { position: anchors[side], rotation: D::normalize(turns[side]) })
    }
}

/// The shortest rotation that takes x to a unit `axis`.
fn from_x<D: Dim>(axis: D::Vector) -> D::Rotation {
    let across = D::cross(D::Vector::unit(0), axis);
    match across.direction() {
        Some(about) => D::rotation_from_turn(about * libm::atan2f(across.length(), axis.axis(0))),
        None if axis.axis(0) > 0.0 => D::NO_ROTATION,
        None => D::rotation_from_turn(D::Angular::unit(D::Angular::LEN - 1) * PI),
    }
}
