//! Reading back the size of a simple collider.

use super::Collider;
use crate::math::Pose;
use crate::shapes::{Dim, Shape};

impl<D: Dim> Collider<D> {
    /// The radius, if the collider is one sphere or circle with no offset.
    pub fn as_ball(&self) -> Option<f32> {
        let &Shape::Ball { radius } = self.only_shape()? else { return None };
        Some(radius)
    }

    /// The full extents, if the collider is one box with no offset.
    pub fn as_cuboid(&self) -> Option<D::Vector> {
        let &Shape::Box { half_size } = self.only_shape()? else { return None };
        Some(half_size * 2.0)
    }

    /// The radius and the height from tip to tip, if the collider is one capsule with no offset.
    pub fn as_capsule(&self) -> Option<(f32, f32)> {
        let &Shape::Capsule { radius, half_segment } = self.only_shape()? else { return None };
        Some((radius, 2.0 * (half_segment + radius)))
    }

    fn only_shape(&self) -> Option<&Shape<D>> {
        let [part] = &self.form.parts[..] else { return None };
        (part.offset == Pose::IDENTITY).then_some(&part.shape)
    }
}
