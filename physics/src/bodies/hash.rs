//! Digests of bodies.

use bytemuck::Pod;

use super::{BodyProperties, Flags, Geometry, Motion};
use crate::math::{Coordinates, Pose, Quad, mix};
use crate::shapes::{Dim, Shape};

fn fold(hash: u64, numbers: impl IntoIterator<Item = f32>) -> u64 {
    numbers.into_iter().fold(hash, |hash, number| mix(hash, number.to_bits().into()))
}

fn fold_pose<D: Dim>(hash: u64, pose: &Pose<D>) -> u64 {
    fold(hash, pose.position.numbers().chain(D::rotation_numbers(pose.rotation)))
}

/// Folds in a record of four numbers.
pub fn fold_quad(hash: u64, record: impl Pod) -> u64 {
    let [a, b, c, d] = Quad::of(record).0.map(|number| u64::from(number.to_bits()));
    mix(mix(hash, a << 32 | b), c << 32 | d)
}

/// A digest of all that the simulation reads from a profile. Entity ids are left out.
pub(super) fn hash_properties<D: Dim>(properties: &BodyProperties<D>) -> u64 {
    let (body_def, collider_def) = (&properties.body_def, &properties.collider_def);
    let (linear, angular) = properties.allowed(D::Vector::splat(1.0), D::Angular::splat(1.0));
    let mut hash = fold(body_def.kind as u64, linear.numbers().chain(angular.numbers()));
    hash = fold(hash, [properties.mass, body_def.gravity_scale, body_def.softness]);
    hash = fold(hash, [body_def.linear_damping, body_def.angular_damping]);
    let switches = [
        body_def.bullet,
        body_def.ignore_one_way,
        body_def.can_sleep,
        collider_def.enabled,
        collider_def.boundary,
        collider_def.filter_contacts,
        collider_def.sense_statics,
        collider_def.sense_sensors,
    ];
    hash = mix(hash, switches.into_iter().fold(0, |bits, on| bits << 1 | u64::from(on)));
    hash = mix(hash, body_def.pinned_tier.map_or(u64::MAX, u64::from));
    hash =
        mix(hash, u64::from(collider_def.sense_interval) << 32 | collider_def.ignored.len() as u64);
    for part in &collider_def.parts {
        hash = fold_pose(fold_shape(hash, &part.shape), &part.offset);
        hash = fold(hash, [part.density, part.friction, part.restitution, part.rolling_resistance]);
        hash = fold(hash, part.surface_velocity.numbers());
        let flags = u64::from(part.sensor) << 1 | u64::from(part.one_way);
        hash = mix(hash, (part.layer.index() as u64) << 2 | flags);
    }
    hash
}

fn fold_shape<D: Dim>(hash: u64, shape: &Shape<D>) -> u64 {
    let points = |points: &[D::Vector], hash| fold(hash, points.iter().flat_map(|p| p.numbers()));
    match shape {
        Shape::Ball { radius } => fold(mix(hash, 0), [*radius]),
        Shape::Box { half_size } => fold(mix(hash, 1), half_size.numbers()),
        Shape::Capsule { radius, half_segment } => fold(mix(hash, 2), [*radius, *half_segment]),
        Shape::Hull(hull) => points(hull.vertices(), mix(hash, 3)),
        Shape::Mesh(mesh) => {
            let corners = mesh.facets().iter().flat_map(AsRef::as_ref).map(|&it| u64::from(it));
            points(mesh.vertices(), corners.fold(mix(hash, 4), mix))
        }
        Shape::Plane { normal } => fold(mix(hash, 5), normal.numbers()),
        Shape::InsideBall { radius } => fold(mix(hash, 6), [*radius]),
        Shape::InsideBox { half_size } => fold(mix(hash, 7), half_size.numbers()),
    }
}

/// Digests of the state of one body or of many, by part. No index or entity goes into them.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyDigests {
    pub properties: u64,
    pub pose: u64,
    pub velocity: u64,
    pub sleep: u64,
    pub forces: u64,
    pub random: u64,
}

impl BodyDigests {
    fn of<D: Dim>(geometry: &Geometry<D>, motion: &Motion<D>, body: usize) -> Self {
        let (serial, flags) = (geometry.serials[body], geometry.flags[body]);
        let bits = |high: bool, low: u32| u64::from(high) << 32 | u64::from(low);
        let mut forces = mix(
            serial,
            bits(flags.has(Flags::DROPPING), motion.target_driven.contains(body).into()),
        );
        for (hold, held) in (0..).zip(&motion.forces).filter(|(_, it)| it.loaded.contains(body)) {
            forces = held.loads[body].into_iter().fold(mix(forces, hold), fold_quad);
        }
        if motion.targeted.contains(body) {
            forces = fold_pose(forces, &motion.targets[body]);
        }
        // Newcomers have no serial, so their poses tie each to its other parts.
        let pose = fold_pose(mix(serial, flags.has(Flags::FRESH).into()), &geometry.pose(body));
        let name = if serial == 0 { pose } else { serial };
        Self {
            properties: mix(name, geometry.properties[body].digest),
            pose,
            velocity: fold_quad(fold_quad(name, motion.linear[body]), motion.angular[body]),
            sleep: mix(
                name,
                bits(geometry.awake.contains(body), motion.sleep_time[body].to_bits()),
            ),
            forces: mix(name, forces),
            random: mix(name, motion.draws[body].into()),
        }
    }

    /// Sums, because bodies that await their first tick are in no order yet.
    pub fn of_all<D: Dim>(geometry: &Geometry<D>, motion: &Motion<D>) -> Self {
        let mut sums = Self::default();
        for body in geometry.bodies() {
            let mut one = Self::of(geometry, motion, body);
            for (sum, part) in sums.parts().into_iter().zip(one.parts()) {
                *sum = sum.wrapping_add(*part);
            }
        }
        sums
    }

    fn parts(&mut self) -> [&mut u64; 6] {
        let Self { properties, pose, velocity, sleep, forces, random } = self;
        [properties, pose, velocity, sleep, forces, random]
    }
}

/// A digest of one body's state, whatever its index and entity.
pub fn hash_body<D: Dim>(geometry: &Geometry<D>, motion: &Motion<D>, body: usize) -> u64 {
    BodyDigests::of(geometry, motion, body)
        .parts()
        .into_iter()
        .fold(0, |hash, part| mix(hash, *part))
}
