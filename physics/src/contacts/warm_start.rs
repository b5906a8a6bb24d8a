//! Handing a manifold's impulses to the one that takes its place.

use super::ContactManifold;
use crate::bodies::{Flags, Geometry};
use crate::math::{Coordinates, Quad, Xyz, min};
use crate::shapes::Dim;

/// A point takes over the impulse of an old one within this share of the smaller body's radius.
pub(super) const SAME_POINT: f32 = 0.2;
/// The cosine of the largest turn of the normal that leaves the old impulses of use.
pub(super) const SAME_NORMAL: f32 = 0.9;

impl ContactManifold {
    /// Gives each point the impulse of the nearest old point, each of those once.
    #[inline]
    pub(super) fn inherit<D: Dim>(&mut self, before: &Self, geometry: &Geometry<D>) {
        if before.normal.get::<D::Vector>().dot(self.normal.get()) <= SAME_NORMAL {
            return;
        }
        let [a, b] = self.bodies.map(|body| body as usize);
        let radius = match geometry.flags[b].has(Flags::DYNAMIC) {
            true => min(geometry.radius(a), geometry.radius(b)),
            false => geometry.radius(a),
        };
        (self.friction_impulse, self.twist_impulse) =
            (before.friction_impulse, before.twist_impulse);
        self.rolling_impulse = before.rolling_impulse;
        let mut impulses = before.normal_impulses;
        for point in 0..self.len as usize {
            let arm = self.points[point].arm.get::<D::Vector>();
            let (mut nearest, mut least) = (None, (SAME_POINT * radius) * (SAME_POINT * radius));
            for (old, old_point) in before.points().iter().enumerate() {
                let squared = (old_point.arm.get::<D::Vector>() - arm).length_squared();
                if squared < least {
                    (nearest, least) = (Some(old), squared);
                }
            }
            if let Some(old) = nearest {
                self.normal_impulses[point] = std::mem::take(&mut impulses[old]);
            }
        }
    }

    /// Makes the impulses those of a sub-step that is `factor` times as long.
    pub(super) fn scale_impulses(&mut self, factor: f32) {
        self.normal_impulses = self.normal_impulses.map(|impulse| impulse * factor);
        self.friction_impulse = Xyz(self.friction_impulse.0.map(|impulse| impulse * factor));
        self.twist_impulse *= factor;
        self.rolling_impulse = Quad(self.rolling_impulse.0.map(|impulse| impulse * factor));
    }
}

impl super::SphereImpulse {
    pub(super) fn scaled(self, factor: f32) -> Self {
        Self {
            friction: Xyz(self.friction.0.map(|impulse| impulse * factor)),
            normal: self.normal * factor,
        }
    }
}
