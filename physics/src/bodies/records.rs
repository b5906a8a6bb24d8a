//! The records of the columns that kernels gather, eight bodies at a time.

use bytemuck::{Pod, Zeroable};

use crate::math::Xyz;

/// A ball about the centre of mass that holds the whole body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct BoundingSphere {
    pub centre: Xyz,
    pub radius: f32,
}

/// A box about the centre of mass, along the body's axes, with a rounded skin. It holds the whole
/// body, and is exact for a ball, a box and a capsule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Obb {
    pub half_size: Xyz,
    pub rounding: f32,
}

/// How turning moves a body's skin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Swing {
    /// The axis, in the body's frame, about which turning leaves the shape as it is; or zero.
    pub axle: Xyz,
    /// How far a radian about any other can move the skin along any direction.
    pub radius: f32,
}

/// What a body with one part is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Material {
    /// A pair's friction is the product of these.
    pub sqrt_friction: f32,
    pub restitution: f32,
    pub softness: f32,
    /// The radius of a ball that fits inside the thinnest part.
    pub inner_radius: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct LinearVelocity {
    pub velocity: Xyz,
    pub inv_mass: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct AngularVelocity {
    pub velocity: Xyz,
    /// Of a round body, for which it is one number.
    pub inv_inertia: f32,
}

/// What gravity, forces and the air do to a linear or an angular velocity.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Acceleration {
    pub value: Xyz,
    /// The share of the velocity that damping leaves in each sub-step.
    pub retention: f32,
}

impl Acceleration {
    pub const NONE: Self = Self { value: Xyz::ZERO, retention: 1.0 };

    /// For sub-steps that are `factor` times as short.
    #[inline(always)]
    pub fn divided(self, factor: f32) -> Self {
        Self { retention: 1.0 / (1.0 + (1.0 / self.retention - 1.0) / factor), ..self }
    }
}
