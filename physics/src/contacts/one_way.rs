//! Platforms that are solid only from above.

use super::Patch;
use super::scene::Piece;
use crate::bodies::{Flags, Geometry};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// The cosine of the steepest angle from a platform's up at which a body still lands on it.
pub const LANDING_COSINE: f32 = 0.7;

/// What a one-way platform makes of a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// Neither part is one-way.
    Both,
    /// The other body is above the platform, and has not asked to drop.
    Landing,
    Through,
}

impl Way {
    /// Judges a contact whose normal points from `a` to `b`.
    #[inline]
    pub fn of<D: Dim>(
        geometry: &Geometry<D>,
        a: &Piece<D>,
        b: &Piece<D>,
        normal: D::Vector,
    ) -> Self {
        let mut way = Self::Both;
        for (platform, rider, outward) in [(a, b, normal), (b, a, -normal)] {
            if platform.part.one_way && way != Self::Through {
                let lands = outward.dot(platform.up()) > LANDING_COSINE
                    && !geometry.is_dropping(rider.body);
                way = if lands { Self::Landing } else { Self::Through };
            }
        }
        way
    }

    /// Whether the contact pushes, given its gap and what it was in the last pass.
    #[inline]
    pub fn is_solid(self, gap: f32, margin: f32, before: Option<&Patch>) -> bool {
        match (self, before) {
            (Self::Both, _) => true,
            (Self::Through, _) => false,
            (Self::Landing, Some(before)) => before.is_solid() || gap > 0.0,
            (Self::Landing, None) => gap > -2.0 * margin,
        }
    }
}

impl<D: Dim> Geometry<D> {
    /// Whether a body asks to drop through one-way platforms, or has since the last pass.
    pub fn is_dropping(&self, body: usize) -> bool {
        self.flags[body].has(Flags::DROPPING) || self.profiles[body].dynamics.ignore_one_way
    }
}
