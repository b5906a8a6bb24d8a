//! How each type of property is hashed.

use std::sync::Arc;

use bytemuck::Pod;
use hecs::Entity;
use smallvec::SmallVec;

use super::ColliderMaterial;
use super::{MixRule, Water};
use crate::math::{Coordinates, Pose, Quad, mix};
use crate::settings::Layer;
use crate::shapes::{Dim, Shape};

/// A hash of properties in the making. Each method with a value is a `hash` that a property can be
/// declared with. Small values are packed into words, which [`flush`](Self::flush) mixes in.
pub struct Digest {
    hash: u64,
    bits: u64,
    counts: SmallVec<[u32; 4]>,
}

impl Digest {
    pub fn new(seed: u64) -> Self {
        Self { hash: seed, bits: 0, counts: SmallVec::new() }
    }

    /// A number or a vector.
    pub fn numbers(&mut self, value: &impl Coordinates) {
        self.hash = fold(self.hash, value.numbers());
    }

    pub fn if_given(&mut self, value: &Option<impl Coordinates>) {
        self.bit(&value.is_some());
        value.iter().for_each(|value| self.numbers(value));
    }

    pub fn pose<D: Dim>(&mut self, pose: &Pose<D>) {
        self.hash = fold_pose(self.hash, pose);
    }

    pub fn shape<D: Dim>(&mut self, shape: &Shape<D>) {
        self.hash = fold_shape(self.hash, shape);
    }

    pub fn materials<D: Dim>(&mut self, list: &Option<Arc<Vec<ColliderMaterial<D>>>>) {
        for material in list.iter().flat_map(|list| list.iter()) {
            let ColliderMaterial { friction, restitution, rolling_resistance, surface_velocity } =
                *material;
            self.hash = fold(self.hash, [friction, restitution, rolling_resistance]);
            self.numbers(&surface_velocity);
        }
    }

    pub fn bit(&mut self, on: &bool) {
        self.bits = self.bits << 1 | u64::from(*on);
    }

    pub fn layer(&mut self, layer: &Layer) {
        self.bits = self.bits << 6 | layer.index() as u64;
    }

    pub fn mix_rule(&mut self, rule: &Option<MixRule>) {
        self.bits = self.bits << 3 | rule.map_or(0, |rule| rule as u64 + 1);
    }

    pub fn water<D: Dim>(&mut self, water: &Option<Water<D>>) {
        if let Some(Water { density, drag, flow }) = *water {
            self.hash = fold(self.hash, flow.numbers().chain([density, drag]));
        }
    }

    pub fn count(&mut self, count: &u32) {
        self.counts.push(*count);
    }

    pub fn tier(&mut self, tier: &Option<u8>) {
        self.counts.extend(tier.map_or([u32::MAX; 2], |tier| [0, tier.into()]));
    }

    /// How many there are: ids differ between peers.
    pub fn entities(&mut self, entities: &[Entity]) {
        self.counts.push(entities.len() as u32);
    }

    /// For a property that is hashed by its effect, or has none on the simulation. Say which.
    pub fn skip<T>(&mut self, _: &T) {}

    /// Mixes in what has been packed, and gives the hash so far.
    pub fn flush(&mut self) -> u64 {
        self.hash = mix(self.hash, std::mem::take(&mut self.bits));
        for pair in std::mem::take(&mut self.counts).chunks(2) {
            self.hash = mix(self.hash, pair.iter().fold(0, |word, &it| word << 32 | u64::from(it)));
        }
        self.hash
    }
}

fn fold(hash: u64, numbers: impl IntoIterator<Item = f32>) -> u64 {
    numbers.into_iter().fold(hash, |hash, number| mix(hash, number.to_bits().into()))
}

pub(super) fn fold_pose<D: Dim>(hash: u64, pose: &Pose<D>) -> u64 {
    fold(hash, pose.position.numbers().chain(D::rotation_numbers(pose.rotation)))
}

/// Folds in a record of four numbers.
pub fn fold_quad(hash: u64, record: impl Pod) -> u64 {
    let [a, b, c, d] = Quad::of(record).0.map(|number| u64::from(number.to_bits()));
    mix(mix(hash, a << 32 | b), c << 32 | d)
}

fn fold_shape<D: Dim>(hash: u64, shape: &Shape<D>) -> u64 {
    let points = |points: &[D::Vector], hash| fold(hash, points.iter().flat_map(|p| p.numbers()));
    match shape {
        Shape::Ball { radius } => fold(mix(hash, 0), [*radius]),
        Shape::Box { half_size } => fold(mix(hash, 1), half_size.numbers()),
        Shape::Capsule { radius, half_segment } => fold(mix(hash, 2), [*radius, *half_segment]),
        Shape::Hull(hull) => points(hull.vertices(), mix(hash, 3)),
        Shape::Cylinder { radius, half_height } => fold(mix(hash, 8), [*radius, *half_height]),
        Shape::Cone { radius, half_height } => fold(mix(hash, 9), [*radius, *half_height]),
        Shape::RoundedBox { half_size, radius } => {
            fold(mix(hash, 10), half_size.numbers().chain([*radius]))
        }
        Shape::RoundedHull { hull, radius } => {
            points(hull.vertices(), fold(mix(hash, 11), [*radius]))
        }
        Shape::Mesh(mesh) => mix(mix(hash, 4), mesh.digest()),
        Shape::Plane { normal } => fold(mix(hash, 5), normal.numbers()),
        Shape::InsideBall { radius } => fold(mix(hash, 6), [*radius]),
        Shape::InsideBox { half_size } => fold(mix(hash, 7), half_size.numbers()),
    }
}
