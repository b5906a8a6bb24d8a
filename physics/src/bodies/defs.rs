//! What a game says about a body: each property with its default, its range and its hash.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hecs::Entity;
use smallvec::SmallVec;

use super::declare::{IfGiven, ValidRange, WellFormed, declare_properties};
use super::digest::Digest;
use super::water::{Liquid, Water};
use super::{BadValue, BodyKind, ColliderMaterial, Locks, MixRule};
use crate::math::{Coordinates, Pose};
use crate::settings::Layer;
use crate::shapes::{Dim, Placed, Shape, ShapeError, check_scale, scaled_placement};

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
    impact_speed: Option<f32> { default: None, range: 0.0..=1e12, hash: skip },
    filter_contacts: bool { default: false, range: .., hash: bit },
    sense_statics: bool { default: false, range: .., hash: bit },
    sense_sensors: bool { default: false, range: .., hash: bit },
    /// Its sensors test once in this many ticks.
    sense_interval: u32 { default: 1, range: 1.., hash: count },
    ignored: Vec<Entity> { default: Vec::new(), range: .., hash: entities },
    /// What fills its sensor parts.
    water: Option<Water<D>> { default: None, range: Liquid, hash: water },
    /// In place of the parts' own.
    centre_of_mass: Option<D::Vector> { default: None, range: IfGiven(SIGNED), hash: if_given },
    /// The moments about the body's axes, in place of the parts' own.
    inertia: Option<D::Angular> { default: None, range: IfGiven(MASSES), hash: if_given },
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
    /// Whether the density is the default, which is for a cubic metre and not a cubic unit.
    default_density: bool { default: true, range: .., hash: bit },
    friction: f32 { default: 0.5, range: FACTORS, hash: numbers },
    restitution: f32 { default: 0.0, range: 0.0..=1.0, hash: numbers },
    friction_mix: Option<MixRule> { default: None, range: .., hash: mix_rule },
    restitution_mix: Option<MixRule> { default: None, range: .., hash: mix_rule },
    rolling_resistance: f32 { default: 0.0, range: FACTORS, hash: numbers },
    /// In the frame of the shape.
    surface_velocity: D::Vector { default: D::Vector::ZERO, range: SIGNED, hash: numbers },
    /// Those that the elements of a mesh number from 1.
    materials: Option<Arc<Vec<ColliderMaterial<D>>>> { default: None, range: EachMaterial, hash: materials },
    layer: Layer { default: Layer::DEFAULT, range: .., hash: layer },
    sensor: bool { default: false, range: .., hash: bit },
    one_way: bool { default: false, range: .., hash: bit },
}

/// The ranges of a part's own material, for each that it lists.
struct EachMaterial;

impl<D: Dim> ValidRange<Option<Arc<Vec<ColliderMaterial<D>>>>> for EachMaterial {
    fn check(
        self,
        _: &'static str,
        list: &Option<Arc<Vec<ColliderMaterial<D>>>>,
    ) -> Result<(), BadValue> {
        list.iter().flat_map(|list| list.iter()).try_for_each(|material| {
            FACTORS.check("ColliderMaterial.friction", &material.friction)?;
            (0.0..=1.0).check("ColliderMaterial.restitution", &material.restitution)?;
            FACTORS.check("ColliderMaterial.rolling_resistance", &material.rolling_resistance)?;
            SIGNED.check("ColliderMaterial.surface_velocity", &material.surface_velocity)
        })
    }
}

impl<D: Dim> ColliderDef<D> {
    pub fn set_water(&mut self, water: Option<Water<D>>) {
        self.water = water;
        if water.is_some() && !self.parts.iter().any(|part| part.sensor) {
            self.parts.iter_mut().for_each(|part| part.sensor = true);
        }
    }
}

impl<D: Dim> Part<D> {
    pub fn set_density(&mut self, density: f32) {
        (self.density, self.default_density) = (density, false);
    }

    /// Kilograms in a cubic unit, in a world with so many units in a `metre`.
    pub fn unit_density(&self, metre: f32) -> f32 {
        let axes = if self.default_density { D::AXES } else { 0 };
        (0..axes).fold(self.density, |density, _| density / metre)
    }

    pub fn materials(&self) -> &[ColliderMaterial<D>] {
        self.materials.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The material with this number: the part's own, unless it lists one.
    #[inline]
    pub fn material(&self, number: u8) -> ColliderMaterial<D> {
        let Self { friction, restitution, rolling_resistance, surface_velocity, .. } = *self;
        let listed = self.materials().get(usize::from(number).wrapping_sub(1));
        listed.copied().unwrap_or(ColliderMaterial {
            friction,
            restitution,
            rolling_resistance,
            surface_velocity,
        })
    }

    /// The number of the material of an element. 0 unless the shape is a mesh.
    #[inline]
    pub fn material_number(&self, element: u32) -> u8 {
        self.shape.as_mesh().map_or(0, |mesh| mesh.material(element))
    }

    /// Stretches the part, and its offset, from the origin of its entity.
    pub fn scale(&mut self, scale: D::Vector) -> Result<(), ShapeError> {
        check_scale(scale)?;
        let (offset, own) = scaled_placement(&self.offset, scale)?;
        (self.shape, self.offset) = (self.shape.scaled(own)?, offset);
        let signs = own.map(|factor| 1.0_f32.copysign(factor));
        if signs != D::Vector::splat(1.0) {
            self.surface_velocity = self.surface_velocity.times(signs);
            for material in self.materials.iter_mut().flat_map(Arc::make_mut) {
                material.surface_velocity = material.surface_velocity.times(signs);
            }
        }
        Ok(())
    }

    /// The shape in the world, when its entity's `Transform` is `origin`.
    #[inline]
    pub fn placed(&self, origin: &Pose<D>) -> Placed<'_, D> {
        let pose = if self.offset == Pose::IDENTITY { *origin } else { origin.pose(&self.offset) };
        Placed { shape: &self.shape, pose }
    }
}
