//! What moves a body, and along which axes.

use serde::{Deserialize, Serialize};

use crate::math::Coordinates;
use crate::shapes::Dim;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BodyKind {
    /// Gravity, forces and contacts move it.
    #[default]
    Dynamic,
    /// The game moves it, by a velocity or a target pose. It pushes and carries, and nothing
    /// pushes it.
    Kinematic,
    /// It stays where it is put.
    Static,
}

/// The world's axes along or about which a body cannot move. Combine them with `|`.
///
/// A 2D body moves along x and y, and turns about z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Locks(pub(crate) u8);

impl Locks {
    /// Free to move and turn.
    pub const NONE: Self = Self(0);
    /// No movement along x.
    pub const TRANSLATION_X: Self = Self(0b000_001);
    /// No movement along y.
    pub const TRANSLATION_Y: Self = Self(0b000_010);
    /// No movement along z.
    pub const TRANSLATION_Z: Self = Self(0b000_100);
    /// No movement along any axis.
    pub const TRANSLATION: Self = Self(0b000_111);
    /// No turning about x.
    pub const ROTATION_X: Self = Self(0b001_000);
    /// No turning about y.
    pub const ROTATION_Y: Self = Self(0b010_000);
    /// No turning about z.
    pub const ROTATION_Z: Self = Self(0b100_000);
    /// No turning about any axis.
    pub const ROTATION: Self = Self(0b111_000);

    /// Whether every lock of `other` is among these.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// 1 along each free axis and 0 along each locked one.
    pub(crate) fn free_translation<D: Dim>(self) -> D::Vector {
        D::Vector::from_fn(|axis| f32::from(!self.0 >> axis & 1))
    }

    /// 1 about each free axis and 0 about each locked one.
    pub(crate) fn free_rotation<D: Dim>(self) -> D::Angular {
        // The plane's one axis of turning is z, the last of the three.
        let first = 6 - D::Angular::LEN;
        D::Angular::from_fn(|axis| f32::from(!self.0 >> (first + axis) & 1))
    }
}

impl std::ops::BitOr for Locks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
