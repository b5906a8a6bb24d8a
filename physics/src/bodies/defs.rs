//! What a game says about a body, as plain data.

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::math::{Coordinates, Pose};
use crate::settings::Layer;
use crate::shapes::{Dim, Placed, Shape};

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

/// How a body moves: the data of a `RigidBody`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyDef {
    pub kind: BodyKind,
    pub enabled: bool,
    pub bullet: bool,
    pub ignore_one_way: bool,
    pub can_sleep: bool,
    pub locks: Locks,
    pub pinned_tier: Option<u8>,
    pub mass: Option<f32>,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub softness: f32,
}

impl BodyDef {
    pub const fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            enabled: true,
            bullet: false,
            ignore_one_way: false,
            can_sleep: true,
            locks: Locks::NONE,
            pinned_tier: None,
            mass: None,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            softness: 0.0,
        }
    }
}

/// One shape of a collider, with what it is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Part<D: Dim> {
    pub shape: Shape<D>,
    /// Where the shape sits in the frame of the entity's `Transform`.
    pub offset: Pose<D>,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
    /// In the frame of the shape.
    pub surface_velocity: D::Vector,
    pub layer: Layer,
    pub sensor: bool,
    pub one_way: bool,
}

impl<D: Dim> Part<D> {
    pub fn new(shape: Shape<D>) -> Self {
        Self {
            shape,
            offset: Pose::IDENTITY,
            density: 1.0,
            friction: 0.5,
            restitution: 0.0,
            rolling_resistance: 0.0,
            surface_velocity: D::Vector::ZERO,
            layer: Layer::DEFAULT,
            sensor: false,
            one_way: false,
        }
    }

    /// The shape in the world, when its entity's `Transform` is `origin`.
    #[inline]
    pub fn placed(&self, origin: &Pose<D>) -> Placed<'_, D> {
        let pose = if self.offset == Pose::IDENTITY { *origin } else { origin.pose(&self.offset) };
        Placed { shape: &self.shape, pose }
    }
}

/// What a body touches with: the data of a `Collider` or a `Surface`.
#[derive(Clone, Debug, PartialEq)]
pub struct ColliderDef<D: Dim> {
    pub parts: SmallVec<[Part<D>; 1]>,
    pub enabled: bool,
    /// Whether this is a `Surface`.
    pub boundary: bool,
    pub report_contacts: bool,
    pub filter_contacts: bool,
    pub sense_statics: bool,
    pub sense_sensors: bool,
    /// Its sensors test once in this many ticks.
    pub sense_interval: u32,
    pub ignored: Vec<Entity>,
}

impl<D: Dim> ColliderDef<D> {
    pub fn new(parts: impl IntoIterator<Item = Part<D>>) -> Self {
        Self {
            parts: parts.into_iter().collect(),
            enabled: true,
            boundary: false,
            report_contacts: false,
            filter_contacts: false,
            sense_statics: false,
            sense_sensors: false,
            sense_interval: 1,
            ignored: Vec::new(),
        }
    }
}
