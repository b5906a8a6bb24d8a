//! What is kept of a contact.

use bytemuck::{Pod, Zeroable};

use crate::math::{Quad, Xyz, min, prefetch_all};
use crate::shapes::NO_POINT;

/// The contact of a round body: one point, on the line from its centre along the normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct SphereContact {
    /// From the owner to the other body.
    pub normal: Xyz,
    /// At the start of the pass.
    pub gap: f32,
    pub impulse: SphereImpulse,
    pub friction: f32,
    pub restitution: f32,
    pub softness: f32,
    /// The normal impulse of the whole pass.
    pub total_impulse: f32,
}

/// The impulses of the last sub-step, which warm start the next pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct SphereImpulse {
    /// On the other body.
    pub friction: Xyz,
    pub normal: f32,
}

impl SphereContact {
    pub const NONE: Self = Self {
        normal: Xyz::ZERO,
        gap: 0.0,
        impulse: SphereImpulse { friction: Xyz::ZERO, normal: 0.0 },
        friction: 0.0,
        restitution: 0.0,
        softness: 0.0,
        total_impulse: 0.0,
    };
}

/// One point of a [`ContactManifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct ContactPoint {
    /// From the first body's centre of mass to the point on its skin.
    pub arm: Xyz,
    /// At the start of the pass.
    pub gap: f32,
}

/// The contact of any two shapes: up to four points that share a normal.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct ContactManifold {
    /// The first is dynamic; if both are, it is the one with the lower index.
    pub bodies: [u32; 2],
    /// How many points there are. With none, the pair is passing through a one-way platform.
    pub len: u32,
    /// 1 if a passing pair was asked to drop.
    pub dropping: u32,
    /// From the first body to the second.
    pub normal: Xyz,
    pub friction: f32,
    pub points: [ContactPoint; 4],
    /// The velocity of the second's skin, less that of the first's.
    pub surface_velocity: Xyz,
    pub restitution: f32,
    /// The torque that resists rolling, over the load.
    pub rolling_resistance: f32,
    pub softness: f32,
    /// The normal impulse of the whole pass.
    pub total_impulse: f32,
    pub padding: f32,
    /// At each point, in the last sub-step.
    pub normal_impulses: [f32; 4],
    /// On the second body.
    pub friction_impulse: Xyz,
    pub twist_impulse: f32,
    pub rolling_impulse: Quad,
    /// From the first centre of mass to the second, as the gaps have them.
    pub offset: Xyz,
    /// How far the points have moved since the manifold was worked out.
    pub drift: f32,
    /// The numbers of the two rotations, at the start of the pass.
    pub rotations: [Quad; 2],
}

impl ContactManifold {
    /// The drift of a manifold that cannot be recycled.
    pub const STALE: f32 = 1e9;

    pub const NONE: Self = Self {
        bodies: [0; 2],
        len: 0,
        dropping: 0,
        normal: Xyz::ZERO,
        friction: 0.0,
        points: [ContactPoint { arm: Xyz::ZERO, gap: NO_POINT }; 4],
        surface_velocity: Xyz::ZERO,
        restitution: 0.0,
        rolling_resistance: 0.0,
        softness: 0.0,
        total_impulse: 0.0,
        padding: 0.0,
        normal_impulses: [0.0; 4],
        friction_impulse: Xyz::ZERO,
        twist_impulse: 0.0,
        rolling_impulse: Quad::ZERO,
        offset: Xyz::ZERO,
        drift: 0.0,
        rotations: [Quad::ZERO; 2],
    };

    pub fn is_solid(&self) -> bool {
        self.len > 0
    }

    /// Whether it was kept from the last pass.
    #[inline]
    pub fn is_recycled(&self) -> bool {
        0.0 < self.drift && self.drift < Self::STALE
    }

    /// Asks for all of it to be brought into the cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_all(self, 0);
    }

    /// The smallest gap.
    pub fn deepest(&self) -> f32 {
        self.points.iter().fold(NO_POINT, |least, point| min(point.gap, least))
    }

    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..(self.len as usize).min(4)]
    }
}
