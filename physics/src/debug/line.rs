//! Coloured lines, and the choice of what to draw.

use crate::math::{Coordinates, Pose};
use crate::shapes::{Dim, Shape};

/// One line of a debug drawing, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine<D: Dim> {
    /// One end.
    pub from: D::Vector,
    /// The other.
    pub to: D::Vector,
    /// Red, green and blue, in sRGB.
    pub colour: [u8; 3],
}

/// What a debug drawing shows. Start from [`NONE`](Self::NONE) or [`ALL`](Self::ALL).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugView {
    /// The outline of each collider and surface, coloured by what it is.
    pub colliders: bool,
    /// The normal at each point where bodies touched in the last pass.
    pub contacts: bool,
    /// A line between the bodies of each pair that the map found in the last pass.
    pub pairs: bool,
    /// The cells of the grid that hold a body.
    pub cells: bool,
    /// The anchors of each joint, tied to its bodies, and each vehicle's wheels.
    pub joints: bool,
    /// This frame's queries and their hits, if `debug.show_queries` is set.
    pub queries: bool,
}

impl DebugView {
    /// Nothing.
    pub const NONE: Self = Self::everything(false);
    /// Everything.
    pub const ALL: Self = Self::everything(true);

    const fn everything(on: bool) -> Self {
        Self { colliders: on, contacts: on, pairs: on, cells: on, joints: on, queries: on }
    }
}

/// Draws in one colour.
pub struct Pen<'a, D: Dim> {
    pub lines: &'a mut Vec<DebugLine<D>>,
    pub colour: [u8; 3],
    /// The length of a normal, and the width of a cross.
    pub mark: f32,
}

impl<D: Dim> Pen<'_, D> {
    pub fn colour(&mut self, colour: [u8; 3]) -> &mut Self {
        self.colour = colour;
        self
    }

    /// Leaves out a line that is not finite, which a query with bad input would give.
    pub fn line(&mut self, from: D::Vector, to: D::Vector) {
        if from.is_finite() && to.is_finite() {
            self.lines.push(DebugLine { from, to, colour: self.colour });
        }
    }

    pub fn normal(&mut self, point: D::Vector, normal: D::Vector) {
        self.line(point, point + normal * self.mark);
    }

    pub fn cross(&mut self, point: D::Vector) {
        for axis in 0..D::AXES {
            let arm = D::Vector::unit(axis) * (0.5 * self.mark);
            self.line(point - arm, point + arm);
        }
    }

    pub fn outline(&mut self, shape: &Shape<D>, pose: &Pose<D>) {
        shape.outline(pose, |from, to| self.line(from, to));
    }
}
