//! What characters add to the state's hash.

use crate::bodies::{Geometry, fold_quad};
use crate::components::Character;
use crate::math::{Quad, mix};
use crate::shapes::Dim;

/// A digest of the characters' components after the last pass, if it moved any. A resource.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharacterDigest(pub Option<u64>);

impl CharacterDigest {
    pub fn add<D: Dim>(&mut self, geometry: &Geometry<D>, character: &Character<D>) {
        let Character { slope_limit, step_height, snap_distance, skin, push_force, ground, .. } =
            *character;
        let body = ground.and_then(|ground| geometry.index_of(ground.entity));
        let [point, normal] =
            ground.map(|ground| [ground.point, ground.normal]).unwrap_or_default();
        let quad = |vector: D::Vector, last: f32| {
            let Quad([x, y, z, _]) = Quad::new(vector);
            Quad([x, y, z, last])
        };
        let quads = [
            quad(character.desired_velocity, slope_limit),
            quad(character.momentum, step_height),
            quad(character.carried, snap_distance),
            quad(character.up, skin),
            quad(point, push_force),
            quad(normal, character.braking),
            Quad([character.mass.unwrap_or(0.0), character.load_velocity, 0.0, 0.0]),
        ];
        // A sum, so that no step waits for the one before.
        let numbers =
            (0..).zip(quads).fold(0, |sum: u64, (nth, it)| sum.wrapping_add(fold_quad(nth, it)));
        let hash = mix(self.0.unwrap_or(0), body.map_or(0, |body| geometry.serials[body]));
        let hash = mix(
            hash,
            u64::from(character.default_up) << 1 | u64::from(character.crushed_by.is_some()),
        );
        self.0 = Some(mix(hash, numbers));
    }
}
