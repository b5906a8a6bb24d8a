//! Platforms that are solid only from above.

use super::ContactManifold;
use super::context::{CollisionContext, PlacedPart, SLOP_OVER_MARGIN};
use crate::bodies::{Flags, Geometry};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// The cosine of the steepest angle from a platform's up at which a body still lands on it.
pub const LANDING_COSINE: f32 = 0.7;

/// What a one-way platform makes of a contact, from the most solid to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// Neither part is one-way.
    Both,
    /// The other body is above the platform, and at rest or coming down on it.
    Landing,
    /// It is above the platform, but on its way up, or going past an edge sideways.
    Grazing,
    /// It is below the platform or beside it.
    Through,
    /// It has asked to drop.
    Dropping,
}

impl Way {
    /// Judges a contact whose normal points from `a` to `b`. In this pass, `a` would move by
    /// `travel` more than `b`.
    #[inline]
    pub fn of<D: Dim>(
        context: &CollisionContext<D>,
        [a, b]: [&PlacedPart<D>; 2],
        normal: D::Vector,
        travel: D::Vector,
    ) -> Self {
        let way = |platform: &PlacedPart<D>,
                   rider: &PlacedPart<D>,
                   outward: D::Vector,
                   travel: D::Vector| {
            if !platform.part.one_way {
                return Self::Both;
            }
            let up = context.params.top::<D>(platform.placed.pose.rotation);
            let (level, rise) = (outward.dot(up), travel.dot(up));
            // The approach along the normal, in its two parts.
            let (falling, sideways) = (-rise * level, rise * level - travel.dot(outward));
            if context.geometry.is_dropping(rider.body) {
                Self::Dropping
            } else if level <= LANDING_COSINE {
                Self::Through
            } else if falling < sideways.abs() {
                Self::Grazing
            } else {
                Self::Landing
            }
        };
        way(a, b, normal, -travel).max(way(b, a, -normal, travel))
    }

    /// What the contact is in this pass, given its gap and what it was in the last. It pushes if
    /// that is [`Self::Both`] or [`Self::Landing`].
    #[inline]
    pub fn after(self, before: Option<&ContactManifold>, gap: f32, margin: f32) -> Self {
        let slop = SLOP_OVER_MARGIN * margin;
        match (self, before) {
            (Self::Both | Self::Dropping, _) => self,
            (_, Some(before)) if before.is_dropping() && gap <= slop => Self::Dropping,
            (Self::Landing | Self::Grazing, Some(before)) if before.is_solid() => Self::Landing,
            // A body that slides on from flush ground is as deep as any at rest, and no deeper.
            (Self::Landing, Some(_)) if gap < -slop => Self::Through,
            (Self::Landing, None) if gap < -2.0 * margin => Self::Through,
            _ => self,
        }
    }
}

impl ContactManifold {
    /// The record of a pair that is being let through, in this `way`.
    pub(super) fn passing(bodies: [u32; 2], way: Way) -> Self {
        Self { bodies, dropping: u32::from(way == Way::Dropping), ..Self::NONE }
    }

    /// Whether the pair is being let through because it was asked to drop.
    pub fn is_dropping(&self) -> bool {
        !self.is_solid() && self.dropping != 0
    }
}

impl<D: Dim> Geometry<D> {
    /// Whether a body asks to drop through one-way platforms, or has since the last pass.
    pub fn is_dropping(&self, body: usize) -> bool {
        self.flags[body].has(Flags::DROPPING) || self.properties[body].body_def.ignore_one_way
    }
}
