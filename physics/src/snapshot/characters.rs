//! What is kept of characters: their components, their digest, and which are set aside.

use hecs::Entity;

use super::encoding::{Encode, record};
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext};
use crate::bodies::{Quarantine, Rechecked};
use crate::characters::CharacterDigest;
use crate::components::{Character, Ground};
use crate::shapes::Dim;

/// The entities that are set aside for their `Character`.
#[derive(Clone, Debug, Default)]
pub struct FaultyCharacters(pub Vec<Entity>);

impl Section for FaultyCharacters {
    fn save(&mut self, from: &Saving) {
        from.get::<Quarantine>().rejected(Rechecked::Character).clone_into(&mut self.0);
    }

    fn restore(&self, to: &mut Restoring) {
        to.get::<Quarantine>().restore_rejected(Rechecked::Character, &self.0);
    }
}

impl Stored for FaultyCharacters {
    fn validate(&mut self, _: &mut ValidationContext) -> Result<(), Corrupt> {
        Ok(())
    }
}

impl Section for CharacterDigest {
    fn save(&mut self, from: &Saving) {
        *self = *from.get();
    }

    fn restore(&self, to: &mut Restoring) {
        *to.get() = *self;
    }
}

impl Stored for CharacterDigest {
    fn validate(&mut self, _: &mut ValidationContext) -> Result<(), Corrupt> {
        Ok(())
    }
}

record!(Character<D: Dim> {
    desired_velocity, momentum, nudge, up, slope_limit, step_height, snap_distance, skin,
    push_force, ground, velocity, default_up, jumped, mass, braking, crushed_by, carried,
    load_velocity,
});
record!(Ground<D: Dim> { entity, part, point, normal });
record!(CharacterDigest { 0 });
record!(FaultyCharacters { 0 });
