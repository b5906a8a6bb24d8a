//! What characters add to the state's hash.

use crate::bodies::Geometry;
use crate::components::Character;
use crate::math::{Coordinates, mix};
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
        let vectors = [
            character.desired_velocity,
            character.momentum,
            character.carried,
            character.up,
            point,
            normal,
        ];
        let numbers = vectors.into_iter().flat_map(Coordinates::numbers);
        let numbers = numbers.chain([slope_limit, step_height, snap_distance, skin, push_force]);
        let numbers = numbers.chain([
            character.mass.unwrap_or(0.0),
            character.braking,
            character.load_velocity,
        ]);
        let hash = mix(self.0.unwrap_or(0), body.map_or(0, |body| geometry.serials[body]));
        let hash = mix(
            hash,
            u64::from(character.default_up) << 1 | u64::from(character.crushed_by.is_some()),
        );
        self.0 = Some(numbers.fold(hash, |hash, number| mix(hash, number.to_bits().into())));
    }
}
