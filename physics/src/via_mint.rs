//! Converting to and from the types of other maths libraries.

use mint::IntoMint;

/// Converts between two libraries' vectors, quaternions or matrices, if both know [`mint`]. Two
/// versions of glam count as two libraries. Needs the `mint` feature.
///
/// ```
/// # use scree_physics::{d3::prelude::*, glam::Vec3A};
/// let point: Vec3A = Transform::at(1.0, 2.0, 3.0).position.via_mint();
/// assert_eq!(point.z, 3.0);
/// ```
pub trait ViaMint: IntoMint {
    /// The same value, as the other library's type.
    fn via_mint<T: From<Self::MintType>>(self) -> T {
        T::from(self.into())
    }
}

impl<T: IntoMint> ViaMint for T {}
