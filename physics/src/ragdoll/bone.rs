//! One bone of a ragdoll.

use crate::components::{Collider, Transform};
use crate::shapes::Dim;

/// One bone of a [`Ragdoll`](super::Ragdoll), in the pose that its skeleton was modelled in.
///
/// Points and directions are in the model's frame. The bone's body has its origin at the joint, so
/// its `Transform` is what an animation has for the bone.
#[derive(Clone, Debug)]
pub struct Bone<D: Dim> {
    pub(super) parent: Option<usize>,
    pub(super) pose: Transform<D>,
    pub(super) tip: D::Vector,
    pub(super) radius: f32,
    pub(super) mass: Option<f32>,
    pub(super) collider: Option<Collider<D>>,
    pub(super) joint: BoneJoint<D>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BoneJoint<D: Dim> {
    Socket { swing: [f32; 2], up: Option<D::Vector>, twist: [f32; 2] },
    Hinge { axis: D::Angular, limits: [f32; 2] },
}

impl<D: Dim> Bone<D> {
    /// A capsule from the `joint` to the `tip`, as dense as water, that swings by 0.7 rad and twists
    /// by 0.3. `parent` is the place of an earlier bone in the list; the first has none.
    pub fn new(
        parent: impl Into<Option<usize>>,
        joint: D::Vector,
        tip: D::Vector,
        radius: f32,
    ) -> Self {
        Self {
            parent: parent.into(),
            pose: Transform::from_position(joint),
            tip,
            radius,
            mass: None,
            collider: None,
            joint: BoneJoint::Socket { swing: [0.7; 2], up: None, twist: [-0.3, 0.3] },
        }
    }

    /// The place of its parent.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// Its pose in the model.
    pub fn pose(&self) -> Transform<D> {
        self.pose
    }

    /// With the rotation that the skeleton gives it in the model; none by default.
    #[must_use]
    pub fn with_rotation(self, rotation: D::Rotation) -> Self {
        Self { pose: self.pose.with_rotation(rotation), ..self }
    }

    /// With a mass, in kilograms.
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// With a collider in place of the capsule, in the bone's own frame.
    #[must_use]
    pub fn with_collider(self, collider: Collider<D>) -> Self {
        Self { collider: Some(collider), ..self }
    }

    /// On a ball joint that swings by `swing` every way, and twists between two angles. In 2D, on a
    /// hinge that turns by `swing` each way.
    #[must_use]
    pub fn with_socket(self, swing: f32, twist: [f32; 2]) -> Self {
        Self { joint: BoneJoint::Socket { swing: [swing; 2], up: None, twist }, ..self }
    }

    /// Likewise within an ellipse: by `swing[0]` about `up`, and by `swing[1]` towards it.
    #[must_use]
    pub fn with_elliptical_socket(self, up: D::Vector, swing: [f32; 2], twist: [f32; 2]) -> Self {
        Self { joint: BoneJoint::Socket { swing, up: Some(up), twist }, ..self }
    }

    /// On a hinge that turns about `axis` between two angles. In 2D the axis is 1 or −1.
    #[must_use]
    pub fn with_hinge(self, axis: D::Angular, low: f32, high: f32) -> Self {
        Self { joint: BoneJoint::Hinge { axis, limits: [low, high] }, ..self }
    }
}
