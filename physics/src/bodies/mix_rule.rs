//! How the coefficients of two colliders become that of their contact.

use crate::math::{max, min};

/// How a pair's friction or restitution follows from those of its two colliders.
///
/// If both name a rule, the one that is listed later here applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MixRule {
    /// The root of the product.
    GeometricMean,
    /// Half of the sum.
    Average,
    /// The smaller.
    Min,
    /// The product.
    Product,
    /// The larger.
    Max,
}

impl MixRule {
    pub(crate) fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => a.sqrt() * b.sqrt(),
            Self::Average => 0.5 * (a + b),
            Self::Min => min(a, b),
            Self::Product => a * b,
            Self::Max => max(a, b),
        }
    }
}
