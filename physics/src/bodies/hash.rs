//! Digests of the state of bodies.

use super::digest::{fold_pose, fold_quad};
use super::{BodyView, Flags, ForceDuration};
use crate::math::mix;
use crate::shapes::Dim;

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
    fn of<D: Dim>(bodies: BodyView<D>, body: usize) -> Self {
        let BodyView { geometry, motion } = bodies;
        let (serial, flags) = (geometry.serials[body], geometry.flags[body]);
        let bits = |high: bool, low: u32| u64::from(high) << 32 | u64::from(low);
        let mut forces = mix(
            serial,
            bits(flags.has(Flags::DROPPING), motion.target_driven.contains(body).into()),
        );
        for duration in ForceDuration::ALL {
            if let Some(wrench) = motion.forces.get(duration, body) {
                forces = wrench.into_iter().fold(mix(forces, duration as u64), fold_quad);
            }
        }
        if motion.targeted.contains(body) {
            forces = fold_pose(forces, &motion.targets[body]);
        }
        // New bodies have no serial, so their poses tie each to its other parts.
        let pose = fold_pose(mix(serial, flags.has(Flags::FRESH).into()), &geometry.pose(body));
        let step = geometry.long_steps.get(body);
        let pose = match step.lead {
            0 => pose,
            _ => {
                fold_quad(fold_quad(pose, motion.delta_position[body]), motion.delta_rotation[body])
            }
        };
        let name = if serial == 0 { pose } else { serial };
        Self {
            properties: mix(name, geometry.properties[body].digest),
            pose,
            velocity: fold_quad(fold_quad(name, motion.linear[body]), motion.angular[body]),
            sleep: mix(
                name,
                bits(geometry.awake.contains(body), motion.sleep_time[body].to_bits())
                    | u64::from(motion.easing.contains(body)) << 33
                    | u64::from(geometry.frozen.contains(body)) << 34
                    | u64::from(geometry.long_steps.is_barred(body)) << 35
                    | u64::from(motion.refinement(body).0) << 40
                    | u64::from(step.span - 1) << 48
                    | u64::from(step.lead) << 52,
            ),
            forces: mix(name, forces),
            random: mix(name, motion.draws[body].into()),
        }
    }

    /// Sums, because bodies that await their first tick are in no order yet.
    pub fn of_all<D: Dim>(bodies: BodyView<D>) -> Self {
        let mut sums = Self::default();
        for body in bodies.geometry.bodies() {
            let mut one = Self::of(bodies, body);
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

impl<D: Dim> BodyView<'_, D> {
    /// A digest of one body's state, whatever its index and entity.
    pub fn hash_body(self, body: usize) -> u64 {
        BodyDigests::of(self, body).parts().into_iter().fold(0, |hash, part| mix(hash, *part))
    }
}
