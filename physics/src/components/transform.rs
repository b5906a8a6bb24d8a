//! Where an entity is, and where to draw it.

use std::ops::{Deref, Mul};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::{Coordinates, D2, D3, Pose};
use crate::shapes::Dim;

/// The true pose of an entity.
///
/// Writing it teleports a dynamic or static body, and gives a kinematic one the pose to reach in
/// the next tick. Writing the value that it already has does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Transform<D: Dim> {
    /// Where the entity's origin is.
    pub position: D::Vector,
    /// How it is turned.
    pub rotation: D::Rotation,
}

impl Transform<D3> {
    /// At this position, not turned.
    pub const fn at(x: f32, y: f32, z: f32) -> Self {
        Self::from_position(Vec3::new(x, y, z))
    }
}

impl Transform<D2> {
    /// At this position, not turned.
    pub const fn at(x: f32, y: f32) -> Self {
        Self::from_position(Vec2::new(x, y))
    }
}

impl<D: Dim> Transform<D> {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self::from_position(D::Vector::ZERO);

    /// At this position, not turned.
    pub const fn from_position(position: D::Vector) -> Self {
        Self { position, rotation: D::NO_ROTATION }
    }

    /// With another rotation.
    #[must_use]
    pub fn with_rotation(self, rotation: D::Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Takes a point given in the entity's own frame to the world.
    pub fn transform_point(&self, local: D::Vector) -> D::Vector {
        self.pose().point(local)
    }

    /// Takes a point of the world to the entity's own frame.
    pub fn inverse_transform_point(&self, world: D::Vector) -> D::Vector {
        self.pose().local_point(world)
    }

    /// Takes a direction or a velocity given in the entity's own frame to the world.
    pub fn transform_vector(&self, local: D::Vector) -> D::Vector {
        D::rotate(self.rotation, local)
    }

    /// The transform that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self::of(self.pose().local_pose(&Pose::IDENTITY))
    }

    #[inline(always)]
    pub(crate) fn pose(&self) -> Pose<D> {
        Pose { position: self.position, rotation: self.rotation }
    }

    #[inline(always)]
    pub(crate) fn of(Pose { position, rotation }: Pose<D>) -> Self {
        Self { position, rotation }
    }
}

/// `parent * child` takes a transform given in the parent's frame to the world. It gives the same
/// bits on every platform.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// let hand = Transform::at(0.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
/// let sword = hand * Transform::at(0.5, 0.0, 0.0);
/// assert!((hand.inverse() * sword).position.distance(Vec3::X * 0.5) < 1e-6);
/// ```
impl<D: Dim> Mul for Transform<D> {
    type Output = Self;

    fn mul(self, child: Self) -> Self {
        Self::of(self.pose().pose(&child.pose()))
    }
}

impl<D: Dim> Default for Transform<D> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Where to draw an entity: its pose blended between the last two ticks.
///
/// Every entity with a body or collider gets one, unless `time.interpolate` is false. It reads
/// like a [`Transform`], and cannot be written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderTransform<D: Dim>(pub(crate) Transform<D>);

impl<D: Dim> Deref for RenderTransform<D> {
    type Target = Transform<D>;

    fn deref(&self) -> &Transform<D> {
        &self.0
    }
}
