//! What a game says about a body: each property with its default, its range and its hash.

use std::ops::RangeInclusive;

use hecs::Entity;
use smallvec::SmallVec;

use super::declare::{ValidRange, WellFormed, declare_properties};
use super::digest::Digest;
use super::{BadValue, BodyKind, Locks};
use crate::math::{Coordinates, Pose};
use crate::settings::Layer;
use crate::shapes::{Dim, Placed, Shape};

/// The range of masses in kilograms, and of densities: products of two still fit an `f32`.
pub(super) const MASSES: RangeInclusive<f32> = 1e-15..=1e15;
/// The range of a coefficient of friction or damping.
const FACTORS: RangeInclusive<f32> = 0.0..=1e6;
/// The range of a scale, an offset or a speed.
const SIGNED: RangeInclusive<f32> = -1e6..=1e6;

declare_properties! {
    /// How a body moves: the data of a `RigidBody`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct BodyDef of "RigidBody";
    fn new(kind: BodyKind);

    // These three are hashed by their effect: the axes that are free, and the mass.
    kind: BodyKind { default: kind, range: .., hash: skip },
    locks: Locks { default: Locks::NONE, range: .., hash: skip },
    mass: Option<f32> { default: None, range: MASSES, hash: skip },
    // A disabled body is not simulated.
    enabled: bool { default: true, range: .., hash: skip },
    gravity_scale: f32 { default: 1.0, range: SIGNED, hash: numbers },
    softness: f32 { default: 0.0, range: 0.0..=1.0, hash: numbers },
    linear_damping: f32 { default: 0.0, range: FACTORS, hash: numbers },
    angular_damping: f32 { default: 0.0, range: FACTORS, hash: numbers },
    start_asleep: bool { default: false, range: .., hash: bit },
    bullet: bool { default: false, range: .., hash: bit },
    ignore_one_way: bool { default: false, range: .., hash: bit },
    can_sleep: bool { default: true, range: .., hash: bit },
    pinned_tier: Option<u8> { default: None, range: 0.0..=3.0, hash: tier },
}

declare_properties! {
    /// What a body touches with: the data of a `Collider` or a `Surface`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct ColliderDef<D> of "Collider";
    fn new(parts: impl IntoIterator<Item = Part<D>>);

    // Each is checked and hashed as a `Part`.
    parts: SmallVec<[Part<D>; 1]> { default: parts.into_iter().collect(), range: .., hash: skip },
    enabled: bool { default: true, range: .., hash: bit },
    /// Whether this is a `Surface`.
    boundary: bool { default: false, range: .., hash: bit },
    // Listening changes nothing.
    report_contacts: bool { default: false, range: .., hash: skip },
    filter_contacts: bool { default: false, range: .., hash: bit },
    sense_statics: bool { default: false, range: .., hash: bit },
    sense_sensors: bool { default: false, range: .., hash: bit },
    /// Its sensors test once in this many ticks.
    sense_interval: u32 { default: 1, range: 1.., hash: count },
    ignored: Vec<Entity> { default: Vec::new(), range: .., hash: entities },
}

declare_properties! {
    /// One shape of a collider, with what it is made of.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Part<D> of "Collider";
    fn new(shape: Shape<D>);

    shape: Shape<D> { default: shape, range: WellFormed, hash: shape },
    /// Where the shape sits in the frame of the entity's `Transform`.
    offset: Pose<D> { default: Pose::IDENTITY, range: SIGNED, hash: pose },
    density: f32 { default: 1.0, range: MASSES, hash: numbers },
    friction: f32 { default: 0.5, range: FACTORS, hash: numbers },
    restitution: f32 { default: 0.0, range: 0.0..=1.0, hash: numbers },
    rolling_resistance: f32 { default: 0.0, range: FACTORS, hash: numbers },
    /// In the frame of the shape.
    surface_velocity: D::Vector { default: D::Vector::ZERO, range: SIGNED, hash: numbers },
    layer: Layer { default: Layer::DEFAULT, range: .., hash: layer },
    sensor: bool { default: false, range: .., hash: bit },
    one_way: bool { default: false, range: .., hash: bit },
}

impl<D: Dim> Part<D> {
    /// The shape in the world, when its entity's `Transform` is `origin`.
    #[inline]
    pub fn placed(&self, origin: &Pose<D>) -> Placed<'_, D> {
        let pose = if self.offset == Pose::IDENTITY { *origin } else { origin.pose(&self.offset) };
        Placed { shape: &self.shape, pose }
    }
}
