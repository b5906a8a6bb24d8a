//! Where a joint holds its bodies.

use super::component::Joint;
use crate::components::Transform;
use crate::shapes::Dim;
use crate::solver::{Anchors, Orientation};

impl<D: Dim> Joint<D> {
    /// Anchored at one point of the world, as the bodies stand when it joins.
    ///
    /// By default that is the second body's origin; a distance joint holds each by its own.
    #[must_use]
    pub fn at(self, point: D::Vector) -> Self {
        self.between(point, point)
    }

    /// Anchored at a point of the world for each body, as they stand when it joins.
    #[must_use]
    pub fn between(mut self, first: D::Vector, second: D::Vector) -> Self {
        self.def_mut().anchors = Anchors::World([first, second]);
        self
    }

    /// Each anchor in the frame of its body's `Transform`. Joining works them out if none were given.
    pub fn local_anchors(&self) -> Option<[D::Vector; 2]> {
        let Anchors::Local(anchors) = self.def.anchors else { return None };
        Some(anchors)
    }

    /// Sets [`local_anchors`](Self::local_anchors).
    pub fn set_local_anchors(&mut self, first: D::Vector, second: D::Vector) {
        self.def_mut().anchors = Anchors::Local([first, second]);
    }

    /// With other [`local_anchors`](Self::local_anchors).
    #[must_use]
    pub fn with_local_anchors(mut self, first: D::Vector, second: D::Vector) -> Self {
        self.set_local_anchors(first, second);
        self
    }

    /// With an axis, given in the world at any length. Angles count from how the bodies are turned
    /// when it joins. A hinge in 2D needs none.
    #[must_use]
    pub fn with_axis(mut self, axis: D::Vector) -> Self {
        self.def_mut().axis = Orientation::World(axis);
        self
    }

    /// The joint's frame in each body: its anchor, with x as its axis. The two coincide at position 0.
    /// Joining works them out if none were given.
    pub fn local_frames(&self) -> Option<[Transform<D>; 2]> {
        Some(self.def.frames()?.map(Transform::of))
    }

    /// Sets [`local_frames`](Self::local_frames). A joint that is in force carries on, and draws its
    /// bodies to the new frames.
    pub fn set_local_frames(&mut self, first: Transform<D>, second: Transform<D>) {
        self.def_mut().axis = Orientation::Local([first.rotation, second.rotation]);
        self.set_local_anchors(first.position, second.position);
    }

    /// With [`local_frames`](Self::local_frames), so that it is the same however the bodies stand.
    #[must_use]
    pub fn with_local_frames(mut self, first: Transform<D>, second: Transform<D>) -> Self {
        self.set_local_frames(first, second);
        self
    }

    /// With the frames' y, given in the world at any length. In 3D it is turned about the axis to
    /// be as near as it can; in 2D it takes the axis with it.
    #[must_use]
    pub fn with_up(mut self, up: D::Vector) -> Self {
        self.def_mut().up = Some(up);
        self
    }
}
