//! What is kept of a contact.

use crate::math::Quad;

/// The contact of a round body: one point, on the line from its centre along the normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    /// The normal, from the owner to the other body, and the gap at the start of the pass.
    pub normal: Quad,
    /// The friction impulse on the other body, and the normal impulse, in the last sub-step.
    pub impulse: Quad,
    /// The friction, the restitution, the softness, and the normal impulse of the whole pass.
    pub material: Quad,
}

impl Touch {
    pub const NONE: Self = Self { normal: Quad::ZERO, impulse: Quad::ZERO, material: Quad::ZERO };

    pub fn gap(&self) -> f32 {
        self.normal.tag()
    }

    pub fn total_impulse(&self) -> f32 {
        self.material.tag()
    }
}

/// The contact of any two shapes: up to four points that share a normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    /// The first is dynamic; if both are, it is the one with the lower index.
    pub bodies: [u32; 2],
    /// How many points there are. With none, the pair is passing through a one-way platform.
    pub len: u32,
    /// The normal, from the first body to the second, and the friction.
    pub normal: Quad,
    /// From the first body's centre of mass to the point on its skin, and the gap there at the
    /// start of the pass.
    pub points: [Quad; 4],
    /// The velocity of the second's skin less that of the first's, and the restitution.
    pub slide: Quad,
    /// The rolling resistance as an arm, the softness, 1 if a passing pair was asked to drop, and
    /// the normal impulse of the whole pass.
    pub material: Quad,
    /// At each point, in the last sub-step.
    pub normal_impulses: Quad,
    /// The friction impulse on the second body, and the one that resists twisting.
    pub friction_impulse: Quad,
    pub rolling_impulse: Quad,
    /// From the first centre of mass to the second at the start of the pass, and how far the
    /// points have slipped since their manifold was worked out.
    pub apart: Quad,
    /// The numbers of the two rotations at the start of the pass.
    pub rotations: [Quad; 2],
}

impl Patch {
    /// The gap of a point that is not in use.
    pub const NO_POINT: f32 = 1e18;

    pub const NONE: Self = Self {
        bodies: [0; 2],
        len: 0,
        normal: Quad::ZERO,
        points: [Quad([0.0, 0.0, 0.0, Self::NO_POINT]); 4],
        slide: Quad::ZERO,
        material: Quad::ZERO,
        normal_impulses: Quad::ZERO,
        friction_impulse: Quad::ZERO,
        rolling_impulse: Quad::ZERO,
        apart: Quad::ZERO,
        rotations: [Quad::ZERO; 2],
    };

    pub fn is_solid(&self) -> bool {
        self.len > 0
    }

    pub fn points(&self) -> &[Quad] {
        &self.points[..(self.len as usize).min(4)]
    }

    pub fn total_impulse(&self) -> f32 {
        self.material.tag()
    }
}
