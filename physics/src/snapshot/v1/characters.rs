//! Characters, from format 1.

use super::convert::{FromV1, fields};
use super::types;
use crate::characters::CharacterDigest;
use crate::components::{Character, Ground, default_braking};
use crate::shapes::Dim;
use crate::snapshot::Corrupt;
use crate::snapshot::FaultyCharacters;

fields!(Character<D> => Character<D> {
    desired_velocity, momentum, nudge, up, slope_limit, step_height, snap_distance, skin,
    push_force, ground, velocity,
} new {
    default_up: false, jumped: 0.0, mass: None, braking: default_braking(), crushed_by: None,
    carried: Default::default(), load_velocity: 0.0,
});
fields!(Ground<D> => Ground<D> { entity, part, point, normal });
fields!(CharacterDigest => CharacterDigest { 0 = digest });
fields!(FaultyCharacters => FaultyCharacters { 0 = entities });
